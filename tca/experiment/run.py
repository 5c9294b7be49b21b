"""A simulation that threads share.

Stepping alters a run, but a user's change makes a new one, so undo has only to put the old one back. The new run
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
LEAST_BYTES = 2**19
"""What the engine of an endless world sets aside before it has any cells."""


class Run:
    def __init__(self, history: History, timer: StepTimer, simulation: Simulation | None = None) -> None:
        self.history = history
        """As it was at the end of the last `hold`. It may be read without the lock."""
        self.timer = timer
        self.fault: Exception | None = None
        """The error that stopped the simulation, if one has."""
        self.refusal: Refusal | None = None
        """The last edit that could not be made. The lab clears this once it has told the user."""
        self._lock = threading.Lock()
        self._simulation = simulation
        self._pending: tuple[Run, tuple[Change, ...]] | None = None
        """The run to copy from, and the changes to make to its history. None once the simulation is built."""

    def then(self, change: Change, timer: StepTimer | None = None) -> "Run":
        """A new run. `change` is called again when the world is copied, so it must have no side effects."""
        source, changes = self._pending or (self, ())
        run = Run(change(self.history), timer or self.timer)
        run._pending = source, (*changes, change)
        return run

    @contextmanager
    def hold(self, patience: float = math.inf) -> Iterator[Simulation]:
        """Lock the simulation, and give it. If it is behind its history, it first replays for `patience` seconds."""
        with self._lock:
            simulation = self._simulation = self._simulation or self._build()
            try:
                self._catch_up(simulation, patience)
                yield simulation
            finally:
                self.refusal = simulation.refusal or self.refusal
                self.history = simulation.history
                simulation.refusal = None

    def _build(self) -> Simulation:
        if not self._pending:
            return Simulation(self.history)
        source, changes = self._pending
        with source._lock:  # The source may have advanced since the changes were asked for.
            history = source.history
            for change in changes:
                history = change(history)
            try:
                simulation = Simulation(history, source._simulation)
            except TcaError as error:  # A restart whose first cells do not suit the present rule.
                simulation = Simulation(source.history, source._simulation)
                simulation.refusal = Refusal(error, history.recipe, is_new=True)
        newest = history.events[: history.events_done][-1:]
        if simulation.refusal and newest != simulation.history.events[: simulation.history.events_done][-1:]:
            simulation.refusal = simulation.refusal._replace(is_new=True)
        self.refusal = simulation.refusal
        self.history = simulation.history
        self._pending = None
        return simulation

    def _catch_up(self, simulation: Simulation, seconds: float) -> None:
        try:
            if simulation.is_behind:
                simulation.catch_up(seconds)
        except (TcaError, MemoryError) as error:
            self.fault = error

    def build(self) -> None:
        """Build the simulation now. Raises if the world cannot be made, or if an edit in its history is refused."""
        with self.hold():
            pass
        if self.refusal:
            raise self.refusal.error

    @property
    def is_built(self) -> bool:
        return self._simulation is not None

    @property
    def world_owner(self) -> "Run":
        """The run whose world this one has, or will copy."""
        return (self._pending or (self,))[0]

    @property
    def nbytes(self) -> int:
        simulation = self._simulation
        return max(simulation.world.nbytes, LEAST_BYTES) if simulation else 0

    def release(self, keep: Container[Checkpoint]) -> None:
        """Free the world, and every checkpoint that is not in `keep`. This does nothing while the run is locked."""
        if self._lock.acquire(blocking=False):
            self.history = self.history.keeping(keep)
            self._simulation = None
            self._lock.release()
