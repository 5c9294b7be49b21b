"""The simulation threads. Only they touch a running world: they keep it at its pace, and read it between steps.

Each thread repeats three things. It claims a group of panes that no other thread has, steps them for a few
milliseconds and serves any requests to read them, and lets them go.
"""

import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias, TypeVar

from tca.errors import TcaError
from tca.experiment.pane import Pane
from tca.experiment.run import Run
from tca.experiment.simulation import Simulation
from tca.sim.jit.cores import cores

T = TypeVar("T")
LockstepGroup: TypeAlias = tuple[Pane, ...]
"""Panes that stay at the same generation. The first one leads, and sets the pace."""

SLICE_SECONDS = 0.004
"""The time that a thread steps one group for, before it looks for requests to read."""
REPLAY_SECONDS = 0.15
"""The time that a request to read waits for a world that is being made again from its history."""
MIN_THREADS = 2
"""With two threads, the other panes carry on while one waits for the compiler."""
MAX_THREADS = 9
"""There are never more panes than this to keep threads busy."""


def start_on_thread(work: Callable[[], T]) -> Future[T]:
    """Start some work on a new thread. Unlike an executor's, this thread does not hold up the program's exit."""
    result: Future[T] = Future()
    result.set_running_or_notify_cancel()
    threading.Thread(target=_fulfil, args=(result, work), daemon=True).start()
    return result


def _fulfil(result: Future[T], work: Callable[[], T]) -> None:
    """Do some work, and put its value or its error into a future."""
    try:
        value = work()
    except Exception as error:
        result.set_exception(error)
    else:
        result.set_result(value)


class _ReadRequest(NamedTuple):
    """A function that is waiting to be called on a pane's simulation."""

    pane: Pane
    reader: Callable[[Simulation], Any]
    result: Future[Any]

    def serve(self) -> None:
        if self.result.set_running_or_notify_cancel():
            _fulfil(self.result, self._read)

    def _read(self) -> Any:
        with self.pane.run.hold(REPLAY_SECONDS) as simulation:
            return self.reader(simulation)


class _Claim(NamedTuple):
    """A group that one thread has to itself for a moment, and what is to be done with it."""

    group: LockstepGroup
    is_playing: bool
    requests: list[_ReadRequest]

    def carry_out(self) -> None:
        # A world that is behind is read as it stands, since catching up could take any time.
        reads_at_once = bool(self.requests) and self.group[0].run.timer.is_behind
        if self.is_playing and _healthy_runs(self.group) and not reads_at_once:
            _step_group(self.group)
        for request in self.requests:
            request.serve()


def _may_wait_for_compiler(run: Run) -> bool:
    return not run.timer.has_run and run.history.recipe.rule.cost.needs_numba


def _healthy_runs(group: LockstepGroup) -> list[Run]:
    return [pane.run for pane in group if not pane.run.fault]


def _step_group(group: LockstepGroup) -> None:
    """Step a group for one slice of time. A world that fails is stopped, and the rest of its group go on."""
    leader = group[0]
    simulations: dict[Run, Simulation] = {}
    try:
        with ExitStack() as locks:
            for run in _healthy_runs(group):
                simulations[run] = locks.enter_context(run.hold(SLICE_SECONDS))
            if any(simulation.is_behind for simulation in simulations.values()):
                leader.run.timer.stop()  # No steps fall due during a replay.
            else:
                leader.run.timer.advance(list(simulations.values()), leader.recipe, SLICE_SECONDS)
    except Exception as error:
        for run in _runs_to_blame(error, group, simulations):
            run.fault = error


def _runs_to_blame(error: Exception, group: LockstepGroup, simulations: dict[Run, Simulation]) -> list[Run]:
    """Find the run that failed in a step, or else the one that could not be built. If neither, blame them all."""
    failed = [run for run, simulation in simulations.items() if simulation.fault is error]
    not_reached = [run for run in _healthy_runs(group) if run not in simulations]
    return failed or not_reached[:1] or _healthy_runs(group)


def _urgency(group: LockstepGroup) -> tuple[float, float]:
    """Return a key that sorts groups by the seconds until they are due, and then by how long they have waited."""
    timer = group[0].run.timer
    return max(0, timer.seconds_to_wait()), timer.last_advanced or 0


