"""The panes of the lab, and the changes that can be made to them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tca.sim.arrays import Random, new_seed, random_from
from tca.sim.pane import Edit, Pane
from tca.sim.recipe import Recipe
from tca.sim.timeline import Moment, Timeline

PANE_COUNTS = (1, 4, 9)


class Experiment:
    """Belongs to one thread. Nothing here waits for a world."""

    def __init__(self, recipes: Sequence[Recipe], count: int, rng: Random) -> None:
        """`recipes` past the first `count` wait off the board, until more panes are asked for."""
        self.timeline = Timeline(Moment(tuple(map(Pane.start, recipes)), count))
        self.rng = rng
        self.focus = 0
        self.zoomed = False
        self.paused = False
        self.change_all = False

    @property
    def panes(self) -> tuple[Pane, ...]:
        present = self.timeline.present
        return present.panes[: present.count]

    @property
    def focused(self) -> Pane:
        return self.panes[self.focus]

    @property
    def visible(self) -> list[int]:
        return [self.focus] if self.zoomed else list(range(len(self.panes)))

    @property
    def scope(self) -> list[int]:
        """The panes that changes go to."""
        return list(range(len(self.panes))) if self.change_all else [self.focus]

    def troupes(self) -> list[tuple[Pane, ...]]:
        """The panes that are running, in groups that keep step."""
        return [] if self.paused else [(self.panes[index],) for index in self.visible]

    def put(self, label: str, changed: dict[int, Pane], merge: bool = False, count: int | None = None) -> None:
        """Replace some panes, as one step of undo."""
        present = self.timeline.present
        panes = tuple(changed.get(index, pane) for index, pane in enumerate(present.panes))
        count = count or present.count
        self.focus = min(self.focus, count - 1)
        self.timeline.push(replace(present, panes=panes, count=count, focus=self.focus, label=label), merge)

    def revise(self, label: str, change: Callable[[Recipe], Recipe], merge: bool = False) -> None:
        """Change the recipes in scope."""
        panes = self.panes
        self.put(label, {i: panes[i].revised(change(panes[i].recipe)) for i in self.scope}, merge)

    def edit(self, label: str, edit: Edit, indices: Sequence[int] | None = None, merge: bool = False) -> None:
        """Change the cells in scope."""
        self.put(label, {i: self.panes[i].edited(edit) for i in indices or self.scope}, merge)

    def aim(self, **look: object) -> None:
        """Move the focused pane's camera, which is not a step of undo."""
        present, panes = self.timeline.present, list(self.timeline.present.panes)
        panes[self.focus] = replace(self.focused, recipe=self.focused.recipe.with_look(**look))
        self.timeline.present = replace(present, panes=tuple(panes))

    def tile(self, count: int) -> None:
        """Show `count` panes, the focused one among them."""
        panes, last = self.timeline.present.panes, count - 1
        swapped = {last: panes[self.focus], self.focus: panes[last]} if self.focus > last else {}
        self.zoomed = False
        if count != len(self.panes):
            self.put("number of panes", swapped, count=count)

    def step(self) -> None:
        self.paused = True
        self.edit("step", lambda world: world.step(), self.visible)

    def reseed(self) -> None:
        self.revise("reseed", lambda recipe: recipe.reseeded(self.rng))

    def restart(self) -> None:
        self.put("restart", {i: Pane.start(self.panes[i].recipe) for i in self.scope})

    def ding(self) -> None:
        seed = new_seed(self.rng)
        self.edit("ding", lambda world: world.ding(random_from(seed, world.recipe.seed)))

    def undo(self) -> str | None:
        focus = self.timeline.present.focus
        if label := self.timeline.undo():
            self.focus = min(focus, len(self.panes) - 1)
        return label

    def redo(self) -> str | None:
        if label := self.timeline.redo():
            self.focus = self.timeline.present.focus
        return label
