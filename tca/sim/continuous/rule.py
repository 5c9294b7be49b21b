"""A continuous rule: named channels, parameters, and a stepper."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from tca.sim.continuous.starts import KALEIDOSCOPE, STARTS
from tca.sim.continuous.world import Field, LineField
from tca.sim.generators import settled
from tca.sim.parameters import Choice, Flag, Parameters, Settings
from tca.sim.rule import Rule


class Stepper(Protocol):
    ghosts: tuple[int, int]
    """The rows and columns that it needs beyond each side."""
    parameters: Parameters
    """Those of the world that it obeys, such as the edge."""

    def advance(self, field: Field, steps: int) -> None:
        """Leave the new cells as the field's `present`, and those of a step before as its `previous`.

        It counts the generations too.
        """


@dataclass(eq=False, repr=False)
class FieldRule(Rule):
    name: str
    description: str
    ndim: int
    stepper: Stepper
    channels: tuple[str, ...]
    own_parameters: Parameters
    start: str = "fourier"
    rest: tuple[float, ...] = ()
    look: Settings = field(default_factory=dict)
    lively: bool = True
    reversible: bool = False
    has_velocity: bool = False
    """Whether the second channel is a velocity, which smoothing and generators bring to rest."""
    is_clamped = True
    """Whether the first channel stays within `max_intensity`."""

    def __post_init__(self) -> None:
        self.world_parameters = {
            "start": Choice(self.start, tuple(STARTS), restarts=True, help="The pattern it begins with"),
            **({} if "kaleidoscope" in self.own_parameters else {"kaleidoscope": KALEIDOSCOPE}),
            "bump": Flag(False, restarts=True, help="Add a ding to the start, which breaks its symmetry"),
            **self.stepper.parameters,
            "auto_smooth": Flag(False, help="Smooth after each start and each change of edge"),
        }
        first = "intensity" if len(self.channels[0]) == 1 and not self.provenance.is_typed_formula else self.channels[0]
        second = "velocity" if self.has_velocity or len(self.channels) == 1 else self.channels[1]
        self.quantities = (first, second, *self.channels[2:])

    @property
    def world_type(self) -> type[Field]:
        return LineField if self.ndim == 1 else Field

    def carries_on(self, other: Rule) -> bool:
        def shape(rule: FieldRule) -> object:
            return rule.world_type, len(rule.channels)

        return isinstance(other, FieldRule) and shape(other) == shape(self)

    def data(self) -> dict[str, Any]:
        return super().data() | {"channels": len(self.channels)} | ({"fault": self.fault} if self.fault else {})

    def settle(self, values: Settings, changes: Settings, seed: int) -> Settings:
        return settled(values, changes)

    def start_others(self, field: Field, first_variable: int) -> None:
        """Give first values to the variables that the start's pattern has not covered."""
        for plane, value in list(zip(field.present, (0, *self.rest), strict=False))[first_variable:]:
            plane[:] = value

    def can_level_out(self, variable: int) -> bool:
        """Whether the rule might take a variable to one value everywhere, but for rounding."""
        return True

    def constants(self, values: Settings) -> dict[str, float]:
        """The numbers that the stepper works with."""
        numbers = {name: values[name] for name in self.own_parameters if not isinstance(values[name], str)}
        if isinstance(self.own_parameters.get("stable_dx"), Flag) and not self.fault:
            dt = numbers["dt"]
            dx = numbers["dx"] = numbers["dx_ratio"] * dt if numbers["stable_dx"] else numbers["dx"]
            numbers |= {"courant": (dt / dx) ** 2, "kappa": dt / dx**2}
        return {name: float(number) for name, number in numbers.items()}


def channels_of(rule: Rule) -> tuple[str, ...]:
    """Return the names of the variables in each of a rule's cells. A discrete rule has none."""
    return rule.channels if isinstance(rule, FieldRule) else ()
