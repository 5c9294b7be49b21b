"""Decides how many threads step a world, by trying. On a busy machine one is best, since each waits for the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from tca.sim.jit.cores import cores, is_any_idle

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

LEAST_SECONDS = 5e-5
"""The least that a thread must have to do in each pass."""
MOST_WASTE = 1.4
"""The time of all the threads together, over what one would have taken. More than this is a failure."""
MOST_LOSS = 3
"""Slices that failures in a row may cost. An idle core can take a tenth of a second to join in."""
WATCHED_SECONDS = 0.03
"""How long one thread runs before more are tried. That is several of the system's time slices."""
MIN_SHARE_OF_CORE = 0.8
"""A thread that gets less than this is taking turns with other work, so no core is idle."""
LONGEST_WAIT, LONGEST_RUN = 512, 64
"""In slices of a few milliseconds: before more threads are tried again, and before one alone is timed again."""


@dataclass
class ThreadCount:
    _threads: int = 1
    _seconds_alone: float = 0
    """For one visit to a tile or a cell."""
    _slices: int = 0
    _loss: float = 0
    _wait: int = 0
    """The slices until more threads are tried. Each failure makes the next wait longer."""
    _next_wait: int = 8
    _watched_seconds: float = 0
    _watched_own_seconds: float = 0
    """By the clock and by the thread's own time, of the slices that one thread has run since the last look at these."""

    def threads(self, pass_seconds: float) -> int:
        useful = int(pass_seconds / LEAST_SECONDS)
        return min(useful, self._threads, cores()) if useful > 1 and self._slices % LONGEST_RUN else 1

    def note(self, threads: int, visits: int, seconds: float, own_seconds: float) -> None:
        """A slice took `seconds` by the clock, and `own_seconds` of the calling thread's time."""
        self._slices += 1
        if threads == 1:
            # On some systems a thread's clock ticks more slowly than the slices go by.
            self._seconds_alone = min(own_seconds or seconds, seconds) / visits
        elif not self._seconds_alone or threads * seconds <= MOST_WASTE * self._seconds_alone * visits:
            self._loss = 0
        elif (loss := self._loss + max(0.1, seconds / self._seconds_alone / visits - 1)) < MOST_LOSS:
            self._loss = loss
            return
        else:
            self._loss = 0
            self._threads = 2 * threads // 3
            self._wait = self._next_wait
            self._next_wait = min(8 * self._next_wait, LONGEST_WAIT)
            return
        self._wait -= 1
        if threads > 1 and self._wait < -LONGEST_RUN // 8:
            self._next_wait = max(1, self._next_wait // 2)
        if self._wait <= 0 and threads == self._threads and (threads > 1 or self._sees_idle_core(seconds, own_seconds)):
            self._threads += 1 + threads // 4

    def _sees_idle_core(self, seconds: float, own_seconds: float) -> bool:
        """Count a slice of one thread, and say whether another might help. It cannot tell from a few slices."""
        self._watched_seconds += seconds
        self._watched_own_seconds += own_seconds
        if self._watched_seconds < WATCHED_SECONDS:
            return False
        share = self._watched_own_seconds / self._watched_seconds
        self._watched_seconds = self._watched_own_seconds = 0
        return share >= MIN_SHARE_OF_CORE and is_any_idle()


@cache
def _pool() -> "ThreadPoolExecutor":
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(max(1, cores() - 1))


def start_helpers(work: Callable[[], None], count: int) -> list["Future[None]"]:
    return [_pool().submit(work) for _ in range(count)]


def wait_for(helpers: list["Future[None]"]) -> None:
    """Those that have not begun are cancelled."""
    for helper in helpers:
        if not helper.cancel():
            helper.result()


def in_parts(work: Callable[[slice], None], parts: list[slice], threads: int) -> None:
    """Each thread takes the next part that is left."""
    left = iter(parts)

    def take_parts() -> None:
        for part in left:
            work(part)

    helpers = start_helpers(take_parts, threads - 1)
    take_parts()
    wait_for(helpers)
