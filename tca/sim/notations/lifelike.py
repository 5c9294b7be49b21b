"""Golly's two-state and Generations rules: what they do, and how they are spelled."""

import base64
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import permutations, product
from typing import Self, TypeGuard

import numpy as np

from tca.sim.arrays import Array, Random, one_of
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.spelled_rule import changes_for
from tca.sim.discrete.transitions import (
    BLOCKS,
    CENTRE,
    NE,
    NEIGHBOURHOODS,
    NW,
    SE,
    SW,
    Branches,
    E,
    N,
    S,
    Tables,
    W,
    life_cycle,
)
from tca.sim.notations.hensel import classes, letters_of
from tca.sim.rule import Rule

IS_ALIVE = BLOCKS & CENTRE > 0


def map_order(shape: str, is_generations: bool) -> tuple[int, ...]:
    """The cells of a MAP's index, most significant first. On hexagons, Golly's two algorithms disagree."""
    if shape == "H":
        return (NW, N, W, CENTRE, E, S, SE) if is_generations else (S, SE, W, CENTRE, E, NW, N)
    return (N, W, CENTRE, E, S) if shape == "V" else (NW, N, NE, W, CENTRE, E, SW, S, SE)


def index_by(order: tuple[int, ...]) -> Array:
    return np.asarray(sum((BLOCKS & weight > 0) << bit for bit, weight in enumerate(reversed(order))))


def blocks_of(shape: str, alive: bool, count: int, letter: str = "") -> Array:
    """Which of the 512 blocks a count, or one letter of it, stands for."""
    if letter:
        return np.asarray(classes(shape) == classes(shape)[letters_of(shape, count)[letter] + CENTRE * alive])
    return np.asarray((np.bitwise_count(BLOCKS & NEIGHBOURHOODS[shape]) == count) & (alive == IS_ALIVE))


def _mutable_counts(most: int) -> list[tuple[bool, int]]:
    """Birth on none or one makes any pattern explode."""
    return [(alive, count) for alive in (False, True) for count in range(most + 1) if alive or count > 1]


@cache
def _counts_and_letters(shape: str) -> list[Array]:
    counts = _mutable_counts(NEIGHBOURHOODS[shape].bit_count())
    return [blocks_of(shape, alive, n, letter) for alive, n in counts for letter in ("", *letters_of(shape, n))]


