"""Picks one scene after another: now and then a favourite, and otherwise the most novel of a few spares.

A `Candidate` is a world for one pane, with what is known of it. A *spare* is one that has passed its trial off-screen,
and is waiting to be shown. A *monitor* is the display that a scene imitates, such as CGA; despite its name, the
`palettes` setting chooses among those. A *grid* is a scene of several panes. A world's *opening* is the steps that it
takes before it is shown.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from tca.errors import TcaError
from tca.evolution.variation import randomize
from tca.experiment.experiment import PANE_COUNTS
from tca.files.sharing import recipe_of_command
from tca.files.user_resolver import UserResolver
from tca.render.monitors import MODERN, RETRO
from tca.render.picture_grid import grid_boxes
from tca.render.style import Style
from tca.scenes.audition import run_past_opening
from tca.scenes.deck import Deck
from tca.scenes.favourites import Favourite, FavouriteFiles, breed_child, nudge_parameters
from tca.scenes.looks import choose_colours, put_on_monitor
from tca.scenes.memory import Memory
from tca.scenes.novelty import Candidate, novelty
from tca.scenes.sources import CandidateSource, Venue
from tca.settings.atomic import typed_path
from tca.sim.arrays import Random, new_seed, one_of
from tca.sim.jit.memory import return_freed_memory
from tca.sim.parameters import Settings
from tca.sim.recipe import DEFAULT_SIZE, Recipe, world_size
from tca.sim.world import Size, World

Scene: TypeAlias = list[World]
"""A world for each pane, past its opening and ready to show."""
FixedRecipe: TypeAlias = Callable[[int, Size], Recipe]
"""A function that gives the recipe that the user asked for, with a seed and a size."""

FAVOURITE_SHARE = 0.2
"""The share of the scenes that are favourites or their children, if there are any favourites."""
CHILD_SHARE = 0.5
"""How often a favourite that can have a child is replaced by one."""
MAX_FAVOURITE_TRIES = 5
"""The variations of a favourite that are tried before it is shown just as it was saved."""
MAX_FIXED_TRIES = 3
"""The seeds that are tried for a recipe that the user asked for. Few are needed, as one is shown regardless."""
MAX_VARIATION_TRIES = 8
"""The sets of random parameters that are tried for a rule that is to stay."""
CANDIDATES_PER_CHOICE = 4
"""Each scene is the most novel of so many, once enough spares have built up."""
MAX_NEW_SPARES = 2
"""The most spares that are added for one scene, so that building them up never takes long."""
MAX_WAITS = 8
"""A spare that is passed over more often than this is dropped."""
MAX_QUICK_SPARE_TRIES = 3
"""How often in a launch a spare is made out of turn to open the next launch. Some settings allow no quick scene."""
MIN_TILED_PIXELS = 9
"""A screen with a shorter side cannot be cut into panes."""
MONITOR_TURNS = {
    "modern": {MODERN: 1},
    "retro": dict.fromkeys(RETRO, 1),
    "both": dict.fromkeys(RETRO, 1) | {MODERN: len(RETRO)},
}
"""The turns that each monitor has in a round, for each value of the `palettes` setting."""
SPARE_SETTINGS = ("dimensions", "cells", "views_1d", "views_2d", "colours", "palettes", "bump", "tour", "tour_folder")
"""A spare is of no use once one of these settings has changed."""


class ScenePicker:
    """Picks the scenes of the screensaver and of the lab's autorandomize.

    Picking takes a moment, so do it in the background. Only one thread at a time may use a picker.
    """

    def __init__(self, settings: Settings, rng: Random, resolver: UserResolver, memory: Memory | None = None) -> None:
        self.settings = settings
        """The `randomize` section of the profile. It may change between scenes."""
        self.memory = memory or Memory()
        self.problems: list[str] = []
        """Messages for the user, about favourites and folders that could not be used."""
        self._rng = rng
        self._resolver = resolver
        self._source = CandidateSource(rng, resolver, self.memory, self.problems)
        self._favourite_files = FavouriteFiles(resolver, self.problems)
        self._monitor_deck = Deck(rng)
        self._is_first_scene = True
        self._quick_spare_tries_left = MAX_QUICK_SPARE_TRIES

    def pick_scene(self, screen: Size, fixed: FixedRecipe | None = None) -> Scene:
        """Pick the next scene for a screen of so many pixels. If `fixed` is given, every pane has its recipe."""
        if fixed:
            return self._pick_fixed_scene(screen, fixed)
        return [candidate.world for candidate in self.pick_candidates(screen) if candidate.world]

    def pick_variations(self, recipes: Sequence[Recipe], screen: Size) -> Scene:
        """Pick a scene that has the rules and the views of these recipes, with other parameters and colours."""
        venue = self._venue(screen, len(recipes))
        scene = []
        for recipe in recipes:
            variations = [
                choose_colours(randomize(recipe, self._rng), self.settings, self._rng)
                for _ in range(MAX_VARIATION_TRIES)
            ]
            scene.append(_first_to_pass_or_last(variations, venue))
        return scene

    def pick_candidates(self, screen: Size) -> list[Candidate]:
        """Pick a candidate for each pane of the next scene. Each has its world, and all are on one monitor."""
        return_freed_memory()
        pane_count = self._choose_pane_count()
        venue = self._venue(screen, pane_count)
        unused = self._favourite_files.load(self.settings["favourites"] if self.settings["use_favourites"] else ())
        grid_monitor = self._draw_grid_monitor() if pane_count > 1 else ""
        scene: list[Candidate] = []
        for _ in range(pane_count):
            if self._is_first_scene and not scene and self._has_new_favourite(unused):
                self.memory.newest_favourite = unused[-1].path
                candidate = self._pick_favourite(unused, venue, grid_monitor, is_new=True)
            elif unused and not self._is_first_scene and self._rng.random() < FAVOURITE_SHARE:
                candidate = self._pick_favourite(unused, venue, grid_monitor, is_new=False)
            elif grid_monitor:  # The spares are on all sorts of monitors, so a grid cannot use them.
                candidate = self._source.make(venue, grid_monitor, self._last_family)
            else:
                candidate = self._pick_spare(venue)
            self.memory.add_recent(candidate)
            scene.append(candidate)
        self._is_first_scene = False
        return scene

    @property
    def _last_family(self) -> str:
        return self.memory.recent[-1].family if self.memory.recent else ""

    def _choose_pane_count(self) -> int:
        panes = self.settings["panes"]
        return int(one_of(PANE_COUNTS, self._rng) if panes == "mixed" else panes)

    def _venue(self, screen: Size, pane_count: int) -> Venue:
        if min(screen) < MIN_TILED_PIXELS:
            return Venue(DEFAULT_SIZE, self.settings)
        first_tile = grid_boxes(pane_count, screen, gap=1)[0]
        return Venue(Size(*first_tile.size), self.settings)

    def _draw_grid_monitor(self) -> str:
        """Draw a monitor for several panes. Text mode does not suit every rule, so a grid never has it."""
        turns = MONITOR_TURNS[self.settings["palettes"]]
        return self._monitor_deck.draw({monitor: turns[monitor] for monitor in turns if monitor != "text"})

    def _pick_fixed_scene(self, screen: Size, fixed: FixedRecipe) -> Scene:
        pane_count = self._choose_pane_count()
        retro_monitor = self._monitor_deck.draw(MONITOR_TURNS["retro"])

        def make_recipe() -> Recipe:
            recipe = fixed(new_seed(self._rng), world_size(screen))
            if self.settings["palettes"] == "retro" and "monitor" not in recipe.look:
                return put_on_monitor(recipe, retro_monitor, self.settings, self._rng)
            return recipe

        venue = self._venue(screen, pane_count)
        scene = []
        for _ in range(pane_count):
            scene.append(_first_to_pass_or_last([make_recipe() for _ in range(MAX_FIXED_TRIES)], venue))
        return scene

    # Spares.

    def _pick_spare(self, venue: Venue) -> Candidate:
        """Top up the spares, and take the most novel of them."""
        spares = self._spares_for_present_settings()
        while True:
            if not self._is_first_scene:
                for _ in range(min(MAX_NEW_SPARES, CANDIDATES_PER_CHOICE - len(spares))):
                    self._add_spare(spares, venue)
            choices = self._spares_that_may_be_next(spares) or [self._add_spare(spares, venue, self._last_family)]
            best = max(choices, key=lambda spare: novelty(spare, self.memory.recent))
            _take_from_spares(best, spares)
            best.world = best.world or self._open_remembered(best)
            if best.world:
                return best

    def _spares_for_present_settings(self) -> list[Candidate]:
        key = repr([self.settings.get(name) for name in SPARE_SETTINGS])
        spares = self.memory.spares.pop(key, [])
        self.memory.spares[key] = spares  # It is now the last key, which marks it as the latest.
        return spares

    def _add_spare(self, spares: list[Candidate], venue: Venue, avoided_family: str = "") -> Candidate:
        prefers_quick = self._quick_spare_tries_left > 0 and not any(spare.opens_quickly for spare in spares)
        if prefers_quick:
            self._quick_spare_tries_left -= 1
        monitor = self._monitor_deck.draw(MONITOR_TURNS[self.settings["palettes"]])
        spares.append(self._source.make(venue, monitor, avoided_family, prefers_quick))
        return spares[-1]

    def _spares_that_may_be_next(self, spares: list[Candidate]) -> list[Candidate]:
        """List the spares that may be shown now: no family comes twice running.

        The first scene of a launch is the exception. There it matters most that the screen is not left blank, so it is
        a spare that opens quickly, or at least one that is ready.
        """
        if self._is_first_scene:
            ready = [spare for spare in spares if spare.opens_quickly] or spares
            return [spare for spare in ready if spare.family != self._last_family] or ready
        reserved = _reserved_for_next_launch(spares)
        return [spare for spare in spares if spare is not reserved and spare.family != self._last_family]

    def _open_remembered(self, spare: Candidate) -> World | None:
        """Make the world of a spare from an earlier launch. Return None if its command no longer works."""
        notes = spare.caption.splitlines()[:1] if spare.origin == "invented" else []
        try:
            recipe = recipe_of_command(spare.command, self._resolver, DEFAULT_SIZE)
            return run_past_opening(replace(recipe, name=spare.name, caption=spare.caption, notes=tuple(notes)))
        except TcaError:
            return None

    # Favourites.

    def _has_new_favourite(self, favourites: Sequence[Favourite]) -> bool:
        """Say whether a favourite has been added since the last launch, as far as the memory knows."""
        last_known = self.memory.newest_favourite
        return bool(favourites) and last_known is not None and last_known != favourites[-1].path

    def _pick_favourite(self, unused: list[Favourite], venue: Venue, monitor: str, is_new: bool) -> Candidate:
        """Pick a favourite or a variation of one, and remove it from `unused`, so that it fills only one pane.

        A new favourite is shown just as it was saved, and so is one whose variations all fail.
        """
        mates = [favourite.recipe for favourite in unused]
        path, recipe = unused.pop(-1 if is_new else int(self._rng.integers(len(unused))))
        if not monitor and self.settings["palettes"] == "retro" and Style.of(recipe).monitor == MODERN:
            monitor = self._monitor_deck.draw(MONITOR_TURNS["retro"])
        if monitor:
            recipe = put_on_monitor(recipe.with_look(monitor=MODERN), monitor, self.settings, self._rng)
            mates.append(recipe)
        world = None if is_new else self._vary_favourite(recipe, mates, venue)
        file = str(typed_path(path).absolute())
        return venue.make_candidate(world or recipe.create(), "favourite", "favourite", file)

    def _vary_favourite(self, recipe: Recipe, mates: Sequence[Recipe], venue: Venue) -> World | None:
        # A child needs a new start, which a pattern from a file does not have.
        has_own_start = not recipe.without_resumed_cells.origin
        tries = range(MAX_FAVOURITE_TRIES)
        if has_own_start and self._rng.random() < CHILD_SHARE:
            return venue.first_to_pass(breed_child(recipe, mates, self._rng) for _ in tries)
        return venue.first_to_pass(nudge_parameters(recipe, self._rng) for _ in tries)


def _first_to_pass_or_last(recipes: Sequence[Recipe], venue: Venue) -> World:
    return venue.first_to_pass(recipes) or run_past_opening(recipes[-1])


def _reserved_for_next_launch(spares: Sequence[Candidate]) -> Candidate | None:
    """Return the spare that opens quickly, if there is only one. It is held back for the next launch."""
    quick = [spare for spare in spares if spare.opens_quickly]
    return quick[0] if len(quick) == 1 else None


def _take_from_spares(chosen: Candidate, spares: list[Candidate]) -> None:
    """Remove the chosen spare, and any that have now been passed over too often."""
    reserved = _reserved_for_next_launch(spares)
    for spare in spares:
        spare.waited += 1
    spares.remove(chosen)
    spares[:] = [spare for spare in spares if spare.waited <= MAX_WAITS or spare is reserved]
