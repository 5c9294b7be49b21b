"""The `rule` decorator, which turns a function of one cell into a continuous rule."""

import inspect
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any, NamedTuple, cast

from tca.errors import TcaError, errors_located_at
from tca.sim.continuous.python.cell import LineCell
from tca.sim.continuous.python.stepper import PythonStepper
from tca.sim.continuous.rule import FieldRule
from tca.sim.continuous.shared_parameters import intensity
from tca.sim.continuous.stepping.convolution import Ring
from tca.sim.generators import GENERATORS
from tca.sim.jit.functions import callees
from tca.sim.names import slug
from tca.sim.parameters import Choice, Flag, Parameter, Real, Settings

RESERVED_NAMES = (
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
"""The names that tca gives a meaning to in every rule, and that a parameter therefore cannot have."""


class Options(NamedTuple):
    """The keywords of the `rule` decorator that are neither parameters nor rings."""

    name: str
    start: str = "fourier"
    """The kind of start that a new world has."""
    border: int = 1
    """How many cells at each end an edge governs."""
    rest: tuple[float, ...] = ()
    """The starting values of the variables after the first, where they are not 0."""
    look: Settings | None = None
    """The settings of the picture that suit the rule, such as its palette."""
    lively: bool = True
    """Whether the rule stays interesting without tuning, and so may be picked at random."""
    reversible: bool | None = None
    """Whether swapping the present and the past turns the rule round. By default, whether it reads `past`."""
    has_velocity: bool | None = None
    """Whether the second variable is the velocity of the first. By default, whether the rule has `max_velocity`."""


def rule(name: str = "", /, **keywords: Any) -> Callable[[Callable[..., Any]], FieldRule]:
    """Declare a continuous rule.

    The function takes a `Cell` for each variable (a `LineCell` in one dimension), then the `Values`,
    and returns each variable's next value. The first is clamped to plus and minus `max_intensity`.

    A keyword whose value is a parameter, such as a `Real`, declares one. A keyword whose value is a `Ring` is a wide
    neighbourhood: the function takes its mean as an argument of the same name, after the cells. Any other keyword
    is one of the `Options`.
    """
    options, parameters, rings = _sort_keywords(name, keywords)

    def declare(function: Callable[..., Any]) -> FieldRule:
        return _make_rule(cast(FunctionType, function), options, parameters, rings)

    return declare


def _sort_keywords(name: str, keywords: Mapping[str, Any]) -> tuple[Options, dict[str, Any], dict[str, Ring]]:
    """Separate the decorator's keywords into options, parameters and rings. A parameter may have an option's name."""
    options: dict[str, Any] = {"name": name}
    parameters = {}
    rings = {}
    for key, value in keywords.items():
        if isinstance(value, Ring):
            rings[key] = value
        elif key in Options._fields and not isinstance(value, Parameter):
            options[key] = value
        else:
            parameters[key] = value
    return Options(**options), parameters, rings


def _make_rule(
    function: FunctionType, options: Options, parameters: dict[str, Any], rings: dict[str, Ring]
) -> FieldRule:
    # The function's arguments are its cells, then the means of its rings, and last the Values.
    arguments = list(inspect.signature(function, eval_str=True).parameters.values())[:-1]
    cells = [argument for argument in arguments if argument.name not in rings]
    ring_names = [argument.name for argument in arguments[len(cells) :]]
    if not options.name:
        raise TcaError('a rule needs a name, as in @rule("ripples")')
    if not cells:
        raise TcaError("the function takes a Cell for each variable, and then the Values")
    for key, parameter in parameters.items():
        _check_parameter(key, parameter)

    ndim = 1 if cells[0].annotation is LineCell else 2
    if set(ring_names) != set(rings) or (rings and ndim == 1):
        raise TcaError(f"the function must take its 2D cells, then {' and '.join(rings)}, and then the Values")
    for key, ring in rings.items():
        with errors_located_at(key):
            ring.check(len(cells), parameters)

    reversible = options.reversible
    if reversible is None:
        reversible = any("past" in callee.__code__.co_names for callee in callees(function))
    has_velocity = options.has_velocity
    if has_velocity is None:
        has_velocity = "max_velocity" in parameters
    first_paragraph = (function.__doc__ or "").partition("\n\n")[0]
    return FieldRule(
        slug(options.name),
        description=" ".join(first_paragraph.split()),
        ndim=ndim,
        stepper=PythonStepper(function, ndim, len(cells), options.border, tuple(rings[key] for key in ring_names)),
        channels=tuple(cell.name for cell in cells),
        own_parameters=parameters | {"max_intensity": parameters.get("max_intensity", intensity(1))},
        start=options.start,
        rest=options.rest,
        look=options.look or {},
        lively=options.lively,
        reversible=reversible,
        has_velocity=len(cells) > 1 and has_velocity,
    )


def _check_parameter(key: str, parameter: object) -> None:
    if not isinstance(parameter, Real | Flag | Choice) or isinstance(parameter.default, str):
        raise TcaError(f"{key}: a parameter is a Real, Integer, Flag or Choice of numbers")
    if key in RESERVED_NAMES or key.startswith("_"):
        raise TcaError(f"{key}: tca uses this name itself, so call the parameter something else")
    with errors_located_at(key):
        parameter.parse(parameter.default)
