"""Golly's two-state and Generations rules: what they do, how they are spelled, and how they mutate.

    B36/S23         births and survivals, by the count of live neighbours
    B2ae/S3-k       with Hensel's letters, for the arrangement of those neighbours
    345/2/4         Generations: survivals, births, and the number of states through which a dying cell fades
    MAPARYXfhZo...  any table at all, in base64
    W110            one of Wolfram's rules, drawn downward through the plane

`golly.py` parses these. However it is spelled, a rule is kept as a table with an entry for each of the 512 blocks. A
block is a number with a bit for each of the 3x3 cells, from NW in the highest to SE in the lowest. A group of blocks is
a boolean array with an entry for each.
"""

import base64
from dataclasses import dataclass, replace
from functools import cache, cached_property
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
    compile_life_tables,
)
from tca.sim.notations.hensel import letters_of, symmetry_classes
from tca.sim.rule import Rule

IS_CENTRE_ALIVE = (BLOCKS & CENTRE) > 0
TOP_ROW_OF_BLOCK = BLOCKS // NE
"""The three cells above the centre of each block, as a number from 0 to 7. They are all that Wolfram's rules see."""
TOP_ROW_COUNT = 8
MIN_MUTABLE_BIRTH = 2
"""Mutation leaves birth on fewer neighbours than this alone, since that makes any pattern explode."""
RANDOM_BIRTH_CHANCE = 0.3
"""The chance that a random rule has birth on each count above its first."""
RANDOM_SURVIVAL_CHANCE = 0.4


def map_index_of_blocks(shape: str, is_generations: bool) -> Array:
    """Return the index, among the bits of a MAP string, of each block's entry."""
    cells: tuple[int, ...]  # These are the bits of the index, from the highest.
    if shape == "H":  # Golly's two algorithms disagree on the order.
        cells = (NW, N, W, CENTRE, E, S, SE) if is_generations else (S, SE, W, CENTRE, E, NW, N)
    elif shape == "V":
        cells = (N, W, CENTRE, E, S)
    else:
        cells = (NW, N, NE, W, CENTRE, E, SW, S, SE)
    indices = np.zeros_like(BLOCKS)
    for cell in cells:
        indices = 2 * indices + ((BLOCKS & cell) > 0)
    return indices


def blocks_of(shape: str, alive: bool, count: int, letter: str = "") -> Array:
    """Return the group of blocks with a live or a dead centre, and this count of neighbours, or one letter of it."""
    if letter:
        example_block = letters_of(shape, count)[letter] + (CENTRE if alive else 0)
        return np.asarray(symmetry_classes(shape) == symmetry_classes(shape)[example_block])
    has_count = np.bitwise_count(BLOCKS & NEIGHBOURHOODS[shape]) == count
    return np.asarray(has_count & (alive == IS_CENTRE_ALIVE))


def _mutable_counts(shape: str) -> list[tuple[bool, int]]:
    """List the births and survivals that mutation may change, as whether the centre is alive, and a count."""
    neighbour_count = NEIGHBOURHOODS[shape].bit_count()
    births = [(False, count) for count in range(MIN_MUTABLE_BIRTH, neighbour_count + 1)]
    survivals = [(True, count) for count in range(neighbour_count + 1)]
    return births + survivals


@cache
def _groups_of_counts_and_letters(shape: str) -> list[Array]:
    """List the group of blocks for each mutable count as a whole, and for each of its letters."""
    return [
        blocks_of(shape, alive, count, letter)
        for alive, count in _mutable_counts(shape)
        for letter in ("", *letters_of(shape, count))
    ]


