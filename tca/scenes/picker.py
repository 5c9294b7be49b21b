"""Picks one scene after another."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from tca.errors import TcaError
from tca.experiment.experiment import PANE_COUNTS
from tca.files.opener import open_document
from tca.files.user_resolver import UserResolver
from tca.render.picture_grid import tiles
from tca.scenes.audition import audition, opened
from tca.scenes.kinds import Kind
from tca.scenes.picks import allowed_kinds, allows, pick, recoloured, retuned
from tca.scenes.tour import next_stop, patterns_in
from tca.settings.atomic import typed_path
from tca.sim.arrays import Random, new_seed, one_of
from tca.sim.jit.memory import return_freed_memory
from tca.sim.notations import parse_rule
from tca.sim.parameters import Settings
from tca.sim.recipe import SMALLEST, Recipe, world_size
from tca.sim.world import Size, World

Scene: TypeAlias = list[World]
Fixed: TypeAlias = Callable[[int, Size], Recipe]
"""Gives the recipe that the user asked for, with a seed and a size."""
TRIES, MOST_KINDS = 5, 5
"""For one scene: the candidates of each kind, and the kinds."""
FAVOURITE_SHARE = 0.25
TOUR, FAVOURITE = Kind("tour", 1, ()), Kind("favourite", 0, ())


class ScenePicker:
    """Picking takes a moment, so do it in the background. Only one thread at a time may use this."""

    def __init__(self, settings: Settings, rng: Random, resolver: UserResolver) -> None:
        self.settings = settings
        self._rng = rng
        self._rules = resolver
        self.problems: list[str] = []
        self._favourites: dict[str, Sequence[Recipe]] = {}
        self._recent: deque[str] = deque(maxlen=100)
        self._due: list[str] = []
        self._toured: dict[str, list[Path]] = {}
        self.kind = ""
        """That of the latest scene."""

    def scene(self, screen: Size, fixed: Fixed | None = None) -> Scene:
        """Worlds for a screen of so many pixels. With `fixed`, all are of the recipe that it gives."""
        count = self.settings["panes"]
        count = one_of(PANE_COUNTS, self._rng) if count == "mixed" else count
        if fixed:
            recipes = (fixed(new_seed(self._rng), world_size(screen)) for _ in range(3 * count))
            return [self._picked(islice(recipes, 3), screen, count) for _ in range(count)]
        pane = Size(*tiles(count, screen, 1)[0].size) if min(screen) > 8 else SMALLEST
        return [self._picked(self._candidates(pane), screen, count) for _ in range(count)]

    def _candidates(self, pane: Size) -> Iterator[Recipe]:
        """A few of one kind and then, if none of those will do, of the next."""
        before = self.kind
        for _ in range(MOST_KINDS):
            self.kind = before
            kind = self.next_kind()
            yield from filter(None, (self.candidate(kind, pane) for _ in range(TRIES)))

    def _tour(self) -> list[Path]:
        folder = self.settings["tour_folder"]
        if not self.settings["tour"] or not allows(self.settings, parse_rule("life")):
            return []
        if folder not in self._toured:
            self._toured[folder] = patterns_in(folder)
            if folder and not self._toured[folder]:
                self.problems.append(f"tour_folder: there are no patterns in {folder}")
        return self._toured[folder]

    def next_kind(self) -> Kind:
        """The kinds take turns, in a shuffled order. None comes twice running, unless it is the only one."""
        if self.favourites() and self._rng.random() < FAVOURITE_SHARE and self.kind != FAVOURITE.name:
            self.kind = FAVOURITE.name
            return FAVOURITE
        tour = TOUR._replace(turns=4) if self.settings["tour_folder"] else TOUR
        allowed = {kind.name: kind for kind in (*allowed_kinds(self.settings), *([tour] if self._tour() else []))}
        self._due = [name for name in self._due if name in allowed]
        if not set(self._due) - {self.kind}:
            self._due = [name for name, kind in allowed.items() for _ in range(kind.turns)]
        self.kind = one_of([name for name in self._due if name != self.kind] or self._due, self._rng)
        self._due.remove(self.kind)
        return allowed[self.kind]

    def candidate(self, kind: Kind, pane: Size) -> Recipe | None:
        """None if a tour has found nothing to suit the pane."""
        if kind is FAVOURITE:
            return one_of(self.favourites(), self._rng).mutated(self._rng, 0.02)
        if kind.name == TOUR.name:
            stop = next_stop(self._tour(), pane, self._rules, self._rng, not self.settings["tour_folder"])
            return recoloured(stop, self.settings, self._rng) if stop and stop.title not in self._recent else None
        return pick(kind, self.settings, pane, self._rng, self._recent)

    def variations(self, recipes: Sequence[Recipe], screen: Size) -> Scene:
        """The same rules and views, with other parameters."""

        def varied(recipe: Recipe) -> Iterator[Recipe]:
            return (recoloured(retuned(recipe, self._rng), self.settings, self._rng) for _ in range(8))

        return [self._picked(varied(recipe), screen, len(recipes)) for recipe in recipes]

    def _picked(self, candidates: Iterable[Recipe], screen: Size, count: int) -> World:
        """The first that passes its audition, or else the last."""
        return_freed_memory()
        width, height = tiles(count, screen, 1)[0].size
        # A small window would fail every test, and a very large one only takes longer.
        window = Size(min(max(width, 48), 200), min(max(height, 32), 100))
        for recipe in candidates:
            world = audition(recipe, window, self.settings["interval"])
            self._recent.append(recipe.title)
            if isinstance(world, World):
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
            recipes = open_document(typed_path(path).absolute(), self._rules).recipes
            for recipe in recipes:
                recipe.create()
                if recipe.rule.fault:
                    raise TcaError(f"{path}: {recipe.rule.fault}")
        except TcaError as error:
            self.problems.append(f"a favourite was left out: {error}")
            return ()
        return recipes
