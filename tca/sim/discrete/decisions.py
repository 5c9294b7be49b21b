"""Builds decision trees, and the rules that are nothing more than one."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np

from tca.errors import TcaError
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.transitions import Branches

K = TypeVar("K", bound=Hashable)
MOST_ENTRIES = 3_000_000


def decide(
    start: K, learn: Callable[[int, K], Sequence[K]], conclude: Callable[[K], Sequence[int]], most: int = MOST_ENTRIES
) -> Branches:
    """A tree for a rule that learns of its eight neighbours in turn, keeping only what it needs to know.

    `learn(depth, known)` gives what is known after each state of the next neighbour, and `conclude(known)`
    gives the result for each state of the centre.
    """
    rows: dict[tuple[bool, tuple[int, ...]], int] = {}
    seen: dict[tuple[int, K], int] = {}
    work = 0

    def node(depth: int, known: K) -> int:
        nonlocal work
        if (depth, known) not in seen:
            row = tuple(conclude(known) if depth == 8 else [node(depth + 1, then) for then in learn(depth, known)])
            seen[depth, known], work = rows.setdefault((depth == 8, row), len(rows)), work + len(row)
            if work > most:
                raise TcaError(f"the rule is too intricate: its decision tree passes the limit of {most:,} entries")
        return seen[depth, known]

    root = node(0, start)
    return Branches(np.array([row for _, row in rows], np.uint32), np.array([root], np.uint32))


@dataclass(frozen=True, kw_only=True)
class TreeRule(CellRule):
    label: str
    build: Callable[[], Branches] = field(compare=False)
    file_text: str = field(default="", repr=False)
    """It tells apart two rules of one name, and goes into saved experiments."""
    description: str = "A rule from a .rule file."
    colours: Mapping[int, int] = field(default_factory=dict, compare=False)

    @property
    def spelling(self) -> str:
        return self.label

    @property
    def is_multistate(self) -> bool:
        return True

    @cached_property
    def transition(self) -> Branches:
        return self.build()

    @property
    def needs_edges(self) -> bool:
        return not self.transition.is_quiet
