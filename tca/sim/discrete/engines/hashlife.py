"""Gosper's HashLife, for any number of states, under a cap on memory."""

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.discrete.engines import hashlife_kernels
from tca.sim.discrete.engines.engine import SLICE, Engine, Holder, PopulationLog, out_of_memory
from tca.sim.discrete.engines.hashlife_kernels import (
    COUNT,
    DEPTH,
    FRAME,
    IS_REUSED,
    LEVEL,
    MARK,
    NODE,
    PARTS,
    POPULATION,
    RESULT,
    STAGE,
    STAMP,
    USED,
    HashRule,
    NodeStore,
    Scratch,
)
from tca.sim.discrete.engines.tiles.layout import SIDE
from tca.sim.discrete.engines.tiles.machine_code import MOST_TOGETHER
from tca.sim.discrete.engines.tiles.stepper import stepper_for
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.pattern.builders import compacted, parts_of
from tca.sim.discrete.pattern.tree import DEEPEST, Tree
from tca.sim.discrete.transitions import Branches, Tables
from tca.sim.geometry.region import Region

NODE_BYTES = 40
"""A row of eight numbers, and its share of the hash table."""
MOST_COLLECTIONS = 8
"""In one jump. Past this, it is finding the same results over and over, and shorter jumps are quicker."""
SAVED_BY_TILES = 0.15
"""About the share of the time that is saved once the rule has machine code."""
SLACK = 32
"""More nodes than one turn of the kernel can make."""


