"""`HashLife`, the engine: it moves cells into the store of nodes, begins and ends jumps, and manages memory.

A node of *level* k is a square of side 2**k, and its *result* is its central half, some steps on. A *jump* works out
the result of the whole pattern, for 2**power steps. The package's docstring explains these in full.
"""

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.discrete.engines.engine import SLICE_SECONDS, Engine, PopulationLog, UnsteppedCells, out_of_memory
from tca.sim.discrete.engines.hashlife import jump
from tca.sim.discrete.engines.hashlife.jump import HashRule, JumpScratch
from tca.sim.discrete.engines.hashlife.leaves import BIT_LEAF_LEVEL, BYTE_LEAF_LEVEL, TILE_LEVEL
from tca.sim.discrete.engines.hashlife.nodes import (
    FREE_MARK,
    IS_REUSED,
    NE,
    NODE_COUNT,
    NW,
    PHASE,
    POPULATION,
    RESULT,
    RESULT_POWER,
    ROWS_USED,
    SE,
    STACK_DEPTH,
    SW,
    NodeStore,
    fill_hash_table,
    intern_nodes,
    mark_and_sweep,
    pad_root,
)
from tca.sim.discrete.engines.tiles.stepper import TileStepper, stepper_for
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.pattern.builders import compact_copy, to_layers
from tca.sim.discrete.pattern.tree import MAX_LEVEL, Tree
from tca.sim.discrete.transitions import Branches, Tables
from tca.sim.geometry.region import Region

NODE_BYTES = 40
"""The memory of one node: its row of eight numbers, and its two slots of the hash table."""
INITIAL_SLOTS = 2**14
MAX_SLOTS_TO_QUADRUPLE = 2**21
"""A hash table smaller than this grows fourfold, to be rebuilt less often. A larger one doubles, to save memory."""
INTERN_BATCH = 4096
"""The nodes that are added between two checks for room, when cells are moved in."""
KERNEL_OVERRUN_NODES = 32
"""More nodes than the kernel can make between two of its checks for room."""
MIN_FREE_TO_BEGIN = 4 * INTERN_BATCH
"""The free rows that trimming and padding the root may need, at the start of a jump."""

MAX_COLLECTIONS_PER_JUMP = 8
"""After so many collections, a jump is finding the same results over and over, and shorter jumps are quicker."""
MIN_POWER_TO_SHORTEN = 6
"""A jump shorter than 2**this steps is not shortened further. If it cannot be done, memory has run out."""
MAX_LOAD_WITH_RESULTS = 0.7
"""The share of the store that may stay in use after a collection that keeps results."""
MAX_LOAD = 0.85
"""The share of the store that may stay in use after a collection that keeps only what the jump needs."""

SHARE_SAVED_BY_TILES = 0.15
"""About the share of HashLife's time that is saved once the rule has the tiles' machine code."""
PROGRESS_FRAMES = 4
"""The outermost frames of the stack from which a jump's progress is estimated."""

NO_ADDRESSES = np.zeros(0, np.int64)


