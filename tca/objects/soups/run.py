"""Runs random soups until they settle."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple, Self, TypeAlias

import numpy as np

from tca.errors import TcaError, excerpt
from tca.objects.cycles.orientations import orientations_of
from tca.objects.cycles.specimen import Specimen
from tca.objects.settling.ash import NO_ASH, Ash, Recogniser
from tca.objects.settling.soup_runners import beat_of, soup_runner_for
from tca.objects.soups.symmetries import matrices_of, squares_in, symmetric
from tca.sim.arrays import Array
from tca.sim.discrete.engines.soup_runner import SoupRunner
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.protocols import Spacetime
from tca.sim.rule import Rule

Behaviour: TypeAlias = Literal["dies", "settles", "chaotic", "explodes"]
LARGEST_SIDE = 256
FIRST_CHECK = 384
"""The generation at which a soup's population is first looked at."""
MOST_WORK = 3 * 10**7
"""The cells that are stepped to see whether one cluster repeats."""
GROWING = 1.15
"""A population that has grown by this factor between two tests is probably a puffer's."""
MOST_GLIMPSED, LARGEST_GLIMPSED = 24, 200
"""How many clusters of a soup that has not settled are tried as spaceships, and the most cells in their envelopes."""


class Limits(NamedTuple):
    """A soup is given up when it passes either of the first two."""

    generations: int
    cells: int
    last_window: int = 0
    """The longest period that is looked for before it is."""

    def for_start(self, rule: CellRule, area: int) -> "Limits":
        """With more cells for a rule that sees far, or for a large start."""
        return Limits(self.generations, max(self.cells * rule.reach, 2 * area), self.last_window)


QUICK = Limits(4000, 2500)
THOROUGH = Limits(60_000, 20_000, 10_000)


class Outcome(NamedTuple):
    soup: int
    fate: Behaviour
    specimens: list[Specimen]
    settled_by: int = 0
    """A generation by which it had settled."""


def soup_rule(rule: Rule) -> CellRule:
    """The rule on an endless grid. This raises if soups cannot be run under it."""
    if not isinstance(rule, CellRule):
        raise TcaError(f"{excerpt(rule.name)} has no soups; they need a rule of cells on a grid, such as B36/S23")
    if not rule.has_objects:
        raise TcaError(rule.fault or f"{excerpt(rule.spelling)} has no soups: {why_no_soups(rule)}")
    rule = rule.unmarked or rule
    return rule.on(None) if rule.grid else rule


def why_no_soups(rule: CellRule) -> str:
    if rule.makes(Spacetime):
        return "it has just one row"
    return (
        "it fills empty space at once"
        if rule.needs_edges
        else "a pattern runs differently when it is moved by one cell"
    )


def keeps(rule: CellRule, symmetry: str) -> bool:
    moves = set(matrices_of(symmetry))
    return not moves or (rule.ndim == 2 and moves <= set(orientations_of(rule)))


