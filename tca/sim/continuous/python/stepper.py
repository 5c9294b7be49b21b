"""The stepper for rules that are written in Python: numba compiles a sweep round the function of one cell."""

import numbers
from types import FunctionType, SimpleNamespace

import numpy as np

from tca.errors import TcaError
from tca.sim.continuous.python.sweep import CellLocation, build_sweep, cell_reader
from tca.sim.continuous.randomness import uses_generators
from tca.sim.continuous.stepping.convolution import Ring, SizedRing, check_ring_sizes
from tca.sim.continuous.stepping.stepper import Sweep, SweepingStepper
from tca.sim.continuous.world import Field
from tca.sim.jit.kernels import Kernel
from tca.sim.names import counted
from tca.sim.parameters import Settings

GHOSTS_BY_NDIM = {1: (0, 2), 2: (1, 1)}
"""The ghost rows and columns on each side. A `LineCell` sees two cells each way, and a `Cell` sees one."""
TRIAL_VALUE = np.float32(0.25)
"""The value of every cell and ring when a function is tried out. It is not 0 or 1, at which many formulas fail."""


class PythonStepper(SweepingStepper):
    """The stepper of a rule that is a Python function of one cell and its neighbours."""

    def __init__(
        self, update: FunctionType, ndim: int, variables: int, border: int, rings: tuple[Ring, ...] = ()
    ) -> None:
        super().__init__(ndim, GHOSTS_BY_NDIM[ndim], border)
        self.update = update
        """The user's function."""
        self._ndim = ndim
        self._variables = variables
        self._rings = rings
        self._kernel: Kernel[..., int] | None = None

    def sweep_for(self, field: Field) -> Sweep:
        if self._kernel is None:
            sweep = build_sweep(self.update, self._ndim, self._variables, len(self._rings), tuple(field.constants))
            self._kernel = Kernel(sweep)
        rings = tuple(SizedRing(ring, _radius_of(ring, field.recipe.values)) for ring in self._rings)
        check_ring_sizes(rings)
        return Sweep(
            address=self._kernel.address_as_sweep(),
            owner=self._kernel,
            numbers=np.array(list(field.constants.values()), np.float32),
            rings=rings,
            # Each thread has its own random generators, so the cells would depend on how the rows were shared.
            may_be_shared=not uses_generators(self.update),
        )

    def check(self, constants: Settings) -> None:
        """Update one cell without the compiler, whose errors are hard to read and which trusts the result's length."""
        values = SimpleNamespace(time=0.0, **{name: np.float32(value) for name, value in constants.items()})
        ring_means = [TRIAL_VALUE] * len(self._rings)
        with np.errstate(all="ignore"):
            cells = cell_reader(self._ndim, self._variables)(_trial_location())
            result = self.update(*cells, *ring_means, values)
        results = result if isinstance(result, tuple) and self._variables > 1 else (result,)
        are_numbers = all(isinstance(value, numbers.Real | np.bool) for value in results)
        if len(results) != self._variables or not are_numbers:
            variables = counted(self._variables, "variable")
            raise TcaError(f"the function takes {variables}, so it must return as many numbers")


def _radius_of(ring: Ring, values: Settings) -> float:
    return float(values[ring.radius] if isinstance(ring.radius, str) else ring.radius)


def _trial_location() -> CellLocation:
    """Make up a cell whose neighbours, in either dimension and for any variable, all lie in the same five floats."""
    level = np.full(5, TRIAL_VALUE)
    ones = np.ones(1, np.float32)
    return CellLocation(
        now=level, past=level, at=2, stride=1, plane=0, diversity=(ones, ones, ones), key=0, x=0, y=0, width=3, height=1
    )
