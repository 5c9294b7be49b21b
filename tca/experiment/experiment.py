"""The panes of the lab, and the changes that can be made to them.

The *board* is the grid of panes on the screen. The *scope* is the panes that a change goes to. *Linked* panes share a
start and keep step. They are either a *family*, which is a *master* recipe in the first pane and its mutants in the
rest, or a *sweep*, in which parameters ramp across the board.

A *piece of work* is a stretch of undo's steps that is autosaved as one experiment. A new one begins when all the panes
are replaced by opening something, or when a change would lose a *drawing*, which is an edit made by hand.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal, TypeAlias

from tca.evolution.breeder import Breeder, Reading
from tca.evolution.variation import cross, mutate
from tca.experiment import family
from tca.experiment.edits import Ding, Edit, Retune
from tca.experiment.history import History
from tca.experiment.pane import Pane
from tca.experiment.playback import Playback, StepTimer
from tca.experiment.sweep import Ramp, sweep_recipes
from tca.experiment.undo import Mode, Moment, UndoStack
from tca.sim.arrays import Random, new_seed
from tca.sim.discrete.discrete_rule import on_grid_of, runs_patterns
from tca.sim.recipe import Recipe

PANE_COUNTS = (1, 4, 9)
"""The numbers of panes that fill the board."""
MAX_PANES = max(PANE_COUNTS)

Intent: TypeAlias = Literal["change", "watch", "open"]
"""What the user meant by a step of undo, which decides whether it is worth autosaving.

