"""The panes of the lab, and the changes that can be made to them."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, Literal, TypeAlias

from tca.evolution.breeder import Breeder, Reading
from tca.evolution.variation import cross, mutate
from tca.experiment import family
from tca.experiment.edits import Ding, Edit, Retune
from tca.experiment.history import History
from tca.experiment.pane import Pane
from tca.experiment.playback import Playback, StepTimer
from tca.experiment.sweep import Ramp, swept
from tca.experiment.undo import Mode, Moment, UndoStack
from tca.sim.arrays import Random, new_seed
from tca.sim.discrete.discrete_rule import on_grid_of, runs_patterns
from tca.sim.recipe import Recipe

PANE_COUNTS = (1, 4, 9)
Intent: TypeAlias = Literal["change", "watch", "open"]
"""Only a change is worth keeping. To watch is to step or to choose a view, and to open is to look at something new."""


def _loses_a_drawing(replaced: Sequence[Pane], panes: Sequence[Pane]) -> bool:
    drawings = filter(None, (pane.run.history.last_drawing for pane in replaced))
    return not all(any(edit is last for p in panes for _, edit in reversed(p.run.history.events)) for last in drawings)


class Experiment:
    """Only the interface's thread may use it. No method blocks, since none touches a running world."""

    def __init__(self, histories: Sequence[History], count: int, rng: Random) -> None:
        """`histories` past the first `count` are kept off the board, until more panes are asked for."""
        self.undo_stack = UndoStack(Moment(tuple(map(Pane.following, histories)), count))
        self.rng = rng
        self.breeder = Breeder()
        self._drawn_works: set[int] = set()
        """After an undo, new work takes over the number and the file of what was undone, unless that is here."""
        self.focus = 0
        self.zoomed = False
        self.paused = False
        self.change_all = False
        self.slice_axis = 0
        """Which of the axes that can be sliced the keys move along."""

    @property
    def panes(self) -> tuple[Pane, ...]:
        present = self.undo_stack.present
        return present.panes[: present.count]

    @property
    def focused(self) -> Pane:
        return self.panes[self.focus]

    @property
    def visible(self) -> list[int]:
        return [self.focus] if self.zoomed else list(range(len(self.panes)))

    @property
    def mode(self) -> Mode:
        return self.undo_stack.present.mode

    @property
    def is_linked(self) -> bool:
        return self.mode != "free"

    @property
    def scope(self) -> list[int]:
        """The panes that changes go to."""
        return list(range(len(self.panes))) if self.change_all or self.is_linked else [self.focus]

    def groups(self) -> list[tuple[Pane, ...]]:
        """The panes that are running, in groups that keep step."""
        if self.paused:
            return []
        return [self.panes] if self.is_linked else [(self.panes[index],) for index in self.visible]

    def put(
        self, label: str, changed: dict[int, Pane], merge: bool = False, intent: Intent = "change", **rest: Any
    ) -> None:
        """Replace some panes, and any other parts of the moment, as one step of undo."""
        before = self.undo_stack.present
        panes = tuple(changed.get(index, pane) for index, pane in enumerate(before.panes))
        if (moment := replace(before, panes=panes, **rest)) == before:
            return
        # Whatever is replaced whole, or had been drawn on, stays behind as a piece of work of its own.
        is_replaced = intent == "open" and len(changed) >= before.count
        is_new_work = is_replaced or _loses_a_drawing([before.panes[index] for index in changed], panes)
        unused = (work for work in itertools.count(before.work + 1) if work not in self._drawn_works)
        work = next(unused) if is_new_work else before.work
        if intent == "change" and any(pane.run.history.last_drawing for pane in changed.values()):
            self._drawn_works.add(work)
        is_changed = before.is_changed if intent == "watch" else intent == "change"
        self.focus = min(self.focus, moment.count - 1)
        self.undo_stack.push(replace(moment, focus=self.focus, label=label, work=work, is_changed=is_changed), merge)

    def revise(
        self,
        label: str,
        change: Callable[[Recipe], Recipe],
        merge: bool = False,
        intent: Intent = "change",
        base: Sequence[Pane] = (),
    ) -> None:
        """Change the recipes in scope. With `base`, build on those earlier panes rather than on the present ones."""
        panes = base or self.panes
        rates = self.undo_stack.present.rates[: len(self.panes)]
        if self.is_linked:
            changed = dict(
                enumerate(family.revise_linked(panes, self.focus, change(panes[self.focus].recipe), rates, self.rng))
            )
        else:
            changed = {index: panes[index].revised(change(panes[index].recipe)) for index in self.scope}
        self.put(label, changed, merge, intent)

    def cut(self, index: int, wanted: Recipe) -> None:
        """Give one pane the recipe that it was too large for, and the others in scope its grid, cutting their cells."""
        is_new_rule = wanted.rule != self.panes[index].recipe.rule and not self.is_linked
        changed = {}
        for place in {index, *self.scope}:
            recipe = self.panes[place].recipe
            if recipe.rule.carries_on(wanted.rule):
                recipe = recipe.with_rule(wanted.rule) if is_new_rule else recipe
                edit = replace(Retune.to(on_grid_of(recipe, wanted)), may_cut=True)
                changed[place] = self.panes[place].edited(edit)
        self.put("the cut", changed)

    def edit(self, label: str, *edits: Edit, indices: Sequence[int] | None = None, merge: bool = False) -> None:
        """Change the cells in scope."""
        indices = indices if indices and not self.is_linked else self.scope
        self.put(label, {index: reduce(Pane.edited, edits, self.panes[index]) for index in indices}, merge)

    def rates(self, count: int | None = None) -> tuple[float, ...]:
        """Of mutation, for a family that fills the board or has `count` members."""
        return self.undo_stack.present.rates[: count or self._board()]

    def start_family(self, recipes: Sequence[Recipe]) -> None:
        """The first is the master. All take the focused pane's start."""
        self._start_all("the mutants", recipes, "family")
        self.focus = 0

    def unlink(self) -> None:
        self.put("unlinking", {}, mode="free")

    def set_rate(self, index: int, rate: float) -> None:
        rates = tuple(rate if place == index else old for place, old in enumerate(self.undo_stack.present.rates))
        recipes = [pane.recipe for pane in self.panes]
        recipes[index] = mutate(recipes[0], self.rng, rate, changes_equations=True)
        changed = dict(enumerate(map(self.panes[0].restarted, recipes))) if self.is_linked else {}
        self.put("mutation rate", changed, merge=True, rates=rates)

    def _start_all(self, label: str, recipes: Sequence[Recipe], mode: Mode) -> None:
        self.put(label, dict(enumerate(map(self.focused.restarted, recipes))), count=len(recipes), mode=mode)
        self.zoomed = False

    def _board(self) -> int:
        """How many panes to fill. A lone pane has no room for offspring."""
        return len(self.panes) if len(self.panes) > 1 else 9

    def copy_to_all(self, mutates: bool) -> None:
        pane = self.focused
        strength = self.breeder.settings["strength"] if mutates else 0
        # The original is replaced by a copy too, so that it stands still and all are copied from one generation.
        copies = {index: pane.changed(lambda history: history, StepTimer()) for index in range(self._board())}
        for index in copies.keys() - {self.focus}:
            copies[index] = copies[index].revised(mutate(pane.recipe, self.rng, strength))
        self.put("the copies", copies, count=self._board(), mode="free")
        self.zoomed = False

    def mutate_all(self) -> None:
        strength = self.breeder.settings["strength"]
        self.put(
            "mutation", {i: pane.revised(mutate(pane.recipe, self.rng, strength)) for i, pane in enumerate(self.panes)}
        )

    def cross(self, partner: int) -> None:
        """Every pane but the two parents becomes a child of theirs."""
        parents = (self.focus, min(partner, len(self.panes) - 1))
        mother, father = (self.panes[index].recipe for index in parents)
        children = {i: Pane.start(cross(mother, father, self.rng)) for i in range(self._board()) if i not in parents}
        self.put("the children", children, count=self._board(), mode="free")
        self.zoomed = False

    def sweep(self, recipe: Recipe, across: Ramp | None, down: Ramp | None, lockstep: bool) -> None:
        self._start_all(
            "the ramp", swept(recipe, across, down, 2 if len(self.panes) == 4 else 3), "sweep" if lockstep else "free"
        )

    def observe(self, readings: Sequence[Reading]) -> None:
        """Score the panes, and breed them if it is time."""
        changed = self.breeder.observe([pane.recipe for pane in self.panes], readings, self.rng)
        if changed:
            self.put(
                "breeding",
                {index: Pane.start(recipe) for index, recipe in changed.items()},
                merge=True,
                mode="free",
            )

    def aim(self, **look: object) -> None:
        """Move the focused pane's camera, which is not a step of undo."""
        present = self.undo_stack.present
        panes = list(self.undo_stack.present.panes)
        for index in self.scope if self.is_linked else [self.focus]:
            panes[index] = replace(panes[index], look={**panes[index].look, **look})
        self.undo_stack.present = replace(present, panes=tuple(panes))

    def tile(self, count: int) -> None:
        """Show `count` panes, the focused one among them."""
        panes = self.undo_stack.present.panes
        last = count - 1
        swapped = {last: panes[self.focus], self.focus: panes[last]} if self.focus > last else {}
        self.zoomed = False
        if count != len(self.panes):
            self.put("number of panes", swapped, count=count, mode=self.mode if 1 < count < len(self.panes) else "free")

    def step(self) -> None:
        self._move("step", self._stepping(1))

    def step_back(self) -> None:
        self.go(self._stepping(-1))

    def go(self, choose: Callable[[History], int]) -> None:
        """Pause at another generation of each pane in view, within its history."""
        self._move("the move in time", choose, merge=True)

    def drop_edits_ahead(self) -> None:
        ahead = [index for index in self.scope if self.panes[index].run.history.events_ahead]
        self.put("dropping the edits", {i: self.panes[i].changed(History.without_events_ahead) for i in ahead})

    def _stepping(self, direction: int) -> Callable[[History], int]:
        steps = 2 ** Playback.of(self.focused.recipe).step_power
        return lambda history: history.generation + direction * (steps if runs_patterns(history.recipe.rule) else 1)

    def _move(self, label: str, choose: Callable[[History], int], merge: bool = False) -> None:
        def moved(history: History) -> History:
            return history.at(max(history.start.first_generation, choose(history)))

        self.paused, indices = True, self.scope if self.is_linked else self.visible
        able = [index for index in indices if not self.panes[index].recipe.rule.fault]
        self.put(label, {index: self.panes[index].changed(moved, StepTimer()) for index in able}, merge, "watch")

    def reseed(self) -> None:
        self.revise("reseed", lambda recipe: recipe.reseeded(self.rng))

    def restart(self) -> None:
        recipes = {index: self.panes[index].recipe for index in self.scope}
        if self.is_linked:  # A timed reset may have moved the seed on while these were read.
            recipes = {index: replace(recipe, seed=recipes[0].seed) for index, recipe in recipes.items()}
        self.put("restart", {i: self.panes[i].restarted(recipe) for i, recipe in recipes.items()}, intent="watch")

    def ding(self) -> None:
        self.edit("ding", Ding(new_seed(self.rng)))

    def undo(self) -> str | None:
        focus = self.undo_stack.present.focus
        if label := self.undo_stack.undo():
            self.focus = min(focus, len(self.panes) - 1)
        return label

    def redo(self) -> str | None:
        if label := self.undo_stack.redo():
            self.focus = self.undo_stack.present.focus
        return label
