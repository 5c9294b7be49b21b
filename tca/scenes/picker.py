"""Picks one scene after another."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from tca.errors import TcaError
from tca.evolution.variation import randomize
from tca.experiment.experiment import PANE_COUNTS
from tca.files.sharing import command_for, recipe_of_command
from tca.files.user_resolver import UserResolver
from tca.render.camera import Camera
from tca.render.monitors import MODERN, RETRO
from tca.render.picture_grid import tiles
from tca.render.style import Style
from tca.scenes.audition import audition, opened
from tca.scenes.deck import Deck
from tca.scenes.favourites import Favourites, barely_changed, child_of
from tca.scenes.inventions.families import FAMILIES
from tca.scenes.inventions.invent import invented
from tca.scenes.kinds import LOOPS
from tca.scenes.memory import Memory
from tca.scenes.novelty import Candidate, novelty, traits_of
from tca.scenes.picks import allowed_kinds, allows, on_monitor, pick, recoloured
from tca.scenes.tour import next_stop, patterns_in
from tca.settings.atomic import typed_path
from tca.sim.arrays import Random, new_seed, one_of
from tca.sim.continuous.formulas.rule import FormulaRule
from tca.sim.jit.memory import return_freed_memory
from tca.sim.parameters import Settings
from tca.sim.recipe import SMALLEST, Recipe, world_size
from tca.sim.world import Size, World

Scene: TypeAlias = list[World]
Fixed: TypeAlias = Callable[[int, Size], Recipe]
"""Gives the recipe that the user asked for, with a seed and a size."""
CLASSIC_TURNS, FAVOURITE_SHARE = 10, 0.2
TRIES, INVENTION_TRIES = 5, 40
SPARES, LONGEST_WAIT = 3, 8
"""Each scene is the most novel of so many and one more. A spare that is passed over so often is dropped."""
OPENERS = ("equations", "equations in a line", "capow", "capow in a line", "mutants")
"""Their scenes open quickly. One is always kept spare, for the next launch."""
MONITORS = {"modern": {MODERN: 1}, "retro": dict.fromkeys(RETRO, 1)}
MONITORS["both"] = MONITORS["retro"] | {MODERN: len(RETRO)}
BINDING = ("dimensions", "cells", "views_1d", "views_2d", "colours", "palettes", "bump", "tour", "tour_folder")
"""A spare is of no use once one of these settings has changed."""


def _window(pane: Size) -> Size:
    """For auditions. A small one would fail every test, and a very large one only takes longer."""
    return Size(min(max(pane.width, 48), 200), min(max(pane.height, 32), 100))


def _needs_few_imports(recipe: Recipe) -> bool:
    """Neither numba, nor scipy's transforms for wide neighbourhoods."""
    rule = recipe.rule
    is_narrow = isinstance(rule, FormulaRule) and all(node.operation != "ring" for node in rule.formula.leaves)
    return is_narrow and not Camera.of(recipe).is_3d


def _pane(screen: Size, count: int) -> Size:
    return Size(*tiles(count, screen, 1)[0].size) if min(screen) > 8 else SMALLEST


