"""A simulation: a world that follows a history, making each edit as it reaches it."""

import math
from dataclasses import replace
from time import monotonic
from typing import NamedTuple, Self

from tca.errors import TcaError
from tca.experiment.edits import Retune
from tca.experiment.history import MAX_CHECKPOINT_BYTES, Checkpoint, History
from tca.sim.recipe import Recipe
from tca.sim.world import World

CHECKPOINT_SECONDS = 0.5
"""The time spent stepping between one checkpoint and the next."""
STEPPING_PER_COPYING = 50
"""The next checkpoint is put off by this many times what the last one took, so that copying costs at most 2%."""
REWIND_DISTANCES = (4096, 512, 64, 8)
"""On the way to an earlier generation, checkpoints are left so far before it, so further steps back are quick."""
MIN_REPLAY_SECONDS = 1e-3
"""A replay gets at least this long for each stretch, so that it always makes progress."""
MAX_WORLD_ADVANCE_SECONDS = 0.2
"""The most time that a world is given at once, so that a long run can be interrupted."""
SEED_LIMIT = 2**64
"""Seeds are below this."""


class Refusal(NamedTuple):
    """A change that could not be made, and so is not in the history."""

    error: TcaError
    wanted: Recipe
    """What the pane would have run under."""
    is_new: bool = False
    """Whether the change was the last one asked of the run, and not one that was met while replaying."""


