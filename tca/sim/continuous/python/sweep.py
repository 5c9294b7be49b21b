"""Builds the sweep of a rule in Python: a kernel that calls the user's function for each cell of some rows.

A *kernel* is a function that numba compiles. Here it is `sweep`, at the end. The `_read_` functions and all else that
it calls are compiled into it, though they have no decorator, so they must keep to what numba allows.

numba needs the length of every tuple to be fixed, and cannot loop over one to build another. But the numbers of
variables, parameters and rings differ from rule to rule. So the functions that handle those are put together here by
recursion, with a small closure for each item, and numba inlines them all into one plain loop.
"""

from collections import namedtuple
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from tca.sim.continuous.python.cell import Cell, LineCell
from tca.sim.continuous.randomness import cell_key, row_key, seed_generators, uses_generators
from tca.sim.continuous.stepping.job import DIVERSITY_PLANES, TIME, SweepJob
from tca.sim.jit.machine import clamp_to_limit, doubles_at, floats_at, integers_at
from tca.sim.jit.narrowing import with_narrow_literals

LIMIT_OF_LATER_VARIABLES = np.float32(1e18)
"""The limit on every variable but the first, which has `max_intensity`. It keeps their squares finite."""
SEEDING_ROW = -1
"""The row whose random key seeds `random` and `numpy.random` at each step. No cell is in it."""

# The kernel gets its job, a `SweepJob`, as a plain array of integers. These are the indices of the fields it reads.
WIDTH = SweepJob._fields.index("width")
HEIGHT = SweepJob._fields.index("height")
STRIDE = SweepJob._fields.index("stride")
PLANE = SweepJob._fields.index("plane")
SEED = SweepJob._fields.index("seed")
GENERATION = SweepJob._fields.index("generation")
NUMBERS = SweepJob._fields.index("numbers")
INPUTS = SweepJob._fields.index("inputs")
SCALARS = SweepJob._fields.index("scalars")


class CellLocation(NamedTuple):
    """Where a cell is in the world, and where its values are in memory."""

    now: Any
    """The present level, as a flat array that begins at the world's first cell. Ghost cells have negative indices."""
    past: Any
    at: int
    """The index in a level of the cell's first variable."""
    stride: int
    """The floats from one row to the next."""
    plane: int
    """The floats from one variable to the next."""
    diversity: tuple[Any, Any, Any]
    key: int
    """The random key of the cell's row, at this step."""
    x: int
    y: int
    width: int
    height: int


def _read_line_cell(location: CellLocation, variable: int) -> LineCell:
    now, x = location.now, location.x
    at = location.at + variable * location.plane
    first, second, third = location.diversity
    return LineCell(
        c=now[at],
        l=now[at - 1],
        r=now[at + 1],
        ll=now[at - 2],
        rr=now[at + 2],
        past=location.past[at],
        diversity=(first[x], second[x], third[x]),
        key=cell_key(location.key, x, variable),
    )


def _read_plane_cell(location: CellLocation, variable: int) -> Cell:
    now = location.now
    at = location.at + variable * location.plane
    above = at - location.stride
    below = at + location.stride
    return Cell(
        c=now[at],
        n=now[above],
        e=now[at + 1],
        s=now[below],
        w=now[at - 1],
        ne=now[above + 1],
        se=now[below + 1],
        sw=now[below - 1],
        nw=now[above - 1],
        past=location.past[at],
        key=cell_key(location.key, location.x, variable),
        x=location.x,
        y=location.y,
        width=location.width,
        height=location.height,
    )


def _read_number(numbers: Any, index: int) -> Any:
    return numbers[index]


def _find_ring_plane(inputs: Any, ring: int) -> Any:
    return floats_at(inputs[DIVERSITY_PLANES + ring])


def _read_ring_mean(planes_and_index: tuple[Any, int], ring: int) -> Any:
    planes, index = planes_and_index
    return planes[ring][index]


def _tuple_reader(read_item: Callable[[Any, int], Any], count: int) -> Callable[[Any], tuple[Any, ...]]:
    """Make a function that returns `(read_item(source, 0), read_item(source, 1), …)`, with so many items."""
    if count == 0:
        return lambda source: ()
    last = count - 1
    read_earlier = _tuple_reader(read_item, last)
    return lambda source: read_earlier(source) + (read_item(source, last),)  # noqa: RUF005


def cell_reader(ndim: int, variables: int) -> Callable[[CellLocation], tuple[Any, ...]]:
    """Make a function that reads a `Cell`, or in one dimension a `LineCell`, for each variable at a location."""
    return _tuple_reader(_read_line_cell if ndim == 1 else _read_plane_cell, variables)


def _result_writer(variables: int) -> Callable[..., None]:
    """Make a function that clamps a tuple of results, one for each variable, and stores them in the next level."""
    if variables == 0:
        return lambda new, at, plane, results, max_intensity: None
    last = variables - 1
    write_earlier = _result_writer(last)

    def write(new: Any, at: int, plane: int, results: tuple[float, ...], max_intensity: Any) -> None:
        write_earlier(new, at, plane, results, max_intensity)
        limit = max_intensity if last == 0 else LIMIT_OF_LATER_VARIABLES
        new[at + last * plane] = clamp_to_limit(np.float32(results[last]), limit)

    return write


def build_sweep(
    user_function: FunctionType, ndim: int, variables: int, ring_count: int, parameter_names: tuple[str, ...]
) -> Callable[..., int]:
    """Build the function to compile as a rule's sweep. It takes `SweepArguments`, with each pointer as an integer."""
    update = with_narrow_literals(user_function)
    values_class = namedtuple("values", ("time", *parameter_names))  # type: ignore[misc]
    read_cells = cell_reader(ndim, variables)
    read_parameters = _tuple_reader(_read_number, len(parameter_names))
    find_ring_planes = _tuple_reader(_find_ring_plane, ring_count)
    read_ring_means = _tuple_reader(_read_ring_mean, ring_count)
    write_results = _result_writer(variables)
    # These are chosen here, since numba would compile both sides of an `if` in the kernel.
    reseed = seed_generators if uses_generators(user_function) else lambda key: None
    as_tuple = (lambda result: (result,)) if variables == 1 else lambda result: result

    def sweep(job_address: int, now: int, past: int, new: int, step: int, first_row: int, end_row: int) -> int:
        job = integers_at(job_address)
        width, height = job[WIDTH], job[HEIGHT]
        stride, plane = job[STRIDE], job[PLANE]
        seed = np.uint64(job[SEED])
        generation = job[GENERATION] + step
        inputs = integers_at(job[INPUTS])
        diversity = floats_at(inputs[0]), floats_at(inputs[1]), floats_at(inputs[2])
        ring_planes = find_ring_planes(inputs)
        time = doubles_at(job[SCALARS])[TIME]
        values: Any = values_class(*((time,) + read_parameters(floats_at(job[NUMBERS]))))  # noqa: RUF005
        reseed(row_key(seed, generation, SEEDING_ROW))
        for y in range(first_row, end_row):
            key = row_key(seed, generation, y)
            for x in range(width):
                at = y * stride + x
                location = CellLocation(
                    floats_at(now), floats_at(past), at, stride, plane, diversity, key, x, y, width, height
                )
                arguments = read_cells(location) + read_ring_means((ring_planes, y * width + x)) + (values,)
                write_results(floats_at(new), at, plane, as_tuple(update(*arguments)), values.max_intensity)
        return 0  # Every result is clamped, so no cell can blow up.

    return sweep
