"""Norman Margolus's block rules. The grid is cut into 2x2 blocks, one cell further along at each step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from tca.errors import RuleError
from tca.sim.arrays import Random, one_of
from tca.sim.discrete.engines.lattice.step import GENERATION, ROW, VECTOR, VOLUME, Step, StepWriter, X, Y
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.spelled_rule import changes_for
from tca.sim.geometry.grid import Grid
from tca.sim.geometry.region import Region
from tca.sim.jit.assembly import Value
from tca.sim.notations.counts import scanned
from tca.sim.notations.mcell.parts import PartedRule, RulePart, within
from tca.sim.world import Size

QUADRANTS = "·▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
"""A picture of each block. Its top left cell is worth 1, top right 2, bottom left 4 and bottom right 8."""
WALL = 2


@dataclass(frozen=True, kw_only=True)
class MargolusRule(PartedRule, LatticeRule):
    results: tuple[int, ...]
    phase: int = 0
    """1 if the blocks of even generations begin one cell in."""
    is_lifeviewers: bool = False
    """It is spelled M0,8,…. If empty space then strobes, each cell is kept as its difference from that."""
    states: int = 3
    """A block with a cell of state 2 is a wall, and never changes."""
    description = "A Margolus rule: 2x2 blocks are replaced, and the blocks shift at each step."
    is_uniform = False
    cycle = 2

    look = {"pace": 30, "palette": "sunset", "colouring": "plain"}

    @property
    def _strobes(self) -> bool:
        return (self.results[0], self.results[15]) == (15, 0)

    @property
    def background_period(self) -> int:
        return 2 if self._strobes and self.is_lifeviewers else 1

    @property
    def slide(self) -> int:
        return int(self.background_period == 1)

    @property
    def blinks(self) -> bool:  # type: ignore[override]
        return self._strobes and not self.is_lifeviewers

    @property
    def spelling(self) -> str:
        start, comma = ("M", ",") if self.is_lifeviewers else ("MS,D", ";")
        return f"{start}{comma.join(map(str, self.results))}{',P1' if self.phase else ''}"

    @property
    def parts(self) -> list[RulePart]:
        def about(block: int) -> str:
            return f"The block {QUADRANTS[block]} ({block}) becomes {QUADRANTS[self.results[block]]}."

        return [RulePart("results", "blocks", "D", range(16), about, 4)]

    @property
    def fills_empty_space(self) -> bool:
        return self.results[0] > 0

    @property
    def needs_edges(self) -> bool:
        return self.fills_empty_space and self.background_period == 1

    @property
    def inverse(self) -> Self | None:  # type: ignore[override]
        """It undoes the last step on the blocks that that step used."""
        if len(set(self.results)) < 16 or self.background_period > 1:
            return None
        return replace(self, results=tuple(map(self.results.index, range(16))), phase=1 - self.phase)

    def on(self, grid: Grid | None) -> Self:
        if grid and grid.kind == "T" and grid.size != even_sides(grid.size):
            raise RuleError(len(self.spelling), "2x2 blocks would overlap on a torus with an odd side; make both even")
        return super().on(grid)

    def centred(self, cells: Pattern, corner: tuple[int, ...]) -> Pattern:
        """LifeViewer begins a block at the corner of a file's cells."""
        if not (self.is_lifeviewers and self.grid):
            return cells
        first = Region.centred(self.grid.size).origin  # On a grid, that is where the blocks begin.
        return cells.moved(tuple(-((a - b) % 2) for a, b in zip(corner, first, strict=True)))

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

    def new_step(self, odd: Self | None = None) -> Step:
        """`odd` makes every second step."""
        turns = [self.results, (odd or self).results]
        if self.background_period > 1:
            turns = [tuple(15 - result for result in self.results), self.results[::-1]]
        writer = StepWriter(2, 1)
        for turn, results in enumerate(dict.fromkeys(turns)):
            with writer.code.when((writer.job[GENERATION] % len(set(turns))).equals(turn)):
                self._write(writer, results)
        return writer.finish(outside=WALL)

    def _write(self, writer: StepWriter, results: Sequence[int]) -> None:
        code, job = writer.code, writer.job
        row = job[ROW]
        left, top = (job[axis] + job[GENERATION] + self.phase + 1 & 1 for axis in (X, Y))
        last = left + (row - 1 & -VECTOR)
        for y in code.range(top, job[VOLUME] // row - 1, 2):
            for back in code.range(0, row, VECTOR):  # From the right, since a vector may run on into the next row.
                places = [(y + down) * row + last - back for down in (0, 1)]
                pairs = [writer.cells.at(place).cast("bitcast", "i16*").load(VECTOR // 2) for place in places]
                for place, new in zip(places, _replaced(results, *pairs), strict=True):
                    writer.results.at(place).store(new)


def _replaced(results: Sequence[int], upper: Value, lower: Value) -> tuple[Value, Value]:
    """The two rows of some blocks. Each number is a pair of cells, with the left one in its low byte."""
    both = upper | lower << 2
    block = (both | both >> 7) & 15
    is_free = ((upper | lower) & WALL * 0x0101).equals(0)
    # Bit `n` of a mask is one cell of what block `n` becomes. Shifts work on vectors, where a table would not.
    masks = (sum((result >> cell & 1) << n for n, result in enumerate(results)) for cell in range(4))
    a, b, c, d = (block.code.constant(block.type, mask) >> block & 1 for mask in masks)
    return is_free.choose(a | b << 8, upper), is_free.choose(c | d << 8, lower)


def even_sides(sides: Sequence[int]) -> tuple[int, ...]:
    """Blocks would overlap where an odd side wraps round."""
    return tuple(side + side % 2 for side in sides)


def parse(text: str) -> MargolusRule:
    is_lifeviewers = text[1:2].isdigit()
    first = (r"M(?:S,D)?(\d{1,9})", "MS,D and what the empty block becomes")
    mark, name = ("[,;]", "comma") if is_lifeviewers else (";", "semicolon")
    others = [(rf"{mark}(\d{{1,9}})", f"a {name} and the next of the 16 blocks")] * 15
    *blocks, phase = scanned(text, first, *others, (r"(?:,P([01]))?\Z", "the end of the rule"))
    results = tuple(within(block[1], 0, 15, "a block", block.start(1)) for block in blocks)
    return MargolusRule(results=results, phase=int(phase[1] or 0), is_lifeviewers=is_lifeviewers)