class HashLife:
    """The `Engine` for patterns on the endless plane that repeat themselves in space and time.

    It steps only by jumps: call `begin_jump`, and then `advance` until that returns some steps.
    """

    RESULT_SECONDS = 6e-7
    """About how long it takes to work out one result."""

    def __init__(self, transition: Tables | Branches, tree: Tree, generation: int, megabytes: int) -> None:
        self._megabytes = megabytes
        self._cycle_length = transition.period
        self._phase = generation % transition.period
        """Which step comes next, for a rule that takes several different steps in turn. For most it is always 0."""
        self._tile_stepper: TileStepper | None = None
        if isinstance(transition, Tables):
            self._tile_stepper = stepper_for(transition.branches)
            self._leaf_level = BIT_LEAF_LEVEL
            self._rule = HashRule(transition.squares, np.zeros((0, 0), np.uint32), np.zeros(0, np.uint32), NO_ADDRESSES)
        else:
            self._leaf_level = BYTE_LEAF_LEVEL
            self._rule = HashRule(np.zeros((0, 0), np.uint8), transition.nodes, transition.roots, NO_ADDRESSES)

        self._capacity = megabytes * 2**20 // NODE_BYTES
        self._store = NodeStore.empty(self._capacity, INITIAL_SLOTS)
        self._stack = np.zeros((MAX_LEVEL + 8, jump.FRAME_COLUMNS), np.uint32)  # A frame for each level, and to spare.
        self._scratch = JumpScratch.new()

        self.jump_power: int | None = None
        """The jump that is under way is of 2**jump_power steps. It is None between jumps."""
        self.results_in_last_slice = 0
        """How many results the last call of `advance` worked out."""
        self._max_jump_power = MAX_LEVEL
        """A limit on jumps, which falls when memory is short, and rises again when it is not."""
        self._collections_in_jump = 0

        self._origin = tree.origin
        self._root, self._level = self._import_tree(tree)

    # Reading the cells.

    @property
    def _tree(self) -> Tree:
        """A view of the cells in the store, which is valid only until the next jump begins."""
        nodes = self._store.nodes
        return Tree(
            children=nodes[:, :4],
            populations=nodes[:, POPULATION],
            leaf_level=self._leaf_level,
            leaf_cells=self._leaf_cells,
            root=self._root,
            level=self._level,
            origin=self._origin,
        )

    def _leaf_cells(self, leaves: Array) -> Array:
        """Return a square array of states for each of some leaves."""
        if self._leaf_level == BIT_LEAF_LEVEL:
            packed = np.ascontiguousarray(self._store.nodes[leaves, :2]).view(np.uint8)
            cells = np.unpackbits(packed, bitorder="little")
        else:
            cells = np.ascontiguousarray(self._store.nodes[leaves, :1]).view(np.uint8)
        side = 1 << self._leaf_level
        return cells.reshape(*leaves.shape, side, side)

    @property
    def population(self) -> int:
        return self._tree.population

    @property
    def bounds(self) -> Region:
        return self._tree.bounds

    def cells(self, region: Region) -> Array:
        return self._tree.cells(region)

    def counts(self, origin: tuple[int, ...], size: tuple[int, ...], shift: int) -> Array:
        return self._tree.counts(origin, size, shift)

    def pattern(self) -> Pattern:
        return Pattern.of_tree(compact_copy(self._tree))

    def copy(self) -> Engine:
        return UnsteppedCells(self.pattern())

    @property
    def nbytes(self) -> int:
        return int(self._store.counters[ROWS_USED]) * NODE_BYTES

    # Moving cells in.

    def _intern(self, keys: Array | list[list[int]], leaf_populations: Array | None = None) -> Array:
        """Find or make the node for each row of `keys`: four children, or else a leaf's cells, its phase and 0."""
        keys = np.array(keys, np.uint32)
        populations = np.zeros(len(keys), np.int64) if leaf_populations is None else leaf_populations.astype(np.int64)
        nodes = np.empty(len(keys), np.uint32)
        for start in range(0, len(keys), INTERN_BATCH):
            if self._node_count + INTERN_BATCH + KERNEL_OVERRUN_NODES > self._capacity:
                raise out_of_memory(self._megabytes)
            self._grow_hash_table_if_half_full()
            batch = slice(start, start + INTERN_BATCH)
            intern_nodes(self._store, keys[batch], populations[batch], nodes[batch])
        return nodes

    def _import_tree(self, tree: Tree) -> tuple[int, int]:
        """Add the nodes of a pattern's tree, from the bottom up, and return the root and its level."""
        blocks, levels = to_layers(tree, BIT_LEAF_LEVEL)
        nodes = self._import_blocks(blocks)
        while len(levels) < TILE_LEVEL - BIT_LEAF_LEVEL:  # The kernel needs a root that is at least a tile's size.
            old_root = 1 if len(nodes) > 1 else 0
            levels.append(np.array([[old_root, 0, 0, 0]], int))
        for children in levels:
            # A level numbers its children from 1, and 0 is empty. So each level's nodes begin with an empty one.
            children_of_empty = [[0, 0, 0, 0]]
            nodes = self._intern(nodes[np.concatenate((children_of_empty, children))])
        return int(nodes[-1]), BIT_LEAF_LEVEL + len(levels)

    def _import_blocks(self, blocks: Array) -> Array:
        """Return the empty node of 8x8 cells, followed by the node for each of some blocks of that size."""
        if self._leaf_level == BIT_LEAF_LEVEL:
            leaves = blocks.reshape(-1, 64)
            packed = np.packbits(leaves, axis=1, bitorder="little")
        else:
            # Interleave the three bits of y with those of x. Each run of four cells is then a leaf, each run of four
            # leaves a node, and each run of four of those a block.
            leaves = blocks.reshape(-1, 2, 2, 2, 2, 2, 2).transpose(0, 1, 4, 2, 5, 3, 6).reshape(-1, 4)
            packed = np.ascontiguousarray(leaves)
        cell_words = packed.view("<u4")
        keys = np.zeros((len(leaves), 4), np.uint32)
        keys[:, : cell_words.shape[1]] = cell_words
        keys[:, PHASE] = self._phase
        nodes = self._intern(keys, np.count_nonzero(leaves, axis=1))
        empty = self._intern([[0, 0, self._phase, 0]])
        for _ in range(BIT_LEAF_LEVEL - self._leaf_level):
            nodes = self._intern(nodes.reshape(-1, 4))
            empty = self._intern([[empty[0]] * 4])
        return np.concatenate((empty, nodes))

    # Changing the root.

    def _replace_root(self, root: int, extra_levels: int) -> None:
        """Take a new root about the same centre, which is so many levels larger, or smaller if that is negative."""
        old_half_side = 1 << (self._level - 1)
        self._root = root
        self._level += extra_levels
        new_half_side = 1 << (self._level - 1)
        self._origin = tuple(start + old_half_side - new_half_side for start in self._origin)

    def _pad(self, extra_levels: int) -> None:
        if self._level + extra_levels > MAX_LEVEL:
            raise TcaError(f"the pattern would be wider than the limit of 2^{MAX_LEVEL} cells")
        self._grow_hash_table_if_half_full()
        height = self._level - self._leaf_level
        self._replace_root(pad_root(self._store, self._root, height, extra_levels, self._phase), extra_levels)

    def _trim(self, min_level: int) -> None:
        """Shrink the root to its centre, for as long as that holds all the live cells."""
        nodes = self._store.nodes
        while self._level > min_level:
            grandchildren = nodes[nodes[self._root, :4], :4]
            innermost = grandchildren[[NW, NE, SW, SE], [SE, SW, NE, NW]]
            if np.count_nonzero(nodes[grandchildren, POPULATION]) > np.count_nonzero(nodes[innermost, POPULATION]):
                return
            centre = int(self._intern(innermost[None])[0])
            self._replace_root(centre, extra_levels=-1)

    # Jumping.

    def begin_jump(self, power: int) -> None:
        """Start a jump of 2**power steps, or fewer if memory is short. Any jump that was under way is dropped."""
        power = min(power, self._max_jump_power)
        self._collections_in_jump = 0
        self._store.counters[STACK_DEPTH] = 0
        if self._node_count + MIN_FREE_TO_BEGIN > self._capacity:
            self._collect_garbage()
        self._trim(max(TILE_LEVEL, power + 1))
        # The result covers only the middle half of the root's side, and a pattern can spread by a cell in each step. It
        # stays within that half if it starts in the middle quarter, and the steps are at most an eighth of the side.
        self._pad(max(2, power + 3 - self._level))
        jump.start_frame(self._stack[0], self._root, self._level)
        self._store.counters[STACK_DEPTH] = 1
        self.jump_power = power

    def advance(self, generation: int, steps: int, log: PopulationLog | None = None) -> int:
        """Work on the jump that was begun for a few milliseconds. Return its steps if it is now done, or else 0."""
        max_nodes = self._capacity - INTERN_BATCH - 2 * KERNEL_OVERRUN_NODES
        if self._node_count >= max_nodes:
            self._make_room_during_jump()
        self._grow_hash_table_if_half_full()
        self._use_machine_code_if_it_pays()

        assert self.jump_power is not None
        max_results = int(SLICE_SECONDS / self.RESULT_SECONDS)
        max_nodes = min(max_nodes, len(self._store.slots) // 2)
        results_left = jump.continue_jump(
            self._store, self._stack, self.jump_power, self._rule, self._scratch, max_results, max_nodes
        )
        self.results_in_last_slice = max_results - results_left
        if self._store.counters[STACK_DEPTH]:
            return 0
        return self._finish_jump(self.jump_power)

    def _finish_jump(self, power: int) -> int:
        """Make the root's result the new root, and return the steps that were taken."""
        had_ample_memory = self._collections_in_jump < 2
        if had_ample_memory and power == self._max_jump_power:
            self._max_jump_power += 1
        steps = 1 << power
        self.jump_power = None
        self._phase = (self._phase + steps) % self._cycle_length
        self._replace_root(int(self._store.nodes[self._root, RESULT]), extra_levels=-1)
        return steps

    def _use_machine_code_if_it_pays(self) -> None:
        stepper = self._tile_stepper
        if stepper and not len(self._rule.addresses):
            stepper.note_wasted_time(self.results_in_last_slice * self.RESULT_SECONDS * SHARE_SAVED_BY_TILES)
            if stepper.is_fully_compiled:
                self._rule = self._rule._replace(addresses=stepper.rule.addresses)

    @property
    def jump_progress(self) -> float:
        """Roughly what share of the jump is done, if every part of a node takes the same time."""
        frame_count = min(int(self._store.counters[STACK_DEPTH]), PROGRESS_FRAMES)
        stages = self._stack[:frame_count, jump.STAGE]
        return float(sum(stage / jump.PART_COUNT ** (depth + 1) for depth, stage in enumerate(stages)))

    # Managing memory.

    @property
    def _node_count(self) -> int:
        return int(self._store.counters[NODE_COUNT])

    def _grow_hash_table_if_half_full(self) -> None:
        slot_count = len(self._store.slots)
        max_slots = 2 * self._capacity
        if 2 * self._node_count >= slot_count and slot_count < max_slots:
            growth = 4 if slot_count < MAX_SLOTS_TO_QUADRUPLE else 2
            self._rebuild_hash_table(min(max_slots, growth * slot_count))

    def _rebuild_hash_table(self, slot_count: int) -> None:
        self._store = self._store._replace(slots=np.zeros(slot_count, np.uint32))
        fill_hash_table(self._store)

    def _make_room_during_jump(self) -> None:
        """Collect garbage. If this jump has needed that too often, begin a much shorter one in its place."""
        assert self.jump_power is not None
        self._collections_in_jump += 1
        if self._collections_in_jump > MAX_COLLECTIONS_PER_JUMP:
            if self.jump_power < MIN_POWER_TO_SHORTEN:
                raise out_of_memory(self._megabytes)
            self._max_jump_power = self.jump_power // 2
            self.begin_jump(self._max_jump_power)
        self._collect_garbage()

    def _collect_garbage(self) -> None:
        """Free nodes, keeping as much of what may be useful as leaves enough room. This raises if nothing does."""
        frames = self._stack[: self._store.counters[STACK_DEPTH]]
        needed = np.concatenate([[self._root], frames[:, jump.NODE], *map(jump.parts_in_use, frames)])
        rows = self._store.nodes[: self._store.counters[ROWS_USED]]
        reused = np.flatnonzero((rows[:, IS_REUSED] == 1) & (rows[:, RESULT_POWER] != FREE_MARK))
        rows[reused, IS_REUSED] = 0

        has_room = (
            self._keep_only(np.concatenate([needed, reused]), keeps_results=True) < MAX_LOAD_WITH_RESULTS
            or self._keep_only(needed, keeps_results=True) < MAX_LOAD_WITH_RESULTS
            or self._keep_only(needed, keeps_results=False) < MAX_LOAD
        )
        self._rebuild_hash_table(len(self._store.slots))
        if not has_room:
            raise out_of_memory(self._megabytes)

    def _keep_only(self, roots: Array, keeps_results: bool) -> float:
        """Free every node that `roots` do not lead to, and return the share of the store that is still in use."""
        is_kept = np.zeros(self._store.counters[ROWS_USED], bool)
        pending = np.zeros(8 * MAX_LEVEL, np.uint32)  # Each level of a depth-first walk leaves at most five links.
        mark_and_sweep(self._store, roots.astype(np.uint32), keeps_results, is_kept, pending)
        return self._node_count / self._capacity
