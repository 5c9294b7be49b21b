"""Makes new candidates, taking turns among the families of inventions, the classics and the tour.

*Inventions* have random rules, *classics* are the tuned recipes of `kinds.py`, and the *tour* shows pattern files.
These take turns by way of a `Deck`: a *round* is one pass through it, and a source has a card for each of its *turns*.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from tca.files.sharing import command_for
from tca.files.user_resolver import UserResolver
from tca.render.camera import Camera
from tca.render.style import Style
from tca.scenes.audition import audition
from tca.scenes.classics import allowed_kinds, pick_classic
from tca.scenes.deck import Deck
from tca.scenes.inventions.families import FAMILIES, Family
from tca.scenes.inventions.invent import MAX_INVENTION_TRIES, invent_scene
from tca.scenes.kinds import LOOPS_FILE
from tca.scenes.looks import choose_colours, put_on_monitor, settings_allow
from tca.scenes.memory import Memory
from tca.scenes.novelty import Candidate, measure_traits
from tca.scenes.tour import find_pattern_files, find_stop
from tca.sim.arrays import Random, one_of
from tca.sim.continuous.formulas.rule import FormulaRule
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe
from tca.sim.world import Size, World

CLASSIC = "classic"
TOUR = "tour"
CLASSIC_TURNS = 10
"""The classics' turns in a round with every family of inventions, which makes them about a quarter of all scenes."""
GOLLY_TOUR_TURNS = 1
"""The tour's turns in a round, when it is of Golly's library."""
OWN_TOUR_TURNS = 5
"""The tour's turns in a round, when the user has named a folder and so wants to see it."""
MAX_CLASSIC_TRIES = 5
"""The auditions that a kind of classic gets before it loses its turn."""
FRESH_CLASSIC_TRIES = 3
"""How many of those go to its least shown recipes. The rest may be of any, in case those never pass."""
MAX_TURNS_AVOIDING_A_FAMILY = 10
"""After so many turns have come to nothing, even the family of the last scene will do."""
QUICK_FAMILIES = ("equations", "equations in a line", "capow", "capow in a line", "mutants")
"""The families whose scenes mostly open quickly."""
MIN_TRIAL_SCREEN = Size(48, 32)
"""The fewest pixels on which a scene is tried, since a smaller picture would fail every check."""
MAX_TRIAL_SCREEN = Size(200, 100)
"""The most pixels on which a scene is tried, since a larger picture only takes longer."""


class Venue(NamedTuple):
    """Where a scene is to be shown: in a pane of so many pixels, under the user's `randomize` settings."""

    pane: Size
    settings: Settings

    @property
    def trial_screen(self) -> Size:
        """The pixels on which a scene for this pane is tried."""
        width = min(max(self.pane.width, MIN_TRIAL_SCREEN.width), MAX_TRIAL_SCREEN.width)
        height = min(max(self.pane.height, MIN_TRIAL_SCREEN.height), MAX_TRIAL_SCREEN.height)
        return Size(width, height)

    def first_to_pass(self, recipes: Iterable[Recipe]) -> World | None:
        """Audition recipes until one passes, and return its world."""
        for recipe in recipes:
            outcome = audition(recipe, self.trial_screen, self.settings["interval"])
            if isinstance(outcome, World):
                return outcome
        return None

    def make_candidate(self, world: World, origin: str, family: str, file: str = "") -> Candidate:
        """Describe a world that has passed. `file` is where its cells came from, if they came from a file."""
        recipe = world.recipe
        return Candidate(
            name=recipe.title,
            origin=origin,
            family=family,
            monitor=Style.of(recipe).monitor,
            traits=measure_traits(world, self.trial_screen),
            command=command_for(recipe, file) or "",
            caption=recipe.caption,
            opens_quickly=origin == "invented" and _needs_no_slow_imports(recipe),
            world=world,
        )


def _needs_no_slow_imports(recipe: Recipe) -> bool:
    """Say whether a scene can be shown without numba, and without scipy's transforms for wide neighbourhoods."""
    rule = recipe.rule
    if not isinstance(rule, FormulaRule) or Camera.of(recipe).is_3d:
        return False
    return all(node.operation != "ring" for node in rule.formula.leaves)