class Simulation:
    """A world, and the history that it follows. Only one thread at a time may use it.

    A new simulation begins at the latest world that is known to lead to where its history stands. That is the start,
    a checkpoint, or a copy of `nearby`. It may therefore be behind, until `catch_up` is called.
    """

    def __init__(self, history: History, nearby: "Simulation | None" = None) -> None:
        self._history = history
        self.refusal: Refusal | None = None
        """The last edit that the world refused."""
        self.fault: Exception | None = None
        """The error that its last steps ended in, if they did."""
        self._seconds_since_checkpoint = 0.0
        checkpoint = _latest_checkpoint(history, nearby)
        self.world: World = checkpoint.restore()
        self._events_done: int = checkpoint.events_done
        is_rewound = history.generation < history.end
        self._rewind_stops = [history.generation - distance for distance in REWIND_DISTANCES] if is_rewound else []
        """The generations at which `catch_up` is to leave checkpoints."""
        self._make_due_edits()

    @classmethod
    def of(cls, world: World) -> Self:
        """Take over a world that has only been stepped, and not edited, since it was made."""
        history = History.of(world.recipe).at(world.generation)
        # This checkpoint gives the world itself and not a copy, so it must not stay in the history.
        handover = Checkpoint(world.generation, events_done=0, restore=lambda: world, nbytes=0)
        simulation = cls(replace(history, checkpoints=(handover,)))
        simulation._history = history
        return simulation

    @property
    def generation(self) -> int:
        return self.world.generation

    @property
    def history(self) -> History:
        """The history, brought up to the world's generation if the world has run on."""
        if self.generation > self._history.generation:
            self._history = replace(self._history, generation=self.generation)
        return self._history

    @property
    def is_behind(self) -> bool:
        """Whether the world has yet to reach the generation at which its history stands."""
        return self.generation < self._history.generation

    def leads_to(self, history: History) -> bool:
        """Say whether running on from this world would reach where another history stands."""
        done = self._events_done
        if history.start is not self._history.start or history.events[:done] != self._history.events[:done]:
            return False
        has_passed_next_event = done < len(history.events) and self.generation > history.events[done].generation
        return self.generation <= history.generation and not has_passed_next_event

    def as_checkpoint(self) -> Checkpoint:
        """Return a checkpoint that copies this very world, and so holds only until the world next changes."""
        return Checkpoint(self.generation, self._events_done, self.world.copy, nbytes=0)

    def copy(self) -> "Simulation":
        """Return a copy that stands where the world is, even if that is behind the history."""
        return Simulation(self.history.at(self.generation), self)

    def catch_up(self, seconds: float = math.inf) -> None:
        """Replay toward where the history stands, for about so many seconds.

        If that fails, the history is moved back to where the world has got to, and the error is raised.
        """
        deadline = monotonic() + seconds

        def replay_toward(generation: int) -> None:
            self.advance(max(0, generation - self.generation), max(MIN_REPLAY_SECONDS, deadline - monotonic()))

        try:
            for stop in self._rewind_stops:
                if stop > self.generation:
                    replay_toward(stop)
                    if self.generation < stop:
                        return
                    self._take_checkpoint()
            replay_toward(self._history.generation)
        except (TcaError, MemoryError):
            self._history = self._history.at(self.generation)
            raise

    def step(self, steps: int = 1) -> None:
        """Take so many steps, however long they take."""
        self.advance(steps, math.inf)

    def advance(self, steps: int, seconds: float) -> int:
        """Take up to `steps`, for about `seconds`, and return how many were taken."""
        first_generation = self.generation
        began = monotonic()
        while steps_left := first_generation + steps - self.generation:
            try:
                self.world.advance(self.steps_before_edit(steps_left), min(seconds, MAX_WORLD_ADVANCE_SECONDS))
            except Exception as error:
                self.fault = error
                raise
            self._make_due_edits()
            if monotonic() - began > seconds:
                break
        taken = self.generation - first_generation
        self._seconds_since_checkpoint += monotonic() - began
        if self._seconds_since_checkpoint > CHECKPOINT_SECONDS and taken > 0:
            self._take_checkpoint()
        return taken

    def steps_before_edit(self, max_steps: int) -> int:
        """Count the steps until the next edit is due, up to `max_steps`."""
        events = self._history.events
        if self._events_done >= len(events):
            return max_steps
        return min(max_steps, events[self._events_done].generation - self.generation)

    def reset(self) -> None:
        """Begin again, with the next seed."""
        recipe = self.history.recipe.without_resumed_cells
        recipe = replace(recipe, seed=(recipe.seed + 1) % SEED_LIMIT)
        fresh = Simulation(self.history.restarted(recipe))
        vars(self).update(vars(fresh))  # Others hold this object, so it takes on the new one's state.

    def _make_due_edits(self) -> None:
        """Make the edits up to the world's generation. One that the world refuses is dropped from the history."""
        while self._events_done < len(self._history.events):
            generation, edit = self._history.events[self._events_done]
            if generation > self.generation:
                return
            try:
                edit.apply(self.world)
            except TcaError as error:
                wanted = edit.applied_to(self.world.recipe) if isinstance(edit, Retune) else self.world.recipe
                self.refusal = Refusal(error, wanted)
                self._history = self.history.without_event(self._events_done)
                continue
            self._events_done += 1
            if isinstance(edit, Retune) and generation > self._history.generation:
                self._history = self._history.at(generation)  # This brings the history's recipe up to date.

    def _take_checkpoint(self) -> None:
        began = monotonic()
        if self.world.nbytes < MAX_CHECKPOINT_BYTES:
            copy = self.world.copy()
            nbytes = max(1, copy.nbytes)  # A size of 0 would mean that it is never dropped.
            checkpoint = Checkpoint(self.generation, self._events_done, copy.copy, nbytes)
            self._history = self.history.with_checkpoint(checkpoint)
        self._seconds_since_checkpoint = -STEPPING_PER_COPYING * (monotonic() - began)


def _latest_checkpoint(history: History, nearby: Simulation | None) -> Checkpoint:
    """Find the latest world that leads to where a history stands. On a tie, `nearby` is best, and the start worst."""
    checkpoints = [nearby.as_checkpoint()] if nearby and nearby.leads_to(history) else []
    checkpoints += [checkpoint for checkpoint in history.checkpoints if checkpoint.generation <= history.generation]
    checkpoints.append(Checkpoint(history.start.first_generation, 0, history.start.create, nbytes=0))
    return max(checkpoints, key=lambda checkpoint: (checkpoint.generation, checkpoint.events_done))
