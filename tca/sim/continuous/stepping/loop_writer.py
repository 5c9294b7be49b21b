"""Writes the machine code of the step loop, which `step_loop.py` explains.

Nothing here touches a cell when Python runs it. Each operation on a `Value` adds an instruction to the function that is
being written, and `code.when` and `code.range` write its branches and loops. See `jit/assembly.py`.
"""

import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from tca.sim.continuous.stepping.job import (
    BANDS_DONE,
    DT,
    GRAIN,
    HAS_BLOWN_UP,
    HAS_STALLED,
    IS_OVER,
    LANES,
    LEVELS,
    NEXT_TICKET,
    STEPS_DONE,
    TIME,
    SweepArguments,
    SweepJob,
)
from tca.sim.jit.assembly import FunctionWriter, Value
from tca.sim.jit.llvm_types import DOUBLE, FLOAT, INT8, INT32, INT64

FUNCTION_NAME = "advance"
SWEEP_ARGUMENT_TYPES = SweepArguments(
    job=INT64.as_pointer(),
    now=FLOAT.as_pointer(),
    past=FLOAT.as_pointer(),
    new=FLOAT.as_pointer(),
    step=INT64,
    first_row=INT64,
    end_row=INT64,
)
ARRAY_ELEMENTS = {
    "zeros": INT64,
    "ghosts": INT64,
    "ghost_runs": INT64,
    "border": INT64,
    "driven": INT64,
    "levels": FLOAT,
    "drives": FLOAT,
    "numbers": FLOAT,
    "inputs": INT64,
    "history": FLOAT,
    "scalars": DOUBLE,
    "counters": INT64,
}
"""The fields of a job that are the addresses of arrays, each with the type of the array's elements."""

# How many levels after the present each of the others is. The levels go round in a circle.
NEXT = 1
PAST = 2

MAX_IDLE_POLLS = 50_000
"""How often a thread looks for work in vain before it gives up. So many looks take about a fifth of a millisecond."""
TICKETS_CLOSED = 2**40
"""Added to the next ticket when a job ends, to put it past the bands of any step."""
MIN_GRAIN = 1e-5
"""The grain is the step to which a 1D world's cells are rounded. One no larger than this means no rounding."""
GRAIN_MARGIN = 1 + 2e-7
"""A factor that keeps a value that is already a multiple of the grain from slipping a grain on rounding."""
MAX_GRAINY_CHANNELS = 2
"""Only the first channels, a value and its velocity, are rounded to the grain."""
FLUSH_TO_ZERO = 0x8040
"""The bits of x86's MXCSR register that make it take subnormal results, and subnormal operands, as 0."""


def load_job(pointer: Value) -> SweepJob[Value]:
    """Write the code that reads every field of a job. The addresses of arrays become pointers."""
    fields = {}
    for index, name in enumerate(SweepJob._fields):
        number = pointer[index]
        fields[name] = number.as_pointer_to(ARRAY_ELEMENTS[name]) if name in ARRAY_ELEMENTS else number
    return SweepJob(**fields)


def write_loop(is_shared: bool) -> str:
    """Write the step loop, for one thread or for several, and return it in LLVM's assembly language."""
    code = FunctionWriter(FUNCTION_NAME, INT64.as_pointer())
    writer = _LoopWriter(code)
    with _flushing_subnormals(code):
        if is_shared:
            writer.write_shared_loop()
        else:
            writer.write_single_loop()
    return code.finish(code.as_int64(0))


@contextmanager
def _flushing_subnormals(code: FunctionWriter) -> Iterator[None]:
    """Have x86 take numbers under 10⁻³⁸ as 0 in the code inside. Intel's are a hundred times slower with them."""
    if platform.machine() != "x86_64":
        yield
        return
    usual_mode = code.variable(code.constant(INT32, 0))
    code.call_procedure("llvm.x86.sse.stmxcsr", usual_mode.as_pointer_to(INT8))
    flushing_mode = code.variable(usual_mode.load() | FLUSH_TO_ZERO)
    code.call_procedure("llvm.x86.sse.ldmxcsr", flushing_mode.as_pointer_to(INT8))
    yield
    code.call_procedure("llvm.x86.sse.ldmxcsr", usual_mode.as_pointer_to(INT8))


