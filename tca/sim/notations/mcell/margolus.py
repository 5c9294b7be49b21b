"""Norman Margolus's block rules. The grid is cut into 2x2 blocks, one cell further along at each step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tca.errors import RuleError
from tca.sim.arrays import Array, Random, one_of
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.spelled_rule import changes_for
from tca.sim.grid import Grid
from tca.sim.jit.kernels import kernel
from tca.sim.notations.counts import scanned
from tca.sim.notations.mcell.parts import PartedRule, RulePart, within
from tca.sim.world import Size

QUADRANTS = "·▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
"""A picture of each block. Its top left cell is worth 1, top right 2, bottom left 4 and bottom right 8."""


@dataclass(frozen=True, kw_only=True)
class MargolusRule(PartedRule, CellRule):
    results: tuple[int, ...]
    phase: int = 0
    """1 if the blocks of even generations begin one cell in."""
    states: int = 3
    """A block with a cell of state 2 is a wall, and never changes."""
    description = "A Margolus rule: 2x2 blocks are replaced, and the blocks shift at each step."
    has_transition = False
    is_uniform = False
    outside = 2
    cycle = 2

    look = {"pace": 30, "palette": "sunset", "colouring": "plain"}

    @property
    def blinks(self) -> bool:  # type: ignore[override]
        return (self.results[0], self.results[15]) == (15, 0)

    @property
    def spelling(self) -> str:
        return f"MS,D{';'.join(map(str, self.results))}{',P1' if self.phase else ''}"

    @property
    def parts(self) -> list[RulePart]:
        def about(block: int) -> str:
            return f"The block {QUADRANTS[block]} ({block}) becomes {QUADRANTS[self.results[block]]}."

        return [RulePart("results", "blocks", "D", range(16), about, 4)]

    @property
    def needs_edges(self) -> bool:
        return self.results[0] > 0

    @property
    def inverse(self) -> Self | None:  # type: ignore[override]
        """It undoes the last step on the blocks that that step used."""
        if len(set(self.results)) < 16:
            return None
        return replace(self, results=tuple(map(self.results.index, range(16))), phase=1 - self.phase)

    def on(self, grid: Grid | None) -> Self:
        if grid and grid.kind == "T" and grid.size != even_sides(grid.size):
            raise RuleError(len(self.spelling), "2x2 blocks would overlap on a torus with an odd side; make both even")
        return super().on(grid)

    def sides(self, size: Size) -> tuple[int, ...]:
        return even_sides(size)

    def variant(self, rng: Random, strength: float) -> Self:
        """Blocks with as many cells swap their results, so a rule that keeps its cells or is reversible stays so."""
        results = list(self.results)
        for _ in range(changes_for(strength)):
            block = int(rng.integers(1, 15))
            other = one_of([each for each in range(16) if each != block and each.bit_count() == block.bit_count()], rng)
            results[block], results[other] = results[other], results[block]
        return replace(self, results=tuple(results))

    @cached_property
    def _masks(self) -> Array:
        """One for each cell of a block. Bit `n` is that cell's state in what block `n` becomes."""
        return np.array((np.array(self.results) >> np.arange(4)[:, None] & 1) @ (1 << np.arange(16)), np.uint16)

    def follow(self, padded: Array, generation: int, corner: tuple[int, ...]) -> Array:
        height, width = padded.shape
        shift = generation + self.phase + 1
        left, top = (corner[0] + shift) % 2, (corner[1] + shift) % 2
        cells = padded[top : height - (height - top) % 2, left : width - (width - left) % 2].copy()
        _replace_blocks(cells.view(np.uint16), self._masks)
        return cells[1 - top : height - 1 - top, 1 - left : width - 1 - left]


def even_sides(sides: Sequence[int]) -> tuple[int, ...]:
    """Blocks would overlap where an odd side wraps round."""
    return tuple(side + side % 2 for side in sides)


def _pair(left_mask: np.uint16, right_mask: np.uint16, block: np.uint16) -> np.uint16:
    """Shifting a mask vectorises, where looking each block up in a table would not."""
    return np.uint16(np.uint16(left_mask >> block) & 1 | (np.uint16(right_mask >> block) & 1) << 8)


@kernel
def _replace_blocks(pairs: Array, masks: Array) -> None:
    """Each of `pairs` is two cells, the left one in its low byte."""
    a, b, c, d = masks[0], masks[1], masks[2], masks[3]
    for y in range(0, len(pairs), 2):
        uppers = pairs[y]
        lowers = pairs[y + 1]
        for i in range(len(uppers)):
            upper, lower = uppers[i], lowers[i]
            both = np.uint16(upper | lower << 2)
            block = np.uint16((both | both >> 7) & 15)
            is_wall = np.uint16((upper | lower) & 0x0202) != 0
            uppers[i] = upper if is_wall else _pair(a, b, block)
            lowers[i] = lower if is_wall else _pair(c, d, block)


def parse(text: str) -> MargolusRule:
    first = (r"MS,D(\d{1,9})", "MS,D and what the empty block becomes")
    others = [(r";(\d{1,9})", "a semicolon and the next of the 16 blocks")] * 15
    *blocks, phase = scanned(text, first, *others, (r"(?:,P([01]))?\Z", "the end of the rule"))
    results = tuple(within(block[1], 0, 15, "a block", block.start(1)) for block in blocks)
    return MargolusRule(results=results, phase=int(phase[1] or 0))
