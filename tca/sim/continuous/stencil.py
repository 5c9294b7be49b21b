"""The stepper for rules that are a function of one cell and its neighbours: a compiled loop round that function.

It writes each level into a third array. Writing over the past in place would stop some rules from vectorising.
"""

import numbers
from collections import namedtuple
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.continuous.cell import Cell, LineCell, clamp
from tca.sim.continuous.convolution import Ring, means
from tca.sim.continuous.randomness import cell_key, row_key, seed_generators, uses_generators
from tca.sim.continuous.world import Field
from tca.sim.edges import ABSORB, EDGE, EDGES, FREE, WRAP, ZERO
from tca.sim.generators import AMPLITUDE, GENERATORS, X, Y, swing
from tca.sim.jit.kernels import Kernel, in_float32
from tca.sim.names import counted
from tca.sim.parameters import Parameters, Real

GHOSTS = {1: (0, 2), 2: (1, 1)}
"""The ghost rows and columns on each side, by dimension."""
GRAIN = Real(0, 0, 10, log=True, help="Round values toward zero to multiples of this")
NO_MEANS = np.zeros((0, 0, 0), np.float32)
HUGE = np.float32(1e18)
"""Holds the variables that have no range of their own, so that their squares stay finite."""


def _line_cell(now: Array, past: Array, diversity: Array, key: int, k: int, y: int, x: int) -> LineCell:
    return LineCell(
        now[k, y, x + 2],
        now[k, y, x + 1],
        now[k, y, x + 3],
        now[k, y, x],
        now[k, y, x + 4],
        past[k, y, x + 2],
        (diversity[0, x], diversity[1, x], diversity[2, x]),
        cell_key(key, x, k),
    )


def _plane_cell(now: Array, past: Array, diversity: Array, key: int, k: int, y: int, x: int) -> Cell:
    return Cell(
        now[k, y + 1, x + 1],
        now[k, y, x + 1],
        now[k, y + 1, x + 2],
        now[k, y + 2, x + 1],
        now[k, y + 1, x],
        now[k, y, x + 2],
        now[k, y + 2, x + 2],
        now[k, y + 2, x],
        now[k, y, x],
        past[k, y + 1, x + 1],
        cell_key(key, x, k),
        x,
        y,
        now.shape[2] - 2,
        now.shape[1] - 2,
    )


@cache
def _reader(ndim: int, variables: int) -> Callable[..., tuple[Any, ...]]:
    """A function that gives one cell per variable. Compiled code needs the tuple's length fixed."""
    cell = _line_cell if ndim == 1 else _plane_cell
    last = variables - 1
    if variables == 1:
        return lambda now, past, diversity, key, y, x: (cell(now, past, diversity, key, 0, y, x),)
    earlier = _reader(ndim, last)
    return lambda now, past, diversity, key, y, x: (
        earlier(now, past, diversity, key, y, x) + (cell(now, past, diversity, key, last, y, x),)  # noqa: RUF005
    )


@cache
def _means_reader(count: int) -> Callable[..., tuple[Any, ...]]:
    """A function that gives the mean of each ring round a cell."""
    if not count:
        return lambda near, y, x: ()
    earlier = _means_reader(count - 1)
    last = count - 1
    return lambda near, y, x: earlier(near, y, x) + (near[last, y, x],)  # noqa: RUF005


def _write_only(new: Array, y: int, x: int, result: float, limit: float) -> None:
    new[0, y, x] = clamp(np.float32(result), -limit, limit)  # type: ignore[arg-type]


@cache
def _writer(variables: int) -> Callable[..., None]:
    """A function that stores a tuple of results."""
    last = variables - 1
    if variables == 1:
        return lambda new, y, x, results, limit: _write_only(new, y, x, results[0], limit)
    earlier = _writer(last)

    def write(new: Array, y: int, x: int, results: tuple[float, ...], limit: float) -> None:
        earlier(new, y, x, results, limit)
        new[last, y, x] = clamp(np.float32(results[last]), -HUGE, HUGE)  # type: ignore[arg-type]

    return write


class Stencil:
    def __init__(
        self, update: FunctionType, ndim: int, variables: int, border: int, rings: tuple[Ring, ...] = ()
    ) -> None:
        """`border` is how many cells at each end an edge governs."""
        self.update = update
        self._shape = (ndim, variables)
        self._border = border
        self.ghosts = GHOSTS[ndim]
        self._rings = rings
        edge = replace(EDGE, options=("wrap",), help="A rule with rings is on a torus") if rings else EDGE
        self.parameters: Parameters = {"edge": edge, **GENERATORS, **({"grain": GRAIN} if ndim == 1 else {})}
        self._kernel: Kernel[..., float] | None = None

    def advance(self, field: Field, steps: int) -> None:
        if not self._rings:
            self._run(field, field.generation, steps, NO_MEANS)
            return
        radii = tuple(float(field.recipe.values.get(str(ring.radius), ring.radius)) for ring in self._rings)
        for step in range(steps):
            self._run(field, field.generation + step, 1, np.array(means(field.present, self._rings, radii)))

    def _run(self, field: Field, generation: int, steps: int, near: Array) -> None:
        self._kernel = self._kernel or _kernel_for(self.update, *self._shape, len(near), tuple(field.constants))
        values = field.recipe.values
        seed = np.uint64(field.recipe.seed % 2**64)
        field.time = self._kernel(
            *(field.levels, field.now, steps, tuple(field.constants.values()), field.time, field.dt),
            *(EDGES.index(values["edge"]), self._border, field.diversity, float(values.get("grain", 0))),
            *(field.history, generation, field.generators, field.clocks, field.rule.has_velocity, seed, near),
        )
        field.now = (field.now + steps) % 3

    def check(self, constants: dict[str, np.float32]) -> None:
        """Update one cell without the compiler, whose errors are hard to read and which trusts the result's length."""
        count = self._shape[1]
        level = np.full((count, 3, 5), 0.25, np.float32)
        diversity = np.ones((3, 1), np.float32)
        values = SimpleNamespace(time=0.0, **constants)
        with np.errstate(all="ignore"):
            cells = _reader(*self._shape)(level, level, diversity, np.uint32(0), 0, 0)
            result = self.update(*cells, *[np.float32(0.25)] * len(self._rings), values)
        results = result if isinstance(result, tuple) and count > 1 else (result,)
        if len(results) != count or not all(isinstance(value, numbers.Real | np.bool) for value in results):
            raise TcaError(f"the function takes {counted(count, 'variable')}, so it must return as many numbers")