class _LoopWriter:
    """Writes the parts of the step loop. A method named for some work writes the code that will do that work."""

    def __init__(self, code: FunctionWriter) -> None:
        self._code = code
        (self._job_pointer,) = code.arguments
        self._job = load_job(self._job_pointer)

    def write_single_loop(self) -> None:
        code, job = self._code, self._job
        steps_done = job.counters.at(STEPS_DONE)
        has_blown_up = job.counters.at(HAS_BLOWN_UP)
        with code.repeat_while(lambda: (steps_done.load() < job.steps) & has_blown_up.load().equals(0)):
            step = steps_done.load()
            self._prepare(step)
            has_blown_up.store(self._sweep(step, code.as_int64(0), job.height))
            with code.when(has_blown_up.load().equals(0)):
                self._finish(step)
                steps_done.store(step + 1)

    def write_shared_loop(self) -> None:
        """Write the loop in which each thread takes the next ticket, which is for one band of rows of one step.

        Tickets are numbered through the whole job: with 4 bands to a step, ticket 9 is band 1 of step 2, counting from
        0. Only those of the present step may be taken. Whoever ends a step's last band finishes the step, so a thread
        that never starts holds up no other.

        If a thread has waited long for the next step, another has probably lost its core in the middle of a band. The
        waiting thread then sets `HAS_STALLED` and returns, and the one that finishes the step ends the job there.
        """
        code, job = self._code, self._job
        next_ticket = job.counters.at(NEXT_TICKET)
        steps_done = job.counters.at(STEPS_DONE)
        is_over = job.counters.at(IS_OVER)
        bands_per_step = (job.height + job.band_rows - 1) // job.band_rows
        idle_polls = code.variable(code.as_int64(0))
        with code.repeat_while(lambda: is_over.atomic_load().equals(0) & (idle_polls.load() < MAX_IDLE_POLLS)):
            idle_polls.store(idle_polls.load() + 1)
            ticket = next_ticket.atomic_load()
            is_in_present_step = ticket < (steps_done.atomic_load() + 1) * bands_per_step
            with code.when(is_in_present_step), code.when(next_ticket.atomic_increment_from(ticket)):
                self._sweep_band(ticket, bands_per_step)
                idle_polls.store(code.as_int64(0))
        job.counters.at(HAS_STALLED).atomic_add(1)

    def _sweep_band(self, ticket: Value, bands_per_step: Value) -> None:
        job = self._job
        step = ticket // bands_per_step
        first_row = ticket % bands_per_step * job.band_rows
        end_row = (first_row + job.band_rows).at_most(job.height)
        job.counters.at(HAS_BLOWN_UP).atomic_or(self._sweep(step, first_row, end_row))
        bands_done = job.counters.at(BANDS_DONE).atomic_add(1) + 1
        with self._code.when(bands_done.equals((step + 1) * bands_per_step)):
            self._end_shared_step(step)

    def _end_shared_step(self, step: Value) -> None:
        """Finish a step whose bands are all done, and then either open the next step or end the job."""
        code, job = self._code, self._job
        steps_done = job.counters.at(STEPS_DONE)
        is_finite = job.counters.at(HAS_BLOWN_UP).atomic_load().equals(0)
        goes_on = is_finite & (step + 1 < job.steps) & job.counters.at(HAS_STALLED).atomic_load().equals(0)
        with code.when(is_finite):
            self._finish(step)
        with code.when(goes_on):
            self._prepare(step + 1)
            steps_done.atomic_add(1)
        with code.when(~goes_on):
            # The order matters. Adding to `steps_done` would let threads take the next step's tickets, so those are
            # closed first. `IS_OVER` comes last, since a thread that sees it may at once read `steps_done`.
            job.counters.at(NEXT_TICKET).atomic_add(TICKETS_CLOSED)
            steps_done.atomic_add(is_finite.zero_extend(INT64))
            job.counters.at(IS_OVER).atomic_add(1)

    def _level(self, step: Value, ahead: int = 0) -> Value:
        """Return a pointer to the level that is the present at a step, or to its `NEXT` or `PAST`."""
        job = self._job
        return job.levels.at((job.now + step + ahead) % LEVELS * job.plane * job.channels)

    def _prepare(self, step: Value) -> None:
        job = self._job
        now = self._level(step)
        for index in self._code.range(0, job.zero_count):  # A start or a file may have left values on the border.
            now[job.zeros[index]] = self._code.constant(FLOAT, 0)
        self._copy_pairs(job.ghosts, job.ghost_count, source=now, target=now)
        self._copy_pairs(job.ghost_runs, job.ghost_run_count, source=now, target=now, lanes=LANES)

    def _sweep(self, step: Value, first_row: Value, end_row: Value) -> Value:
        first_cell = self._job.first_cell
        arguments = SweepArguments(
            job=self._job_pointer,
            now=self._level(step).at(first_cell),
            past=self._level(step, PAST).at(first_cell),
            new=self._level(step, NEXT).at(first_cell),
            step=step,
            first_row=first_row,
            end_row=end_row,
        )
        return self._code.call_address(self._job.sweep, *arguments)

    def _finish(self, step: Value) -> None:
        code, job = self._code, self._job
        now = self._level(step)
        new = self._level(step, NEXT)
        with code.when(job.scalars[GRAIN] > MIN_GRAIN):
            self._round_to_grain(new.at(job.first_cell))
        self._copy_pairs(job.border, job.border_count, source=now, target=new)
        for index in code.range(0, job.driven_count):
            new[job.driven[index]] = job.drives[step * job.driven_count + index]
        with code.when(job.history_rows > 0):
            self._record_history(step, now.at(job.first_cell), new.at(job.first_cell))
        job.scalars[TIME] += job.scalars[DT]

    def _copy_pairs(self, pairs: Value, count: Value, source: Value, target: Value, lanes: int = 0) -> None:
        """Copy cells by a table in which each pair is a place in the target and then a place in the source.

        Each pair copies one cell or, if `lanes` is given, so many in a row.
        """
        for index in self._code.range(0, count * 2, 2):
            target[pairs[index]] = source.at(pairs[index + 1]).load(lanes)

    def _round_to_grain(self, row: Value) -> None:
        """Round the cells of a 1D world toward zero, to multiples of the grain."""
        code, job = self._code, self._job
        grain = job.scalars[GRAIN]
        for channel in code.range(0, job.channels.at_most(MAX_GRAINY_CHANNELS)):
            for x in code.range(0, job.width):
                cell = row.at(channel * job.plane + x)
                grains = cell.load().float_to_double() / grain * GRAIN_MARGIN
                cell.store((code.maths("trunc", grains) * grain).double_to_float())

    def _record_history(self, step: Value, now: Value, new: Value) -> None:
        """Copy each channel of a 1D world into its history. A lone channel has its rate of change recorded too."""
        code, job = self._code, self._job
        row = ((job.generation + step) // job.steps_per_row + 1) % job.history_rows
        steps_per_time = (code.constant(DOUBLE, 1) / job.scalars[DT]).double_to_float()

        def history_row(channel: Value | int) -> Value:
            return job.history.at((job.history_rows * channel + row) * job.width)

        recorded_values, recorded_rates = history_row(0), history_row(1)

        def copy_with_rate(x: Value, lanes: int) -> None:
            cells = new.at(x).load(lanes)
            recorded_values[x] = cells
            recorded_rates[x] = (cells - now.at(x).load(lanes)) * steps_per_time.broadcast(lanes)

        def copy(source: Value, target: Value, x: Value, lanes: int) -> None:
            target[x] = source.at(x).load(lanes)

        with code.when(job.channels < 2):
            self._along_row(copy_with_rate)
        with code.when(job.channels > 1):
            for channel in code.range(0, job.channels):
                self._along_row(partial(copy, new.at(job.plane * channel), history_row(channel)))

    def _along_row(self, write_body: Callable[[Value, int], None]) -> None:
        """Loop over a row in whole vectors, and then over the cells left. The body gets a column and its lanes."""
        end_of_vectors = self._job.width // LANES * LANES
        for x in self._code.range(0, end_of_vectors, LANES):
            write_body(x, LANES)
        for x in self._code.range(end_of_vectors, self._job.width):
            write_body(x, 1)
