"""A census: numbered soups, run in batches and added up in order, so that the workers make no difference to it."""

import math
from collections.abc import Iterator
from functools import partial

from tca.objects.soups.guns import engines_in
from tca.objects.soups.outcome import outcome_of
from tca.objects.soups.run import THOROUGH, Soups, outcomes
from tca.objects.soups.tally import Tally
from tca.objects.workers import Workers
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule

FIRST_BATCH, LARGEST_BATCH = 40, 1000
"""Batches grow, so that a short census is shared too."""
LONGEST_LIVED = 5


def _with_engines(tally: Tally, rule: CellRule, soups: Soups) -> Tally:
    for number in tally.unsettled_soups:
        for title in engines_in(Pattern.of(soups.cells(rule, number)), rule, THOROUGH):
            tally.engines.setdefault(title, []).append(number)
    return tally


def _batch(rule: CellRule, soups: Soups, numbers: range) -> Tally:
    return _with_engines(Tally().count(outcomes(rule, soups, numbers, THOROUGH)), rule, soups)


def first_tally(rule: CellRule, soups: Soups, count: int) -> Tally:
    """It shows whether the rest are worth running, and it compiles the kernels once for every local worker."""
    first = outcomes(rule, soups, range(min(count, FIRST_BATCH)), THOROUGH)
    return _with_engines(Tally().count(first, math.inf if soups.given else FIRST_BATCH), rule, soups)


def tallies(rule: CellRule, soups: Soups, numbers: range, workers: Workers) -> Iterator[Tally]:
    """One for each batch."""

    def batches() -> Iterator[range]:
        first = numbers.start
        while batch := range(first, min(numbers.stop, first + min(max(first // 8, FIRST_BATCH), LARGEST_BATCH))):
            yield batch
            first = batch.stop

    return workers.results(partial(_batch, rule, soups.only(batch), batch) for batch in batches())


def longest_lived(tally: Tally, rule: CellRule, soups: Soups) -> dict[int, int]:
    """The generation at which each of a few soups settled, the latest first."""
    found = list[tuple[int, int]]()
    for settled_by, number in tally.slowest:
        if not settled_by or (len(found) == LONGEST_LIVED and settled_by < found[-1][1]):
            break
        if settled_at := outcome_of(Pattern.of(soups.cells(rule, number)), rule, THOROUGH).settled_at:
            found = sorted([*found, (number, settled_at)], key=lambda pair: (-pair[1], pair[0]))[:LONGEST_LIVED]
    return dict(found)
