"""Steps a field by filling in jobs for the machine code of `step_loop.py`.

Formulas and rules in Python are both stepped here, and differ only in their sweeps.

A *sweep* is a rule's compiled code, which works out some rows of the next generation. A *job* is the sizes and
addresses that the machine code needs to take a run of steps. Threads share a step by taking *bands* of its rows.
A *place* is an index into one flattened level of a field, and a *generator* is a cell that a sine drives.
"""

import ctypes
from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Sequence
from functools import partial
from time import monotonic, thread_time
from typing import Any, NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.continuous.stepping import step_loop
from tca.sim.continuous.stepping.convolution import SizedRing, ring_means_of
from tca.sim.continuous.stepping.edge_tables import LevelLayout, edge_tables, split_into_singles_and_runs
from tca.sim.continuous.stepping.job import COUNTER_COUNT, HAS_BLOWN_UP, IS_OVER, LEVELS, STEPS_DONE, TIME, PackedJob
from tca.sim.continuous.world import Field
from tca.sim.generators import GENERATORS, X, Y, generator_values
from tca.sim.geometry.edges import EDGE
from tca.sim.jit.thread_count import ThreadCount, start_helpers, wait_for
from tca.sim.parameters import Integer, Parameters, Real

LINE_PARAMETERS: Parameters = {
    "grain": Real(0, 0, 10, log=True, label="rounding", help="Round values toward zero to multiples of this"),
    "steps_per_row": Integer(1, 1, 10**6, log=True, help="The steps between one row of the picture and the next"),
}
"""The parameters that only 1D worlds have."""
MAX_STEPS_PER_JOB = 4096
"""A job is kept short, because the number of threads is chosen again only between jobs."""
MAX_CELL_UPDATES_PER_JOB = 2**23
"""The limit on a job's cells times its steps, which keeps the jobs of a large world short too."""
SECONDS_PER_CHANNEL = 4e-10
"""About how long one channel of one cell takes to step."""
SECONDS_PER_RING = 5e-9
"""About how long the mean over one ring takes, for one cell."""
BLOCK_ROWS = 4
"""The most rows that a sweep works out at once."""
BANDS_PER_THREAD = 8
"""About how many bands of each step a thread takes. With several, a slow thread leaves more to the others."""
DEFAULT_GENERATOR_DT = 0.1
"""How far a generator's clock moves at each step, under a rule that has no `dt`."""
NO_FLOATS = np.zeros(0, np.float32)


class Sweep(NamedTuple):
    """A rule's compiled code for one field, and what that code reads."""

    address: int
    owner: object
    """The object that keeps the code at the address alive."""
    numbers: Array | Callable[[Array], Array]
    """The floats that are the same for every cell, or a function that gives a row of them for each of some times."""
    rings: tuple[SizedRing, ...] = ()
    """The wide neighbourhoods whose means the code reads, in the order in which it expects them."""
    may_be_shared: bool = True
    """Whether several threads may each run the code on some of the rows."""
    reads_past_neighbours: bool = False
    """Whether the ghost cells of the past level must be filled too."""
    quick_rings_up_to: float = 0
    """While no cell's size is above this, the rings' means are worked out in 32 bits, which is quicker but noisier."""
    mirrors_edges: bool = False
    """Whether the ghost cells are a mirror image of the world, and not copies of its border."""
    fallback: "Callable[[Field], Sweep] | None" = None
    """A function that makes a slower sweep, with which a step is tried again if this one says that it blew up."""


def _address_of(values: Array) -> int:
    """Return the address of an array's data, more quickly than numpy's `ctypes.data` does. An empty one gives 0."""
    if not values.size:
        return 0
    return ctypes.addressof(ctypes.c_char.from_buffer(values.data))