class ScenePicker:
    """Picking takes a moment, so do it in the background. Only one thread at a time may use this."""

    def __init__(self, settings: Settings, rng: Random, resolver: UserResolver, memory: Memory | None = None) -> None:
        self.settings = settings
        self.memory = memory or Memory()
        self.problems: list[str] = []
        self._rng = rng
        self._resolver = resolver
        self._favourites = Favourites(resolver, self.problems)
        self._families, self._kinds, self._monitors = (Deck(rng) for _ in range(3))
        self._toured: dict[str, list[Path]] = {}
        self._is_first = True
        self._tries_for_an_opener = 3

    def _count(self) -> int:
        return int(one_of(PANE_COUNTS, self._rng) if self.settings["panes"] == "mixed" else self.settings["panes"])

    def scene(self, screen: Size, fixed: Fixed | None = None) -> Scene:
        """Worlds for a screen of so many pixels. With `fixed`, all are of the recipe that it gives."""
        if not fixed:
            return [each.world for each in self.candidates(screen) if each.world]
        count, monitor = self._count(), self._monitors.draw(MONITORS["retro"])

        def recipes() -> Iterator[Recipe]:
            for recipe in (fixed(new_seed(self._rng), world_size(screen)) for _ in range(3)):
                is_kept = self.settings["palettes"] != "retro" or "monitor" in recipe.look
                yield recipe if is_kept else on_monitor(recipe, monitor, self.settings, self._rng)

        return [self._best_of(recipes(), _pane(screen, count)) for _ in range(count)]

    def variations(self, recipes: Sequence[Recipe], screen: Size) -> Scene:
        """The same rules and views, with other parameters."""

        def varied(recipe: Recipe) -> Iterator[Recipe]:
            return (recoloured(randomize(recipe, self._rng), self.settings, self._rng) for _ in range(8))

        return [self._best_of(varied(recipe), _pane(screen, len(recipes))) for recipe in recipes]

    def _best_of(self, recipes: Iterable[Recipe], pane: Size) -> World:
        """The first that passes its audition, or else the last."""
        recipes = list(recipes)
        return self._first_to_pass(recipes, pane) or opened(recipes[-1])

    def _first_to_pass(self, recipes: Iterable[Recipe], pane: Size) -> World | None:
        verdicts = (audition(recipe, _window(pane), self.settings["interval"]) for recipe in recipes)
        return next((each for each in verdicts if isinstance(each, World)), None)

    def candidates(self, screen: Size) -> list[Candidate]:
        """The panes of the next scene. Each has its world, and all are on one monitor."""
        return_freed_memory()
        count, scene = self._count(), list[Candidate]()
        pane = _pane(screen, count)
        unused = self._favourites.among(self.settings["favourites"] if self.settings["use_favourites"] else ())
        # Text mode does not suit every rule, so a grid never has it.
        suitable = {name: turns for name, turns in MONITORS[self.settings["palettes"]].items() if name != "text"}
        monitor = self._monitors.draw(suitable) if count > 1 else ""
        for _ in range(count):
            is_new = (
                self._is_first
                and not scene
                and bool(unused)
                and self.memory.newest_favourite not in (None, unused[-1][0])
            )
            if is_new or (unused and not self._is_first and self._rng.random() < FAVOURITE_SHARE):
                self.memory.newest_favourite = unused[-1][0] if is_new else self.memory.newest_favourite
                scene.append(self._favourite(unused, monitor, pane, is_new))
            else:
                scene.append(self._new(monitor, pane) if monitor else self._most_novel(pane))
            self.memory.note(scene[-1])
        self._is_first = False
        return scene

    def _most_novel(self, pane: Size) -> Candidate:
        """The first scene of all does not wait for an audition, if a spare is left from the last launch."""
        key = repr(list(map(self.settings.get, BINDING)))
        spares = self.memory.spares[key] = self.memory.spares.pop(key, [])
        for _ in range(not spares if self._is_first else 1 + (len(spares) < SPARES)):
            wants_opener = self._tries_for_an_opener > 0 and not any(each.opens_quickly for each in spares)
            self._tries_for_an_opener -= wants_opener
            spares.append(self._new(self._monitors.draw(MONITORS[self.settings["palettes"]]), pane, wants_opener))
        quick = [each for each in spares if each.opens_quickly]
        choices = (self._is_first and quick) or [each for each in spares if [each] != quick] or spares
        best = max(choices, key=lambda each: novelty(each, self.memory.recent))
        for each in spares:
            each.waited += 1
        spares[:] = [each for each in spares if each is not best and (each.waited <= LONGEST_WAIT or [each] == quick)]
        with suppress(TcaError):
            if not best.world:
                recipe = recipe_of_command(best.command, self._resolver, SMALLEST)
                notes = best.caption.splitlines()[:1] if best.origin == "invented" else []
                best.world = opened(replace(recipe, name=best.name, caption=best.caption, notes=tuple(notes)))
        return best if best.world else self._most_novel(pane)

    def _new(self, monitor: str, pane: Size, wants_opener: bool = False) -> Candidate:
        settings = self.settings
        families = {each.name: each for each in FAMILIES if allows(settings, each.ndim, each.is_digital)}
        turns = {name: each.turns for name, each in families.items()}
        turns["classic"] = max(1, round(CLASSIC_TURNS * sum(turns.values()) / sum(each.turns for each in FAMILIES)))
        turns |= {"tour": 5 if settings["tour_folder"] else 1} if self._tour() else {}
        openers = [name for name in OPENERS if name in families] * wants_opener
        while True:
            if (name := one_of(openers, self._rng) if openers else self._families.draw(turns)) not in families:
                if found := self._classic(monitor, pane) if name == "classic" else self._stop(monitor, pane):
                    return found
                continue
            for _ in range(INVENTION_TRIES):
                if isinstance(
                    world := invented(families[name], monitor, settings, pane, _window(pane), self._rng), World
                ):
                    return self._candidate(world, "invented", name, pane)

    def _candidate(self, world: World, origin: str, family: str, pane: Size, file: str = "") -> Candidate:
        recipe = world.recipe
        monitor, traits = Style.of(recipe).monitor, traits_of(world, _window(pane))
        command = command_for(recipe, file) or ""
        opens_quickly = origin == "invented" and _needs_few_imports(recipe)
        return Candidate(
            recipe.title, origin, family, monitor, traits, command, recipe.caption, opens_quickly, 0, world
        )

    def _titles(self) -> list[str]:
        return [each.name for group in (self.memory.recent, *self.memory.spares.values()) for each in group]

    def _classic(self, monitor: str, pane: Size) -> Candidate | None:
        kinds = {kind.name: kind for kind in allowed_kinds(self.settings)}
        kind = kinds[self._kinds.draw({name: kind.turns for name, kind in kinds.items()})]
        picked = (
            pick(kind, self.settings, pane, self._rng, self._titles() if tried < 3 else ()) for tried in range(TRIES)
        )
        world = self._first_to_pass((on_monitor(each, monitor, self.settings, self._rng) for each in picked), pane)
        return self._candidate(world, "classic", kind.name, pane, LOOPS) if world else None

    def _tour(self) -> list[Path]:
        folder = self.settings["tour_folder"]
        if not self.settings["tour"] or not allows(self.settings, 2, is_digital=True):
            return []
        if folder not in self._toured:
            self._toured[folder] = patterns_in(folder)
            if folder and not self._toured[folder]:
                self.problems.append(f"tour_folder: there are no patterns in {folder}")
        return self._toured[folder]

    def _stop(self, monitor: str, pane: Size) -> Candidate | None:
        stop = next_stop(self._tour(), pane, self._resolver, self._rng, not self.settings["tour_folder"])
        if not stop or stop[1].title in self._titles():
            return None
        recipe = on_monitor(recoloured(stop[1], self.settings, self._rng), monitor, self.settings, self._rng)
        world = self._first_to_pass([recipe], pane)
        return self._candidate(world, "tour", "tour", pane, str(stop[0].absolute())) if world else None

    def _favourite(self, unused: list[tuple[str, Recipe]], monitor: str, pane: Size, is_new: bool) -> Candidate:
        """It is taken from `unused`, so that it fills one pane. A new one is not varied, nor one that then fails."""
        others = [recipe for _, recipe in unused]
        path, favourite = unused.pop(-1 if is_new else int(self._rng.integers(len(unused))))
        if self.settings["palettes"] == "retro" and Style.of(favourite).monitor == MODERN:
            monitor = monitor or self._monitors.draw(MONITORS["retro"])
        if monitor:
            others.append(
                favourite := on_monitor(favourite.with_look(monitor=MODERN), monitor, self.settings, self._rng)
            )
        has_child = not favourite.without_resumed_cells.origin and self._rng.random() < 0.5
        tried = (
            child_of(favourite, others, self._rng) if has_child else barely_changed(favourite, self._rng)
            for _ in range(TRIES)
        )
        world = (None if is_new else self._first_to_pass(tried, pane)) or favourite.create()
        return self._candidate(world, "favourite", "favourite", pane, str(typed_path(path).absolute()))
