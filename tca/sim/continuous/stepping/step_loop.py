"""The machine code that takes a field through its steps: edges, generators and history, round a rule's own sweep.

A sweep works out some rows of the next level. It is given the job, the first cell of the present, past and next
levels, the step, and its first and last row. It returns 1 if a cell has blown up, and otherwise 0.
"""

import ctypes
import platform
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import Generic, NamedTuple, TypeVar

from tca.sim.jit.assembly import Function, Value
from tca.sim.jit.machine import MachineCode
from tca.sim.jit.thread_count import start_helpers

T = TypeVar("T")
SWEEP = ("i64*", "float*", "float*", "float*", "i64", "i64", "i64")
LANES = 8
COUNTERS = 6
TICKETS, BANDS_DONE, STEPS_DONE, BLOWN, HAS_STALLED, IS_OVER = range(COUNTERS)
"""The counters that threads share."""
MAX_WAIT = 50_000
"""Looks at the counters, which take about a fifth of a millisecond."""
TIME, DT, GRAIN = range(3)
"""The job's scalars."""
FLUSH_TO_ZERO = 0x8040
_compiling = threading.Lock()
_loops: dict[bool, tuple[MachineCode, Callable[[bytes], int]]] = {}
"""By whether they are shared among threads."""


class Job(NamedTuple, Generic[T]):
    """Whole numbers, some of which are the addresses of arrays. Places in a level are counted in floats."""

    sweep: T
    width: T
    height: T
    stride: T
    plane: T
    channels: T
    first_cell: T
    seed: T
    zeros: T
    zero_count: T
    ghosts: T
    """Pairs of a place to fill and the place to copy it from. So is `border`."""
    ghost_count: T
    ghost_runs: T
    """The same, for `LANES` places in a row."""
    ghost_run_count: T
    border: T
    border_count: T
    driven: T
    driven_count: T
    history_rows: T
    steps_per_row: T
    levels: T
    now: T
    generation: T
    steps: T
    band_rows: T
    drives: T
    """For each step, a float for each place that is `driven`."""
    numbers: T
    numbers_stride: T
    """The floats that the sweep needs, and how far on they are at each step."""
    inputs: T
    """The addresses of more planes for the sweep to read, with no ghosts: three of diversity, and then the rings."""
    history: T
    scalars: T
    counters: T


POINTERS = {
    **dict.fromkeys(("zeros", "ghosts", "ghost_runs", "border", "driven", "inputs", "counters"), "i64*"),
    **dict.fromkeys(("levels", "drives", "numbers", "history"), "float*"),
    "scalars": "double*",
}


def job_at(address: Value) -> Job[Value]:
    fields = ((address[place], POINTERS.get(name)) for place, name in enumerate(Job._fields))
    return Job(*(value.cast("inttoptr", type) if type else value for value, type in fields))


