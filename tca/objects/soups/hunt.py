"""A hunt: a walk through the rules near one rule, in search of objects that it lacks.

Each step mutates the starting rule, or an earlier rule that had a new spaceship, and runs a few soups under the result.
That is the rule's *trial*. A *find* is a spaceship, or an oscillator of long period, that the starting rule lacks.
"""

import math
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from tca.errors import TcaError, excerpt
from tca.objects.cycles.cycle import find_cycle
from tca.objects.cycles.specimen import Specimen
from tca.objects.soups.run import QUICK_LIMITS, Behaviour, Soups, run_soups, soup_rule
from tca.objects.soups.tally import SOUPS_FOR_VERDICT, run_first_soups
from tca.objects.workers import Workers
from tca.sim.arrays import one_of, random_from
from tca.sim.discrete.rule import CellRule
from tca.sim.resolver import Resolver
from tca.sim.rule import Rule

USUAL_RULE_COUNT = 1000
"""The number of rules that a hunt tries, unless it is told otherwise."""
SOUPS_PER_RULE = 160
MUTATION_STRENGTHS = (0.05, 0.15, 0.25)
CHANCE_OF_PARENT_WITH_FIND = 0.6
"""The chance that a step is taken from a rule that had a new spaceship, and not from the starting rule."""
MAX_MUTATIONS = 200
"""The most mutations in a row that may give a rule already tried. Each builds on the last, and so reaches further."""
MIN_RARE_PERIOD = 5
"""The shortest period at which an oscillator counts as a find."""
MIN_GENERATIONS_COMPARED = 128
"""The generations for which an object is run in the starting rule, where it may work with a longer period."""
MIN_TRIALS_UNDER_WAY = 8
TRIALS_DONE_PER_EXTRA = 3
"""The finished trials that allow one more to be under way. With 30 finished, 8 + 30 // 3 may be under way at once."""
SHIP_WORTH = 10
"""The points that a spaceship adds to a rule's score. Any find also adds 1 for each doubling of its period."""


class RuleTrial(NamedTuple):
    """One rule of a hunt, and what its soups showed."""

    rule: str
    behaviour: Behaviour
    ships: list[Specimen]
    finds: list[Specimen]
    """The spaceships, and the oscillators of long period, that do not work in the starting rule."""

    @property
    def new_ships(self) -> list[Specimen]:
        return [find for find in self.finds if find.is_ship]


def checked_start_rule(rule: Rule) -> CellRule:
    """Return the rule from which a hunt starts, or raise if it cannot start from this one."""
    start = soup_rule(rule)
    if start.ndim != 2:
        raise TcaError(f"a hunt needs a rule of two dimensions, and {excerpt(start.name)} has {start.ndim}")
    if start.mutated(random_from(0), 1) is start:
        raise TcaError(f"{excerpt(start.name)} has no rules near it, since a rule table cannot be mutated")
    return start


def _run_trial(rule: CellRule, start: CellRule, soups: Soups) -> RuleTrial:
    tally = run_first_soups(rule, soups, glimpses=True)
    if tally.mostly_settles:
        tally.count(
            run_soups(rule, soups, range(SOUPS_FOR_VERDICT, SOUPS_PER_RULE), QUICK_LIMITS), out_of=SOUPS_PER_RULE
        )
    notable = [
        specimen for specimen in tally.ships_and_oscillators if specimen.is_ship or specimen.period >= MIN_RARE_PERIOD
    ]
    ships = [specimen for specimen in notable if specimen.is_ship]
    finds = [specimen for specimen in notable if not _works_in(start, specimen)]
    return RuleTrial(rule.name, tally.behaviour, ships, finds)


@lru_cache(maxsize=4096)
def _works_in(rule: CellRule, specimen: Specimen) -> bool:
    """Test whether a spaceship is any spaceship under a rule, or an oscillator has the same period there."""
    cycle = find_cycle(specimen.cells, rule, max(specimen.period, MIN_GENERATIONS_COMPARED))
    if not cycle:
        return False
    return any(cycle.shift) if specimen.is_ship else cycle.period == specimen.period


class _RuleWalk:
    """The choice of each next rule of a hunt, in the light of the trials that have finished."""

    def __init__(self, start: CellRule, seed: int) -> None:
        self._start = start
        self._rng = random_from(seed)
        self._names_tried = {start.name}
        self._parents: list[str] = []
        """The rules under which soups settle, and which had a spaceship that no earlier parent had."""
        self._ships_of_parents: set[str] = set()

    def next_rule(self) -> CellRule | None:
        """Return a rule that has not been tried, or None if the rules nearby seem to have run out."""
        rule = self._start
        if self._parents and self._rng.random() < CHANCE_OF_PARENT_WITH_FIND:
            rule = Resolver().cell_rule(one_of(self._parents, self._rng))
        for _ in range(MAX_MUTATIONS):
            rule = rule.mutated(self._rng, one_of(MUTATION_STRENGTHS, self._rng))
            if rule.name not in self._names_tried and rule.has_objects:
                self._names_tried.add(rule.name)
                return rule
        return None

    def learn_from(self, trial: RuleTrial) -> None:
        apgcodes = {ship.apgcode for ship in trial.new_ships}
        if trial.behaviour == "settles" and not apgcodes <= self._ships_of_parents:
            self._parents.append(trial.rule)
            self._ships_of_parents |= apgcodes


def run_trials(start: CellRule, soups: Soups, count: int, workers: Workers) -> Iterator[RuleTrial]:
    """Try `count` rules near `start`, or fewer if they run out, and yield each trial in order.

    A rule is chosen in the light of only the first three quarters or so of those before it. The rest can then be
    under way at once, and the walk is the same however many workers there are.
    """
    walk = _RuleWalk(start, soups.seed)
    under_way = deque[Callable[[], RuleTrial]]()
    left_to_start = count
    finished = 0
    while True:
        while left_to_start > 0 and len(under_way) < MIN_TRIALS_UNDER_WAY + finished // TRIALS_DONE_PER_EXTRA:
            rule = walk.next_rule()
            if rule is None:
                left_to_start = 0
            else:
                under_way.append(workers.start(partial(_run_trial, rule, start, soups)))
                left_to_start -= 1
        if not under_way:
            return
        wait_for_trial = under_way.popleft()
        trial = wait_for_trial()
        finished += 1
        walk.learn_from(trial)
        yield trial


def rank_trials(all_trials: Sequence[RuleTrial]) -> list[RuleTrial]:
    """Sort trials with the best first.

    Rules with new spaceships come first, then those that do not explode, and then those whose finds are worth most.
    An object is worth less, the more of these rules have it.
    """
    rule_counts = Counter(find.apgcode for trial in all_trials for find in trial.finds)

    def worth(find: Specimen) -> float:
        bonus = SHIP_WORTH if find.is_ship else 0
        return (bonus + math.log2(find.period)) / math.sqrt(rule_counts[find.apgcode])

    def rank(trial: RuleTrial) -> tuple[bool, bool, float]:
        return not trial.new_ships, trial.behaviour == "explodes", -sum(map(worth, trial.finds))

    return sorted(all_trials, key=rank)
