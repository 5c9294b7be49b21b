"""A simulation that threads share.

A change never alters a run. It makes a new one, so undo has only to put the old one back. The new run
copies the old world when a thread first needs it, so whoever makes the change does not wait.
"""

import math
import threading
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from tca.errors import TcaError
from tca.experiment.history import Checkpoint, History
from tca.experiment.playback import StepTimer
from tca.experiment.simulation import Refusal, Simulation

Change: TypeAlias = Callable[[History], History]


class Run:
    def __init__(self, history: History, timer: StepTimer, simulation: Simulation | None = None) -> None:
        self.history = history
        """As it was when a thread last let go of it. Any thread may read this."""
        self.timer = timer
        self.fault: Exception | None = None
        """What stopped it, if anything has."""
        self.refusal: Refusal | None = None
        """The last edit that could not be made, until the user has been told."""
        self._lock = threading.Lock()
        self._simulation = simulation
        self._pending: tuple[Run, tuple[Change, ...]] | None = None
        """The run that it continues from, and the changes to that, until a thread first needs it."""

    def then(self, change: Change, timer: StepTimer | None = None) -> "Run":
        source, changes = self._pending or (self, ())
        run = Run(change(self.history), timer or self.timer)
        run._pending = source, (*changes, change)
        return run

    @contextmanager
    def hold(self, patience: float = math.inf) -> Iterator[Simulation]:
        """For the runner: the simulation, between steps. It first replays for at most `patience` seconds."""
        with self._lock:
            simulation = self._simulation = self._simulation or self._begin()
            try:
                self._catch_up(simulation, patience)
                yield simulation
            finally:
                self.refusal, self.history = simulation.refusal or self.refusal, simulation.history
                simulation.refusal = None

    def _begin(self) -> Simulation:
        if not self._pending:
            return Simulation(self.history)
        source, changes = self._pending
        with source._lock:  # The source may have stepped on since the changes were asked for.
            history = source.history
            for change in changes:
                history = change(history)
            try:
                simulation = Simulation(history, source._simulation)
            except TcaError as error:  # A restart whose first cells do not suit the present rule.
                simulation = Simulation(source.history, source._simulation)
                simulation.refusal = Refusal(error, history.recipe, is_new=True)
        if simulation.refusal and history.events[-1:] != simulation.history.events[-1:]:
            simulation.refusal = simulation.refusal._replace(is_new=True)
        self.refusal, self.history, self._pending = simulation.refusal, simulation.history, None
        return simulation

    def _catch_up(self, simulation: Simulation, seconds: float) -> None:
        try:
            if simulation.is_behind:
                simulation.catch_up(seconds)
        except (TcaError, MemoryError) as error:
            self.fault = error

    def begin(self) -> None:
        """Make its world now, or raise the reason why that cannot be done."""
        with self.hold():
            pass
        if self.refusal:
            raise self.refusal.error

    @property
    def is_begun(self) -> bool:
        return self._simulation is not None

    @property
    def world_owner(self) -> "Run":
        """The run whose world this one has, or will copy."""
        return (self._pending or (self,))[0]

    @property
    def nbytes(self) -> int:
        simulation = self._simulation
        return simulation.world.nbytes if simulation else 0

    def release(self, keep: Container[Checkpoint]) -> None:
        """Free its world and its other checkpoints, unless a thread has it now. The history can make them again."""
        if self._lock.acquire(blocking=False):
            self.history, self._simulation = self.history.keeping(keep), None
            self._lock.release()
