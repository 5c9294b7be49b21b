"""The simulation threads. They keep worlds at their pace, and read them between steps."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypeVar

from tca.experiment.pane import Pane
from tca.experiment.run import Run
from tca.experiment.simulation import Simulation

T = TypeVar("T")
Troupe: TypeAlias = tuple[Pane, ...]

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


class Reading(NamedTuple):
    pane: Pane
    reader: Callable[[Simulation], Any]
    result: Future[Any]


class Runner:
    def __init__(self, threads: int | None = None) -> None:
        self._changed = threading.Condition()
        self._troupes: dict[Run, Troupe] = {}
        self._readings: list[Reading] = []
        self._busy: set[Run] = set()
        self._closed = False
        # At least two, so that the others carry on while one compiles.
        count = threads or min(max(2, os.cpu_count() or 1), 9)
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(count)]
        for thread in self._threads:
            thread.start()

    def play(self, troupes: Sequence[Troupe]) -> None:
        """Run these panes and no others. Each troupe goes at the pace of its first."""
        with self._changed:
            playing = {pane.run: troupe for troupe in troupes for pane in troupe if not pane.recipe.rule.fault}
            going_on = {run.metronome for run in playing}
            for run in self._troupes:
                if run.metronome not in going_on:
                    run.metronome.stop()
            self._troupes = playing
            self._changed.notify_all()

    def read(self, readers: Sequence[tuple[Pane, Callable[[Simulation], T]]]) -> list[Future[T]]:
        """Call each reader on its pane's world, as soon as that is between steps."""
        readings = [Reading(pane, reader, Future()) for pane, reader in readers]
        with self._changed:
            self._readings += readings
            self._changed.notify_all()
        return [reading.result for reading in readings]

    def close(self, wait: bool = False) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for thread in self._threads if wait else ():
            thread.join()

    def _work(self) -> None:
        while job := self._claim():
            troupe, playing, readings = job
            had_run = troupe[0].run.metronome.has_run
            self._perform(troupe, playing, readings)
            with self._changed:
                self._busy -= {pane.run for pane in troupe}
                if self._readings or not had_run:
                    self._changed.notify_all()
            del job, troupe, readings  # Or an idle thread would keep a discarded world alive.

    def _claim(self) -> tuple[Troupe, bool, list[Reading]] | None:
        """Wait for work. Readings come first, then whichever troupe has waited longest."""
        with self._changed:
            while not self._closed:
                wanted = (self._troupes.get(r.pane.run, (r.pane,)) for r in self._readings)
                troupe, wait = next(filter(self._is_free, wanted), None), 0.0
                if troupe is None:
                    troupe, wait = self._most_due()
                if troupe is None or wait > 0:
                    self._changed.wait(wait or None)
                    continue
                runs = {pane.run for pane in troupe}
                self._busy |= runs
                readings = [reading for reading in self._readings if reading.pane.run in runs]
                self._readings = [reading for reading in self._readings if reading.pane.run not in runs]
                return troupe, troupe[0].run in self._troupes, readings
        return None

    def _is_free(self, troupe: Troupe) -> bool:
        return not any(pane.run in self._busy for pane in troupe)

    def _most_due(self) -> tuple[Troupe | None, float]:
        def urgency(troupe: Troupe) -> tuple[float, float]:
            metronome = troupe[0].run.metronome
            return max(0, metronome.wait(troupe[0].recipe)), metronome.last or 0

        # A first step may wait for the compiler. One thread at a time is enough to spare for that.
        compiling = any(not run.metronome.has_run for run in self._busy)
        waiting = (t for run, t in self._troupes.items() if run is t[0].run and not run.fault and self._is_free(t))
        able = (troupe for troupe in waiting if troupe[0].run.metronome.has_run or not compiling)
        troupe = min(able, key=urgency, default=None)
        return troupe, urgency(troupe)[0] if troupe else 0

    def _perform(self, troupe: Troupe, playing: bool, readings: list[Reading]) -> None:
        run, recipe = troupe[0].run, troupe[0].recipe
        # A world that is behind is read as it stands: catching up could take any time.
        if playing and not run.fault and not (readings and run.metronome.is_behind):
            try:
                with ExitStack() as held:
                    simulations = [held.enter_context(pane.run.hold(SLICE)) for pane in troupe]
                    if any(simulation.is_behind for simulation in simulations):
                        run.metronome.stop()
                    else:
                        run.metronome.advance(simulations, recipe, SLICE)
            except Exception as error:
                run.fault = error
        for pane, reader, result in readings:
            if result.set_running_or_notify_cancel():
                _fulfil(result, partial(_read, pane, reader))