@dataclass(frozen=True, kw_only=True)
class LifeRule(CellRule):
    entries: bytes
    """Whether the centre of each block is alive next."""
    shape: str = ""
    """H for hexagons, V for von Neumann's four, or nothing for Moore's eight."""
    style: str = "counts"
    """counts, map or wolfram."""
    is_generations: bool = False

    @property
    def table(self) -> Array:
        return np.frombuffer(self.entries, bool)

    @property
    def is_multistate(self) -> bool:
        return self.is_generations

    @property
    def is_hexagonal(self) -> bool:  # type: ignore[override]
        return self.shape == "H"

    @property
    def most(self) -> int:
        return NEIGHBOURHOODS[self.shape].bit_count()

    @property
    def description(self) -> str:  # type: ignore[override]
        if self.style == "wolfram":
            return "One of Wolfram's rules, drawn downward through the plane."
        ageing = f" A cell that dies fades through {self.states - 2} more states." if self.states > 2 else ""
        return f"Cells are born and survive by their {self.most} neighbours.{ageing}"

    def letters(self, alive: bool, count: int) -> dict[str, bool]:
        """Which letters of a count are on. A count without letters has the one letter ''."""
        if not (blocks := letters_of(self.shape, count)):
            return {"": bool(self.table[blocks_of(self.shape, alive, count)].all())}
        return {letter: bool(self.entries[block + CENTRE * alive]) for letter, block in blocks.items()}

    @property
    def has_letters(self) -> bool:
        return any(len(set(self.letters(*each).values())) > 1 for each in product((False, True), range(self.most)))

    def _counts(self, alive: bool) -> str:
        text = ""
        for count in range(self.most + 1):
            letters = self.letters(alive, count)
            on, off = ("".join(letter for letter in letters if letters[letter] is wanted) for wanted in (True, False))
            if any(letters.values()):
                text += f"{count}{'' if not off else on if len(on) <= len(off) + 1 else f'-{off}'}"
        return text

    @property
    def spelling(self) -> str:
        states = f"/{self.states}" if self.is_generations else ""
        if self.style == "wolfram":
            return f"W{sum(self.entries[64 * above] << above for above in range(8))}"
        if self.style == "map":
            order = map_order(self.shape, self.is_generations)
            bits = np.zeros(2 ** len(order), bool)
            bits[index_by(order)] = self.table
            return f"MAP{base64.b64encode(np.packbits(bits).tobytes()).decode().rstrip('=')}{states}"
        if self.is_generations:
            return f"{self._counts(True)}/{self._counts(False)}{states}{self.shape}"
        return f"B{self._counts(False)}/S{self._counts(True)}{self.shape}"

    @cached_property
    def transition(self) -> Tables | Branches:
        table = self.table
        if not table[0]:
            return life_cycle([table], self.states)
        # With birth on 0, each cell is kept as its difference from the background, so empty space stays empty.
        return Tables([~table[::-1]] if table[-1] else [~table, table[::-1]])

    @property
    def fills_empty_space(self) -> bool:
        return bool(self.entries[0])

    @property
    def background_period(self) -> int:
        return self.cycle

    def toggled(self, blocks: Array) -> Self:
        return replace(self, entries=np.where(blocks, not self.table[blocks].all(), self.table).tobytes())

    def parts(self) -> list[Array]:
        """The groups of blocks that this rule's spelling can turn on and off."""
        if self.style == "wolfram":
            return [(above == BLOCKS >> 6) & ~IS_ALIVE for above in range(1, 8)]
        if self.style == "map":
            index = index_by(map_order(self.shape, self.is_generations))
            return [index == entry for entry in range(1, index.max() + 1)]
        counts = _mutable_counts(self.most)
        if all(len(set(self.letters(*each).values())) == 1 for each in counts):
            return [blocks_of(self.shape, *each) for each in counts]
        return [blocks_of(self.shape, *each, letter) for each in counts for letter in self.letters(*each)]

    def variant(self, rng: Random, strength: float) -> Self:
        parts = self.parts()
        rule = self
        if self.style == "counts" and (not self.shape or self.has_letters):
            parts = _counts_and_letters(self.shape)
        for place in rng.choice(len(parts), min(len(parts), changes_for(strength)), replace=False):
            rule = rule.toggled(parts[place])
        return rule

    def difference(self, other: Rule) -> str:
        if not self._is_kin(other) or self.style != "counts":
            return ""
        gained, lost = (replace(self, entries=(a & ~b).tobytes()) for a, b in permutations((self.table, other.table)))
        words = (
            f"{sign}{'BS'[alive]}{counts}"
            for alive in (False, True)
            for sign, rule in (("+", gained), ("−", lost))
            if (counts := rule._counts(alive))
        )
        return " ".join(words)

    def _is_kin(self, other: Rule) -> TypeGuard["LifeRule"]:
        return isinstance(other, LifeRule) and (other.shape, other.style) == (self.shape, self.style)

    def hybrid(self, other: Rule, rng: Random) -> Self:
        if not self._is_kin(other):
            return self
        is_fathers = np.any([blocks & (rng.random() < 0.5) for blocks in self.parts()], axis=0)
        return replace(self, entries=np.where(is_fathers, other.table, self.table).tobytes())

    def random_rule(self, rng: Random) -> Self:
        if self.style != "counts":
            return self.variant(rng, 1)
        first_birth = one_of((2, 3, 3) if self.states > 2 else (3,), rng) if self.most == 8 else 2
        births = [first_birth, *(count for count in range(first_birth + 1, self.most + 1) if rng.random() < 0.3)]
        counts = [(False, count) for count in births] + [(True, n) for n in range(self.most + 1) if rng.random() < 0.4]
        return replace(self, entries=np.any([blocks_of(self.shape, *each) for each in counts], axis=0).tobytes())
