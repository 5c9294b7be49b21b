"""The `rule` decorator, which turns a function of one cell into a continuous rule, and parameters that rules share."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from types import FunctionType
from typing import Any, cast

from tca.errors import TcaError, excerpt, located
from tca.sim.continuous.cell import LineCell
from tca.sim.continuous.convolving import Ring
from tca.sim.continuous.rule import FieldRule
from tca.sim.continuous.stencil import Stencil
from tca.sim.functions import callees
from tca.sim.generators import GENERATORS
from tca.sim.names import slug
from tca.sim.parameters import Choice, Flag, Integer, Real, Settings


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


def rule(
    name: str,
    *,
    start: str = "fourier",
    border: int = 1,
    rest: tuple[float, ...] = (),
    look: Settings | None = None,
    lively: bool = True,
    reversible: bool | None = None,
    has_velocity: bool | None = None,
    **parameters: Any,
) -> Callable[[Callable[..., Any]], FieldRule]:
    """Declare a continuous rule.

    The function takes a `Cell` for each variable (a `LineCell` in one dimension), then the `Values`,
    and returns each variable's next value. The first is clamped to plus and minus `max_intensity`.

    A keyword whose value is a `Ring` is a wide neighbourhood. The function takes its mean as an argument of the
    same name, after the cells.

    `border` is how many cells at each end an edge governs. `rest` gives the starting values of the
    variables after the first, where they are not 0. `reversible` says that swapping the present and the past
    turns the rule round; unless it is given, it is true of a rule that reads `past`. `has_velocity` says that the
    second variable is one; unless it is given, it is true of a rule that has `max_velocity`.
    """
    rings = {key: parameters.pop(key) for key in list(parameters) if isinstance(parameters[key], Ring)}

    def declare(function: Callable[..., Any]) -> FieldRule:
        arguments = list(inspect.signature(function, eval_str=True).parameters.values())[:-1]
        cells = [argument for argument in arguments if argument.name not in rings]
        if not cells:
            raise TcaError("the function takes a Cell for each variable, and then the Values")
        for key, parameter in parameters.items():
            if not isinstance(parameter, Real | Flag | Choice) or isinstance(parameter.default, str) or key in RESERVED:
                raise TcaError(
                    f"{key}: a parameter is a Real, Integer, Flag or Choice of numbers, with a name of its own"
                )
            with located(key):
                parameter.parse(parameter.default)
        update, ndim = cast(FunctionType, function), 1 if cells[0].annotation is LineCell else 2
        ring_names = [argument.name for argument in arguments[len(cells) :]]
        if set(ring_names) != set(rings) or (rings and ndim == 1):
            raise TcaError(f"the function must take its 2D cells, then {' and '.join(rings)}, and then the Values")
        for key, ring in rings.items():
            with located(key):
                ring.check(len(cells), parameters)
        reads_past = any("past" in callee.__code__.co_names for callee in callees(update))
        return FieldRule(
            slug(name),
            description=" ".join((function.__doc__ or "").partition("\n\n")[0].split()),
            ndim=ndim,
            stepper=Stencil(update, ndim, len(cells), border, tuple(rings[key] for key in ring_names)),
            channels=tuple(cell.name for cell in cells),
            own_parameters=parameters | {"max_intensity": parameters.get("max_intensity", intensity(1))},
            start=start,
            rest=rest,
            look=look or {},
            lively=lively,
            reversible=reads_past if reversible is None else reversible,
            has_velocity=len(cells) > 1 and ("max_velocity" in parameters if has_velocity is None else has_velocity),
        )

    return declare


def stand_in(name: str, ndim: int, fault: str, channels: int = 2, values: Settings | None = None) -> FieldRule:
    """A rule that cannot run, to hold the cells and the `values` of one that tca lacks."""
    stepper, names = Stencil(cast(FunctionType, stand_in), ndim, channels, 1), ("u", *["second"] * (channels - 1))
    still = FieldRule(excerpt(name)[1:-1], "", ndim, stepper, names, {"max_intensity": intensity(1)})
    kinds = {bool: Flag(False), int: Integer(0, -(10**30), 10**30), float: Real(0, -1e30, 1e30)}
    taken = still.parameters.keys() - {"kaleidoscope"}  # A rule may have a parameter of its own by this name.
    kept = {key: kinds[type(value)] for key, value in (values or {}).items() if key not in taken}
    still = replace(still, own_parameters={**still.own_parameters, **kept})
    still.fault = fault
    return still
