"""A hunt: a walk through the rules near one rule, in search of objects that it lacks."""

import math
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from tca.errors import TcaError, excerpt
from tca.objects.cycles.cycle import cycle_of
from tca.objects.cycles.specimen import Specimen
from tca.objects.soups.run import QUICK, Behaviour, Soups, outcomes, soup_rule
from tca.objects.soups.tally import FIRST_SOUPS, first_soups
from tca.objects.workers import Workers
from tca.sim.arrays import one_of, random_from
from tca.sim.discrete.rule import CellRule
from tca.sim.resolver import Resolver
from tca.sim.rule import Rule

RULES, SOUPS = 1000, 160
STRENGTHS = (0.05, 0.15, 0.25)
FROM_A_FIND = 0.6
"""How often a step is taken from a rule that had a new spaceship, and not from the starting rule."""
LONGEST_FLIGHT, LEAST_RARE_PERIOD = 128, 5
MOST_REPEATS = 200
"""Draws in a row that give a rule already tried. Each reaches further than the last."""


class Trial(NamedTuple):
    """What the soups of one rule showed."""

    rule: str
    behaviour: Behaviour
    ships: list[Specimen]
    finds: list[Specimen]
    """Its spaceships, and its oscillators of long period, that do not work in the starting rule."""

    @property
    def new_ships(self) -> list[Specimen]:
        return [each for each in self.finds if each.is_ship]


def hunted_rule(rule: Rule) -> CellRule:
    start = soup_rule(rule)
    if start.ndim != 2:
        raise TcaError(f"a hunt needs a rule of two dimensions, and {excerpt(start.name)} has {start.ndim}")
    if start.variant(random_from(0), 1) is start:
        raise TcaError(f"{excerpt(start.name)} has no rules near it, since a rule table cannot be mutated")
    return start


def _trial(rule: CellRule, start: CellRule, soups: Soups) -> Trial:
    tally = first_soups(rule, soups, glimpses=True)
    if tally.mostly_settles:
        tally.count(outcomes(rule, soups, range(FIRST_SOUPS, SOUPS), QUICK), SOUPS)
    notable = [each for each in tally.moving if each.is_ship or each.period >= LEAST_RARE_PERIOD]
    finds = [each for each in notable if not _works_in(start, each)]
    return Trial(rule.name, tally.behaviour, [each for each in notable if each.is_ship], finds)


@lru_cache(maxsize=4096)
def _works_in(rule: CellRule, specimen: Specimen) -> bool:
    cycle = cycle_of(specimen.cells, rule, max(specimen.period, LONGEST_FLIGHT))
    return bool(cycle and (any(cycle.shift) if specimen.is_ship else cycle.period == specimen.period))


def trials(start: CellRule, soups: Soups, count: int, workers: Workers) -> Iterator[Trial]:
    """Fewer than `count`, if the rules near `start` run out.

    A rule is chosen in the light of only the first three quarters or so of those before it. The rest can then be
    under way at once, and the walk is the same however many workers there are.
    """
    rng = random_from(soups.seed)
    tried = {start.name}
    parents = list[str]()
    known = set[str]()
    waiting = deque[Callable[[], Trial]]()
    done = 0
    while True:
        while len(tried) <= count and len(waiting) < 8 + done // 3:
            rule = Resolver().cell_rule(one_of(parents, rng)) if parents and rng.random() < FROM_A_FIND else start
            for _ in range(MOST_REPEATS):
                rule = rule.variant(rng, one_of(STRENGTHS, rng))
                if rule.name not in tried and rule.has_objects:
                    tried.add(rule.name)
                    waiting.append(workers.start(partial(_trial, rule, start, soups)))
                    break
            else:
                count = 0
        if not waiting:
            return
        trial = waiting.popleft()()
        done = done + 1
        codes = {ship.apgcode for ship in trial.new_ships}
        if trial.behaviour == "settles" and codes - known:
            parents.append(trial.rule)
            known |= codes
        yield trial


def ranked(found: Sequence[Trial]) -> list[Trial]:
    """New spaceships count most. An object counts for less, the more of these rules have it."""
    rules_with = Counter(each.apgcode for trial in found for each in trial.finds)

    def worth(each: Specimen) -> float:
        return (10 * each.is_ship + math.log2(each.period)) / math.sqrt(rules_with[each.apgcode])

    def rank(trial: Trial) -> tuple[bool, bool, float]:
        return not trial.new_ships, trial.behaviour == "explodes", -sum(map(worth, trial.finds))

    return sorted(found, key=rank)
