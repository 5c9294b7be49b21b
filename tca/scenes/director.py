"""Casts one scene after another."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeAlias

from tca.experiment.experiment import PANE_COUNTS
from tca.files import typed_path
from tca.opening import open_document
from tca.render.tiling import tiles
from tca.scenes.audition import audition, opened
from tca.scenes.picks import dressed, pick, retuned
from tca.sim.arrays import Random, one_of
from tca.sim.errors import TcaError
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe, world_size
from tca.sim.world import Size, World

Scene: TypeAlias = list[World]
TRIES = 30


class Director:
    """Casting takes a moment, so do it on a thread, and on one at a time."""

    def __init__(self, settings: Settings, rng: Random) -> None:
        self.settings, self._rng = settings, rng
        self.complaints: list[str] = []
        self._favourites: dict[str, Sequence[Recipe]] = {}
        self._recent: deque[str] = deque(maxlen=9)

    def scene(self, screen: Size, fixed: Callable[[Random], Recipe] | None = None) -> Scene:
        """Worlds for a screen of so many pixels. With `fixed`, all are of the recipe that it gives."""
        count = self.settings["panes"]
        count = one_of(PANE_COUNTS, self._rng) if count == "mixed" else count
        size = world_size(screen.width, screen.height // 2)

        def candidate() -> Recipe:
            if fixed:
                return fixed(self._rng)
            return pick(self.settings, self.favourites(), size, self._rng, self._recent)

        return [self._cast(candidate, screen, count, 3 if fixed else TRIES) for _ in range(count)]

    def variations(self, recipes: Sequence[Recipe], screen: Size) -> Scene:
        """The same rules and views, with other parameters."""

        def cast(recipe: Recipe) -> World:
            return self._cast(
                lambda: dressed(retuned(recipe, self._rng), self.settings, self._rng), screen, len(recipes), 8
            )

        return [cast(recipe) for recipe in recipes]

    def _cast(self, candidate: Callable[[], Recipe], screen: Size, count: int, tries: int) -> World:
        *_, width, height = tiles(count, screen, 1)[0]
        # A keyhole would fail everything, and a wall of pixels tells no more than a window does.
        stage = Size(min(max(width, 48), 200), min(max(height, 32), 100))
        for _ in range(tries):
            recipe = candidate()
            world = audition(recipe, stage, self.settings["interval"])
            if isinstance(world, World):
                self._recent.append(recipe.rule.name)
                return world
        return opened(recipe)

    def favourites(self) -> list[Recipe]:
        paths = self.settings["favourites"] if self.settings["use_favourites"] else ()
        for path in paths:
            if path not in self._favourites:
                self._favourites[path] = self._opened(path)
        return [recipe for path in paths for recipe in self._favourites[path]]

    def _opened(self, path: str) -> Sequence[Recipe]:
        try:
            recipes = open_document(typed_path(path).absolute()).recipes
            for recipe in recipes:
                recipe.create()
                if recipe.rule.fault:
                    raise TcaError(f"{path}: {recipe.rule.fault}")
        except TcaError as error:
            self.complaints.append(f"a favourite was left out: {error}")
            return ()
        return recipes
