"""Golly's suffixes History, Super and Investigator, which add marking states to any two-state rule."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tca.errors import RuleError
from tca.sim.arrays import Array
from tca.sim.discrete.decisions import Levels, TreeRule, as_branches, combined, reduced
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.transitions import BRANCH_ORDER, NEIGHBOURHOODS, Branches
from tca.sim.notations.lifelike import LifeRule

WALL = 6
"""It never changes, and kills the living that touch it."""
TRAILS, PLAIN = frozenset({9, 11}), frozenset(range(13, 26, 2))
"""In Super, the live states that pass on their colour: with a trail of their own, and with none."""


@dataclass(frozen=True, kw_only=True)
class MarkedRule(LifeRule):
    suffix: str

    @property
    def spelling(self) -> str:
        return f"{'Life' if super().spelling == 'B3/S23' else super().spelling}{self.suffix}"

    @property
    def description(self) -> str:  # type: ignore[override]
        return SUFFIXES[self.suffix].description

    @property
    def colours(self) -> Mapping[int, int]:  # type: ignore[override]
        return dict(enumerate((int(word, 16) for word in SUFFIXES[self.suffix].colours.split()), 1))

    @property
    def state_names(self) -> Mapping[int, str]:  # type: ignore[override]
        return dict(enumerate(SUFFIXES[self.suffix].names.split(", ")))

    @property
    def has_marks(self) -> bool:  # type: ignore[override]
        return self.suffix != "Investigator"

    @property
    def is_multistate(self) -> bool:
        return True

    @property
    def cycle(self) -> int:
        return 1

    @property
    def unmarked(self) -> CellRule | None:
        plain = LifeRule(entries=self.entries, shape=self.shape, style=self.style, grid=self.grid)
        return plain if self.has_marks else None

    @property
    def walled(self) -> CellRule:
        """With walls, and with no marks."""
        history = replace(self, suffix="History", states=WALL + 1)

        def build() -> Branches:
            return as_branches(*_history(history, [1] * WALL, [0] * WALL))

        return TreeRule(
            label=self.spelling, states=WALL + 1, build=build, grid=self.grid, is_hexagonal=self.is_hexagonal
        )

    @cached_property
    def transition(self) -> Branches:
        return as_branches(*SUFFIXES[self.suffix].build(self))

    def reader(self, alive: Iterable[int]) -> Levels:
        """The rule's own tree, for neighbours that are alive in these states. Its last table has two columns."""
        nodes = LifeRule(entries=self.entries).transition.branches.nodes.astype(int)
        levels = [nodes[2**depth - 1 : 2 ** (depth + 1) - 1] for depth in range(9)]
        *levels, results = reduced([*(each - each.min() for each in levels[:-1]), levels[-1]])[0]
        return [*(level[:, np.isin(range(self.states), list(alive)).astype(int)] for level in levels), results]

    def watcher(self, then: Array) -> Levels:
        """A tree that reads each true neighbour by the table `then`."""
        same = np.arange(len(then))[:, None].repeat(self.states, axis=1)
        return [then if weight & NEIGHBOURHOODS[self.shape] else same for weight in BRANCH_ORDER]

    def touches(self, *states: int) -> Levels:
        """A tree that ends at 1 if any neighbour has one of these states."""
        return self.watcher(np.array([np.isin(range(self.states), states), np.ones(self.states)], int))


def _history(
    rule: MarkedRule, living: Sequence[int] = (1, 1, 1, 3, 3, 5), dead: Sequence[int] = (0, 2, 2, 4, 4, 4)
) -> tuple[Levels, Array]:
    """Odd states are alive. The last two arguments say what each state becomes."""
    reader = rule.reader((1, 3, 5))
    is_alive = np.arange(7) % 2

    def conclude(node: Array, is_walled: Array) -> Array:
        lives = reader[-1][node][:, is_alive] & ~(is_walled[:, None] & is_alive)
        return np.where(lives, [*living, WALL], [*dead, WALL])

    return combined([reader, rule.touches(WALL)], conclude)


def _offspring(parents: frozenset[int]) -> int:
    """In Super, the state of a cell that is born to neighbours of these live states."""
    trails, plain = parents & TRAILS, parents & PLAIN
    if len(plain) == 1 and parents - plain <= {3}:
        return min(plain)
    if len(trails) == 1 and parents - trails <= {7}:
        return min(trails)
    return 13 if parents and parents <= PLAIN | {7} else 1


def _parentage() -> tuple[Array, Array]:
    """A table that gathers the live states of the neighbours, and the offspring of each of its rows."""

    def simplest(parents: frozenset[int]) -> frozenset[int]:
        """A set that does the same, whichever states join it."""
        if _offspring(parents) == 1 and not parents <= {3}:
            return frozenset({1})
        return frozenset({13, 15}) if len(parents) > 1 and parents <= PLAIN | {7} else parents

    sets = [frozenset[int]()]
    rows = []
    for parents in sets:
        joined = [simplest(parents | {state}) if state % 2 else parents for state in range(26)]
        sets += [each for each in dict.fromkeys(joined) if each not in sets]
        rows.append(list(map(sets.index, joined)))
    return np.array(rows), np.array(list(map(_offspring, sets)))