class CandidateSource:
    """Makes one new candidate after another. Trouble with the tour's folder is added to `problems`."""

    def __init__(self, rng: Random, resolver: UserResolver, memory: Memory, problems: list[str]) -> None:
        self._rng = rng
        self._resolver = resolver
        self._memory = memory
        self._problems = problems
        self._source_deck = Deck(rng)
        self._kind_deck = Deck(rng)
        self._tour_files_by_folder: dict[str, list[Path]] = {}

    def make(self, venue: Venue, monitor: str, avoided_family: str = "", prefers_quick: bool = False) -> Candidate:
        """Make a candidate that has passed its trial.

        Args:
            avoided_family: A family that it should not be of, unless nothing else passes.
            prefers_quick: Whether to take it out of turn from a family whose scenes open quickly.
        """
        families = {
            family.name: family for family in FAMILIES if settings_allow(venue.settings, family.ndim, family.is_digital)
        }
        turns = self._count_turns(families.values(), venue.settings)
        quick_families = [name for name in QUICK_FAMILIES if name in families and name != avoided_family]
        failed_turns = 0
        while True:
            avoid = [avoided_family] if failed_turns < MAX_TURNS_AVOIDING_A_FAMILY else []
            if prefers_quick and quick_families:
                source = one_of(quick_families, self._rng)
            else:
                source = self._source_deck.draw(turns, avoid)
            if source == CLASSIC:
                candidate = self._try_classic(venue, monitor, avoid)
            elif source == TOUR:
                candidate = self._try_tour(venue, monitor)
            else:
                candidate = self._try_invention(venue, monitor, families[source])
            if candidate:
                return candidate
            failed_turns += 1

    def _count_turns(self, families: Iterable[Family], settings: Settings) -> dict[str, int]:
        """Give each source its turns in a round. The classics have the same share, however few the families are."""
        turns = {family.name: family.turns for family in families}
        allowed_share = sum(turns.values()) / sum(family.turns for family in FAMILIES)
        turns[CLASSIC] = max(1, round(CLASSIC_TURNS * allowed_share))
        if self._tour_files(settings):
            turns[TOUR] = OWN_TOUR_TURNS if settings["tour_folder"] else GOLLY_TOUR_TURNS
        return turns

    def _remembered_titles(self) -> list[str]:
        """List the title of each scene that is recent or spare."""
        titles = [shown.name for shown in self._memory.recent]
        for spares in self._memory.spares.values():
            titles += [spare.name for spare in spares]
        return titles

    def _try_invention(self, venue: Venue, monitor: str, family: Family) -> Candidate | None:
        for _ in range(MAX_INVENTION_TRIES):
            outcome = invent_scene(family, monitor, venue.settings, venue.pane, venue.trial_screen, self._rng)
            if isinstance(outcome, World):
                return venue.make_candidate(outcome, "invented", family.name)
        return None

    def _try_classic(self, venue: Venue, monitor: str, avoid: list[str]) -> Candidate | None:
        settings = venue.settings
        kinds = {kind.name: kind for kind in allowed_kinds(settings)}
        kind = kinds[self._kind_deck.draw({name: kind.turns for name, kind in kinds.items()}, avoid)]
        if kind.name in avoid:  # The settings allow no other kind.
            return None

        def pick_recipes() -> Iterator[Recipe]:
            for tries in range(MAX_CLASSIC_TRIES):
                recent_titles = self._remembered_titles() if tries < FRESH_CLASSIC_TRIES else []
                recipe = pick_classic(kind, settings, venue.pane, self._rng, recent_titles)
                yield put_on_monitor(recipe, monitor, settings, self._rng)

        world = venue.first_to_pass(pick_recipes())
        # The file is used only if the cells came from one, and no other classic's do.
        return venue.make_candidate(world, CLASSIC, kind.name, LOOPS_FILE) if world else None

    def _tour_files(self, settings: Settings) -> list[Path]:
        if not settings["tour"] or not settings_allow(settings, ndim=2, is_digital=True):
            return []
        folder = settings["tour_folder"]
        if folder not in self._tour_files_by_folder:
            self._tour_files_by_folder[folder] = find_pattern_files(folder)
            if folder and not self._tour_files_by_folder[folder]:
                self._problems.append(f"tour_folder: there are no patterns in {folder}")
        return self._tour_files_by_folder[folder]

    def _try_tour(self, venue: Venue, monitor: str) -> Candidate | None:
        settings = venue.settings
        is_choosy = not settings["tour_folder"]
        stop = find_stop(self._tour_files(settings), venue.pane, self._resolver, self._rng, is_choosy)
        if not stop or stop.recipe.title in self._remembered_titles():
            return None
        recipe = choose_colours(stop.recipe, settings, self._rng)
        world = venue.first_to_pass([put_on_monitor(recipe, monitor, settings, self._rng)])
        return venue.make_candidate(world, TOUR, TOUR, str(stop.path.absolute())) if world else None
