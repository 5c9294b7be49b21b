"""Runs every way in which a spaceship can meet another object."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from tca.errors import TcaError, excerpt
from tca.objects.collide.meetings import LONGEST_SIDE, LONGEST_SPAN, meetings
from tca.objects.cycles.cycle import Cycle, cycle_of
from tca.objects.soups.outcome import outcome_of
from tca.objects.soups.run import MOST_WORK, THOROUGH
from tca.objects.workers import Workers
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule

QUICK_BATCH, SLOW_BATCH = 2000, 20
"""For rules that run in tiles, and for the others."""


class Reaction(NamedTuple):
    cells: Pattern
    settled_at: int | None
    census: dict[str, int]


def colliding_rule(rule: CellRule) -> CellRule:
    if rule.fault or rule.needs_edges or rule.ndim != 2:
        cause = "it fills empty space at once" if rule.needs_edges else "it is not of two dimensions"
        raise TcaError(rule.fault or f"{excerpt(rule.name)} has no collisions: {cause}")
    if not rule.is_uniform and rule.weights is not None:  # Most of the courses would be missed.
        raise TcaError(f"{excerpt(rule.name)} has no collisions: tca cannot turn a pattern of triangles")
    return (rule.unmarked or rule).on(None)


def periodic(cells: Pattern, rule: CellRule) -> Cycle:
    is_small = 0 < max(cells.bounds.size) <= LONGEST_SIDE
    cycle = cycle_of(rule.near_origin(cells), rule, LONGEST_SPAN, most_work=MOST_WORK) if is_small else None
    if not cycle:
        raise TcaError(f"it is not a small still life, oscillator or spaceship under {excerpt(rule.name)}")
    return cycle


def starts_of(first: Cycle, second: Cycle) -> list[Pattern]:
    if not any(first.shift + second.shift):
        raise TcaError("neither pattern is a spaceship, so they can never meet")
    return list(meetings(first, second) if any(first.shift) else meetings(second, first))


def _batch(rule: CellRule, starts: list[Pattern]) -> list[tuple[int | None, dict[str, int]]]:
    return [(found.settled_at, found.census or {}) for found in (outcome_of(each, rule, THOROUGH) for each in starts)]


def reactions(starts: list[Pattern], rule: CellRule, workers: Workers) -> Iterator[tuple[float, list[Reaction]]]:
    """In batches, each after the share that is done. Ships that only pass close by are left out."""
    size = QUICK_BATCH if rule.has_transition else SLOW_BATCH
    batches = [starts[first : first + size] for first in range(0, len(starts), size)]
    # The first is run here. It is often the only one, and it compiles the kernels once for every local worker.
    results = workers.results(partial(_batch, rule, batch) for batch in batches[1:])
    for number, batch in enumerate(batches):
        ends = next(results) if number else _batch(rule, batch)
        found = [Reaction(cells, *end) for cells, end in zip(batch, ends, strict=True) if end[0] != 0]
        yield (number + 1) / len(batches), found


def simplest_first(reaction: Reaction) -> tuple[bool, int, list[str], int | None]:
    return reaction.settled_at is None, sum(reaction.census.values()), list(reaction.census), reaction.settled_at
