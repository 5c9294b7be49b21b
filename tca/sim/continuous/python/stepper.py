"""The stepper for rules that are written in Python: numba compiles a sweep round the function of one cell."""

import numbers
from collections import namedtuple
from collections.abc import Callable
from types import FunctionType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from tca.errors import TcaError
from tca.sim.continuous.python.cell import Cell, LineCell
from tca.sim.continuous.randomness import cell_key, row_key, seed_generators, uses_generators
from tca.sim.continuous.stepping.convolution import Neighbourhood, Ring, check_sizes
from tca.sim.continuous.stepping.job import TIME, SweepArguments, SweepJob
from tca.sim.continuous.stepping.stepper import Sweep, SweepingStepper
from tca.sim.continuous.world import Field
from tca.sim.jit.kernels import Kernel, in_float32
from tca.sim.jit.machine import doubles_at, floats_at, integers_at, within
from tca.sim.names import counted
from tca.sim.parameters import Settings

GHOSTS = {1: (0, 2), 2: (1, 1)}
"""The ghost rows and columns on each side, by dimension."""
HUGE = np.float32(1e18)
"""Holds the variables that have no range of their own, so that their squares stay finite."""
WIDTH, HEIGHT, STRIDE, PLANE, SEED, GENERATION, NUMBERS, INPUTS, SCALARS = map(
    SweepJob._fields.index, ("width", "height", "stride", "plane", "seed", "generation", "numbers", "inputs", "scalars")
)


class Place(NamedTuple):
    """Where a cell is, and where its values are. The arrays are flat, and may be indexed before their starts."""

    now: Any
    past: Any
    at: int
    stride: int
    plane: int
    diversity: tuple[Any, Any, Any]
    key: int
    x: int
    y: int
    width: int
    height: int


def _line_cell(place: Place, k: int) -> LineCell:
    now, at, x = place.now, place.at + k * place.plane, place.x
    first, second, third = place.diversity
    diversity = first[x], second[x], third[x]
    key = cell_key(place.key, x, k)
    return LineCell(now[at], now[at - 1], now[at + 1], now[at - 2], now[at + 2], place.past[at], diversity, key)


def _plane_cell(place: Place, k: int) -> Cell:
    now, at = place.now, place.at + k * place.plane
    up, down = at - place.stride, at + place.stride
    return Cell(
        now[at], now[up], now[at + 1], now[down], now[at - 1], now[up + 1], now[down + 1], now[down - 1], now[up - 1],
        place.past[at], cell_key(place.key, place.x, k), place.x, place.y, place.width, place.height,
    )  # fmt: skip


def _tuple_of(item: Callable[[Any, int], Any], count: int) -> Callable[[Any], tuple[Any, ...]]:
    """A function that gives `item(source, 0)`, `item(source, 1)` and so on. Compiled code needs the length fixed."""
    if not count:
        return lambda source: ()
    earlier, last = _tuple_of(item, count - 1), count - 1
    return lambda source: earlier(source) + (item(source, last),)  # noqa: RUF005


def _writer(variables: int) -> Callable[..., None]:
    """A function that stores a tuple of results."""
    if not variables:
        return lambda new, at, plane, results, limit: None
    earlier, last = _writer(variables - 1), variables - 1

    def write(new: Any, at: int, plane: int, results: tuple[float, ...], limit: Any) -> None:
        earlier(new, at, plane, results, limit)
        new[at + last * plane] = within(np.float32(results[last]), HUGE if last else limit)

    return write


class Stencil(SweepingStepper):
    def __init__(
        self, update: FunctionType, ndim: int, variables: int, border: int, rings: tuple[Ring, ...] = ()
    ) -> None:
        super().__init__(ndim, GHOSTS[ndim], border)
        self.update = update
        self._read = _tuple_of(_line_cell if ndim == 1 else _plane_cell, variables)
        self._variables = variables
        self._rings = rings
        self._kernel: Kernel[..., int] | None = None

    def sweep_for(self, field: Field) -> Sweep:
        self._kernel = self._kernel or Kernel(self._sweep(tuple(field.constants)))
        radii = (float(field.recipe.values.get(str(ring.radius), ring.radius)) for ring in self._rings)
        rings = tuple(map(Neighbourhood, self._rings, radii))
        check_sizes(rings)
        numbers = np.array(list(field.constants.values()), np.float32)
        address = self._kernel.address(len(SweepArguments._fields))
        return Sweep(address, self._kernel, numbers, rings, may_be_shared=not uses_generators(self.update))

    def check(self, constants: Settings) -> None:
        """Update one cell without the compiler, whose errors are hard to read and which trusts the result's length."""
        count = self._variables
        level = np.full(5, 0.25, np.float32)
        ones = np.ones(1, np.float32)
        values = SimpleNamespace(time=0.0, **{name: np.float32(value) for name, value in constants.items()})
        with np.errstate(all="ignore"):
            cells = self._read(Place(level, level, 2, 1, 0, (ones, ones, ones), 0, 0, 0, 3, 1))
            result = self.update(*cells, *[np.float32(0.25)] * len(self._rings), values)
        results = result if isinstance(result, tuple) and count > 1 else (result,)
        if len(results) != count or not all(isinstance(value, numbers.Real | np.bool) for value in results):
            raise TcaError(f"the function takes {counted(count, 'variable')}, so it must return as many numbers")

    def _sweep(self, names: tuple[str, ...]) -> Callable[..., int]:
        """Its arguments are those that `step_loop.py` describes, with addresses as whole numbers."""
        reseed = seed_generators if uses_generators(self.update) else lambda word: None
        update, read, variables = in_float32(self.update), self._read, self._variables
        values = namedtuple("values", ("time", *names))  # type: ignore[misc]
        constants_in = _tuple_of(lambda floats, k: floats[k], len(names))
        rings_in = _tuple_of(lambda inputs, k: floats_at(inputs[3 + k]), len(self._rings))
        means_in = _tuple_of(lambda where, k: where[0][k][where[1]], len(self._rings))
        as_tuple = (lambda result: (result,)) if variables == 1 else lambda result: result
        write = _writer(variables)

        def sweep(address: int, now: int, past: int, new: int, step: int, first: int, last: int) -> int:
            job = integers_at(address)
            width, height, stride, plane = job[WIDTH], job[HEIGHT], job[STRIDE], job[PLANE]
            seed, generation = np.uint64(job[SEED]), job[GENERATION] + step
            inputs = integers_at(job[INPUTS])
            diversity, rings = (floats_at(inputs[0]), floats_at(inputs[1]), floats_at(inputs[2])), rings_in(inputs)
            p: Any = values(*((doubles_at(job[SCALARS])[TIME],) + constants_in(floats_at(job[NUMBERS]))))  # noqa: RUF005
            reseed(row_key(seed, generation, -1))
            for y in range(first, last):
                key = row_key(seed, generation, y)
                for x in range(width):
                    at = y * stride + x
                    place = Place(
                        floats_at(now), floats_at(past), at, stride, plane, diversity, key, x, y, width, height
                    )
                    result = update(*(read(place) + means_in((rings, y * width + x)) + (p,)))
                    write(floats_at(new), at, plane, as_tuple(result), p.max_intensity)
            return 0

        return sweep
