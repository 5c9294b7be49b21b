"""The data that Python, the step loop and a sweep hand to each other. `step_loop.py` explains how they are used."""

import ctypes
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

LEVELS = 3
"""The copies of the cells that a field keeps: the past, the present and the next."""
LANES = 8
"""The floats that the step loop copies at once."""
DIVERSITY_PLANES = 3
"""The first of a job's `inputs` are this many rows of the cells' fixed random factors. Means over rings follow them."""

# The places in a job's `scalars`.
TIME = 0
DT = 1
GRAIN = 2  # A 1D world's cells are rounded to multiples of this.

# The places in a job's `counters`. A single thread uses only STEPS_DONE and HAS_BLOWN_UP.
NEXT_TICKET = 0  # The number of the next band of rows for a thread to take, counted through all the job's steps.
BANDS_DONE = 1
STEPS_DONE = 2
HAS_BLOWN_UP = 3
HAS_STALLED = 4  # Not 0 once any thread has left the loop, so that the others end the job after the present step.
IS_OVER = 5
COUNTER_COUNT = 6


class SweepJob(NamedTuple, Generic[T]):
    """Everything that the machine code needs to take a field through some steps.

    This is the only declaration of the fields and their order. Python fills in a `PackedJob`, and the writers of
    machine code read that back as a `SweepJob[Value]`. Each field is a 64-bit integer, and an array is given by its
    address. A "place" is an index into one level, counted in floats.
    """

    sweep: T
    """The address of the rule's sweep."""
    width: T
    height: T
    stride: T
    """The floats from one row to the next, including ghost cells."""
    plane: T
    """The floats from one channel to the next."""
    channels: T
    first_cell: T
    """The place of the world's top left cell."""
    seed: T
    zeros: T
    """The places that are set to 0 before each step."""
    zero_count: T
    ghosts: T
    """Pairs of places: a ghost cell, and the cell that it copies before each step."""
    ghost_count: T
    ghost_runs: T
    """More pairs of places like `ghosts`, each of which stands for `LANES` cells in a row."""
    ghost_run_count: T
    border: T
    """Pairs of places: a border cell of the next level, and the cell of the present level that it copies."""
    border_count: T
    driven: T
    """The places that are set after each step by generators, which drive single cells up and down by a sine."""
    driven_count: T
    history_rows: T
    """The rows in the picture of a 1D world's past, or 0 for a 2D world."""
    steps_per_row: T
    levels: T
    """The cells, indexed [level, channel, y, x]."""
    now: T
    """The level that is the present at the job's first step."""
    generation: T
    """The field's generation at the job's first step."""
    steps: T
    band_rows: T
    """The rows that a thread takes at a time, when the job is shared."""
    drives: T
    """The floats that generators set, indexed [step, entry of `driven`]."""
    numbers: T
    """The floats that the sweep needs and that are the same for every cell, such as parameters."""
    numbers_stride: T
    """The floats from one step's `numbers` to the next's, or 0 if they do not depend on the time."""
    inputs: T
    """The addresses of further planes for the sweep to read. These planes have no ghost cells."""
    history: T
    """The picture of a 1D world's past, indexed [channel, row, x]. The rows are reused in a circle.

    A world with only one channel has a second plane here, for that channel's rate of change.
    """
    scalars: T
    """Three 64-bit floats, at `TIME`, `DT` and `GRAIN`."""
    counters: T
    """The integers that tell how far the job has got, at `STEPS_DONE` and the other places named above."""


class PackedJob(ctypes.Structure):
    """A `SweepJob` as it lies in memory, with fields that can be set by name."""

    __slots__ = ()  # So that setting a misspelled field is an error.
    _fields_ = [(name, ctypes.c_int64) for name in SweepJob._fields]


class SweepArguments(NamedTuple, Generic[T]):
    """The arguments of a sweep, in order. A sweep returns 1 if a cell has blown up, and otherwise 0."""

    job: T
    now: T
    """A pointer to the world's top left cell in the present level. `past` and `new` point into the other two."""
    past: T
    new: T
    step: T
    """The number of steps that this job has already taken."""
    first_row: T
    end_row: T
    """The row after the last one to work out."""
