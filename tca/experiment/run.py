"""A run: a simulation that threads share, behind a lock.

Stepping alters a run, but a user's change makes a new one, so undo has only to put the old one back. The new run
copies the old world when a thread first needs it, so whoever makes the change does not wait.
"""

import math
import threading
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from tca.errors import TcaError
from tca.experiment.history import Checkpoint, Event, History
from tca.experiment.playback import StepTimer
from tca.experiment.simulation import Refusal, Simulation

HistoryChange: TypeAlias = Callable[[History], History]

MIN_WORLD_BYTES = 2**19
"""The memory that any world is counted as taking. An endless world's engine sets this aside before it has any cells."""


class _PendingCopy(NamedTuple):
    """How to make the world of a run that has not been needed yet."""

    source: "Run"
    """The run whose world is to be copied."""
    changes: tuple[HistoryChange, ...]
    """The changes to make to that run's history, in order."""


class Run:
    """A simulation and its lock. The simulation is made only when it is first needed, and can be freed again."""

    def __init__(self, history: History, timer: StepTimer, simulation: Simulation | None = None) -> None:
        self.history = history
        """The history as it was when the lock was last let go. It may be read without the lock."""
        self.timer = timer
        self.fault: Exception | None = None
        """The error that stopped the simulation, if one has."""
        self.refusal: Refusal | None = None
        """The last edit that could not be made. The lab clears this once it has told the user."""
        self._lock = threading.Lock()
        self._simulation = simulation
        self._pending: _PendingCopy | None = None

    def changed_by(self, change: HistoryChange, timer: StepTimer | None = None) -> "Run":
        """Return a new run whose history has been through `change`. This one is left as it is.

        `change` is called again when the world is copied, so it must have no side effects.
        """
        source, earlier_changes = self._pending or _PendingCopy(self, ())
        run = Run(change(self.history), timer or self.timer)
        run._pending = _PendingCopy(source, (*earlier_changes, change))
        return run

    @contextmanager
    def hold(self, replay_seconds: float = math.inf) -> Iterator[Simulation]:
        """Lock the simulation, and give it. If it is behind its history, it first replays for up to so many seconds."""
        with self._lock:
            if self._simulation is None:
                self._simulation = self._build()
            simulation = self._simulation
            try:
                self._catch_up(simulation, replay_seconds)
                yield simulation
            finally:
                self.refusal = simulation.refusal or self.refusal
                self.history = simulation.history
                simulation.refusal = None

    def _build(self) -> Simulation:
        if not self._pending:
            return Simulation(self.history)
        source, changes = self._pending
        with source._lock:
            # The source may have run on since the changes were asked for, so they are made again from where it is now.
            history = source.history
            for change in changes:
                history = change(history)
            try:
                simulation = Simulation(history, source._simulation)
            except TcaError as error:  # A restart whose first cells do not suit the present rule.
                simulation = Simulation(source.history, source._simulation)
                simulation.refusal = Refusal(error, history.recipe, is_new=True)
        # The simulation drops a refused event from its history. So if the two histories now differ in their newest
        # event, it is the newest that was refused, and not an older one that was met while replaying.
        if simulation.refusal and _newest_event(history) != _newest_event(simulation.history):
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
        """Build the simulation now. Raise if the world cannot be made, or if an edit in its history is refused."""
        with self.hold():
            pass
        if self.refusal:
            raise self.refusal.error

    @property
    def is_built(self) -> bool:
        """Whether the run has a world at present."""
        return self._simulation is not None

    @property
    def world_owner(self) -> "Run":
        """The run whose world this one has, or will copy."""
        pending = self._pending  # Another thread may clear it at any moment.
        return pending.source if pending else self

    @property
    def nbytes(self) -> int:
        """The memory that its world takes, not counting checkpoints."""
        simulation = self._simulation  # Another thread may free it at any moment.
        return max(simulation.world.nbytes, MIN_WORLD_BYTES) if simulation else 0

    def free_world(self, wanted_checkpoints: Container[Checkpoint]) -> None:
        """Free the world, and every checkpoint but the wanted ones. This does nothing while the run is locked."""
        if self._lock.acquire(blocking=False):
            self.history = self.history.with_only_checkpoints(wanted_checkpoints)
            self._simulation = None
            self._lock.release()


def _newest_event(history: History) -> Event | None:
    """Return the last event that has happened."""
    return history.events[history.events_done - 1] if history.events_done else None
