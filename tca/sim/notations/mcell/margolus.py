"""Norman Margolus's block rules. The grid is cut into 2x2 blocks, one cell further along at each step.

A rule lists what each of the 16 blocks becomes. A block's number is the sum of the worths of its live cells:

    1 2
    4 8

MCell spells the list as `MS,D0;8;4;…`, and LifeViewer as `M0,8,4,…`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from tca.errors import RuleError
from tca.sim.arrays import Random, one_of
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.discrete.lattice_steps import BlockStep
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.spelled_rule import changes_for
from tca.sim.geometry.grid import TORUS, Grid
from tca.sim.geometry.region import Region
from tca.sim.notations.counts import scan_fields
from tca.sim.notations.mcell.parts import PartedRule, RulePart, parse_in_range
from tca.sim.world import Size

EMPTY_BLOCK = 0
FULL_BLOCK = 15
ALL_BLOCKS = range(16)
BLOCK_PICTURES = "·▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"


@dataclass(frozen=True, kw_only=True)
class MargolusRule(PartedRule, LatticeRule):
    """A rule that replaces each 2x2 block of cells by the one that its table gives."""

    results: tuple[int, ...]
    """The block that each block becomes."""
    phase: int = 0
    """1 if the blocks of even generations begin one cell in, and otherwise 0."""
    follows_lifeviewer: bool = False
    """Whether the rule has LifeViewer's spelling, and so its conventions.

    Under those, if empty space strobes, each cell is kept as its difference from that background.
    """
    states: int = 3
    """The number of states. A block with a cell of state 2 is a wall, and never changes."""

    description = "A Margolus rule: 2x2 blocks are replaced, and the blocks shift at each step."
    is_uniform = False
    steps_in_cycle = 2
    look = {"pace": 30, "palette": "sunset", "colouring": "plain"}

    @property
    def _strobes(self) -> bool:
        """Whether empty space is full at every other generation."""
        return self.results[EMPTY_BLOCK] == FULL_BLOCK and self.results[FULL_BLOCK] == EMPTY_BLOCK

    @property
    def background_period(self) -> int:
        return 2 if self._strobes and self.follows_lifeviewer else 1

    @property
    def slide(self) -> int:
        return 1 if self.background_period == 1 else 0

    @property
    def blinks(self) -> bool:  # type: ignore[override]
        """Whether empty space strobes in the cells as they are stored, so that views must invert every other step.

        With LifeViewer's spelling the strobing is taken out of the cells, and `background_period` is 2 instead.
        """
        return self._strobes and not self.follows_lifeviewer

    @property
    def spelling(self) -> str:
        prefix, separator = ("M", ",") if self.follows_lifeviewer else ("MS,D", ";")
        suffix = ",P1" if self.phase else ""
        return prefix + separator.join(map(str, self.results)) + suffix

    @property
    def parts(self) -> list[RulePart]:
        def explain(block: int) -> str:
            return f"The block {BLOCK_PICTURES[block]} ({block}) becomes {BLOCK_PICTURES[self.results[block]]}."

        return [RulePart("results", "blocks", "D", ALL_BLOCKS, explain, columns=4)]

    @property
    def fills_empty_space(self) -> bool:
        return self.results[EMPTY_BLOCK] != EMPTY_BLOCK

    @property
    def needs_edges(self) -> bool:
        return self.fills_empty_space and self.background_period == 1

    @property
    def inverse(self) -> Self | None:  # type: ignore[override]
        """The rule that undoes the last step, on the blocks that that step used, or None if there is no such rule."""
        is_permutation = len(set(self.results)) == len(ALL_BLOCKS)
        if not is_permutation or self.background_period > 1:
            return None
        return replace(self, results=tuple(self.results.index(block) for block in ALL_BLOCKS), phase=1 - self.phase)

    def with_grid(self, grid: Grid | None) -> Self:
        if grid and grid.kind == TORUS and grid.size != even_sides(grid.size):
            raise RuleError(len(self.spelling), "2x2 blocks would overlap on a torus with an odd side; make both even")
        return super().with_grid(grid)

    def centred(self, cells: Pattern, corner: tuple[int, ...]) -> Pattern:
        """Move a file's cells so that a block begins at their corner, as LifeViewer does for its rules on a grid."""
        if not (self.follows_lifeviewer and self.grid):
            return cells
        first_block = Region.centred(self.grid.size).origin
        misalignment = [(start - block_start) % 2 for start, block_start in zip(corner, first_block, strict=True)]
        return cells.moved(tuple(-cell for cell in misalignment))

    def sides(self, size: Size) -> tuple[int, ...]:
        return even_sides(size)

    def mutated(self, rng: Random, strength: float) -> Self:
        """Swap the results of blocks with as many live cells, so that a conserving or reversible rule stays so."""
        results = list(self.results)
        for _ in range(changes_for(strength)):
            block = int(rng.integers(EMPTY_BLOCK + 1, FULL_BLOCK))
            peers = [other for other in ALL_BLOCKS if other != block and other.bit_count() == block.bit_count()]
            peer = one_of(peers, rng)
            results[block], results[peer] = results[peer], results[block]
        return replace(self, results=tuple(results))

    def describe_step(self) -> BlockStep:
        if self.background_period == 1:
            return BlockStep(turns=(self.results,), phase=self.phase)
        # The cells of odd generations are kept inverted, and 15 - b is block b inverted. So an even step inverts the
        # block that it writes, and an odd step the block that it reads.
        even_results = tuple(FULL_BLOCK - self.results[block] for block in ALL_BLOCKS)
        odd_results = tuple(self.results[FULL_BLOCK - block] for block in ALL_BLOCKS)
        return BlockStep(turns=(even_results, odd_results), phase=self.phase)


def even_sides(sides: Sequence[int]) -> tuple[int, ...]:
    """Round some sides up to even numbers, since blocks would overlap where an odd side wraps round."""
    return tuple(side + side % 2 for side in sides)


def parse(text: str) -> MargolusRule:
    follows_lifeviewer = text[1:2].isdigit()
    separator, separator_name = ("[,;]", "comma") if follows_lifeviewer else (";", "semicolon")
    first_block = (r"M(?:S,D)?(\d{1,9})", "MS,D and what the empty block becomes")
    next_block = (rf"{separator}(\d{{1,9}})", f"a {separator_name} and the next of the 16 blocks")
    ending = (r"(?:,P([01]))?\Z", "the end of the rule")
    *blocks, phase = scan_fields(text, first_block, *[next_block] * (len(ALL_BLOCKS) - 1), ending)
    results = tuple(parse_in_range(block[1], EMPTY_BLOCK, FULL_BLOCK, "a block", block.start(1)) for block in blocks)
    return MargolusRule(results=results, phase=int(phase[1] or 0), follows_lifeviewer=follows_lifeviewer)
