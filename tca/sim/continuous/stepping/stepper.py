"""Steps a field by the machine code of `step_loop.py`. Formulas and Python rules differ only in their sweeps."""

import ctypes
import struct
from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from time import monotonic, thread_time
from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.continuous.stepping import step_loop
from tca.sim.continuous.stepping.convolution import Neighbourhood, means
from tca.sim.continuous.stepping.step_loop import BLOWN, COUNTERS, IS_OVER, LANES, STEPS_DONE, TIME, Job
from tca.sim.continuous.world import Field
from tca.sim.generators import GENERATORS, X, Y, swings
from tca.sim.geometry.edges import EDGE
from tca.sim.jit.thread_count import ThreadCount, start_helpers, wait_for
from tca.sim.parameters import Integer, Parameters, Real

OF_A_LINE: Parameters = {
    "grain": Real(0, 0, 10, log=True, help="Round values toward zero to multiples of this"),
    "steps_per_row": Integer(1, 1, 10**6, log=True, help="The steps between one row of the picture and the next"),
}
MOST_STEPS, MOST_UPDATES = 4096, 2**23
"""In one call of the machine code. The threads are chosen again after each."""
CELL_SECONDS, RING_SECONDS = 4e-10, 5e-9
"""About what one channel of a cell takes, and one ring."""
BLOCK_ROWS = 4
"""A sweep does up to so many rows at once."""
NOTHING = np.zeros(0, np.float32)
PACKED = struct.Struct(f"{len(Job._fields)}q")


class Sweep(NamedTuple):
    """A rule's compiled code for one field, and what that code reads."""

    address: int
    owner: object
    """The address is valid for as long as this lives."""
    numbers: Array | Callable[[Array], Array]
    """Floats. If they depend on the time, this gives a row of them for each of some times."""
    rings: tuple[Neighbourhood, ...] = ()
    may_be_shared: bool = True
    reads_past_neighbours: bool = False
    quick_rings_up_to: float = 0
    """While no cell is larger than this, the rule is not troubled by noise in its means, and gains speed by it."""
    mirrors_edges: bool = False
    """Whether the ghost cells are a mirror image of the world, and not copies of its border."""
    fallback: "Callable[[Field], Sweep] | None" = None
    """Makes a slower sweep, which may be able to take a step that this one gave up."""


def address_of(values: Array) -> int:
    return (
        ctypes.addressof(ctypes.c_char.from_buffer(values.data)) if values.size else 0
    )  # Quicker than numpy's own way.


def _frame(sides: Sequence[int], depths: tuple[int, int]) -> tuple[Array, Array]:
    """The y and the x of each cell that is within so many rows or columns of a side."""
    (height, width), (rows, columns) = sides, depths
    y, x = np.arange(height), np.arange(width)
    is_end, is_side = (y < rows) | (y >= height - rows), (x < columns) | (x >= width - columns)
    parts = [np.meshgrid(*axes, indexing="ij") for axes in ((y[is_end], x), (y[~is_end], x[is_side]))]
    return np.concatenate([part[0].ravel() for part in parts]), np.concatenate([part[1].ravel() for part in parts])


class Layout(NamedTuple):
    """Of a level. Pairs are of rows and then columns."""

    shape: tuple[int, ...]
    corner: tuple[int, int]
    sides: tuple[int, ...]

    def places(self, y: Array, x: Array) -> Array:
        """Of some cells, for each channel."""
        channels, rows, stride = self.shape
        return np.asarray((np.arange(channels)[:, None] * rows + y + self.corner[0]) * stride + x + self.corner[1])


def _inside(places: Array, side: int, edge: str, mirrors: bool) -> Array:
    """For places along one axis, the cells that they copy. Those inside the world copy themselves."""
    if edge == "wrap":
        return places % side
    if mirrors:
        there_and_back = places % (2 * side)
        return np.asarray(np.minimum(there_and_back, 2 * side - 1 - there_and_back))
    return places.clip(0, side - 1)


@lru_cache(maxsize=32)
def _edge_tables(
    layout: Layout, ghosts: tuple[int, int], border: tuple[int, int], edge: str, mirrors: bool
) -> list[Array]:
    """The places to zero, and those to copy to and from for the ghosts and for the border."""
    places, sides = layout.places, layout.sides
    padded = [side + 2 * margin for side, margin in zip(sides, ghosts, strict=True)]

    def pairs(targets: Sequence[Array], sources: Sequence[Array]) -> Array:
        inside = (_inside(at, side, edge, mirrors) for at, side in zip(sources, sides, strict=True))
        return np.stack([places(*targets).ravel(), places(*inside).ravel()], axis=1)

    outside = [at - margin for at, margin in zip(_frame(padded, ghosts), ghosts, strict=True)]
    rim = _frame(sides, (0, 0) if edge in ("wrap", "free", "repeat") else border)
    inward = [at + (at < depth) - (at >= side - depth) for at, side, depth in zip(rim, sides, border, strict=True)]
    zeros = places(*rim)[0, : None if edge == "zero" else 0].copy()
    return [zeros, pairs(outside, outside), pairs(rim, inward if edge == "absorb" else rim)]


def _singles_and_runs(pairs: Array) -> tuple[Array, Array]:
    whole = len(pairs) // LANES * LANES
    groups = pairs[:whole].reshape(-1, LANES, 2)
    is_run = (np.diff(groups, axis=1) == 1).all(axis=(1, 2))
    return np.concatenate([groups[~is_run].reshape(-1, 2), pairs[whole:]]), groups[is_run, 0]


