"""Stand-ins for rules that a file names and tca cannot run, so that the file's cells can still be seen and saved."""

# Some imports are inside functions, so that commands which do not need them start sooner.

from dataclasses import dataclass, replace

from tca.errors import RuleError, TcaError, UnknownRuleError, excerpt, printable
from tca.sim.discrete.rule import CellRule
from tca.sim.notations.grids import split_grid
from tca.sim.parameters import Flag, Integer, Real, Settings
from tca.sim.rule import Rule
from tca.sim.world import Size

PARAMETER_FOR_TYPE = {bool: Flag(False), int: Integer(0, -(10**30), 10**30), float: Real(0, -1e30, 1e30)}
"""A parameter for each type of value, which accepts any value of that type."""
MAX_SPELLING = 200
"""The number of characters of an unknown rule that are shown."""


@dataclass(frozen=True, kw_only=True)
class CellStandIn(CellRule):
    """A discrete rule that cannot be run. It keeps the text that named it, and `fault` says what is wrong."""

    text: str
    fault: str = ""
    ndim: int = 2
    states: int = 256
    is_malformed: bool = False
    """Whether the text is a mistaken rule string, and not the name of a rule that tca lacks."""
    description = "A rule that tca cannot run."
    has_transition = False

    @classmethod
    def of(cls, text: str, ndim: int, place: str, error: TcaError) -> "CellStandIn":
        """Stand in for a rule whose text gave this error, at this place in a file."""
        is_unknown = isinstance(error, UnknownRuleError)
        grid = None
        if is_unknown and ndim == 2:
            _, grid = split_grid(text)
        return cls(
            text=text.partition(":")[0] if grid else text,
            grid=grid,
            ndim=ndim,
            fault=f"{place}: {error}",
            is_malformed=isinstance(error, RuleError) and not is_unknown,
        )

    @property
    def spelling(self) -> str:
        return printable(self.text[:MAX_SPELLING])

    def sides(self, size: Size) -> tuple[int, ...]:
        return (*size, 1, 1, 1, 1)[: self.ndim]


def field_stand_in(name: str, ndim: int, fault: str, channels: int = 2, values: Settings | None = None) -> Rule:
    """Make a continuous rule that cannot be run. It has a parameter for each of `values`, so that they are kept."""
    from tca.sim.continuous.python.stepper import PythonStepper
    from tca.sim.continuous.rule import FieldRule
    from tca.sim.continuous.shared_parameters import intensity

    # A rule with a fault is never stepped, so any function will do for its update.
    stepper = PythonStepper(field_stand_in, ndim, channels, 1)  # type: ignore[arg-type]
    unquoted_name = excerpt(name)[1:-1]
    channel_names = ("u",) + ("second",) * (channels - 1)
    rule = FieldRule(unquoted_name, "", ndim, stepper, channel_names, {"max_intensity": intensity(1)})

    taken_names = rule.parameters.keys() - {"kaleidoscope"}  # A rule may have a parameter of its own by this name.
    parameters = dict(rule.own_parameters)
    for parameter_name, value in (values or {}).items():
        if parameter_name not in taken_names:
            parameters[parameter_name] = PARAMETER_FOR_TYPE[type(value)]
    rule = replace(rule, own_parameters=parameters)
    rule.fault = fault
    return rule
