"""The Breeding and Grid dialogs, which fill the panes with variations of a rule and show their scores.

Breeding replaces the panes that score worst, where a pane scores by how near its entropy is to a goal. In the grid, a
ramp takes one parameter from a first value to a last, along a row or a column of panes.
"""

from dataclasses import replace
from functools import partial
from typing import Any

from rich.text import Text

from tca.evolution.breeder import BREEDING
from tca.experiment.sweep import Ramp, sweepable_parameters
from tca.screens.context import Context
from tca.screens.dialogs.panes.scores import score_table
from tca.screens.panels.form import Form, field_rows
from tca.screens.panels.panel import Panel
from tca.screens.theme import DIM
from tca.screens.widgets.rows import GAP, FieldRow, Item, Row, heading
from tca.screens.widgets.text import styled
from tca.sim.parameters import Choice, Flag, Integer

RAMP_SCALE = Choice("additive", ("additive", "multiplicative"), help="Even steps, or even ratios")
LOCKSTEP = Flag(False, help="The panes advance and reset together")
NO_PARAMETER = "nothing"
NOTCHES_FROM_ZERO = 10
"""How far a new ramp reaches for a parameter that is 0, and that so cannot be halved and doubled."""
MAX_TITLE_CHARACTERS = 40


def breeding_dialog(lab: Context) -> Panel:
    """Build the Breeding dialog."""
    return BreedingForm(lab)


def parameter_grid_dialog(lab: Context) -> Panel:
    """Build the Grid dialog."""
    return ParameterGridForm(lab)


class BreedingForm(Form):
    """The form that copies, mutates and crosses the panes by hand, and has the settings of automatic breeding."""

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Breeding", self._build_rows, shows_all=True, shows_scores=True)
        experiment = lab.experiment
        self._breeder_settings = experiment.breeder.settings
        self._partner_index = (experiment.focus + 1) % len(experiment.panes)

    def _build_rows(self) -> list[Row]:
        experiment = self.lab.experiment
        settings = self._breeder_settings
        # "strength" is the first of `BREEDING`. It is shown apart, since mutating by hand uses it too.
        mutation_strength, *breeding_fields = field_rows(BREEDING, settings, settings.__setitem__)
        progress = styled((f" step {experiment.breeder.steps_since_breeding:.0f} of {settings['cycle']}", DIM))
        copy = partial(experiment.copy_to_all, mutates=False)
        copy_and_mutate = partial(experiment.copy_to_all, mutates=True)
        return [
            Item("Copy to all", "Every pane becomes this one, cells and all.", copy),
            Item("Copy and mutate", "The others become mutants of this one.", copy_and_mutate),
            Item("Mutate all", "Each pane's rule changes a little.", experiment.mutate_all),
            Item("Breed with partner", "The others become children of the two.", self._breed_with_partner),
            self._partner_field(),
            mutation_strength,
            *score_table(experiment),
            heading("Breeding"),
            *breeding_fields,
            progress if settings["breeding"] else Text(),
        ]

    def _partner_field(self) -> FieldRow:
        """Make the field for the partner, in which the panes are numbered from 1."""

        def set_partner(number: int) -> None:
            self._partner_index = number - 1

        pane_number = Integer(1, 1, len(self.lab.experiment.panes), help="The pane to breed the focused one with")
        return FieldRow("partner", pane_number, self._partner_index + 1, set_partner)

    def _breed_with_partner(self) -> None:
        self.lab.experiment.cross(self._partner_index)


class ParameterGridForm(Form):
    """The form that fills the panes with one rule, with one parameter ramped across them and another down them."""

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Grid", self._build_rows, shows_all=True, shows_scores=True)
        self._base_recipe = lab.experiment.focused.recipe
        self._parameters = sweepable_parameters(self._base_recipe)
        self._is_lockstep = lab.experiment.is_linked
        self._ramps: dict[str, Ramp | None] = {"across": None, "down": None}
        for direction, name in zip(("across", "down"), self._parameters, strict=False):
            self._ramps[direction] = self._default_ramp(name)

    def _default_ramp(self, name: str) -> Ramp:
        """Choose a ramp for a parameter: over the range that it is randomized in, or else round its present value."""
        parameter = self._parameters[name]
        value = self._base_recipe.values[name]
        if parameter.random:
            first, last = parameter.random
        elif value:
            first, last = value / 2, value * 2
        else:
            first, last = 0, parameter.nudge(value, NOTCHES_FROM_ZERO)
        return Ramp(name, parameter.limit(first), parameter.limit(last))

    def _build_rows(self) -> list[Row]:
        table = score_table(self.lab.experiment, with_titles=True)
        if not self._parameters:
            return [GAP, *table]
        help = f"Each becomes {self._base_recipe.title[:MAX_TITLE_CHARACTERS]}, with its own values."
        return [
            Item("Ramp the panes", help, lambda: self._fill_panes(self._ramps)),
            *self._ramp_fields("across", other_direction="down"),
            *self._ramp_fields("down", other_direction="across"),
            FieldRow("lockstep", LOCKSTEP, self._is_lockstep, self._set_lockstep),
            *table,
        ]

    def _ramp_fields(self, direction: str, other_direction: str) -> list[Row]:
        """Make the field that chooses the parameter for a direction, and the fields for its ramp if it has one."""
        ramp = self._ramps[direction]
        other_ramp = self._ramps[other_direction]
        free_names = [name for name in self._parameters if not (other_ramp and name == other_ramp.name)]
        help = f"The parameter that changes {direction} the panes"
        choice = Choice(NO_PARAMETER, (NO_PARAMETER, *free_names), help=help)
        choose = partial(self._choose_parameter, direction)
        if not ramp:
            return [FieldRow(direction, choice, NO_PARAMETER, choose)]

        def change(**changes: Any) -> None:
            self._set_ramp(direction, ramp._replace(**changes))

        parameter = self._parameters[ramp.name]
        scale = "multiplicative" if ramp.multiplies else "additive"
        unlabelled = replace(parameter, label="")  # The rows are named for the ends of the ramp.
        return [
            FieldRow(direction, choice, ramp.name, choose),
            FieldRow(f"{direction} from", unlabelled, ramp.first, lambda value: change(first=value)),
            FieldRow(f"{direction} to", unlabelled, ramp.last, lambda value: change(last=value)),
            FieldRow(f"{direction} scale", RAMP_SCALE, scale, lambda name: change(multiplies=name != "additive")),
        ]

    def _choose_parameter(self, direction: str, name: str) -> None:
        self._set_ramp(direction, self._default_ramp(name) if name in self._parameters else None)

    def _set_ramp(self, direction: str, ramp: Ramp | None) -> None:
        ramps = {**self._ramps, direction: ramp}
        self._fill_panes(ramps)  # This comes first, so that a ramp that is refused is not remembered.
        self._ramps = ramps

    def _set_lockstep(self, is_lockstep: bool) -> None:
        self._is_lockstep = is_lockstep  # Filling the panes reads this. It has no value that could be refused.
        self._fill_panes(self._ramps)

    def _fill_panes(self, ramps: dict[str, Ramp | None]) -> None:
        self.lab.experiment.sweep(self._base_recipe, ramps["across"], ramps["down"], self._is_lockstep)