class Soups(NamedTuple):
    """Endlessly many, each with a number. They are random, unless some are `given`."""

    seed: int = 0
    symmetry: str = "C1"
    side: int | None = None
    density: float = 0.5
    given: Mapping[int, Pattern] = {}

    def checked(self, rule: CellRule) -> Self:
        if not keeps(rule, self.symmetry):
            raise TcaError(f"{excerpt(rule.name)} would not keep the symmetry {self.symmetry}")
        if self.side and self.side**rule.ndim > LARGEST_SIDE**2:
            raise TcaError(f"a soup has at most {LARGEST_SIDE**2:,} cells")
        return self

    def only(self, numbers: range) -> Self:
        """Without what a worker does not need."""
        return self._replace(given={number: self.given[number] for number in numbers if number in self.given})

    def cells(self, rule: CellRule, number: int) -> Array:
        """The side is 16 as Catagolue's is, unless the rule sees far or has more axes."""
        if self.given:
            return self.given[number].array
        side = self.side or {1: 64, 2: max(16, 4 * rule.reach + 8), 3: 8}.get(rule.ndim, 4)
        count = squares_in(self.symmetry) * side**rule.ndim
        chance = hashlib.shake_128(b"%d %d" % (self.seed, number))
        if self.density != 0.5:
            draws = np.frombuffer(chance.digest(4 * count), "<u4")
            states = 1 + draws % (rule.states - 1 if rule.starts_mixed else 1)
            cells = (states * (draws < self.density * 2**32)).astype(np.uint8)
        elif rule.starts_mixed:
            cells = np.frombuffer(chance.digest(count), np.uint8) % rule.states
        else:
            cells = np.unpackbits(np.frombuffer(chance.digest(-(-count // 8)), np.uint8), count=count)
        return symmetric(cells.reshape(-1, *(side,) * rule.ndim), self.symmetry)


USUAL = Soups()


def outcomes(
    rule: CellRule, soups: Soups, numbers: Iterable[int], limits: Limits, glimpses: bool = False
) -> Iterator[Outcome]:
    """With `glimpses`, a soup that does not settle is searched for spaceships."""
    recogniser = recogniser_for(rule)
    dish = soup_runner_for(rule)
    for number in numbers:
        cells = soups.cells(rule, number)
        own_limits = limits.for_start(rule, cells.size)
        dish.fill(cells)
        try:
            if isinstance(end := end_of(dish, recogniser, own_limits), Ash):
                specimens = end.specimens
                outcome = Outcome(number, "settles" if specimens else "dies", specimens, dish.generation - end.window)
            else:
                outcome = Outcome(number, end, _glimpsed(dish, recogniser) if glimpses else [])
        except TcaError:  # It has run out of room.
            outcome = Outcome(number, "explodes" if dish.population > own_limits.cells else "chaotic", [])
        yield outcome


@lru_cache(maxsize=4)
def recogniser_for(rule: CellRule) -> Recogniser:
    return Recogniser(rule, most_work=MOST_WORK)


def end_of(dish: SoupRunner, recogniser: Recogniser, limits: Limits) -> Ash | Behaviour:
    earliest = 0
    latest = FIRST_CHECK
    last_miss = (0, 0)
    stretch = 1
    while True:
        if window := dish.run(earliest, latest, limits.cells):
            if window == beat_of(recogniser.rule) and not dish.population:
                return NO_ASH
            # An oscillator that turns as it goes has a longer period than the dish sees, so the window grows.
            longer = min(window * stretch, max(window, dish.generation // window * window))
            ash = recogniser.ash(dish.envelope(longer))
            if ash and ash.is_final:
                return ash
            population = dish.population
            is_same_miss = not ash and window == last_miss[0] and population <= GROWING * last_miss[1]
            last_miss = (window, population)
            stretch = 2 * stretch if is_same_miss else 1
            # Ever longer waits, since what a puffer does also repeats.
            earliest = int(max(1.25 * dish.generation, dish.generation - longer + ash.meeting if ash else 0))
        if dish.population > limits.cells:
            return "explodes"
        if dish.generation >= limits.generations:
            return _last_look(dish, recogniser, limits)
        latest = min(max(latest, dish.generation * 3 // 2), limits.generations)


def _last_look(dish: SoupRunner, recogniser: Recogniser, limits: Limits) -> Ash | Behaviour:
    """For periods too long for the dish to see, or several that seldom come round together."""
    if limits.last_window and recogniser.rule.has_transition:
        ash = recogniser.ash(dish.envelope(limits.last_window + -limits.last_window % beat_of(recogniser.rule)))
        if ash and ash.is_final:
            return ash
    return "chaotic"


def _glimpsed(dish: SoupRunner, recogniser: Recogniser) -> list[Specimen]:
    """The spaceships among the clusters that are farthest out."""
    envelope = dish.envelope(beat_of(recogniser.rule))
    groups = recogniser.groups(envelope)
    small = np.flatnonzero(np.bincount(groups.labels) <= LARGEST_GLIMPSED * recogniser.rule.reach**2)
    distances = np.abs(envelope.places[groups.anchors[small]]).sum(axis=1)
    clusters = (recogniser.cluster(envelope, groups, index) for index in small[distances.argsort()][-MOST_GLIMPSED:])
    return [specimen for cluster in clusters if cluster for specimen in cluster.specimens if specimen.is_ship]
