"""Makes random soups, and runs them until they settle.

A `SoupRunner` steps a soup quickly, and stops when it seems to repeat. A `Recogniser` then tries to prove that it has
settled. `run_until_settled` goes back and forth between the two.

A *beat* is the few generations between the runner's checks for repetition. A *window* is the run of generations that
the proof watches, and is a whole number of beats. Its *envelope* is every cell that is alive in that time, and falls
into *clusters* that are too far apart to affect each other. *Ash* is what a soup has settled into.
"""

import hashlib
import math
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple, Self, TypeAlias

import numpy as np

from tca.errors import TcaError, excerpt
from tca.objects.cycles.orientations import orientations_of
from tca.objects.cycles.specimen import Specimen
from tca.objects.settling.ash import NO_ASH, Ash, Recogniser
from tca.objects.settling.soup_runners import beat_of, soup_runner_for
from tca.objects.soups.symmetries import matrices_of, squares_in, symmetric_soup
from tca.sim.arrays import Array
from tca.sim.discrete.engines.soup_runner import SoupRunner
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.protocols import Spacetime
from tca.sim.rule import Rule

Behaviour: TypeAlias = Literal["dies", "settles", "chaotic", "explodes"]
"""The fate of one soup, or of most soups under a rule."""

MAX_RANDOM_SIDE = 256
"""The longest side of a random square, in cells. A soup of more dimensions may have as many cells as that square."""
CATAGOLUE_SIDE = 16
"""The side of Catagolue's soups, which is used where it suits the rule, so that censuses can be compared."""
SIDES_BY_DIMENSIONS = {1: 64, 3: 8}
SIDE_IN_MORE_DIMENSIONS = 4
USUAL_DENSITY = 0.5

FIRST_POPULATION_CHECK = 384
"""The generation at which a soup's population is first compared with its limit."""
MAX_CLUSTER_WORK = 3 * 10**7
"""The most cells, summed over the generations, that are stepped to see whether one cluster repeats."""
PUFFER_GROWTH = 1.15
"""The factor by which a population must grow between two tests to be taken for a puffer's."""
RETEST_DELAY = 1.25
"""The factor by which a soup must age after a failed test. The waits grow, since what a puffer does also repeats."""
MAX_CLUSTERS_GLIMPSED = 24
"""The most clusters of an unsettled soup that are tried as spaceships."""
MAX_GLIMPSED_CELLS = 200
"""The most cells in the envelope of such a cluster, under a rule of range 1."""


class Limits(NamedTuple):
    """The age and the population past which a soup is given up."""

    generations: int
    cells: int
    last_window: int = 0
    """The longest period that is looked for just before a soup is given up for its age, or 0 for no such look."""

    def for_start(self, rule: CellRule, area: int) -> "Limits":
        """Return limits that allow more cells, if the rule sees far or the soup starts with a large `area`."""
        return Limits(self.generations, max(self.cells * rule.reach, 2 * area), self.last_window)


QUICK_LIMITS = Limits(generations=4000, cells=2500)
"""The limits for a first impression of a rule."""
THOROUGH_LIMITS = Limits(generations=60_000, cells=20_000, last_window=10_000)
"""The limits for a census, or for collisions."""


class SoupOutcome(NamedTuple):
    """The result of running one soup. `Tally.count` unpacks it, and so relies on the order of the fields."""

    soup: int
    """The soup's number."""
    fate: Behaviour
    specimens: list[Specimen]
    """The objects that it left, or any spaceships that were glimpsed in it if it did not settle."""
    settled_by: int = 0
    """A generation by which it had settled."""


def soup_rule(rule: Rule) -> CellRule:
    """Return a rule on an endless grid and without marks, or raise if soups cannot be run under it.

    Marks are the extra states of a rule such as LifeHistory, which only label the cells of a two-state rule.
    """
    if not isinstance(rule, CellRule):
        raise TcaError(f"{excerpt(rule.name)} has no soups; they need a rule of cells on a grid, such as B36/S23")
    if not rule.has_objects:
        raise TcaError(rule.fault or f"{excerpt(rule.spelling)} has no soups: {why_no_soups(rule)}")
    rule = rule.unmarked or rule
    return rule.with_grid(None) if rule.grid else rule


