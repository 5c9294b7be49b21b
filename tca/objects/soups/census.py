"""A census: numbered soups, run in batches and added up in order, so that the workers make no difference to it."""

import math
from collections.abc import Iterator
from functools import partial

from tca.objects.soups.guns import find_guns_and_puffers
from tca.objects.soups.outcome import outcome_of
from tca.objects.soups.run import THOROUGH_LIMITS, Soups, run_soups
from tca.objects.soups.tally import Tally
from tca.objects.workers import Workers
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule

FIRST_BATCH = 40
"""The number of soups in the first and smallest batch. Batches start small, so that a short census is shared too."""
MAX_BATCH = 1000
SOUPS_DONE_PER_BATCH = 8
"""Between those two sizes, a batch has the number of soups before it divided by this."""
LONGEST_LIVED_COUNT = 5
"""The number of longest-lived soups that a census lists."""


def first_tally(rule: CellRule, soups: Soups, count: int) -> Tally:
    """Run the first batch of a census of `count` soups, in this process.

    It shows whether the rest are worth running, and it compiles the kernels once for every local worker. A batch of
    random soups ends as soon as too many have failed to settle.
    """
    first_outcomes = run_soups(rule, soups, range(min(count, FIRST_BATCH)), THOROUGH_LIMITS)
    tally = Tally().count(first_outcomes, out_of=math.inf if soups.given else FIRST_BATCH)
    _note_guns_and_puffers(tally, rule, soups)
    return tally


def tallies(rule: CellRule, soups: Soups, numbers: range, workers: Workers) -> Iterator[Tally]:
    """Run the soups that have these numbers, and yield the tally of each batch in order."""
    return workers.results(partial(_run_batch, rule, soups.only(batch), batch) for batch in _batches_of(numbers))


def _batches_of(numbers: range) -> Iterator[range]:
    start = numbers.start
    while start < numbers.stop:
        size = min(max(start // SOUPS_DONE_PER_BATCH, FIRST_BATCH), MAX_BATCH)
        yield range(start, min(start + size, numbers.stop))
        start += size


def _run_batch(rule: CellRule, soups: Soups, numbers: range) -> Tally:
    tally = Tally().count(run_soups(rule, soups, numbers, THOROUGH_LIMITS))
    _note_guns_and_puffers(tally, rule, soups)
    return tally


def _note_guns_and_puffers(tally: Tally, rule: CellRule, soups: Soups) -> None:
    """Run a tally's unsettled soups again, and add any guns and puffers that they make to it."""
    for number in tally.unsettled_soups:
        for title in find_guns_and_puffers(Pattern.of(soups.cells(rule, number)), rule, THOROUGH_LIMITS):
            tally.guns_and_puffers.setdefault(title, []).append(number)


def longest_lived(tally: Tally, rule: CellRule, soups: Soups) -> dict[int, int]:
    """Return the generation at which each of the longest-lived soups settled, by its number, the latest first.

    A tally knows only a generation by which each soup had settled. So the slowest are run again for the exact one,
    until those that are left could not make the list.
    """
    longest: list[tuple[int, int]] = []  # Each is a soup's number, and the generation at which it settled.
    for settled_by, number in tally.slowest:
        if not settled_by:
            break
        if len(longest) == LONGEST_LIVED_COUNT:
            _, least_listed = longest[-1]
            if settled_by < least_listed:
                break
        settled_at = outcome_of(Pattern.of(soups.cells(rule, number)), rule, THOROUGH_LIMITS).settled_at
        if settled_at:
            longest.append((number, settled_at))
            longest.sort(key=lambda entry: (-entry[1], entry[0]))
            del longest[LONGEST_LIVED_COUNT:]
    return dict(longest)
