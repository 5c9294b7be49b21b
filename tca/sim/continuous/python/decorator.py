"""The `rule` decorator, which turns a function of one cell into a continuous rule."""

import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple, cast

from tca.errors import TcaError, located
from tca.sim.continuous.python.cell import LineCell
from tca.sim.continuous.python.stepper import Stencil
from tca.sim.continuous.rule import FieldRule
from tca.sim.continuous.shared_parameters import intensity
from tca.sim.continuous.stepping.convolution import Ring
from tca.sim.generators import GENERATORS
from tca.sim.jit.functions import callees
from tca.sim.names import slug
from tca.sim.parameters import Choice, Flag, Parameter, Real, Settings

RESERVED = (
    "time",
    "courant",
    "kappa",
    "start",
    "formation",
    "bump",
    "edge",
    "auto_smooth",
    "grain",
    "steps_per_row",
    *GENERATORS,
)


class Options(NamedTuple):
    name: str
    start: str = "fourier"
    border: int = 1
    """How many cells at each end an edge governs."""
    rest: tuple[float, ...] = ()
    """The starting values of the variables after the first, where they are not 0."""
    look: Settings | None = None
    lively: bool = True
    reversible: bool | None = None
    """Whether swapping the present and the past turns the rule round. By default, whether it reads `past`."""
    has_velocity: bool | None = None
    """Whether the second variable is one. By default, whether the rule has `max_velocity`."""


def rule(name: str = "", /, **keywords: Any) -> Callable[[Callable[..., Any]], FieldRule]:
    """Declare a continuous rule.

    The function takes a `Cell` for each variable (a `LineCell` in one dimension), then the `Values`,
    and returns each variable's next value. The first is clamped to plus and minus `max_intensity`.

    A keyword whose value is a parameter, such as a `Real`, declares one. A keyword whose value is a `Ring` is a wide
    neighbourhood: the function takes its mean as an argument of the same name, after the cells. Any other keyword
    is one of the `Options`.
    """
    rings = {key: value for key, value in keywords.items() if isinstance(value, Ring)}
    declared = {key: value for key, value in keywords.items() if key not in rings}
    chosen = {
        key: declared[key] for key in Options._fields if not isinstance(declared.get(key, Flag(False)), Parameter)
    }
    options = Options(**{"name": name, **chosen})
    parameters = {key: value for key, value in declared.items() if key not in chosen}

    def declare(function: Callable[..., Any]) -> FieldRule:
        arguments = list(inspect.signature(function, eval_str=True).parameters.values())[:-1]
        cells = [argument for argument in arguments if argument.name not in rings]
        if not options.name:
            raise TcaError('a rule needs a name, as in @rule("ripples")')
        if not cells:
            raise TcaError("the function takes a Cell for each variable, and then the Values")
        for key, parameter in parameters.items():
            if not isinstance(parameter, Real | Flag | Choice) or isinstance(parameter.default, str):
                raise TcaError(f"{key}: a parameter is a Real, Integer, Flag or Choice of numbers")
            if key in RESERVED or key.startswith("_"):
                raise TcaError(f"{key}: tca uses this name itself, so call the parameter something else")
            with located(key):
                parameter.parse(parameter.default)
        update = cast(FunctionType, function)
        ndim = 1 if cells[0].annotation is LineCell else 2
        ring_names = [argument.name for argument in arguments[len(cells) :]]
        if set(ring_names) != set(rings) or (rings and ndim == 1):
            raise TcaError(f"the function must take its 2D cells, then {' and '.join(rings)}, and then the Values")
        for key, ring in rings.items():
            with located(key):
                ring.check(len(cells), parameters)
        reads_past = any("past" in callee.__code__.co_names for callee in callees(update))
        has_velocity = "max_velocity" in parameters if options.has_velocity is None else options.has_velocity
        return FieldRule(
            slug(options.name),
            description=" ".join((function.__doc__ or "").partition("\n\n")[0].split()),
            ndim=ndim,
            stepper=Stencil(update, ndim, len(cells), options.border, tuple(rings[key] for key in ring_names)),
            channels=tuple(cell.name for cell in cells),
            own_parameters=parameters | {"max_intensity": parameters.get("max_intensity", intensity(1))},
            start=options.start,
            rest=options.rest,
            look=options.look or {},
            lively=options.lively,
            reversible=reads_past if options.reversible is None else options.reversible,
            has_velocity=len(cells) > 1 and has_velocity,
        )

    return declare
