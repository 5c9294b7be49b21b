"""Stand-ins for rules that a file names and tca cannot run, so that its cells can still be seen and saved."""

from dataclasses import dataclass, replace

from tca.errors import RuleError, TcaError, UnknownRuleError, excerpt, printable
from tca.sim.discrete.rule import CellRule
from tca.sim.notations.grids import split_grid
from tca.sim.parameters import Flag, Integer, Real, Settings
from tca.sim.rule import Rule
from tca.sim.world import Size

KINDS = {bool: Flag(False), int: Integer(0, -(10**30), 10**30), float: Real(0, -1e30, 1e30)}


@dataclass(frozen=True, kw_only=True)
class CellStandIn(CellRule):
    text: str
    fault: str = ""
    ndim: int = 2
    states: int = 256
    is_malformed: bool = False
    description = "A rule that tca cannot run."
    has_transition = False

    @classmethod
    def of(cls, text: str, ndim: int, place: str, error: TcaError) -> "CellStandIn":
        """For a rule whose text gave this error, at this place in a file."""
        is_unknown = isinstance(error, UnknownRuleError)
        grid = split_grid(text)[1] if is_unknown and ndim == 2 else None
        return cls(
            text=text.partition(":")[0] if grid else text,
            grid=grid,
            ndim=ndim,
            fault=f"{place}: {error}",
            is_malformed=isinstance(error, RuleError) and not is_unknown,
        )

    @property
    def spelling(self) -> str:
        return printable(self.text[:200])

    def sides(self, size: Size) -> tuple[int, ...]:
        return (*size, 1, 1, 1, 1)[: self.ndim]


def field_stand_in(name: str, ndim: int, fault: str, channels: int = 2, values: Settings | None = None) -> Rule:
    """It has a parameter for each of the `values`, so that they are kept too."""
    from tca.sim.continuous.python.stepper import Stencil
    from tca.sim.continuous.rule import FieldRule
    from tca.sim.continuous.shared_parameters import intensity

    stepper = Stencil(field_stand_in, ndim, channels, 1)  # type: ignore[arg-type]
    names = ("u", *["second"] * (channels - 1))
    still = FieldRule(excerpt(name)[1:-1], "", ndim, stepper, names, {"max_intensity": intensity(1)})
    taken = still.parameters.keys() - {"kaleidoscope"}  # A rule may have a parameter of its own by this name.
    kept = {key: KINDS[type(value)] for key, value in (values or {}).items() if key not in taken}
    still = replace(still, own_parameters={**still.own_parameters, **kept})
    still.fault = fault
    return still
