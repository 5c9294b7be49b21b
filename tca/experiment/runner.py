"""The simulation threads. Only they touch a running world: they keep it at its pace, and read it between steps."""

import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypeVar

from tca.errors import TcaError
from tca.experiment.pane import Pane
from tca.experiment.run import Run
from tca.experiment.simulation import Simulation
from tca.sim.jit.cores import cores

T = TypeVar("T")
LockstepGroup: TypeAlias = tuple[Pane, ...]

SLICE = 0.004
"""Seconds that a thread gives one world before it looks for a reading."""
REPLAY = 0.15
"""Seconds that a reading waits for a world that is being made again from its history."""


def on_a_thread(work: Callable[[], T]) -> Future[T]:
    """Unlike an executor's, this thread does not hold up the exit."""
    result: Future[T] = Future()
    result.set_running_or_notify_cancel()
    threading.Thread(target=_fulfil, args=(result, work), daemon=True).start()
    return result


def _fulfil(result: Future[T], work: Callable[[], T]) -> None:
    try:
        value = work()
    except Exception as error:
        result.set_exception(error)
    else:
        result.set_result(value)


def _read(pane: Pane, reader: Callable[[Simulation], T]) -> T:
    with pane.run.hold(REPLAY) as simulation:
        return reader(simulation)


def _may_compile(run: Run) -> bool:
    return not run.timer.has_run and run.history.recipe.rule.cost.needs_numba


def _healthy(group: LockstepGroup) -> list[Run]:
    return [pane.run for pane in group if not pane.run.fault]


def _step(group: LockstepGroup) -> None:
    """A world that fails is stopped, and the rest of its group go on."""
    timer = group[0].run.timer
    simulations: dict[Run, Simulation] = {}
    try:
        with ExitStack() as held:
            for run in _healthy(group):
                simulations[run] = held.enter_context(run.hold(SLICE))
            if any(simulation.is_behind for simulation in simulations.values()):
                timer.stop()
            else:
                timer.advance(list(simulations.values()), group[0].recipe, SLICE)
    except Exception as error:
        to_blame = [run for run, simulation in simulations.items() if simulation.fault is error]
        not_built = [run for run in _healthy(group) if run not in simulations]
        for run in to_blame or not_built[:1] or _healthy(group):
            run.fault = error


class ReadRequest(NamedTuple):
    pane: Pane
    reader: Callable[[Simulation], Any]
    result: Future[Any]


class Runner:
    def __init__(self, threads: int | None = None) -> None:
        self._changed = threading.Condition()
        self._groups: dict[Run, LockstepGroup] = {}
        self._readings: list[ReadRequest] = []
        self._busy: set[Run] = set()
        self._closed = False
        # At least two, so that the others carry on while one compiles.
        count = threads or min(max(2, cores()), 9)
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(count)]
        for thread in self._threads:
            thread.start()

    def play(self, groups: Sequence[LockstepGroup]) -> None:
        """Run these panes and no others. Each group goes at the pace of its first."""
        with self._changed:
            playing = {pane.run: group for group in groups for pane in group if not pane.recipe.rule.fault}
            going_on = {run.timer for run in playing}
            for run in self._groups:
                if run.timer not in going_on:
                    run.timer.stop()
            self._groups = playing
            self._changed.notify_all()

    def read(self, readers: Sequence[tuple[Pane, Callable[[Simulation], T]]]) -> list[Future[T]]:
        """Call each reader on its pane's world, as soon as that is between steps."""
        readings = [ReadRequest(pane, reader, Future()) for pane, reader in readers]
        with self._changed:
            self._readings += readings
            if self._closed:
                on_a_thread(self._work)
            self._changed.notify_all()
        return [reading.result for reading in readings]

    def snapshot(self, pane: Pane, patience: float = math.inf) -> Simulation:
        """A copy that any thread may use, with the pane's look. It blocks until the present step has ended.

        If the pane is replaying its history, the copy carries on with that for at most `patience` seconds.
        """
        twin = self.read([(pane, lambda simulation: Simulation(simulation.history, simulation))])[0].result()
        with suppress(TcaError, MemoryError):  # The pane itself will meet this too, and show it.
            twin.catch_up(patience)
        twin = twin.copy() if twin.is_behind else twin
        twin.world.recipe = replace(twin.world.recipe, look=pane.look)
        return twin

    def close(self, wait: bool = False) -> None:
        """Stop stepping. Readings are still made."""
        with self._changed:
            self._closed = True
            self._groups = {}
            self._changed.notify_all()
        for thread in self._threads if wait else ():
            thread.join()

    def _work(self) -> None:
        while job := self._claim():
            group, playing, readings = job
            had_run = group[0].run.timer.has_run
            self._perform(group, playing, readings)
            with self._changed:
                self._busy -= {pane.run for pane in group}
                if self._readings or self._closed or not had_run:
                    self._changed.notify_all()
            del job, group, readings  # Or an idle thread would keep a discarded world alive.

    def _claim(self) -> tuple[LockstepGroup, bool, list[ReadRequest]] | None:
        """Wait for work. Readings come first, then whichever group has waited longest."""
        with self._changed:
            while self._readings or not self._closed:
                wanted = (self._groups.get(r.pane.run, (r.pane,)) for r in self._readings)
                group = next(filter(self._is_free, wanted), None)
                wait = 0.0
                if group is None:
                    group, wait = self._most_due()
                if group is None or wait > 0:
                    self._changed.wait(wait or None)
                    continue
                runs = {pane.run for pane in group}
                self._busy |= runs
                readings = [reading for reading in self._readings if reading.pane.run in runs]
                self._readings = [reading for reading in self._readings if reading.pane.run not in runs]
                return group, group[0].run in self._groups, readings
        return None

    def _is_free(self, group: LockstepGroup) -> bool:
        return not any(pane.run in self._busy for pane in group)

    def _most_due(self) -> tuple[LockstepGroup | None, float]:
        def urgency(group: LockstepGroup) -> tuple[float, float]:
            timer = group[0].run.timer
            return max(0, timer.wait()), timer.last or 0

        # A first step may wait for the compiler. Only one thread at a time does, so that the rest keep running.
        compiling = any(map(_may_compile, self._busy))
        waiting = (t for run, t in self._groups.items() if run is t[0].run and _healthy(t) and self._is_free(t))
        able = (group for group in waiting if not (compiling and _may_compile(group[0].run)))
        group = min(able, key=urgency, default=None)
        return group, urgency(group)[0] if group else 0

    def _perform(self, group: LockstepGroup, playing: bool, readings: list[ReadRequest]) -> None:
        # A world that is behind is read as it stands: catching up could take any time.
        if playing and _healthy(group) and not (readings and group[0].run.timer.is_behind):
            _step(group)
        for pane, reader, result in readings:
            if result.set_running_or_notify_cancel():
                _fulfil(result, partial(_read, pane, reader))