class HashLife:
    RESULT_SECONDS = 6e-7
    """About how long one result takes."""

    def __init__(self, transition: Tables | Branches, tree: Tree, generation: int, megabytes: int) -> None:
        self._megabytes = megabytes
        self._period = transition.period
        self._phase = generation % transition.period
        none = np.zeros(0, np.int64)
        self._stepper = stepper_for(transition.branches) if isinstance(transition, Tables) else None
        if isinstance(transition, Tables):
            self._leaf_level = 3
            self._rule = HashRule(transition.squares, np.zeros((0, 0), np.uint32), np.zeros(0, np.uint32), none)
        else:
            self._leaf_level = 1
            self._rule = HashRule(np.zeros((0, 0), np.uint8), transition.nodes, transition.roots, none)
        # Pages that are never touched cost nothing, so all the room can be asked for at once.
        nodes = np.zeros((megabytes * 2**20 // NODE_BYTES, 8), np.uint32)
        self._store = NodeStore(
            nodes, np.zeros(2**14, np.uint32), np.array([1, 0, 0, 0]), 2 ** len(nodes).bit_length() - 1
        )
        self._stack = np.zeros((DEEPEST + 8, FRAME), np.uint32)
        tiles = np.zeros((2, MOST_TOGETHER * SIDE), np.uint32).view(np.uint8)
        self._scratch = Scratch(np.zeros(16, np.uint64), np.zeros((5, 8), np.uint32), tiles)
        self.power: int | None = None
        """Of the jump that is under way."""
        self.results = 0
        """How many the last call of `advance` found."""
        self._most_power = DEEPEST
        self._collections = 0
        self._root, self._level, self._origin = self._import(tree)

    @property
    def _view(self) -> Tree:
        """The cells in the store, good until the next jump."""
        nodes = self._store.nodes
        return Tree(
            nodes[:, :4],
            nodes[:, POPULATION],
            self._leaf_level,
            self._leaf_cells,
            self._root,
            self._level,
            self._origin,
        )

    @property
    def population(self) -> int:
        return self._view.population

    @property
    def bounds(self) -> Region:
        return self._view.bounds

    def cells(self, region: Region) -> Array:
        return self._view.cells(region)

    def counts(self, origin: tuple[int, ...], size: tuple[int, ...], shift: int) -> Array:
        return self._view.counts(origin, size, shift)

    def pattern(self) -> Pattern:
        return Pattern.of_tree(compacted(self._view))

    def copy(self) -> Engine:
        return Holder(self.pattern())

    @property
    def nbytes(self) -> int:
        return int(self._store.counters[USED]) * NODE_BYTES

    def _leaf_cells(self, leaves: Array) -> Array:
        packed = np.ascontiguousarray(self._store.nodes[leaves, : 2 if self._leaf_level == 3 else 1]).view(np.uint8)
        side = 1 << self._leaf_level
        return (np.unpackbits(packed, bitorder="little") if side == 8 else packed).reshape(*leaves.shape, side, side)

    def _intern(self, parts: Array | list[list[int]], populations: Array | None = None) -> Array:
        parts, found = np.array(parts, np.uint32), np.empty(len(parts), np.uint32)
        populations = np.zeros(len(parts), np.int64) if populations is None else populations.astype(np.int64)
        for start in range(0, len(parts), 4096):
            if self._store.counters[COUNT] + 4096 + SLACK > len(self._store.nodes):
                raise out_of_memory(self._megabytes)
            self._widen_table()
            batch = slice(start, start + 4096)
            hashlife_kernels.intern(self._store, parts[batch], populations[batch], found[batch])
        return found

    def _import(self, tree: Tree) -> tuple[int, int, tuple[int, ...]]:
        blocks, levels = parts_of(tree, 3)
        if self._leaf_level == 1:  # Sixteen leaves to a block, in the order that lets fours be joined twice over.
            blocks = blocks.reshape(-1, 2, 2, 2, 2, 2, 2).transpose(0, 1, 4, 2, 5, 3, 6)
        cells = blocks.reshape(-1, 4**self._leaf_level)
        packed = np.packbits(cells, axis=1, bitorder="little") if self._leaf_level == 3 else np.ascontiguousarray(cells)
        parts = np.zeros((len(cells), 4), np.uint32)
        parts[:, : packed.shape[1] // 4] = packed.view("<u4")
        parts[:, hashlife_kernels.PHASE] = self._phase
        nodes = self._intern(parts, np.count_nonzero(cells, axis=1))
        empty = self._intern([[0, 0, self._phase, 0]])
        for _ in range(3 - self._leaf_level):
            nodes = self._intern(nodes.reshape(-1, 4))
            empty = self._intern([[empty[0]] * 4])
        nodes = np.concatenate((empty, nodes))  # As in the tree, the first of each level is empty.
        while len(levels) < 2:
            levels.append(np.array([[len(nodes) > 1, 0, 0, 0]], int))
        for children in levels:
            nodes = self._intern(nodes[np.concatenate(([[0, 0, 0, 0]], children))])
        return int(nodes[-1]), 3 + len(levels), tree.origin

    def _recentre(self, root: int, by: int) -> None:
        """Take a root of so many levels more, about the same centre."""
        shift = (1 << self._level - 1) - (1 << self._level + by - 1)
        self._root, self._level, self._origin = root, self._level + by, tuple(a + shift for a in self._origin)

    def _pad(self, times: int) -> None:
        if self._level + times > DEEPEST:
            raise TcaError(f"the pattern would be wider than the limit of 2^{DEEPEST} cells")
        self._widen_table()
        height = self._level - self._leaf_level
        self._recentre(hashlife_kernels.padded(self._store, self._root, height, times, self._phase), times)

    def _trim(self, least_level: int) -> None:
        nodes = self._store.nodes
        while self._level > least_level:
            parts = nodes[nodes[self._root, :4], :4]
            inner = parts[range(4), range(3, -1, -1)]
            if np.count_nonzero(nodes[parts, POPULATION]) > np.count_nonzero(nodes[inner, POPULATION]):
                return
            self._recentre(int(self._intern(inner[None])[0]), -1)

    def begin(self, power: int) -> None:
        """Start a jump of 2**power steps, or fewer if memory is short. Any jump that was under way is dropped."""
        power = min(power, self._most_power)
        self._collections = 0
        self._store.counters[DEPTH] = 0
        if self._store.counters[COUNT] + 4 * 4096 > len(self._store.nodes):
            self._collect()
        self._trim(max(5, power + 1))
        # Nothing outruns light, so the pattern stays within the half that the result covers.
        self._pad(max(2, power + 3 - self._level))
        self._stack[0, [NODE, LEVEL, STAGE, PARTS, PARTS + 9]] = self._root, self._level, 0, 0, 0
        self.power = power
        self._store.counters[DEPTH] = 1

    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        """Carry on with the jump that was begun. It takes no steps until it is done."""
        assert self.power is not None
        budget = int(SLICE / self.RESULT_SECONDS)
        counters = self._store.counters
        most = len(self._store.nodes) - 4096 - 2 * SLACK
        if counters[COUNT] >= most:
            self._collections += 1
            if self._collections > MOST_COLLECTIONS:
                if self.power < 6:
                    raise out_of_memory(self._megabytes)
                self._most_power = self.power // 2
                self.begin(self.power)
            self._collect()
        self._widen_table()
        self._step_as_tiles_if_it_pays()
        room = min(len(self._store.slots) // 2, most)
        self.results = budget - hashlife_kernels.resume(
            self._store, self._stack, self.power, self._rule, self._scratch, budget, room
        )
        if counters[DEPTH]:
            return 0
        if self._collections < 2 and self.power == self._most_power:
            self._most_power += 1
        steps = 1 << self.power
        self.power = None
        self._phase = (self._phase + steps) % self._period
        self._recentre(int(self._store.nodes[self._root, RESULT]), -1)
        return steps

    def _step_as_tiles_if_it_pays(self) -> None:
        if self._stepper and not len(self._rule.addresses):
            self._stepper.count_delay(self.results * self.RESULT_SECONDS * SAVED_BY_TILES)
            if self._stepper.is_ready:
                self._rule = self._rule._replace(addresses=self._stepper.rule.addresses)

    @property
    def progress(self) -> float:
        """Roughly how much of the jump is done."""
        stages = self._stack[: min(int(self._store.counters[DEPTH]), 4), STAGE]
        return float(sum(stage / 13 ** (depth + 1) for depth, stage in enumerate(stages)))

    def _widen_table(self) -> None:
        count = self._store.counters[COUNT]
        slots = len(self._store.slots)
        most = 2 * len(self._store.nodes)
        if 2 * count >= slots and slots < most:
            self._index(min(most, slots * (4 if slots < 2**21 else 2)))

    def _index(self, slots: int) -> None:
        self._store = self._store._replace(slots=np.zeros(slots, np.uint32))
        hashlife_kernels.index(self._store)

    def _collect(self) -> None:
        """Keep what has been reused since the last time, and results, unless those are what fills the memory."""
        counters = self._store.counters
        frames = self._stack[: self._store.counters[DEPTH]]
        parts = (frame[PARTS:][: 13 if frame[PARTS + 9] else 9 if frame[PARTS] else 0] for frame in frames)
        roots = np.concatenate([[self._root], frames[:, NODE], *parts])
        rows = self._store.nodes[: counters[USED]]
        reused = np.flatnonzero((rows[:, IS_REUSED] == 1) & (rows[:, STAMP] != MARK))
        rows[reused, IS_REUSED] = 0
        for kept, keeps_results, share in ((reused, True, 0.7), (reused[:0], True, 0.7), (reused[:0], False, 0.85)):
            marks = np.zeros(counters[USED], bool)
            pending = np.zeros(8 * DEEPEST, np.uint32)
            hashlife_kernels.collect(
                self._store, np.concatenate([roots, kept]).astype(np.uint32), keeps_results, marks, pending
            )
            if counters[COUNT] < share * len(self._store.nodes):
                break
        self._index(len(self._store.slots))
        if counters[COUNT] >= share * len(self._store.nodes):
            raise out_of_memory(self._megabytes)