def _kernel_for(
    update: FunctionType, ndim: int, variables: int, rings: int, names: tuple[str, ...]
) -> Kernel[..., float]:
    """The kernel that advances a field under `update`, and returns the new time."""
    is_random, update = uses_generators(update), in_float32(update)
    reseed = seed_generators if is_random else lambda word: None
    values = namedtuple("values", ("time", *names))  # type: ignore[misc]
    read = _reader(ndim, variables)
    read_means = _means_reader(rings)
    write = _write_only if variables == 1 else _writer(variables)
    rows, columns = GHOSTS[ndim]

    def advance(
        levels: Array,
        present: int,
        steps: int,
        constants: tuple[float, ...],
        time: float,
        dt: float,
        edge: int,
        border: int,
        diversity: Array,
        grain: float,
        history: Array,
        generation: int,
        generators: Array,
        clocks: Array,
        has_velocity: bool,
        seed: np.uint64,
        near: Array,
    ) -> float:
        height, width = levels.shape[2] - 2 * rows, levels.shape[3] - 2 * columns
        for step in range(steps):
            turn = present + step
            past = levels[(turn + 2) % 3]
            now = levels[turn % 3]
            new = levels[(turn + 1) % 3]
            if edge == ZERO:  # A start or a file may have left values on the border.
                _govern_border(now, now, rows, columns, border, edge)
            _fill_ghosts(now, rows, columns, edge == WRAP)
            reseed(row_key(seed, generation + step, -1))
            p: Any = values(*((time,) + constants))  # noqa: RUF005
            for y in range(height):
                key = row_key(seed, generation + step, y)
                for x in range(width):
                    result = update(*(read(now, past, diversity, key, y, x) + read_means(near, y, x) + (p,)))
                    write(new, y + rows, x + columns, result, p.max_intensity)
            if ndim == 1 and grain > 1e-5:
                _coarsen(new, grain)
            if edge != WRAP and edge != FREE:
                _govern_border(now, new, rows, columns, border, edge)
            for i in range(len(generators)):
                y, x = int(generators[i, Y]) + rows, int(generators[i, X]) + columns
                new[0, y, x] = generators[i, AMPLITUDE] * p.max_intensity * swing(generators, clocks, i) * ndim / 2
                if has_velocity:
                    new[1, y, x] = 0
            if ndim == 1:
                _record(now, new, dt, history, (generation + step + 1) % history.shape[1])
            time += dt
        return time

    return Kernel(advance)


def _inside(place: int, length: int, wraps: bool) -> int:
    return place % length if wraps else min(max(place, 0), length - 1)


def _fill_ghosts(level: Array, rows: int, columns: int, wraps: bool) -> None:
    height, width = level.shape[1] - 2 * rows, level.shape[2] - 2 * columns
    for k in range(level.shape[0]):
        for i in range(2 * columns):
            ghost = i if i < columns else width + i
            source = columns + _inside(ghost - columns, width, wraps)
            for y in range(rows, rows + height):
                level[k, y, ghost] = level[k, y, source]
        for i in range(2 * rows):
            ghost = i if i < rows else height + i
            source = rows + _inside(ghost - rows, height, wraps)
            for x in range(level.shape[2]):
                level[k, ghost, x] = level[k, source, x]


def _inward(place: int, length: int, border: int) -> int:
    return _inside(place + (place < border) - (place >= length - border), length, False)


def _govern_border(now: Array, new: Array, rows: int, columns: int, border: int, edge: int) -> None:
    """Replace what the rule computed for the border cells."""
    height, width = now.shape[1] - 2 * rows, now.shape[2] - 2 * columns
    for k in range(now.shape[0]):
        for y in range(height):
            x = 0
            while x < width:
                from_y = _inward(y, height, rows) if edge == ABSORB else y
                from_x = _inward(x, width, border) if edge == ABSORB else x
                value = now[k, from_y + rows, from_x + columns]
                new[k, y + rows, x + columns] = 0 if edge == ZERO and k == 0 else value
                x += 1
                if x == border and rows <= y < height - rows:
                    x = max(x, width - border)


def _coarsen(level: Array, grain: float) -> None:
    for k in range(min(level.shape[0], 2)):
        for x in range(level.shape[2]):
            # The margin keeps a value that is already a multiple from slipping a grain on rounding.
            level[k, 0, x] = np.trunc(level[k, 0, x] / grain * (1 + 2e-7)) * grain


def _record(now: Array, new: Array, dt: float, history: Array, row: int) -> None:
    for k in range(min(len(new), 2)):
        for x in range(history.shape[2]):
            history[k, row, x] = new[k, 0, x + 2]
    if len(new) == 1:
        for x in range(history.shape[2]):
            history[1, row, x] = (new[0, 0, x + 2] - now[0, 0, x + 2]) / np.float32(dt)
