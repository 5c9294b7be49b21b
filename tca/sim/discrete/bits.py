"""Two-state cells, 64 to a word.

A level is one flat run of words. Each row has a ghost bit at each end and spare bits after that; there
are two rows to spare above and below. Whatever is computed outside the grid is never read as a cell.
"""

from typing import Any

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.grid import Grid
from tca.sim.discrete.lattice import Lattice
from tca.sim.discrete.region import Region, occupied, reframed
from tca.sim.discrete.transitions import Tables
from tca.sim.jit import kernel

ONE, TWO, THREE, LAST = map(np.uint64, (1, 2, 3, 63))


class BitLattice(Lattice):
    CELL_SECONDS = 1e-10

    def __init__(self, tables: Tables, grid: Grid, region: Region, cells: Array) -> None:
        self._tables, self.region, self._present = tables, region, 0
        width, height = region.size
        self._stride = (width + 2 + 63) // 64
        self._levels = np.zeros((2, (height + 5) * self._stride), np.uint64)
        self._rows[:] = self._packed(cells)
        self._inside = self._packed(np.ones((1, width), np.uint8))
        x, y, from_x, from_y, exists = grid.ghosts(width, height)
        bits = 64 * self._stride
        # The very first bit is never written, so it stands for the outside of a plane.
        self._ghosts = np.array([(y + 2) * bits + x + 1, exists * ((from_y + 2) * bits + from_x + 1)], np.uint64)
        if tables.totals is None:
            self.CELL_SECONDS = 6e-10

    def _packed(self, cells: Array) -> Array:
        padded = np.pad(cells, ((0, 0), (1, 64 * self._stride - 1 - cells.shape[1])))
        return np.packbits(padded, axis=1, bitorder="little").view("<u8")

    @property
    def _rows(self) -> Array:
        return np.asarray(self._levels[self._present]).reshape(-1, self._stride)[2:-3]

    @property
    def array(self) -> Array:
        return self.cells(self.region)

    def cells(self, region: Region) -> Array:
        shared = region & self.region
        if not shared.volume:
            return np.zeros(region.shape, np.uint8)
        rows, columns = shared.within(self.region)
        first, skip = divmod(columns.start + 1, 8)
        packed = self._rows[rows].view(np.uint8)[:, first : columns.stop // 8 + 1]
        return reframed(
            np.unpackbits(packed, axis=1, bitorder="little")[:, skip : skip + shared.size[0]], shared, region
        )

    @property
    def population(self) -> int:
        return int(np.bitwise_count(self._rows & self._inside).sum())

    @property
    def bounds(self) -> Region:
        rows, (left, top) = self._rows & self._inside, self.region.origin
        across = occupied(np.unpackbits(np.bitwise_or.reduce(rows).view(np.uint8), bitorder="little"), (left - 1,))
        down = occupied(np.asarray(rows.any(axis=1)), (top,))
        return Region(across.origin + down.origin, across.size + down.size)

    def step(self, steps: int, generation: int) -> None:
        totals = self._tables.totals
        run, rule = (_advance_by_table, self._tables.squares) if totals is None else (_advance_by_count, totals)

        def advance(first: int, count: int, top: int, bottom: int, fills: bool) -> None:
            ghosts, phase = self._ghosts[:, : None if fills else 0], (generation + first) % len(rule)
            rows = (top + 2, bottom + 2, self._stride)
            run(self._levels, self._present + first, count, rows, np.ascontiguousarray(ghosts), rule, phase)

        self._sweep(advance, steps)
        self._present = (self._present + steps) % 2


def _fill_ghosts(now: Array, ghosts: Array) -> None:
    for i in range(ghosts.shape[1]):
        ghost, source = ghosts[0, i], ghosts[1, i]
        word, place = ghost >> np.uint64(6), ghost & LAST
        bit = now[source >> np.uint64(6)] >> (source & LAST) & ONE
        now[word] = now[word] & ~(ONE << place) | bit << place


def _choose(condition: Any, yes: Any, no: Any) -> Any:
    return condition & yes | ~condition & no


def _add(a: Any, b: Any, c: Any) -> tuple[Any, Any]:
    return a ^ b ^ c, _choose(a ^ b, c, a)


def _add_row(words: Array, i: int, west_counts: Any, east_counts: Any) -> tuple[Any, Any]:
    west, east = words[i + 1] << ONE | words[i] >> LAST, words[i + 1] >> ONE | words[i + 2] << LAST
    return _add(west & west_counts, words[i + 1], east & east_counts)


@kernel
def _advance_by_count(
    levels: Array, present: int, steps: int, rows: tuple[int, int, int], ghosts: Array, totals: Array, phase: int
) -> None:
    top, bottom, stride = rows
    start, count, every = top * stride, (bottom - top) * stride, ~np.uint64(0)
    for step in range(steps):
        now, out = levels[(present + step) % 2], levels[(present + step + 1) % 2][start:]
        _fill_ghosts(now, ghosts)
        above, row, below = now[start - stride - 1 :], now[start - 1 :], now[start + stride - 1 :]
        t = totals[(phase + step) % len(totals)]
        nw, ne, sw, se, b0, b1, b2, b3, b4, b5, b6, b7, b8, _, _, s1, s2, s3, s4, s5, s6, s7, s8, s9 = t
        for i in range(count):
            (a0, a1), (r0, r1) = _add_row(above, i, nw, ne), _add_row(row, i, every, every)
            (c0, c1), alive = _add_row(below, i, sw, se), row[i + 1]
            (ones, carry), (pairs, quad) = _add(a0, r0, c0), _add(a1, r1, c1)
            twos, fours, eights = pairs ^ carry, quad ^ (pairs & carry), quad & pairs & carry
            from_0 = _choose(ones, _choose(alive, s1, b1), b0)
            from_2 = _choose(ones, _choose(alive, s3, b3), _choose(alive, s2, b2))
            from_4 = _choose(ones, _choose(alive, s5, b5), _choose(alive, s4, b4))
            from_6 = _choose(ones, _choose(alive, s7, b7), _choose(alive, s6, b6))
            from_8 = _choose(ones, s9, _choose(alive, s8, b8))
            below_8 = _choose(fours, _choose(twos, from_6, from_4), _choose(twos, from_2, from_0))
            out[i] = _choose(eights, from_8, below_8)


LANES, GATHER = np.uint64(0x000F_000F_000F_000F), np.uint64(0x0001_0010_0100_1000)


def square_at(rows: Any, x: Any) -> Any:
    """The index of a 4x4 block, from four rows held in the 16-bit lanes of one word."""
    return (rows >> x & LANES) * GATHER >> np.uint64(48)


def _lane(words: Array, i: int, x: Any) -> Any:
    """Sixteen cells of a word, from one before `x`."""
    from_before = words[i + 1] << ONE | words[i] >> LAST
    return (from_before if x == 0 else words[i + 1] >> x - ONE | words[i + 2] << ONE << np.uint64(64) - x) & np.uint64(
        0xFFFF
    )


@kernel
def _advance_by_table(
    levels: Array, present: int, steps: int, rows: tuple[int, int, int], ghosts: Array, squares: Array, phase: int
) -> None:
    top, bottom, stride = rows
    for step in range(steps):
        now, new = levels[(present + step) % 2], levels[(present + step + 1) % 2]
        _fill_ghosts(now, ghosts)
        table = squares[(phase + step) % len(squares)]
        for y in range(top, bottom, 2):
            first, second = now[(y - 1) * stride - 1 :], now[y * stride - 1 :]
            third, fourth = now[(y + 1) * stride - 1 :], now[(y + 2) * stride - 1 :]
            for i in range(stride):
                upper = lower = np.uint64(0)
                for byte in range(8):
                    x = np.uint64(8 * byte)
                    lanes = _lane(first, i, x) | _lane(second, i, x) << np.uint64(16)
                    lanes |= _lane(third, i, x) << np.uint64(32) | _lane(fourth, i, x) << np.uint64(48)
                    for pair in range(4):
                        square = np.uint64(table[square_at(lanes, np.uint64(2 * pair))])
                        upper |= (square & THREE) << x + np.uint64(2 * pair)
                        lower |= (square >> TWO) << x + np.uint64(2 * pair)
                new[y * stride + i], new[(y + 1) * stride + i] = upper, lower