Only a change is. To watch is to move in time or to choose a view, and to open is to look at something new.
"""


class Experiment:
    """The lab's panes, with their focus, undo and breeding.

    Only the interface's thread may use it. No method blocks, since none touches a running world. A method that takes
    a `label` makes one step of undo, which the label names.

    Args:
        histories: One for each pane. Those past the first `count` stay off the board until more panes are asked for.
    """

    def __init__(self, histories: Sequence[History], count: int, rng: Random) -> None:
        self.undo_stack = UndoStack(Moment(tuple(map(Pane.following, histories)), count))
        self.rng = rng
        self.breeder = Breeder()
        self.focus = 0
        """The index of the pane that the keys act on."""
        self.zoomed = False
        """Whether the focused pane fills the board alone."""
        self.paused = False
        self.change_all = False
        """Whether changes go to every pane, and not only to the focused one."""
        self.slice_axis = 0
        """Which of the axes that can be sliced the keys move along."""
        self._works_with_drawings: set[int] = set()
        """The numbers of the pieces of work that have been drawn in, which are never used again."""

    # What there is.

    @property
    def panes(self) -> tuple[Pane, ...]:
        """The panes that are on the board."""
        present = self.undo_stack.present
        return present.panes[: present.count]

    @property
    def focused(self) -> Pane:
        return self.panes[self.focus]

    @property
    def visible(self) -> list[int]:
        """The indices of the panes that can be seen."""
        return [self.focus] if self.zoomed else list(range(len(self.panes)))

    @property
    def mode(self) -> Mode:
        return self.undo_stack.present.mode

    @property
    def is_linked(self) -> bool:
        """Whether the panes share a start and keep step, as a family or a sweep does."""
        return self.mode != "free"

    @property
    def scope(self) -> list[int]:
        """The indices of the panes that changes go to."""
        return list(range(len(self.panes))) if self.change_all or self.is_linked else [self.focus]

    def running_groups(self) -> list[tuple[Pane, ...]]:
        """List the panes that should be running, in groups that keep step."""
        if self.paused:
            return []
        if self.is_linked:
            return [self.panes]
        return [(self.panes[index],) for index in self.visible]

    # Undo.

    def replace_panes(
        self, label: str, changed: dict[int, Pane], merge: bool = False, intent: Intent = "change", **fields: Any
    ) -> None:
        """Replace some panes as one step of undo. Every other change comes through here.

        Args:
            changed: The new panes, by their indices.
            merge: Whether to join this to a like change that was made just before.
            fields: Any other fields of the `Moment` that are to change, such as `count` or `mode`.
        """
        before = self.undo_stack.present
        panes = tuple(changed.get(index, pane) for index, pane in enumerate(before.panes))
        moment = replace(before, panes=panes, **fields)
        if moment == before:
            return
        # Whatever is replaced whole, or had been drawn on, stays behind as a piece of work of its own.
        replaces_all = intent == "open" and len(changed) >= before.count
        starts_new_work = replaces_all or _loses_a_drawing([before.panes[index] for index in changed], panes)
        work = self._next_work_number() if starts_new_work else before.work_number
        if intent == "change" and any(pane.run.history.last_drawing for pane in changed.values()):
            self._works_with_drawings.add(work)
        is_changed = before.is_changed if intent == "watch" else intent == "change"
        self.focus = min(self.focus, moment.count - 1)
        self.undo_stack.push(
            replace(moment, focus=self.focus, label=label, work_number=work, is_changed=is_changed), merge
        )

    def _next_work_number(self) -> int:
        """Number a new piece of work. After an undo, it takes over the number and the file of what was undone.

        The exception is work with a drawing in it, whose file must not be lost.
        """
        number = self.undo_stack.present.work_number + 1
        while number in self._works_with_drawings:
            number += 1
        return number

    def undo(self) -> str | None:
        """Undo the last change, move the focus to where it was made, and return its label if there was one."""
        focus = self.undo_stack.present.focus
        label = self.undo_stack.undo()
        if label:
            self.focus = min(focus, len(self.panes) - 1)
        return label

    def redo(self) -> str | None:
        """Redo the last change that was undone, and return its label if there was one."""
        label = self.undo_stack.redo()
        if label:
            self.focus = self.undo_stack.present.focus
        return label

    # Changes to recipes and to cells.

    def revise(
        self,
        label: str,
        change: Callable[[Recipe], Recipe],
        merge: bool = False,
        intent: Intent = "change",
        base: Sequence[Pane] = (),
    ) -> None:
        """Change the recipes in scope. If `base` is given, build on those earlier panes and not on the present ones."""
        panes = base or self.panes
        if self.is_linked:
            rates = self.undo_stack.present.rates[: len(self.panes)]
            linked = family.revise_linked(panes, self.focus, change(panes[self.focus].recipe), rates, self.rng)
            changed = dict(enumerate(linked))
        else:
            changed = {index: panes[index].revised(change(panes[index].recipe)) for index in self.scope}
        self.replace_panes(label, changed, merge, intent)

    def cut(self, index: int, wanted: Recipe) -> None:
        """Make a change that the pane at `index` refused because its cells did not fit the grid of `wanted`.

        That pane and the others in scope move to the grid, and lose the cells outside it. If `wanted` has another rule
        they take that too, unless they are linked. A pane whose rule cannot change to the wanted one is left alone.
        """
        is_new_rule = wanted.rule != self.panes[index].recipe.rule and not self.is_linked
        changed = {}
        for pane_index in {index, *self.scope}:
            pane = self.panes[pane_index]
            recipe = pane.recipe
            if not recipe.rule.can_change_to(wanted.rule):
                continue
            if is_new_rule:
                recipe = recipe.with_rule(wanted.rule)
            changed[pane_index] = pane.edited(replace(Retune.to(on_grid_of(recipe, wanted)), may_cut=True))
        self.replace_panes("the cut", changed)

    def edit(self, label: str, *edits: Edit, indices: Sequence[int] | None = None, merge: bool = False) -> None:
        """Change the cells of the panes in scope, or of those at `indices`. Linked panes are always all changed."""
        if self.is_linked or not indices:
            indices = self.scope
        changed = {}
        for index in indices:
            pane = self.panes[index]
            for edit in edits:
                pane = pane.edited(edit)
            changed[index] = pane
        self.replace_panes(label, changed, merge)

    def ding(self) -> None:
        """Disturb a random place in each pane in scope."""
        self.edit("ding", Ding(new_seed(self.rng)))

    def reseed(self) -> None:
        """Start the panes in scope again, from new seeds."""
        self.revise("reseed", lambda recipe: recipe.reseeded(self.rng))

    def restart(self) -> None:
        """Start the panes in scope again, from the same seeds."""
        recipes = {index: self.panes[index].recipe for index in self.scope}
        if self.is_linked:  # A timed reset may have moved the seed on while these were read.
            recipes = {index: replace(recipe, seed=recipes[0].seed) for index, recipe in recipes.items()}
        restarted = {index: self.panes[index].restarted(recipe) for index, recipe in recipes.items()}
        self.replace_panes("restart", restarted, intent="watch")

    # The board and the camera.

    def move_camera(self, **look: object) -> None:
        """Move the camera of the focused pane, and of any that are linked to it. This is not a step of undo."""
        present = self.undo_stack.present
        panes = list(present.panes)
        indices = self.scope if self.is_linked else [self.focus]
        for index in indices:
            panes[index] = replace(panes[index], look={**panes[index].look, **look})
        self.undo_stack.present = replace(present, panes=tuple(panes))

    def set_pane_count(self, count: int) -> None:
        """Show `count` panes, with the focused one among them."""
        self.zoomed = False
        if count == len(self.panes):
            return
        panes = self.undo_stack.present.panes
        last = count - 1
        swapped = {last: panes[self.focus], self.focus: panes[last]} if self.focus > last else {}
        # Fewer of the linked panes are still linked. A lone pane is not, and nor are any that come onto the board.
        stays_linked = 1 < count < len(self.panes)
        self.replace_panes("number of panes", swapped, count=count, mode=self.mode if stays_linked else "free")

    # Families, sweeps and breeding.

    @property
    def _panes_to_fill(self) -> int:
        """The number of panes for a family or for offspring. A lone pane has no room for them, so it becomes nine."""
        return len(self.panes) if len(self.panes) > 1 else MAX_PANES

    def mutation_rates(self, count: int | None = None) -> tuple[float, ...]:
        """Return the mutation rates for a family that has `count` members, or else that fills the board."""
        return self.undo_stack.present.rates[: count or self._panes_to_fill]

    def set_rate(self, index: int, rate: float) -> None:
        """Set one pane's mutation rate. If the panes are linked, it gets a new mutant and all start again."""
        old_rates = self.undo_stack.present.rates
        rates = tuple(rate if pane_index == index else old for pane_index, old in enumerate(old_rates))
        recipes = [pane.recipe for pane in self.panes]
        recipes[index] = mutate(recipes[0], self.rng, rate, changes_equations=True)
        changed = _restart_as_each(self.panes[0], recipes) if self.is_linked else {}
        self.replace_panes("mutation rate", changed, merge=True, rates=rates)

    def start_family(self, recipes: Sequence[Recipe]) -> None:
        """Fill the board with a master, which comes first, and its mutants. All take the focused pane's start."""
        self._fill_board("the mutants", recipes, "family")
        self.focus = 0

    def sweep(self, recipe: Recipe, across: Ramp | None, down: Ramp | None, lockstep: bool) -> None:
        """Fill the board with a recipe whose parameters ramp across and down it. `lockstep` links the panes."""
        side = 2 if len(self.panes) == 4 else 3
        self._fill_board("the ramp", sweep_recipes(recipe, across, down, side), "sweep" if lockstep else "free")

    def _fill_board(self, label: str, recipes: Sequence[Recipe], mode: Mode) -> None:
        self.replace_panes(label, _restart_as_each(self.focused, recipes), count=len(recipes), mode=mode)
        self.zoomed = False

    def unlink(self) -> None:
        """Let linked panes run by themselves."""
        self.replace_panes("unlinking", {}, mode="free")

    def copy_to_all(self, mutates: bool) -> None:
        """Fill the board with copies of the focused pane, cells and all. If `mutates`, the others get mutated rules."""
        original = self.focused
        count = self._panes_to_fill
        strength = self.breeder.settings["strength"] if mutates else 0
        # The original is replaced by a copy too, so that it stands still and all are copied from one generation.
        copies = {index: original.changed(lambda history: history, StepTimer()) for index in range(count)}
        for index in range(count):
            if index != self.focus:
                copies[index] = copies[index].revised(mutate(original.recipe, self.rng, strength))
        self.replace_panes("the copies", copies, count=count, mode="free")
        self.zoomed = False

    def mutate_all(self) -> None:
        """Mutate the rule of every pane on the board."""
        strength = self.breeder.settings["strength"]
        mutants = [pane.revised(mutate(pane.recipe, self.rng, strength)) for pane in self.panes]
        self.replace_panes("mutation", dict(enumerate(mutants)))

    def cross(self, partner: int) -> None:
        """Fill the board with children of the focused pane and the pane at index `partner`. Those two stay."""
        partner = min(partner, len(self.panes) - 1)
        mother = self.focused.recipe
        father = self.panes[partner].recipe
        count = self._panes_to_fill
        children = {
            index: Pane.start(cross(mother, father, self.rng))
            for index in range(count)
            if index not in (self.focus, partner)
        }
        self.replace_panes("the children", children, count=count, mode="free")
        self.zoomed = False

    def observe(self, readings: Sequence[Reading]) -> None:
        """Score the panes from a reading of each, and breed them if it is time."""
        replacements = self.breeder.observe([pane.recipe for pane in self.panes], readings, self.rng)
        if replacements:
            changed = {index: Pane.start(recipe) for index, recipe in replacements.items()}
            self.replace_panes("breeding", changed, merge=True, mode="free")

    # Moves in time.

    def step(self) -> None:
        """Pause, one step on."""
        self._move_in_time("step", self._one_step(direction=1))

    def step_back(self) -> None:
        """Pause, one step back."""
        self.go_to_generation(self._one_step(direction=-1))

    def go_to_generation(self, choose: Callable[[History], int]) -> None:
        """Pause each pane in view at the generation that `choose` gives for its history."""
        self._move_in_time("the move in time", choose, merge=True)

    def drop_edits_ahead(self) -> None:
        """Forget the edits that lie in the future of the panes in scope."""
        changed = {
            index: self.panes[index].changed(History.without_events_ahead)
            for index in self.scope
            if self.panes[index].run.history.events_ahead
        }
        self.replace_panes("dropping the edits", changed)

    def _one_step(self, direction: int) -> Callable[[History], int]:
        """Make a function that gives the generation one step from a history's.

        A step is one generation, except in a rule that runs patterns, where it is 2 to the power `step_power`.
        """
        long_step = 2 ** Playback.of(self.focused.recipe).step_power

        def choose(history: History) -> int:
            generations: int = long_step if runs_patterns(history.recipe.rule) else 1
            return history.generation + direction * generations

        return choose

    def _move_in_time(self, label: str, choose: Callable[[History], int], merge: bool = False) -> None:
        def move(history: History) -> History:
            return history.at(max(history.start.first_generation, choose(history)))

        self.paused = True
        indices = self.scope if self.is_linked else self.visible
        runnable = [index for index in indices if not self.panes[index].recipe.rule.fault]
        self.replace_panes(
            label, {index: self.panes[index].changed(move, StepTimer()) for index in runnable}, merge, "watch"
        )


def _restart_as_each(pane: Pane, recipes: Sequence[Recipe]) -> dict[int, Pane]:
    """Restart one pane under each of some recipes, so that all the results share its edits."""
    return {index: pane.restarted(recipe) for index, recipe in enumerate(recipes)}


def _loses_a_drawing(replaced: Sequence[Pane], remaining: Sequence[Pane]) -> bool:
    """Say whether any of the replaced panes has a drawing that none of the remaining ones has."""
    for pane in replaced:
        drawing = pane.run.history.last_drawing
        if drawing and not any(_has_edit(other, drawing) for other in remaining):
            return True
    return False


def _has_edit(pane: Pane, edit: Edit) -> bool:
    return any(event.edit is edit for event in reversed(pane.run.history.events))
