"""A pane: a recipe, and the run of its world.

A change never alters a run. It makes a new one from a copy, so undo has only to put the old pane back.
The copying and the change wait for the first thread that needs the world.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

from tca.sim.pace import Metronome, pace_of
from tca.sim.recipe import Recipe
from tca.sim.world import World

Edit: TypeAlias = Callable[[World], object]


class Run:
    def __init__(self, source: Callable[[], World], metronome: Metronome, edits: tuple[Edit, ...] = ()) -> None:
        self.metronome = metronome
        self.fault: Exception | None = None
        """What stopped it, if anything has."""
        self._lock = threading.Lock()
        self._state: World | tuple[Callable[[], World], tuple[Edit, ...]] = (source, edits)

    @contextmanager
    def hold(self) -> Iterator[World]:
        """The world, between steps."""
        with self._lock:
            if isinstance(self._state, tuple):
                source, edits = self._state
                world = source()
                for edit in edits:
                    edit(world)
                self._state = world
            yield self._state

    def snapshot(self) -> World:
        with self.hold() as world:
            return world.copy()

    def then(self, edit: Edit) -> "Run":
        state = self._state
        source, edits = state if isinstance(state, tuple) else (self.snapshot, ())
        return Run(source, self.metronome, (*edits, edit))

    @property
    def nbytes(self) -> int:
        state = self._state
        return 0 if isinstance(state, tuple) else state.nbytes


@dataclass(frozen=True)
class Pane:
    recipe: Recipe
    run: Run

    @classmethod
    def start(cls, recipe: Recipe) -> Self:
        head_start = 0 if recipe.origin else pace_of(recipe, "head_start")
        return cls(recipe, Run(recipe.create, Metronome(head_start)))

    @classmethod
    def of(cls, world: World) -> Self:
        run = Run(lambda: world, Metronome())
        with run.hold():
            return cls(world.recipe, run)

    def as_shown(self) -> World:
        """A copy of the world that carries this pane's look. It waits for a step to end."""
        world = self.run.snapshot()
        world.recipe = replace(self.recipe, seed=world.recipe.seed)  # Each reset has moved the seed on.
        return world

    def revised(self, recipe: Recipe) -> Self:
        """This pane under another recipe, with its cells kept if they can be."""
        if not recipe.starts_like(self.recipe):
            return self.start(recipe)
        if recipe.rule is self.recipe.rule and recipe.values == self.recipe.values:
            return replace(self, recipe=recipe)
        return replace(self, recipe=recipe, run=self.run.then(lambda world: world.retune(recipe)))

    def edited(self, edit: Edit) -> Self:
        return replace(self, run=self.run.then(edit))
