"""Runs every way in which a spaceship can meet another object."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from tca.errors import TcaError, excerpt
from tca.objects.collide.meetings import MAX_SIDE, MAX_SPAN, meetings
from tca.objects.cycles.cycle import Cycle, find_cycle
from tca.objects.soups.outcome import outcome_of
from tca.objects.soups.run import MAX_CLUSTER_WORK, THOROUGH_LIMITS
from tca.objects.workers import Workers
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule

QUICK_BATCH = 2000
"""The number of collisions in a batch, under a rule of the 3x3 neighbourhood, which has the quickest engine."""
SLOW_BATCH = 20
"""The number of collisions in a batch, under any other rule."""


class Reaction(NamedTuple):
    """One collision, and what came of it."""

    cells: Pattern
    """The two patterns, just before they meet."""
    settled_at: int | None
    """The generation from which it is only separate objects, or None if it was not seen to settle."""
    census: dict[str, int]
    """The objects that are left, counted by apgcode."""


class ReactionBatch(NamedTuple):
    """The reactions of one batch, and the share of all the collisions that has then been run."""

    share_done: float
    reactions: list[Reaction]


def colliding_rule(rule: CellRule) -> CellRule:
    """Return a rule on the endless plane and without marks, or raise if collisions cannot be tried under it."""
    if rule.fault:
        raise TcaError(rule.fault)
    if rule.needs_edges:
        raise TcaError(f"{excerpt(rule.name)} has no collisions: it fills empty space at once")
    if rule.ndim != 2:
        raise TcaError(f"{excerpt(rule.name)} has no collisions: it is not of two dimensions")
    if not rule.is_uniform and rule.weights is not None:  # Most of the ways to meet would be missed.
        raise TcaError(f"{excerpt(rule.name)} has no collisions: tca cannot turn a pattern of triangles")
    return (rule.unmarked or rule).with_grid(None)


def checked_cycle(cells: Pattern, rule: CellRule) -> Cycle:
    """Return the cycle of a pattern that is to collide, or raise if it does not repeat or is too large."""
    cycle = None
    if 0 < max(cells.bounds.size) <= MAX_SIDE:
        cycle = find_cycle(rule.near_origin(cells), rule, MAX_SPAN, max_cells_stepped=MAX_CLUSTER_WORK)
    if not cycle:
        raise TcaError(f"it is not a small still life, oscillator or spaceship under {excerpt(rule.name)}")
    return cycle


def starts_of(first: Cycle, second: Cycle) -> list[Pattern]:
    """List the starting pattern of each distinct collision between two periodic patterns."""
    if any(first.shift):
        return list(meetings(ship=first, target=second))
    if any(second.shift):
        return list(meetings(ship=second, target=first))
    raise TcaError("neither pattern is a spaceship, so they can never meet")


def _run_batch(rule: CellRule, starts: list[Pattern]) -> list[tuple[int | None, dict[str, int]]]:
    """Return when each collision settles and what it leaves. The cells are left out, to spare a worker sending them."""
    endings = []
    for start in starts:
        outcome = outcome_of(start, rule, THOROUGH_LIMITS)
        endings.append((outcome.settled_at, outcome.census or {}))
    return endings


def reactions(starts: list[Pattern], rule: CellRule, workers: Workers) -> Iterator[ReactionBatch]:
    """Run collisions, and yield their reactions in batches. Ships that only pass close by are left out."""
    size = QUICK_BATCH if rule.has_transition else SLOW_BATCH
    batches = [starts[first : first + size] for first in range(0, len(starts), size)]
    # The first is run here. It is often the only one, and it compiles the kernels once for every local worker.
    later_endings = workers.results(partial(_run_batch, rule, batch) for batch in batches[1:])
    for number, batch in enumerate(batches):
        endings = _run_batch(rule, batch) if number == 0 else next(later_endings)
        hits = [
            Reaction(cells, settled_at, census)
            for cells, (settled_at, census) in zip(batch, endings, strict=True)
            if settled_at != 0  # Two patterns that were settled from the start never touched.
        ]
        yield ReactionBatch((number + 1) / len(batches), hits)


def simplest_first(reaction: Reaction) -> tuple[bool, int, list[str], int | None]:
    """Return a key that sorts reactions by how few objects they leave, with those that do not settle last."""
    return reaction.settled_at is None, sum(reaction.census.values()), list(reaction.census), reaction.settled_at
