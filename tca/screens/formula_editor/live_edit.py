"""Gives each valid text of the formula editor to the running panes.

A half-typed text can be valid and yet do harm: in typing 0.04, the number is 0.0 for a moment, and that may wipe
out the pattern. So keys that come quickly form a burst, and every text of a burst is applied to the cells as they
were when the burst began. A burst is also one step of undo.
"""

from collections.abc import Sequence
from dataclasses import replace
from time import monotonic

from tca.experiment.pane import Pane
from tca.screens.context import Context
from tca.sim.continuous.formulas.rule import typed_rule, with_formula
from tca.sim.continuous.rule import channels_of
from tca.sim.continuous.world import Field
from tca.sim.recipe import Recipe
from tca.sim.saved import SavedGrid

BURST_GAP_SECONDS = 1.5
"""A pause in typing that is at least this long ends a burst."""


def equations_of(recipe: Recipe) -> str:
    """Return the text of a recipe's formula, with its present values, or "" if its rule has no formula."""
    return recipe.rule.equations(recipe.values)


class LiveEdit:
    """Applies the texts of one editor to the panes, and remembers where the present burst began."""

    def __init__(self, lab: Context) -> None:
        self._lab = lab
        self._panes_before_burst: Sequence[Pane] = ()
        self._panes_after_last_edit: Sequence[Pane] = ()
        self._last_edit_time = 0.0

    def end_burst(self) -> None:
        """Make the next text apply to the cells as they are now, however soon it comes."""
        self._last_edit_time = 0.0

    def apply(self, text: str) -> None:
        """Give a formula to the focused pane, and to any others that change with it and have the same equations.

        If the text has a mistake, this raises a `TcaError` and changes nothing, but the burst goes on.
        """
        now = monotonic()
        seconds_since_last_edit = now - self._last_edit_time
        self._last_edit_time = now
        typed_rule(text)  # Raises if the text has a mistake.
        experiment = self._lab.experiment
        if self._continues_burst(seconds_since_last_edit):
            experiment.undo_stack.continue_gesture()
        else:
            self._panes_before_burst = experiment.panes
        self._revise_panes(text)
        self._panes_after_last_edit = experiment.panes

    def _continues_burst(self, seconds_since_last_edit: float) -> bool:
        experiment = self._lab.experiment
        if [pane.run for pane in self._panes_after_last_edit] != [pane.run for pane in experiment.panes]:
            return False  # Something else, such as an undo, has changed the panes.
        if experiment.focused.run.fault:
            return True  # The last text stopped the pane, so its cells are of no use however long ago that was.
        return seconds_since_last_edit < BURST_GAP_SECONDS

    def _revise_panes(self, text: str) -> None:
        experiment = self._lab.experiment
        # Each pane goes back to its run (its rule and history) from before the burst, but keeps its colours and camera.
        rewound_panes = [
            replace(pane, run=before.run)
            for pane, before in zip(experiment.panes, self._panes_before_burst, strict=True)
        ]
        focused = rewound_panes[experiment.focus]
        old_equations = equations_of(focused.recipe)
        edited = self._recipe_with_formula(focused, text)
        has_new_start = edited.origin is not focused.recipe.origin or edited.seed != focused.recipe.seed
        if has_new_start:
            edited.create()  # If the new start fails, that is shown as a mistake, and no pane is changed.

        def change(recipe: Recipe) -> Recipe:
            if recipe == focused.recipe:
                return edited
            if equations_of(recipe) == old_equations:
                return with_formula(recipe, text)
            return recipe

        experiment.revise("the formula's edit", change, merge=True, base=rewound_panes)

    def _recipe_with_formula(self, pane: Pane, text: str) -> Recipe:
        old_rule = pane.recipe.rule
        edited = with_formula(pane.recipe, text)
        if old_rule.can_change_to(edited.rule) or old_rule.ndim != edited.rule.ndim or not channels_of(old_rule):
            return edited
        # The old world is continuous but of another kind, such as Lenia's, and cannot take a formula. So its cells are
        # copied, as the origin (the given first cells) of a new one.
        world = self._lab.runner.snapshot(pane).world
        assert isinstance(world, Field)
        cells = SavedGrid(2, world.present.copy(), world.previous.copy(), generation=world.generation)
        return replace(edited, origin=cells)
