"""A census: numbered soups, run in batches and added up in order, so that the workers make no difference to it."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from tca.objects.soups import THOROUGH, outcomes
from tca.objects.tally import Tally
from tca.objects.workers import Workers
from tca.sim.discrete.rule import CellRule

FIRST_BATCH, LARGEST_BATCH = 40, 1000
"""Batches grow, so that a short census is shared too."""


def _batch(rule: CellRule, seed: int, numbers: range) -> Tally:
    return Tally().count(outcomes(rule, seed, numbers, THOROUGH))


def first_tally(rule: CellRule, seed: int, soups: int) -> Tally:
    """It shows whether the rest are worth running, and it compiles the kernels once for every local worker."""
    return Tally().count(outcomes(rule, seed, range(min(soups, FIRST_BATCH)), THOROUGH), FIRST_BATCH)


def tallies(rule: CellRule, seed: int, soups: range, workers: Workers) -> Iterator[Tally]:
    """One for each batch."""
    waiting = deque[Callable[[], Tally]]()
    first = soups.start
    while first in soups or waiting:
        for _ in range(3 * max(1, workers.count()) - len(waiting)):
            if numbers := range(first, min(soups.stop, first + min(max(first // 8, FIRST_BATCH), LARGEST_BATCH))):
                waiting.append(workers.start(partial(_batch, rule, seed, numbers)))
                first = numbers.stop
        yield waiting.popleft()()
