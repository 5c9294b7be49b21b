"""Picks one scene after another."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeAlias

from tca.errors import TcaError
from tca.experiment.experiment import PANE_COUNTS
from tca.render.tiling import tiles
from tca.scenes.audition import audition, opened
from tca.scenes.picks import pick, recoloured, retuned
from tca.sim.arrays import Random, new_seed, one_of
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe, world_size
from tca.sim.world import Size, World
from tca.user.files import typed_path
from tca.user.opening import open_document
from tca.user.registry import UserRegistry

Scene: TypeAlias = list[World]
Fixed: TypeAlias = Callable[[int, Size], Recipe]
"""Gives the recipe that the user asked for, with a seed and a size."""
TRIES = 30


class ScenePicker:
    """Picking takes a moment, so do it in the background. Only one thread at a time may use this."""

    def __init__(self, settings: Settings, rng: Random, registry: UserRegistry) -> None:
        self.settings, self._rng, self._registry = settings, rng, registry
        self.problems: list[str] = []
        self._favourites: dict[str, Sequence[Recipe]] = {}
        self._recent: deque[str] = deque(maxlen=9)

    def scene(self, screen: Size, fixed: Fixed | None = None) -> Scene:
        """Worlds for a screen of so many pixels. With `fixed`, all are of the recipe that it gives."""
        count = self.settings["panes"]
        count = one_of(PANE_COUNTS, self._rng) if count == "mixed" else count
        size = world_size(screen)

        def candidate() -> Recipe:
            if fixed:
                return fixed(new_seed(self._rng), size)
            return pick(self.settings, self.favourites(), size, self._rng, self._recent)

        return [self._picked(candidate, screen, count, 3 if fixed else TRIES) for _ in range(count)]

    def variations(self, recipes: Sequence[Recipe], screen: Size) -> Scene:
        """The same rules and views, with other parameters."""

        def varied(recipe: Recipe) -> World:
            return self._picked(
                lambda: recoloured(retuned(recipe, self._rng), self.settings, self._rng), screen, len(recipes), 8
            )

        return [varied(recipe) for recipe in recipes]

    def _picked(self, candidate: Callable[[], Recipe], screen: Size, count: int, tries: int) -> World:
        *_, width, height = tiles(count, screen, 1)[0]
        # A small window would fail every test, and a very large one only takes longer.
        window = Size(min(max(width, 48), 200), min(max(height, 32), 100))
        for _ in range(tries):
            recipe = candidate()
            world = audition(recipe, window, self.settings["interval"])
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
            recipes = open_document(typed_path(path).absolute(), self._registry).recipes
            for recipe in recipes:
                recipe.create()
                if recipe.rule.fault:
                    raise TcaError(f"{path}: {recipe.rule.fault}")
        except TcaError as error:
            self.problems.append(f"a favourite was left out: {error}")
            return ()
        return recipes