class SteppingPlan:
    """All that stays the same from job to job, until a field's rule or values change. Copies of a field share it."""

    def __init__(self, field: Field, stepper: "SweepingStepper", sweep: Sweep) -> None:
        channels, rows, stride = field.levels.shape[1:]
        height, width = field.present.shape[1:]
        top, left = field.corner
        first_cell = top * stride + left

        self.sweep = sweep
        self.thread_count = ThreadCount()
        self.height = height
        cells = height * width
        self.step_seconds = cells * (channels * SECONDS_PER_CHANNEL + len(sweep.rings) * SECONDS_PER_RING)
        """An estimate of how long one step takes."""
        self.max_steps_per_job = min(MAX_STEPS_PER_JOB, 1 + MAX_CELL_UPDATES_PER_JOB // cells)
        if sweep.rings:  # Their means are worked out by scipy, before each step.
            self.max_steps_per_job = 1

        # The job holds only the addresses of these arrays, so the plan must keep them alive.
        layout = LevelLayout(field.levels.shape[1:], field.corner, (height, width))
        self.edges = edge_tables(layout, stepper.ghosts, stepper.border, field.edge, sweep.mirrors_edges)
        self._single_ghosts, self._ghost_runs = split_into_singles_and_runs(self.edges.ghost_copies)
        self.driven = first_cell + (field.generators[:, Y] * stride + field.generators[:, X]).astype(np.int64)
        """The places that generators set."""
        if field.rule.has_velocity:  # A generator also holds its cell's velocity at 0.
            self.driven = np.concatenate([self.driven, self.driven + rows * stride])
        self._diversity = field.diversity.copy()
        self.diversity_addresses = [_address_of(plane) for plane in self._diversity]

        self.job_template = PackedJob(
            sweep=sweep.address,
            width=width,
            height=height,
            stride=stride,
            plane=rows * stride,
            channels=channels,
            first_cell=first_cell,
            seed=field.recipe.seed,  # ctypes keeps its lowest 64 bits.
            zeros=_address_of(self.edges.zeros),
            zero_count=len(self.edges.zeros),
            ghosts=_address_of(self._single_ghosts),
            ghost_count=len(self._single_ghosts),
            ghost_runs=_address_of(self._ghost_runs),
            ghost_run_count=len(self._ghost_runs),
            border=_address_of(self.edges.border_copies),
            border_count=len(self.edges.border_copies),
            driven=_address_of(self.driven),
            driven_count=len(self.driven),
            history_rows=field.history.shape[1],
            steps_per_row=field.recipe.values.get("steps_per_row", 1),
        )
        """The fields that every job has in common. Each job is a copy of this, with the rest filled in."""

    def fill_ghosts(self, level: Array) -> None:
        targets, sources = self.edges.ghost_copies.T
        cells = level.reshape(-1)
        cells[targets] = cells[sources]

    def prepare(self, level: Array) -> None:
        """Do what the step loop does before each step: zero the border, and fill the ghost cells."""
        level.reshape(-1)[self.edges.zeros] = 0
        self.fill_ghosts(level)

    def choose_threads(self) -> int:
        if not self.sweep.may_be_shared:
            return 1
        threads = self.thread_count.threads(self.step_seconds)
        return threads if threads > 1 and step_loop.can_share() else 1


class SweepingStepper(ABC):
    """A stepper that runs the step loop round a sweep. A subclass supplies the sweep."""

    def __init__(self, ndim: int, ghosts: tuple[int, int], border: int = 1) -> None:
        """Set up a stepper for worlds of so many dimensions.

        Args:
            ghosts: How many rows and columns past each side of the world the sweep reads.
            border: How many of the world's own columns, at each side, a zero, fixed or absorbing edge governs.
                In 2D such an edge also governs one row at the top and one at the bottom.
        """
        self.ghosts = ghosts
        self.border = (ndim - 1, border)
        """The rows and columns on each side that an edge governs."""
        line_parameters = LINE_PARAMETERS if ndim == 1 else {}
        self.parameters: Parameters = {"edge": EDGE, **GENERATORS, **line_parameters}

    @abstractmethod
    def sweep_for(self, field: Field) -> Sweep:
        """Compile the rule for a field's size and values, or find it already compiled."""

    def advance(self, field: Field, steps: int) -> None:
        if field.plan is None:
            field.plan = SteppingPlan(field, self, self.sweep_for(field))
        plan = field.plan
        if plan.sweep.reads_past_neighbours:
            plan.fill_ghosts(field.levels[field.now - 1])
        while steps:
            threads = plan.choose_threads()
            started, thread_started = monotonic(), thread_time()
            steps_done, has_blown_up = _run_job(field, plan, min(steps, plan.max_steps_per_job), threads)
            steps -= steps_done
            if not has_blown_up:
                plan.thread_count.record_slice(
                    threads, steps_done, monotonic() - started, thread_time() - thread_started
                )
            elif plan.sweep.fallback:
                plan = field.plan = SteppingPlan(field, self, plan.sweep.fallback(field))
            else:
                raise field.blow_up_error()


def _run_job(field: Field, plan: SteppingPlan, steps: int, threads: int) -> tuple[int, bool]:
    """Step a field by one job, and return how many steps were taken and whether the next one blew up.

    Several threads may take fewer steps than were asked for, even if nothing blows up.
    """
    sweep = plan.sweep
    # The job holds only addresses, so each array is kept in a variable until the job is over.
    numbers = sweep.numbers
    if callable(numbers):
        numbers = numbers(_clock_readings(field.time, field.dt, steps))
    clocks = drives = NO_FLOATS
    if len(plan.driven):
        clocks, drives = _run_generators(field, plan, steps)
    # The shared loop does not prepare its first step, and the means over rings must see a border of zeros.
    if threads > 1 or (sweep.rings and len(plan.edges.zeros)):
        plan.prepare(field.levels[field.now])
    ring_means: Sequence[Array] = ()
    if sweep.rings:
        ring_means = ring_means_of(field.present, sweep.rings, field.edge == "wrap", sweep.quick_rings_up_to, threads)
    inputs = array("q", [*plan.diversity_addresses, *map(_address_of, ring_means)])
    scalars = array("d", [field.time, field.dt, field.recipe.values.get("grain", 0)])  # At TIME, DT and GRAIN.
    counters = array("q", [0] * COUNTER_COUNT)

    job: Any = PackedJob.from_buffer_copy(plan.job_template)
    job.levels = _address_of(field.levels)
    job.now = field.now
    job.generation = field.generation
    job.steps = steps
    job.drives = _address_of(drives)
    job.numbers = _address_of(numbers)
    job.numbers_stride = numbers.shape[1] if numbers.ndim > 1 else 0
    job.inputs = inputs.buffer_info()[0]
    job.history = _address_of(field.history)
    job.scalars = scalars.buffer_info()[0]
    job.counters = counters.buffer_info()[0]
    if threads == 1:
        step_loop.run(job, is_shared=False)
    else:
        # A band is a whole number of the groups of rows that a sweep works out at once.
        job.band_rows = BLOCK_ROWS * (1 + plan.height // (BANDS_PER_THREAD * threads * BLOCK_ROWS))
        _run_on_threads(job, counters, threads)

    steps_done = counters[STEPS_DONE]
    field.time = scalars[TIME]
    if len(plan.driven):
        field.clocks = clocks[steps_done]
    field.now = (field.now + steps_done) % LEVELS
    field.generation += steps_done
    return steps_done, bool(counters[HAS_BLOWN_UP])


def _run_on_threads(job: PackedJob, counters: "array[int]", threads: int) -> None:
    def help_with_job(kept_alive: object) -> None:
        step_loop.run(job, is_shared=True)

    # A helper that starts after the job is over still reads the counters, so it must keep them alive.
    helpers = start_helpers(partial(help_with_job, kept_alive=counters), threads - 1)
    step_loop.run(job, is_shared=True)
    if not counters[IS_OVER]:  # This thread gave up waiting, and a helper is still in the middle of a band.
        wait_for(helpers)


def _run_generators(field: Field, plan: SteppingPlan, steps: int) -> tuple[Array, Array]:
    """Return the generators' clocks before and after each step, and what each step puts in the driven places."""
    values = field.recipe.values
    clocks = _clock_readings(field.clocks, values.get("dt", DEFAULT_GENERATOR_DT), steps)
    scale = np.float32(values["max_intensity"]) * field.rule.ndim / 2  # Half of it in 1D, and all in 2D.
    drives = np.zeros((steps, len(plan.driven)), np.float32)  # The later columns are velocities, which stay 0.
    drives[:, : len(field.clocks)] = generator_values(field.generators, clocks[1:]) * scale
    return clocks, drives


def _clock_readings(start: Any, tick: Any, steps: int) -> Array:
    """Return what a clock, or an array of clocks, reads at the start and after each step.

    The ticks are added one at a time, so that the rounding does not depend on how the steps are split into jobs.
    """
    terms = np.empty((steps + 1, *np.shape(start)))
    terms[0] = start
    terms[1:] = tick
    return np.add.accumulate(terms)
