"""Decides how many threads step a world, by trying, and keeps the pool of helper threads.

Threads that share a world wait for each other after every *pass* over it. So if one loses its core, they all stop,
and on a busy machine a single thread is best. A world is run in *slices* of a few milliseconds, and each is timed:

- A world begins with one thread, which shows how long one *visit* takes alone. A visit is the caller's unit of work:
  the stepping of one tile of a discrete world, or one whole step of a continuous one.
- While that thread has a core to itself and another core is idle, more threads are tried, a few at a time.
- If several threads keep wasting time, a third of them are dropped, and the wait before the next try gets longer.
"""

# Some imports are inside functions, so that commands which do not need them start sooner.

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from tca.sim.jit.cores import cores, is_any_idle

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

MIN_SECONDS_PER_THREAD = 5e-5
"""The least work that each thread must have in a pass, to be worth its waiting."""
MAX_WASTE = 1.4
"""The most time that all the threads together may take, as a multiple of what one would have. More is a failure."""
MAX_LOST_SLICES = 3
"""The time, in slices, that failures in a row may cost before threads are dropped.

A slice that takes 1.5 times as long as one thread would have taken loses 0.5. Some loss is allowed because an idle core
can take 0.1 s to join in.
"""
MIN_LOSS_PER_FAILURE = 0.1
"""The slices that a failure is counted as losing, even if it was no slower by the clock than one thread."""
WATCHED_SECONDS = 0.03
"""How long one thread runs before more are tried. That is several of the system's own time slices."""
MIN_SHARE_OF_CORE = 0.8
"""A thread that gets less of a core than this is taking turns with other work, so no core is idle."""
FIRST_WAIT_SLICES = 8
"""The wait after the first time that threads are dropped."""
WAIT_GROWTH = 8
"""The factor by which each drop lengthens the next wait."""
MAX_WAIT_SLICES = 512
SLICES_TO_FORGIVE = 8
"""Once several threads have done well for this long after a wait, each further good slice halves the next wait."""
SLICES_BETWEEN_RETIMINGS = 64
"""One slice in so many is run by a single thread, since the cost of a visit changes as the world does."""


@dataclass
class ThreadCount:
    """Chooses the number of threads for each slice of one world's run, from the timings of the slices before."""

    _threads: int = 1
    _seconds_per_visit_alone: float = 0
    """How long a visit takes a single thread, or 0 until that has been timed."""
    _slices_run: int = 0
    _lost_slices: float = 0
    """The time that the present run of failures has cost."""
    _slices_to_wait: int = 0
    """The slices until more threads may be tried. It goes on counting down past 0."""
    _next_wait: int = FIRST_WAIT_SLICES
    _watched_seconds: float = 0
    """The time by the clock of the slices that a single thread has run since its share of a core was last judged."""
    _watched_thread_seconds: float = 0
    """The processor time that the thread got in those slices."""

    def threads(self, pass_seconds: float) -> int:
        """Choose the threads for the next slice, given about how long one pass would take a single thread."""
        useful_threads = int(pass_seconds / MIN_SECONDS_PER_THREAD)
        if useful_threads <= 1 or self._slices_run % SLICES_BETWEEN_RETIMINGS == 0:
            return 1
        return min(useful_threads, self._threads, cores())

    def record_slice(self, threads: int, visits: int, seconds: float, thread_seconds: float) -> None:
        """Record a slice, which took `seconds` by the clock and `thread_seconds` of the caller's processor time."""
        self._slices_run += 1
        if threads == 1:
            # On some systems a thread's clock ticks more slowly than the slices go by, and so may read 0.
            self._seconds_per_visit_alone = min(thread_seconds or seconds, seconds) / visits
        else:
            seconds_alone = self._seconds_per_visit_alone * visits
            if seconds_alone and threads * seconds > MAX_WASTE * seconds_alone:
                self._record_failure(threads, lost_slices=seconds / seconds_alone - 1)
                return
            self._lost_slices = 0

        self._slices_to_wait -= 1
        if threads > 1 and self._slices_to_wait < -SLICES_TO_FORGIVE:
            self._next_wait = max(1, self._next_wait // 2)
        may_try_more = self._slices_to_wait <= 0 and threads == self._threads
        if may_try_more and (threads > 1 or self._sees_idle_core(seconds, thread_seconds)):
            self._threads += 1 + threads // 4

    def _record_failure(self, threads: int, lost_slices: float) -> None:
        self._lost_slices += max(MIN_LOSS_PER_FAILURE, lost_slices)
        if self._lost_slices >= MAX_LOST_SLICES:
            self._lost_slices = 0
            self._threads = 2 * threads // 3
            self._slices_to_wait = self._next_wait
            self._next_wait = min(WAIT_GROWTH * self._next_wait, MAX_WAIT_SLICES)

    def _sees_idle_core(self, seconds: float, thread_seconds: float) -> bool:
        """Count a slice of one thread, and say whether another might help. A few slices are not enough to tell."""
        self._watched_seconds += seconds
        self._watched_thread_seconds += thread_seconds
        if self._watched_seconds < WATCHED_SECONDS:
            return False
        share_of_core = self._watched_thread_seconds / self._watched_seconds
        self._watched_seconds = 0
        self._watched_thread_seconds = 0
        return share_of_core >= MIN_SHARE_OF_CORE and is_any_idle()


@cache
def _helper_pool() -> "ThreadPoolExecutor":
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(max(1, cores() - 1))


def start_helpers(work: Callable[[], None], count: int) -> list["Future[None]"]:
    """Have so many helper threads each call a function, as soon as they are free."""
    return [_helper_pool().submit(work) for _ in range(count)]


def wait_for(helpers: list["Future[None]"]) -> None:
    """Wait for the helpers that have begun their work, and cancel the rest."""
    for helper in helpers:
        if not helper.cancel():
            helper.result()


def run_in_parts(work: Callable[[slice], None], parts: list[slice], threads: int) -> None:
    """Call a function on each part, with every thread taking the next part that is left."""
    remaining_parts = iter(parts)

    def take_parts() -> None:
        for part in remaining_parts:
            work(part)

    helpers = start_helpers(take_parts, threads - 1)
    take_parts()
    wait_for(helpers)
