"""The `rule` decorator, which turns a per-cell function into a continuous rule."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from types import FunctionType
from typing import Any, cast

import numpy as np

from tca.sim.edges import EDGE
from tca.sim.errors import TcaError, located
from tca.sim.field.cell import LineCell
from tca.sim.field.loop import stepper
from tca.sim.field.starts import STARTS
from tca.sim.field.world import Field
from tca.sim.functions import callees
from tca.sim.generators import GENERATORS, settled
from tca.sim.jit import Kernel
from tca.sim.names import slug
from tca.sim.parameters import Choice, Flag, Parameters, Real, Settings, defaults
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule


def intensity(default: float) -> Real:
    return Real(default, 1, 10_000, log=True, steady=True, help="Values stay within plus and minus this")


VELOCITY = Real(500, 1, 1000, log=True, steady=True, help="Velocities stay within plus and minus this")
VARIANCE = Real(0.05, 0, 0.1, random=(0.02, 0.1), help="How much the cells differ from one another")


RESERVED = ("time", "courant", "kappa", "bump", "edge", "auto_smooth", "grain", *GENERATORS)


def spacetime(ratio: float, dt: float = 0.05) -> dict[str, Any]:
    """The parameters of a scheme with a time step and a space step."""
    return {
        "dt": Real(dt, 1e-4, 10, log=True, help="The time that one step stands for"),
        "stable_dx": Flag(True, steady=True, help="Keep dx in proportion to dt, so that waves stay stable"),
        "dx_ratio": Real(
            ratio, 1, 10, log=True, steady=True, when=lambda v: v["stable_dx"], help="dx as a multiple of dt"
        ),
        "dx": Real(
            ratio * dt,
            1e-4,
            1e5,
            log=True,
            steady=True,
            when=lambda v: not v["stable_dx"],
            help="The distance between cells. Below dt, waves blow up",
        ),
    }


@dataclass(eq=False)
class FieldRule(Rule):
    name: str
    description: str
    ndim: int
    update: FunctionType
    variables: tuple[str, ...]
    own_parameters: Parameters
    start: str = "fourier"
    border: int = 1
    rest: tuple[float, ...] = ()
    look: Settings = field(default_factory=dict)
    lively: bool = True
    discrete = False

    def __post_init__(self) -> None:
        self.world_parameters = {
            "start": Choice(self.start, tuple(STARTS), restarts=True, help="The pattern it begins with"),
            "bump": Flag(False, restarts=True, help="Add a ding to the start, which breaks its symmetry"),
            "edge": EDGE,
            "auto_smooth": Flag(False, help="Smooth after each start and each change of edge"),
            **GENERATORS,
        }
        if self.ndim == 1:
            grain = Real(0, 0, 10, log=True, help="Round values toward zero to multiples of this")
            self.world_parameters = {**self.world_parameters, "grain": grain}
        self.reversible = any("past" in callee.__code__.co_names for callee in callees(self.update))
        second = "velocity" if self.has_velocity or len(self.variables) == 1 else self.variables[1]
        self.quantities = (self.variables[0] if len(self.variables[0]) > 1 else "intensity", second)

    @property
    def has_velocity(self) -> bool:
        """Whether the second variable is a velocity, which smoothing brings to rest."""
        return "max_velocity" in self.own_parameters and len(self.variables) > 1

    def create(self, recipe: Recipe) -> Field:
        return Field(self, recipe)

    def carries_on(self, other: Rule) -> bool:
        """A new version of the same rule, as when its file is saved again."""
        shape = (self.name, self.ndim, len(self.variables))
        return isinstance(other, FieldRule) and (other.name, other.ndim, len(other.variables)) == shape

    def settle(self, values: Settings, changes: Settings, seed: int) -> Settings:
        return settled(values, changes)

    def constants(self, values: Settings) -> dict[str, np.float32]:
        """What the function finds in its `Values`."""
        numbers = {name: values[name] for name in self.own_parameters}
        if "dx_ratio" in numbers:
            dt = numbers["dt"]
            dx = numbers["dx"] = numbers["dx_ratio"] * dt if numbers["stable_dx"] else numbers["dx"]
            numbers |= {"courant": (dt / dx) ** 2, "kappa": dt / dx**2}
        return {name: np.float32(number) for name, number in numbers.items()}

    @cached_property
    def kernel(self) -> Kernel[..., float]:
        names = tuple(self.constants(defaults(self.own_parameters)))
        return stepper(self.update, self.ndim, len(self.variables), names)


def rule(
    name: str,
    *,
    start: str = "fourier",
    border: int = 1,
    rest: tuple[float, ...] = (),
    look: Settings | None = None,
    lively: bool = True,
    **parameters: Any,
) -> Callable[[Callable[..., Any]], FieldRule]:
    """Declare a continuous rule.

    The function takes a `Cell` for each variable (a `LineCell` in one dimension), then the `Values`,
    and returns each variable's next value. The first is clamped to plus and minus `max_intensity`.

    `border` is how many cells at each end an edge governs. `rest` gives the starting values of the
    variables after the first, where they are not 0.
    """

    def declare(function: Callable[..., Any]) -> FieldRule:
        cells = list(inspect.signature(function, eval_str=True).parameters.values())[:-1]
        if not cells:
            raise TcaError("the function takes a Cell for each variable, and then the Values")
        for key, parameter in parameters.items():
            if not isinstance(parameter, Real | Flag | Choice) or isinstance(parameter.default, str) or key in RESERVED:
                raise TcaError(
                    f"{key}: a parameter is a Real, Integer, Flag or Choice of numbers, with a name of its own"
                )
            with located(key):
                parameter.parse(parameter.default)
        return FieldRule(
            slug(name),
            description=" ".join((function.__doc__ or "").partition("\n\n")[0].split()),
            ndim=1 if cells[0].annotation is LineCell else 2,
            update=cast(FunctionType, function),
            variables=tuple(cell.name for cell in cells),
            own_parameters=parameters | {"max_intensity": parameters.get("max_intensity", intensity(1))},
            start=start,
            border=border,
            rest=rest,
            look=look or {},
            lively=lively,
        )

    return declare