class Plan:
    """All that stays the same until a field is retuned. Copies of the field share it."""

    def __init__(self, field: Field, stepper: "SweepingStepper", sweep: Sweep) -> None:
        self.sweep = sweep
        self.threads = ThreadCount()
        channels, rows, stride = field.levels.shape[1:]
        height, width = field.present.shape[1:]
        self.cells = height * width
        self.step_seconds = self.cells * (channels * CELL_SECONDS + len(self.sweep.rings) * RING_SECONDS)
        first_cell = field.corner[0] * stride + field.corner[1]
        layout = Layout(field.levels.shape[1:], field.corner, (height, width))
        self.zeros, self.ghosts, border = _edge_tables(
            layout, stepper.ghosts, stepper.border, field.edge, self.sweep.mirrors_edges
        )
        driven = first_cell + (field.generators[:, Y] * stride + field.generators[:, X]).astype(np.int64)
        # A generator also holds its cell's velocity at 0.
        self.driven = np.concatenate([driven, driven + rows * stride]) if field.rule.has_velocity else driven
        self._tables = (self.zeros, *_singles_and_runs(self.ghosts), border, self.driven)
        seed = (field.recipe.seed + 2**63) % 2**64 - 2**63
        self.fixed = (
            *(self.sweep.address, width, height, stride, rows * stride, channels, first_cell, seed),
            *(number for table in self._tables for number in (address_of(table), len(table))),
            field.history.shape[1],
            field.recipe.values.get("steps_per_row", 1),
        )
        """The first fields of a `Job`."""
        self.height = height
        self._diversity = field.diversity.copy()
        self.diversity_addresses = list(map(address_of, self._diversity))

    def fill_ghosts(self, level: Array) -> None:
        level.reshape(-1)[self.ghosts[:, 0]] = level.reshape(-1)[self.ghosts[:, 1]]


class SweepingStepper(ABC):
    def __init__(self, ndim: int, ghosts: tuple[int, int], border: int = 1) -> None:
        """`border` is how many cells at each end of a row an edge governs."""
        self.ghosts = ghosts
        self.border = (ndim - 1, border)
        self.parameters: Parameters = {"edge": EDGE, **GENERATORS, **(OF_A_LINE if ndim == 1 else {})}

    @abstractmethod
    def sweep_for(self, field: Field) -> Sweep: ...

    def advance(self, field: Field, steps: int) -> None:
        plan = field.plan = field.plan or Plan(field, self, self.sweep_for(field))
        if plan.sweep.reads_past_neighbours:
            plan.fill_ghosts(field.levels[field.now - 1])
        while steps:
            batch = 1 if plan.sweep.rings else min(steps, MOST_STEPS, 1 + MOST_UPDATES // plan.cells)
            threads = plan.threads.threads(plan.step_seconds) if plan.sweep.may_be_shared else 1
            threads = threads if threads > 1 and step_loop.can_share() else 1
            started, own_started = monotonic(), thread_time()
            done, has_blown_up = _run(field, plan, batch, threads)
            steps -= done
            if not has_blown_up:
                plan.threads.note(threads, done, monotonic() - started, thread_time() - own_started)
            elif plan.sweep.fallback:
                plan = field.plan = Plan(field, self, plan.sweep.fallback(field))
            else:
                raise field.blown_up()


def _accumulated(first: Any, each: Any, steps: int) -> Array:
    """Added one at a time, so that the result does not depend on how the steps are split."""
    terms = np.empty((steps + 1, *np.shape(first)))
    terms[0], terms[1:] = first, each
    return np.add.accumulate(terms)


def _run(field: Field, plan: Plan, steps: int, threads: int) -> tuple[int, bool]:
    """Returns how many steps were taken, and whether the next blew up. Several threads may take fewer than asked."""
    sweep = plan.sweep
    values = field.recipe.values
    numbers = sweep.numbers(_accumulated(field.time, field.dt, steps)) if callable(sweep.numbers) else sweep.numbers
    drives = clocks = NOTHING
    if len(plan.driven):
        clocks = _accumulated(field.clocks, values.get("dt", 0.1), steps)
        drives = np.zeros((steps, len(plan.driven)), np.float32)
        scale = np.float32(values["max_intensity"]) * field.rule.ndim / 2
        drives[:, : len(field.clocks)] = swings(field.generators, clocks[1:]) * scale
    if threads > 1 or (sweep.rings and len(plan.zeros)):
        field.levels[field.now].reshape(-1)[plan.zeros] = 0
        plan.fill_ghosts(field.levels[field.now])
    wraps = field.edge == "wrap"
    planes = means(field.present, sweep.rings, wraps, sweep.quick_rings_up_to, threads) if sweep.rings else ()
    inputs = array("q", [*plan.diversity_addresses, *map(address_of, planes)])
    scalars = array("d", [field.time, field.dt, values.get("grain", 0)])
    counters = array("q", [0] * COUNTERS)
    band_rows = BLOCK_ROWS * (1 + plan.height // (8 * threads * BLOCK_ROWS))
    job = PACKED.pack(
        *plan.fixed,
        *(address_of(field.levels), field.now, field.generation, steps, band_rows),
        *(address_of(drives), address_of(numbers), numbers.shape[1] if numbers.ndim > 1 else 0),
        *(inputs.buffer_info()[0], address_of(field.history), scalars.buffer_info()[0], counters.buffer_info()[0]),
    )
    if threads == 1:
        step_loop.run(job, is_shared=False)
    else:
        # A helper that starts late still reads the counters, so it must keep them alive.
        helpers = start_helpers(partial(lambda kept: step_loop.run(job, is_shared=True), counters), threads - 1)
        step_loop.run(job, is_shared=True)
        if not counters[IS_OVER]:
            wait_for(helpers)
    done = counters[STEPS_DONE]
    field.time = scalars[TIME]
    field.clocks = clocks[done] if len(plan.driven) else field.clocks
    field.now = (field.now + done) % 3
    field.generation += done
    return done, bool(counters[BLOWN])