class Runner:
    """The threads that step the panes that are playing, and read any pane on request."""

    def __init__(self, threads: int | None = None) -> None:
        self._changed = threading.Condition()
        """Guards the four attributes below, and wakes the threads when they change."""
        self._playing: dict[Run, LockstepGroup] = {}
        """The group of each run that is playing."""
        self._requests: list[_ReadRequest] = []
        self._claimed: set[Run] = set()
        self._is_closed = False
        thread_count = threads or min(max(MIN_THREADS, cores()), MAX_THREADS)
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(thread_count)]
        for thread in self._threads:
            thread.start()

    def play(self, groups: Sequence[LockstepGroup]) -> None:
        """Run these panes and no others. Each group goes at the pace of its first pane."""
        with self._changed:
            playing = {pane.run: group for group in groups for pane in group if not pane.recipe.rule.fault}
            # An edited pane has a new run but the same timer, which must keep running.
            timers_in_use = {run.timer for run in playing}
            for run in self._playing:
                if run.timer not in timers_in_use:
                    run.timer.stop()
            self._playing = playing
            self._changed.notify_all()

    def read(self, readers: Sequence[tuple[Pane, Callable[[Simulation], T]]]) -> list[Future[T]]:
        """Have each reader called on its pane's simulation, as soon as that is between steps. This does not block."""
        requests = [_ReadRequest(pane, reader, Future()) for pane, reader in readers]
        with self._changed:
            self._requests += requests
            if self._is_closed:  # The usual threads may have ended.
                start_on_thread(self._work)
            self._changed.notify_all()
        return [request.result for request in requests]

    def snapshot(self, pane: Pane, patience: float = math.inf) -> Simulation:
        """Return a copy of a pane's simulation, with the pane's look, that any thread may use.

        This blocks until the present step has ended. If the pane is replaying its history, the copy carries on with
        that for at most `patience` seconds, and then stands where it has got to.
        """
        (result,) = self.read([(pane, lambda simulation: Simulation(simulation.history, simulation))])
        copy = result.result()
        with suppress(TcaError, MemoryError):  # The pane itself will meet this error too, and show it.
            copy.catch_up(patience)
        if copy.is_behind:
            copy = copy.copy()
        copy.world.recipe = replace(copy.world.recipe, look=pane.look)
        return copy

    def close(self, wait: bool = False) -> None:
        """Stop stepping, and perhaps wait for the threads to end. Requests to read are still served."""
        with self._changed:
            self._is_closed = True
            self._playing = {}
            self._changed.notify_all()
        if wait:
            for thread in self._threads:
                thread.join()

    def _work(self) -> None:
        while claim := self._wait_for_claim():
            was_first_step = not claim.group[0].run.timer.has_run
            claim.carry_out()
            with self._changed:
                self._claimed -= {pane.run for pane in claim.group}
                # Other threads may be waiting for this group, or for their turn with the compiler.
                if self._requests or self._is_closed or was_first_step:
                    self._changed.notify_all()
            del claim  # Or an idle thread would keep a discarded world alive.

    def _wait_for_claim(self) -> _Claim | None:
        """Wait for work: first a request to read, and then the group that is most due. Return None once closed."""
        with self._changed:
            while self._requests or not self._is_closed:
                if group := self._group_to_read():
                    return self._claim(group)
                group = self._most_due_group()
                if group is None:
                    self._changed.wait()
                    continue
                wait_seconds = group[0].run.timer.seconds_to_wait()
                if wait_seconds <= 0:
                    return self._claim(group)
                self._changed.wait(wait_seconds)
        return None

    def _claim(self, group: LockstepGroup) -> _Claim:
        runs = {pane.run for pane in group}
        self._claimed |= runs
        requests = [request for request in self._requests if request.pane.run in runs]
        self._requests = [request for request in self._requests if request.pane.run not in runs]
        return _Claim(group, is_playing=group[0].run in self._playing, requests=requests)

    def _is_free(self, group: LockstepGroup) -> bool:
        return not any(pane.run in self._claimed for pane in group)

    def _group_to_read(self) -> LockstepGroup | None:
        """Find the group of the oldest request that can be served now. A pane that is not playing is its own group."""
        for request in self._requests:
            group = self._playing.get(request.pane.run, (request.pane,))
            if self._is_free(group):
                return group
        return None

    def _most_due_group(self) -> LockstepGroup | None:
        # A first step may wait for the compiler. Only one thread at a time does, so that the rest keep running.
        is_compiling = any(map(_may_wait_for_compiler, self._claimed))
        ready = []
        for run, group in self._playing.items():
            is_leader = run is group[0].run  # Each group is listed once for each of its panes.
            must_wait = is_compiling and _may_wait_for_compiler(run)
            if is_leader and not must_wait and _healthy_runs(group) and self._is_free(group):
                ready.append(group)
        return min(ready, key=_urgency, default=None)