def _super(rule: MarkedRule) -> tuple[Levels, Array]:
    """History's states, and then more colours of live cell, and labels that react to them."""
    reader = rule.reader(range(1, 26, 2))
    states = np.arange(26)
    gather, offspring = _parentage()
    is_alive = states % 2
    dying = [0, 2, 2, 4, 4, 4, WALL, 8, 8, 10, 10, 12, 12, 0, 0, 0, 16, 0, 18, 0, 20, 0, 22, 0, 24, 0]

    def conclude(node: Array, parents: Array, *touches: Array) -> Array:
        is_walled, by_14, by_18, by_20, by_22 = (each > 0 for each in touches)
        living = np.where(is_alive, states, offspring[parents, None])
        living[:, [4, WALL, 8]] = 3, WALL, 7
        dead = np.tile(dying, (len(node), 1))
        is_stirred = by_14 | (parents > 0)
        dead[is_stirred, 16] = 14
        dead[by_22, 18] = 22
        dead[by_18, 20] = 18
        dead[by_20, 22] = 20
        dead[is_stirred | by_18, 24] = 18
        results = np.where(reader[-1][node][:, is_alive], living, dead)
        walled = np.flatnonzero(is_walled)[:, None]
        results[walled, [1, 3, 5, 9, 11]] = (2, 4, 4, 10, 12)
        results[walled, [7, 8, *range(13, 26)]] = 0
        return results

    return combined([reader, rule.watcher(gather), *map(rule.touches, (WALL, 14, 18, 20, 22))], conclude)


def _investigator(rule: MarkedRule) -> tuple[Levels, Array]:
    """Only states 0 and 1 follow the rule. The rest are fixed or blink, and act on their neighbours."""
    counted = (1, 2, 4, 6, 8, 10, 12, 15, 16)
    for_dead, for_living = rule.reader((*counted, 17, 19)), rule.reader((*counted, 18, 20))
    others = [2, 3, 4, 5, 7, 6, 8, 9, 11, 10, 13, 12, 14, 15, 16, 17, 18, 20, 19]

    def conclude(dead: Array, living: Array, kills: Array, wakes: Array, needs_one: Array, has_one: Array) -> Array:
        is_born = wakes | for_dead[-1][dead, 0] & (has_one | 1 - needs_one)
        return np.column_stack([is_born, for_living[-1][living, 1] & 1 - kills, np.tile(others, (len(dead), 1))])

    kinds = ((2, 3, 6, 7, 14, 16), (8, 9, 12, 13, 14), (15, 16), (1,))
    return combined([for_dead, for_living, *(rule.touches(*states) for states in kinds)], conclude)


class Suffix(NamedTuple):
    build: Callable[[MarkedRule], tuple[Levels, Array]]
    description: str
    colours: str
    """Of each state from 1. Patterns are marked up with Golly's hues in mind, so these keep to them."""
    names: str
    """Of each state from 0."""


_HISTORY_COLOURS = "8cf59a 16245e f2f2ff d0403a ffe060 70758a"
_HISTORY_NAMES = "dead, alive, was alive, marked alive, marked dead, start, wall"
SUFFIXES = {
    "History": Suffix(
        _history, "A two-state rule, with a record of where it has been.", _HISTORY_COLOURS, _HISTORY_NAMES
    ),
    "Super": Suffix(
        _super,
        "A two-state rule, with coloured cells, trails and labels.",
        f"{_HISTORY_COLOURS} ff7ab8 6a2a7a 4cc2ff 123f66 55e0d0 14553c ffffff ff7050 f89080 d87898 ffa830 e8d4b0 "
        "60f0f0 b8b8c0 c8f890 f8b8c4 40f090 181820 ff4090",
        f"{_HISTORY_NAMES}, marked 2 alive, marked 2 dead, trail 1 alive, trail 1, trail 2 alive, trail 2, "
        + ", ".join(f"colour {n} alive, label {n}" for n in range(1, 7))
        + ", colour 7 alive",
    ),
    "Investigator": Suffix(
        _investigator,
        "A two-state rule, with fixed cells that force, forbid or count toward births.",
        "40e878 40b8f0 f04848 f4f4f8 585860 e050f0 502890 f4e040 988420 90c830 187838 f89020 905018 4050f0 c0c0c8 "
        "848490 f87890 a828a4 18987f 10504a",
        "dead, alive",
    ),
}


def parse(text: str, parse_base: Callable[[str], CellRule]) -> MarkedRule:
    suffix = next(name for name in SUFFIXES if text.lower().endswith(name.lower()))
    start = text[: -len(suffix)].rstrip(" _-")
    base = parse_base(re.sub(r"(?i)^life(?=[hv]$)", "B3/S23", start))
    if type(base) is not LifeRule or base.is_generations or base.style == "wolfram":
        raise RuleError(len(start), f"{suffix} goes after births and survivals of two states, as in B36/S23{suffix}")
    if base.cycle > 1:
        raise RuleError(len(start), f"with birth on 0, {suffix} needs survival when every neighbour is alive")
    states = len(SUFFIXES[suffix].colours.split()) + 1
    return MarkedRule(entries=base.entries, shape=base.shape, style=base.style, suffix=suffix, states=states)