def why_no_soups(rule: CellRule) -> str:
    """Give the reason why a rule has no objects, and so no soups."""
    if rule.makes(Spacetime):
        return "it has just one row"
    if rule.needs_edges:
        return "it fills empty space at once"
    return "a pattern runs differently when it is moved by one cell"


def preserves_symmetry(rule: CellRule, symmetry: str) -> bool:
    """Test whether a soup with this symmetry stays symmetric under a rule."""
    needed = set(matrices_of(symmetry))
    return not needed or (rule.ndim == 2 and needed <= set(orientations_of(rule)))


class Soups(NamedTuple):
    """A supply of numbered soups. They are random and endlessly many, unless some are `given`."""

    seed: int = 0
    symmetry: str = "C1"
    side: int | None = None
    """The side of the random square, or None for the usual one for the rule."""
    density: float = USUAL_DENSITY
    given: Mapping[int, Pattern] = {}
    """The user's own soups, by number."""

    @property
    def has_random_options(self) -> bool:
        """True if a symmetry, a side or a density has been chosen. Those mean nothing for a user's own soups."""
        return self.symmetry != "C1" or self.side is not None or self.density != USUAL_DENSITY

    def checked(self, rule: CellRule) -> Self:
        """Return these soups, or raise if they do not suit a rule."""
        if not preserves_symmetry(rule, self.symmetry):
            raise TcaError(f"{excerpt(rule.name)} would not keep the symmetry {self.symmetry}")
        if self.side and self.side**rule.ndim > MAX_RANDOM_SIDE**2:
            raise TcaError(f"a soup has at most {MAX_RANDOM_SIDE**2:,} cells")
        return self

    def only(self, numbers: range) -> Self:
        """Drop the given soups that have other numbers, so that a worker is sent only those that it needs."""
        return self._replace(given={number: self.given[number] for number in numbers if number in self.given})

    def cells(self, rule: CellRule, number: int) -> Array:
        """Return one soup. A random one comes from a hash of the seed and its number, so any can be made alone."""
        if self.given:
            return self.given[number].array
        side = self.side or _usual_side(rule)
        cell_count = squares_in(self.symmetry) * side**rule.ndim
        random_bytes = hashlib.shake_128(b"%d %d" % (self.seed, number)).digest
        if self.density != USUAL_DENSITY:  # Each cell takes 32 bits, which decide both whether it lives and its state.
            draws = np.frombuffer(random_bytes(4 * cell_count), "<u4")
            live_states = rule.states - 1 if rule.starts_mixed else 1
            is_alive = draws < self.density * 2**32
            cells = np.where(is_alive, 1 + draws % live_states, 0).astype(np.uint8)
        elif rule.starts_mixed:  # Each cell takes a byte. The usual soup of such a rule has all its states alike.
            draws = np.frombuffer(random_bytes(cell_count), np.uint8)
            cells = (draws % np.uint16(rule.states)).astype(np.uint8)
        else:  # Each cell takes a bit.
            cells = np.unpackbits(np.frombuffer(random_bytes((cell_count + 7) // 8), np.uint8), count=cell_count)
        square_shape = (side,) * rule.ndim
        return symmetric_soup(cells.reshape(-1, *square_shape), self.symmetry)


USUAL_SOUPS = Soups()


def _usual_side(rule: CellRule) -> int:
    if rule.ndim == 2:  # A rule that sees far needs a soup that is a couple of neighbourhoods wide.
        return max(CATAGOLUE_SIDE, 4 * rule.reach + 8)
    return SIDES_BY_DIMENSIONS.get(rule.ndim, SIDE_IN_MORE_DIMENSIONS)


def run_soups(
    rule: CellRule, soups: Soups, numbers: Iterable[int], limits: Limits, glimpses: bool = False
) -> Iterator[SoupOutcome]:
    """Run the soups that have these numbers. With `glimpses`, one that does not settle is searched for spaceships."""
    recogniser = recogniser_for(rule)
    runner = soup_runner_for(rule)
    for number in numbers:
        cells = soups.cells(rule, number)
        soup_limits = limits.for_start(rule, cells.size)
        runner.fill(cells)
        try:
            ending = run_until_settled(runner, recogniser, soup_limits)
            if isinstance(ending, Ash):
                specimens = ending.specimens
                settled_by = runner.generation - ending.window
                outcome = SoupOutcome(number, "settles" if specimens else "dies", specimens, settled_by)
            else:
                outcome = SoupOutcome(number, ending, _glimpse_ships(runner, recogniser) if glimpses else [])
        except TcaError:  # It has run out of room.
            outcome = SoupOutcome(number, "explodes" if runner.population > soup_limits.cells else "chaotic", [])
        yield outcome


@lru_cache(maxsize=4)
def recogniser_for(rule: CellRule) -> Recogniser:
    """Return the shared recogniser of a rule, which remembers the clusters of all its soups."""
    return Recogniser(rule, max_cells_stepped=MAX_CLUSTER_WORK)


def run_until_settled(runner: SoupRunner, recogniser: Recogniser, limits: Limits) -> Ash | Behaviour:
    """Run the soup that a runner holds, and return its ash, or else its fate if it passes the limits first."""
    earliest_test = 0
    latest_stop = FIRST_POPULATION_CHECK
    last_suggested_window = 0
    last_population = 0
    window_multiple = 1
    while True:
        suggested_window = runner.run(earliest_test, latest_stop, limits.cells)
        if suggested_window:  # It is 0 if nothing seems to repeat yet.
            if suggested_window == beat_of(recogniser.rule) and not runner.population:
                return NO_ASH
            max_multiple = max(1, runner.generation // suggested_window)  # No window is longer than the soup is old.
            window = suggested_window * min(window_multiple, max_multiple)
            ash = recogniser.find_ash(runner.watch_window(window))
            if ash and ash.is_final:
                return ash

            # An oscillator that turns as it goes has a longer period than the runner sees. So if the test keeps failing
            # in the same way, and no puffer is to blame, the window is doubled.
            population = runner.population
            is_growing = population > PUFFER_GROWTH * last_population
            if not ash and suggested_window == last_suggested_window and not is_growing:
                window_multiple *= 2
            else:
                window_multiple = 1
            last_suggested_window = suggested_window
            last_population = population

            earliest_test = int(RETEST_DELAY * runner.generation)
            if ash:  # Every cluster repeats, but two are on course to meet. Nothing can change before then.
                earliest_test = max(earliest_test, int(runner.generation - window + ash.generations_until_meeting))
        if runner.population > limits.cells:
            return "explodes"
        if runner.generation >= limits.generations:
            return _look_for_long_periods(runner, recogniser, limits) or "chaotic"
        latest_stop = min(max(latest_stop, runner.generation * 3 // 2), limits.generations)


def _look_for_long_periods(runner: SoupRunner, recogniser: Recogniser, limits: Limits) -> Ash | None:
    """Make one last test, for periods too long for the runner to see, or several that seldom come round together."""
    if not limits.last_window or not recogniser.rule.has_transition:
        return None
    beat = beat_of(recogniser.rule)
    ash = recogniser.find_ash(runner.watch_window(math.ceil(limits.last_window / beat) * beat))
    return ash if ash and ash.is_final else None


def _glimpse_ships(runner: SoupRunner, recogniser: Recogniser) -> list[Specimen]:
    """Look for spaceships among the small clusters that are farthest out, in a soup that has not settled."""
    envelope = runner.watch_window(beat_of(recogniser.rule))
    groups = recogniser.find_groups(envelope)
    small_groups = np.flatnonzero(np.bincount(groups.labels) <= MAX_GLIMPSED_CELLS * recogniser.rule.reach**2)
    distances = np.abs(envelope.places[groups.anchors[small_groups]]).sum(axis=1)
    farthest_groups = small_groups[distances.argsort()][-MAX_CLUSTERS_GLIMPSED:]
    ships = []
    for index in farthest_groups:
        if cluster := recogniser.recognise_cluster(envelope, groups, index):
            ships += [specimen for specimen in cluster.specimens if specimen.is_ship]
    return ships