class _Loop:
    def __init__(self, code: Function) -> None:
        self.code = code
        self.job = job_at(code.arguments[0])

    def level(self, step: Value, ahead: int = 0) -> Value:
        job = self.job
        return job.levels.at((job.now + step + ahead) % 3 * job.plane * job.channels)

    def _copy(self, pairs: Value, count: Value, source: Value, target: Value, lanes: int = 0) -> None:
        for pair in self.code.range(0, count * 2, 2):
            target[pairs[pair]] = source.at(pairs[pair + 1]).load(lanes)

    def _along_the_row(self, work: Callable[[Value, int], None]) -> None:
        """`work` is given a column, and how many cells to do from there."""
        whole = self.job.width // LANES * LANES
        for x in self.code.range(0, whole, LANES):
            work(x, LANES)
        for x in self.code.range(whole, self.job.width):
            work(x, 1)

    def prepare(self, step: Value) -> None:
        job = self.job
        now = self.level(step)
        for place in self.code.range(0, job.zero_count):  # A start or a file may have left values on the border.
            now[job.zeros[place]] = self.code.constant("float", 0)
        self._copy(job.ghosts, job.ghost_count, now, now)
        self._copy(job.ghost_runs, job.ghost_run_count, now, now, LANES)

    def sweep(self, step: Value, first: Value, last: Value) -> Value:
        levels = (self.level(step, ahead).at(self.job.first_cell) for ahead in (0, 2, 1))
        return self.code.call_address(self.job.sweep, self.code.arguments[0], *levels, step, first, last)

    def finish(self, step: Value) -> None:
        code, job = self.code, self.job
        now, new = self.level(step), self.level(step, 1)
        with code.when(job.scalars[GRAIN].compare("fcmp ogt", 1e-5)):
            self._coarsen(new.at(job.first_cell))
        self._copy(job.border, job.border_count, now, new)
        for place in code.range(0, job.driven_count):
            new[job.driven[place]] = job.drives[step * job.driven_count + place]
        with code.when(job.history_rows > 0):
            self._record(step, now.at(job.first_cell), new.at(job.first_cell))
        job.scalars[TIME] = job.scalars[TIME].apply("fadd", job.scalars[DT])

    def _coarsen(self, new: Value) -> None:
        code, job = self.code, self.job
        grain = job.scalars[GRAIN]
        for channel in code.range(0, job.channels.at_most(code.constant("i64", 2))):
            for x in code.range(0, job.width):
                cell = new.at(channel * job.plane + x)
                # The margin keeps a value that is already a multiple from slipping a grain on rounding.
                grains = cell.load().cast("fpext", "double").apply("fdiv", grain).apply("fmul", 1 + 2e-7)
                cell.store(code.call("double", "llvm.trunc.f64", grains).apply("fmul", grain).cast("fptrunc", "float"))

    def _record(self, step: Value, now: Value, new: Value) -> None:
        """Every channel. With only one, it also records how fast that is changing."""
        code, job = self.code, self.job
        row = ((job.generation + step) // job.steps_per_row + 1) % job.history_rows
        per_time = code.constant("double", 1).apply("fdiv", job.scalars[DT]).cast("fptrunc", "float")

        def target(channel: Value | int) -> Value:
            return job.history.at((job.history_rows * channel + row) * job.width)

        def copy(source: Value, target: Value, x: Value, lanes: int) -> None:
            target.at(x).store(source.at(x).load(lanes))

        def with_rate(x: Value, lanes: int) -> None:
            first.at(x).store(cells := new.at(x).load(lanes))
            second.at(x).store(cells.apply("fsub", now.at(x).load(lanes)).apply("fmul", per_time.spread(lanes)))

        first, second = target(0), target(1)
        with code.when(job.channels < 2):
            self._along_the_row(with_rate)
        with code.when(job.channels > 1):
            for channel in code.range(0, job.channels):
                self._along_the_row(partial(copy, new.at(job.plane * channel), target(channel)))

    def alone(self) -> None:
        code, job = self.code, self.job
        done, blown = job.counters.at(STEPS_DONE), job.counters.at(BLOWN)
        with code.repeat_while(lambda: (done.load() < job.steps).apply("and", blown.load() < 1)):
            self.prepare(step := done.load())
            blown.store(self.sweep(step, code.constant("i64", 0), job.height))
            with code.when(blown.load() < 1):
                self.finish(step)
                done.store(step + 1)

    def shared(self) -> None:
        """Each thread takes the next ticket, which is for one band of rows in the present step.

        Whoever ends a step's last band finishes the step, so a thread that never starts holds up no other. A thread
        that has waited long returns, since another must have lost its core. That one ends the job after the step.
        """
        code, job = self.code, self.job
        tickets, done, has_stalled, is_over = map(job.counters.at, (TICKETS, STEPS_DONE, HAS_STALLED, IS_OVER))
        bands = (job.height + job.band_rows - 1) // job.band_rows
        zero = code.constant("i64", 0)
        waits = code.variable(zero)
        with code.repeat_while(lambda: (is_over.atomic_load() < 1) & (waits.load() < MAX_WAIT)):
            waits.store(waits.load() + 1)
            ticket = tickets.atomic_load()
            with code.when(ticket < (done.atomic_load() + 1) * bands), code.when(tickets.atomic_count_on(ticket)):
                self._sweep_band(ticket, bands)
                waits.store(zero)
        has_stalled.atomic("add", 1)

    def _sweep_band(self, ticket: Value, bands: Value) -> None:
        code, job = self.code, self.job
        bands_done, done, blown = map(job.counters.at, (BANDS_DONE, STEPS_DONE, BLOWN))
        has_stalled, is_over = map(job.counters.at, (HAS_STALLED, IS_OVER))
        step, first = ticket // bands, ticket % bands * job.band_rows
        blown.atomic("or", self.sweep(step, first, (first + job.band_rows).at_most(job.height)))
        with code.when((bands_done.atomic("add", 1) + 1).equals((step + 1) * bands)):
            is_sound = blown.atomic_load() < 1
            goes_on = is_sound & (step + 1 < job.steps) & (has_stalled.atomic_load() < 1)
            with code.when(is_sound):
                self.finish(step)
            with code.when(goes_on):
                self.prepare(step + 1)
                done.atomic("add", 1)
            with code.when(~goes_on):
                # No ticket can now be open, and whoever sees that the job is over may read how many steps were done.
                job.counters.at(TICKETS).atomic("add", 2**40)
                done.atomic("add", is_sound.cast("zext", "i64"))
                is_over.atomic("add", 1)


def _flushing_tiny_numbers(code: Function, work: Callable[[], None]) -> None:
    """Intel's processors are a hundred times slower with the numbers under 10⁻³⁸, unless told to take them for 0."""
    if platform.machine() != "x86_64":
        return work()
    mode = code.variable(code.constant("i32", 0))
    code.call("void", "llvm.x86.sse.stmxcsr", mode.cast("bitcast", "i8*"))
    flushing = code.variable(mode.load().apply("or", FLUSH_TO_ZERO))
    code.call("void", "llvm.x86.sse.ldmxcsr", flushing.cast("bitcast", "i8*"))
    work()
    code.call("void", "llvm.x86.sse.ldmxcsr", mode.cast("bitcast", "i8*"))
    return None


def source_of(is_shared: bool) -> str:
    code = Function("advance", "i64*")
    loop = _Loop(code)
    _flushing_tiny_numbers(code, loop.shared if is_shared else loop.alone)
    return str(code.finish(code.constant("i64", 0)))


def compile_loop(is_shared: bool) -> None:
    code = MachineCode(source_of(is_shared), "advance")
    # If two threads compile it at once, the first to finish wins, since its code may already be running.
    _loops.setdefault(is_shared, (code, ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)(code.address)))


def can_share() -> bool:
    """Whether the loop for several threads is compiled. If not, a helper compiles it while the world goes on."""
    if True not in _loops:
        _start_compiling_shared()
    return True in _loops


@cache
def _start_compiling_shared() -> None:
    start_helpers(partial(compile_loop, is_shared=True), 1)


def run(job: bytes, is_shared: bool) -> None:
    """It releases the GIL. For a shared job, the first step must have been prepared."""
    if is_shared not in _loops:
        with _compiling:
            if is_shared not in _loops:
                compile_loop(is_shared)
    _, advance = _loops[is_shared]
    advance(job)
