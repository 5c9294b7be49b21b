"""The base of all continuous rules, and what they need of the steppers that advance their fields."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from tca.sim.continuous.starts import KALEIDOSCOPE, STARTS
from tca.sim.continuous.world import Field, LineField
from tca.sim.generators import apply_generator_changes
from tca.sim.parameters import Choice, Flag, Parameter, Parameters, Settings
from tca.sim.rule import Rule


class Stepper(Protocol):
    """Works out the next cells of a field. It keeps nothing of any one field, so a rule's fields share it."""

    ghosts: tuple[int, int]
    """The rows and columns of ghost cells that the stepper needs beyond each side."""
    parameters: Parameters
    """The settings of the world that the stepper obeys, such as the edge."""

    def advance(self, field: Field, steps: int) -> None:
        """Take so many steps, and count them in the field's `generation`.

        Afterwards the field's `present` must hold the new cells, and its `previous` those of one step before.
        """


@dataclass(eq=False, repr=False)
class FieldRule(Rule):
    """A rule whose cells hold one or more floats, and whose worlds are `Field`s."""

    name: str
    description: str
    ndim: int
    stepper: Stepper
    channels: tuple[str, ...]
    """The names of a cell's variables."""
    own_parameters: Parameters
    """The rule's own numbers, as opposed to its `world_parameters`, such as the start and the edge."""
    start: str = "fourier"
    """The default of the `start` setting."""
    rest: tuple[float, ...] = ()
    """The starting values of channels 1, 2 and so on, for those that the start gives no pattern. The default is 0."""
    look: Settings = field(default_factory=dict)
    lively: bool = True
    reversible: bool = False
    has_velocity: bool = False
    """Whether the second channel is a velocity, which is set to 0 by smoothing, and in a generator's cell."""
    is_clamped = True
    """Whether the first channel stays within `max_intensity`."""

    def __post_init__(self) -> None:
        parameters: dict[str, Parameter] = {}
        parameters["start"] = Choice(self.start, tuple(STARTS), restarts=True, help="The pattern it begins with")
        if "kaleidoscope" not in self.own_parameters:  # A user's own parameter of that name comes first.
            parameters["kaleidoscope"] = KALEIDOSCOPE
        parameters["bump"] = Flag(
            False, restarts=True, label="disturb the start", help="Add a ding to the start, which breaks its symmetry"
        )
        parameters |= self.stepper.parameters
        parameters["auto_smooth"] = Flag(
            False, label="smooth the start", help="Smooth after each start and each change of edge"
        )
        self.world_parameters = parameters
        self.quantities = self._name_quantities()

    def _name_quantities(self) -> tuple[str, ...]:
        """Name what a view can show: each channel and, if there is only one, how fast that is changing."""
        first = self.channels[0]
        if len(first) == 1 and not self.provenance.is_typed_formula:
            first = "intensity"  # A name such as u would mean nothing to someone who has not seen the equations.
        second = "velocity" if self.has_velocity or len(self.channels) == 1 else self.channels[1]
        return first, second, *self.channels[2:]

    @property
    def world_type(self) -> type[Field]:
        return LineField if self.ndim == 1 else Field

    def can_change_to(self, other: Rule) -> bool:
        if not isinstance(other, FieldRule):
            return False
        return other.world_type is self.world_type and len(other.channels) == len(self.channels)

    def data(self) -> dict[str, Any]:
        data = super().data() | {"channels": len(self.channels)}
        if self.fault:
            data["fault"] = self.fault
        return data

    def apply_changes(self, values: Settings, changes: Settings, seed: int) -> Settings:
        return apply_generator_changes(values, changes)

    def start_remaining_variables(self, field: Field, first_variable: int) -> None:
        """Give first values to the variables that the start's pattern has not covered."""
        first_values = (0, *self.rest)
        for variable in range(first_variable, min(len(first_values), len(self.channels))):
            field.present[variable] = first_values[variable]

    def can_level_out(self, variable: int) -> bool:
        """Tell whether the rule might take a variable to one value everywhere, but for rounding."""
        return True

    def constants(self, values: Settings) -> dict[str, float]:
        """Give the numbers that the stepper works with: the rule's own parameters, and any that follow from those."""
        numbers = {name: values[name] for name in self.own_parameters if not isinstance(values[name], str)}
        has_spacetime = isinstance(self.own_parameters.get("stable_dx"), Flag)  # See `shared_parameters.spacetime`.
        if has_spacetime and not self.fault:
            dt = numbers["dt"]
            dx = numbers["dx_ratio"] * dt if numbers["stable_dx"] else numbers["dx"]
            numbers |= {"dx": dx, "courant": (dt / dx) ** 2, "kappa": dt / dx**2}
        return {name: float(number) for name, number in numbers.items()}


def channels_of(rule: Rule) -> tuple[str, ...]:
    """Return the names of the variables in each of a rule's cells. A discrete rule has none."""
    return rule.channels if isinstance(rule, FieldRule) else ()