@dataclass(frozen=True, kw_only=True)
class LifeRule(CellRule):
    """A rule in which a table of the 512 blocks decides each birth and survival."""

    entries: bytes
    """A byte for each block, which is 1 if its centre is alive next. An array could not be hashed."""
    shape: str = ""
    """The neighbourhood: H for hexagons, V for von Neumann's four neighbours, or empty for Moore's eight."""
    style: str = "counts"
    """How the rule is spelled: `counts`, `map` or `wolfram`."""
    is_generations: bool = False

    @property
    def table(self) -> Array:
        """The entries, as a boolean array."""
        return np.frombuffer(self.entries, bool)

    @property
    def is_multistate(self) -> bool:
        return self.is_generations

    @property
    def is_hexagonal(self) -> bool:  # type: ignore[override]
        return self.shape == "H"

    @property
    def neighbour_count(self) -> int:
        """The number of neighbours that a cell has."""
        return NEIGHBOURHOODS[self.shape].bit_count()

    @property
    def description(self) -> str:  # type: ignore[override]
        if self.style == "wolfram":
            return "One of Wolfram's rules, drawn downward through the plane."
        ageing = f" A cell that dies fades through {self.states - 2} more states." if self.states > 2 else ""
        return f"Cells are born and survive by their {self.neighbour_count} neighbours.{ageing}"

    def letters(self, alive: bool, count: int) -> dict[str, bool]:
        """Tell which of Hensel's letters are on, for survival (if `alive`) or birth with this count of neighbours.

        A count that has no letters, such as 0, gets one entry, whose key is the empty string.
        """
        example_blocks = letters_of(self.shape, count)
        if not example_blocks:
            return {"": bool(self.table[blocks_of(self.shape, alive, count)].all())}
        centre = CENTRE if alive else 0
        return {letter: bool(self.entries[block + centre]) for letter, block in example_blocks.items()}

    def _is_partly_on(self, alive: bool, count: int) -> bool:
        return len(set(self.letters(alive, count).values())) > 1

    @property
    def has_letters(self) -> bool:
        """Whether some count has only some of its letters on, so that the rule is not totalistic."""
        return any(self._is_partly_on(alive, count) for alive in (False, True) for count in range(self.neighbour_count))

    @property
    def spelling(self) -> str:
        if self.style == "wolfram":
            number = sum(self.entries[top_row * NE] << top_row for top_row in range(TOP_ROW_COUNT))
            return f"W{number}"
        states = f"/{self.states}" if self.is_generations else ""
        if self.style == "map":
            return f"MAP{self._spell_map()}{states}"
        births = self._spell_counts(alive=False)
        survivals = self._spell_counts(alive=True)
        if self.is_generations:
            return f"{survivals}/{births}{states}{self.shape}"
        return f"B{births}/S{survivals}{self.shape}"

    def _spell_counts(self, alive: bool) -> str:
        """Spell the survivals, or the births. A count lists the letters that are on, or off if that is shorter."""
        text = ""
        for count in range(self.neighbour_count + 1):
            letters = self.letters(alive, count)
            if not any(letters.values()):
                continue
            text += str(count)
            if not all(letters.values()):
                included = "".join(letter for letter, is_on in letters.items() if is_on)
                excluded = "-" + "".join(letter for letter, is_on in letters.items() if not is_on)
                text += included if len(included) <= len(excluded) else excluded
        return text

    def _spell_map(self) -> str:
        indices = map_index_of_blocks(self.shape, self.is_generations)
        bits = np.zeros(indices.max() + 1, bool)
        bits[indices] = self.table
        return base64.b64encode(np.packbits(bits).tobytes()).decode().rstrip("=")

    @cached_property
    def transition(self) -> Tables | Branches:
        table = self.table
        if not self.fills_empty_space:
            return compile_life_tables([table], self.states)
        # With birth on 0, each cell is kept as its difference from the background, so that empty space stays empty.
        # Block 511 - b is block b with every cell inverted. So `table[::-1]` is the rule for cells that are stored
        # inverted, and `~table` is the rule that stores its results inverted.
        full_space_stays_full = table[-1]
        if full_space_stays_full:
            return Tables([~table[::-1]])
        return Tables([~table, table[::-1]])  # The background is full at every odd generation.

    @property
    def fills_empty_space(self) -> bool:
        return bool(self.entries[0])

    @property
    def background_period(self) -> int:
        return self.steps_in_cycle

    def toggled(self, blocks: Array) -> Self:
        """Return a copy with a group of blocks turned off if they are all on, and otherwise turned on."""
        are_all_on = self.table[blocks].all()
        return self._with_table(np.where(blocks, not are_all_on, self.table))

    def _with_table(self, table: Array) -> Self:
        return replace(self, entries=table.tobytes())

    def block_groups(self) -> list[Array]:
        """List the groups of blocks that this rule's spelling can turn on and off.

        Birth on 0 is always left out. So is birth on 1, if the rule is spelled by counts.
        """
        if self.style == "wolfram":
            return [(top_row == TOP_ROW_OF_BLOCK) & ~IS_CENTRE_ALIVE for top_row in range(1, TOP_ROW_COUNT)]
        if self.style == "map":
            indices = map_index_of_blocks(self.shape, self.is_generations)
            return [indices == index for index in range(1, indices.max() + 1)]
        counts = _mutable_counts(self.shape)
        if not any(self._is_partly_on(alive, count) for alive, count in counts):
            return [blocks_of(self.shape, alive, count) for alive, count in counts]
        return [
            blocks_of(self.shape, alive, count, letter)
            for alive, count in counts
            for letter in self.letters(alive, count)
        ]

    def mutated(self, rng: Random, strength: float) -> Self:
        """Toggle some groups of blocks at random.

        A rule that is spelled by counts may gain letters: always with eight neighbours, and on hexagons only if it has
        some already.
        """
        may_toggle_letters = self.style == "counts" and (not self.shape or self.has_letters)
        groups = _groups_of_counts_and_letters(self.shape) if may_toggle_letters else self.block_groups()
        mutant = self
        for index in rng.choice(len(groups), min(len(groups), changes_for(strength)), replace=False):
            mutant = mutant.toggled(groups[index])
        return mutant

    def difference(self, other: Rule) -> str:
        """Describe the births and survivals that this rule has gained and lost from another, as in `+B6 −S2a`."""
        if not self._is_spelled_like(other) or self.style != "counts":
            return ""
        gained = self._with_table(self.table & ~other.table)
        lost = self._with_table(other.table & ~self.table)
        words = []
        for letter, alive in (("B", False), ("S", True)):
            for sign, changed in (("+", gained), ("−", lost)):
                if counts := changed._spell_counts(alive):
                    words.append(f"{sign}{letter}{counts}")
        return " ".join(words)

    def _is_spelled_like(self, other: Rule) -> TypeGuard["LifeRule"]:
        return isinstance(other, LifeRule) and (other.shape, other.style) == (self.shape, self.style)

    def crossed(self, other: Rule, rng: Random) -> Self:
        """Take each group of blocks from one rule or the other, at random."""
        if not self._is_spelled_like(other):
            return self
        is_from_other = np.zeros(len(BLOCKS), bool)
        for blocks in self.block_groups():
            if rng.random() < 0.5:
                is_from_other |= blocks
        return self._with_table(np.where(is_from_other, other.table, self.table))

    def randomized(self, rng: Random) -> Self:
        if self.style != "counts":
            return self.mutated(rng, 1)
        first_birth = self._choose_first_birth(rng)
        table = blocks_of(self.shape, False, first_birth)
        for count in range(first_birth + 1, self.neighbour_count + 1):
            if rng.random() < RANDOM_BIRTH_CHANCE:
                table |= blocks_of(self.shape, False, count)
        for count in range(self.neighbour_count + 1):
            if rng.random() < RANDOM_SURVIVAL_CHANCE:
                table |= blocks_of(self.shape, True, count)
        return self._with_table(table)

    def _choose_first_birth(self, rng: Random) -> int:
        """Choose the lowest birth of a random rule. Of eight neighbours, birth on 2 explodes unless cells fade."""
        if self.shape:
            return 2
        choices = (2, 3, 3) if self.states > 2 else (3,)
        return one_of(choices, rng)
