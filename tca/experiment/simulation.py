"""A world that follows its history."""

import math
from dataclasses import replace
from time import monotonic
from typing import NamedTuple, Self

from tca.errors import TcaError
from tca.experiment.edits import Retune
from tca.experiment.history import CHECKPOINT_BYTES, Checkpoint, History
from tca.sim.recipe import Recipe
from tca.sim.world import World

CHECKPOINT_SECONDS = 0.5
"""Of stepping, between one checkpoint and the next."""
REWIND_DISTANCES = (4096, 512, 64, 8)
"""On the way to an earlier generation, checkpoints are left so far before it. Further steps back are then quick."""


class Refusal(NamedTuple):
    """A change that could not be made, and so is not in the history."""

    error: TcaError
    wanted: Recipe
    """What the pane would have run under."""
    is_new: bool = False
    """Whether it was the last change asked of the run, and not one that was met while replaying."""


class Simulation:
    """Only one thread at a time may use it."""

    world: World
    _events_done: int

    def __init__(self, history: History, nearby: "Simulation | None" = None) -> None:
        """It begins at the latest world that is known, perhaps a copy of `nearby`, and has then to `catch_up`."""
        self._history = history
        self.refusal: Refusal | None = None
        self.fault: Exception | None = None
        """The error that its last steps ended in, if they did."""
        self._seconds_since_checkpoint = 0.0
        known = [each for each in history.checkpoints if each.generation <= history.generation]
        if nearby and nearby._leads_to(history):
            known.insert(0, Checkpoint(nearby.generation, nearby._events_done, nearby.world.copy, 0))
        start = Checkpoint(history.start.first_generation, 0, history.start.create, 0)
        latest = max((*known, start), key=lambda each: (each.generation, each.events_done))
        self.world = latest.restore()
        self._events_done = latest.events_done
        is_rewound = history.generation < history.end
        self._stops = [history.generation - back for back in REWIND_DISTANCES] if is_rewound else []
        self._make_due_edits()

    @classmethod
    def of(cls, world: World) -> Self:
        """For a world that has only been stepped since it was made."""
        history = History.of(world.recipe).at(world.generation)
        simulation = cls(replace(history, checkpoints=(Checkpoint(world.generation, 0, lambda: world, 0),)))
        simulation._history = history
        return simulation

    @property
    def generation(self) -> int:
        return self.world.generation

    @property
    def history(self) -> History:
        if self.generation > self._history.generation:
            self._history = replace(self._history, generation=self.generation)
        return self._history

    @property
    def is_behind(self) -> bool:
        return self.generation < self._history.generation

    def _leads_to(self, history: History) -> bool:
        done = self._events_done
        is_same_past = history.start is self._history.start and history.events[:done] == self._history.events[:done]
        limits = [history.generation, *(event.generation for event in history.events[done : done + 1])]
        return is_same_past and self.generation <= min(limits)

    def copy(self) -> "Simulation":
        """Standing where its world is, even if that is behind."""
        return Simulation(self.history.at(self.generation), self)

    def catch_up(self, seconds: float = math.inf) -> None:
        try:
            deadline = monotonic() + seconds
            for stop in [stop for stop in self._stops if stop > self.generation]:
                self.advance(stop - self.generation, max(1e-3, deadline - monotonic()))
                if self.generation < stop:
                    return
                self._take_checkpoint()
            self.advance(max(0, self._history.generation - self.generation), max(1e-3, deadline - monotonic()))
        except (TcaError, MemoryError):
            self._history = self._history.at(self.generation)
            raise

    def step(self, steps: int = 1) -> None:
        self.advance(steps, math.inf)

    def advance(self, steps: int, seconds: float) -> int:
        """Take up to `steps`, for about `seconds`, and return how many were taken."""
        first = self.generation
        began = monotonic()
        while left := first + steps - self.generation:
            try:
                self.world.advance(self.steps_before_edit(left), min(seconds, 0.2))
            except Exception as error:
                self.fault = error
                raise
            self._make_due_edits()
            if monotonic() - began > seconds:
                break
        self._seconds_since_checkpoint += monotonic() - began
        if self._seconds_since_checkpoint > CHECKPOINT_SECONDS and self.generation > first:
            self._take_checkpoint()
        return self.generation - first

    def steps_before_edit(self, most: int) -> int:
        ahead = self._history.events[self._events_done : self._events_done + 1]
        return min(most, ahead[0].generation - self.generation) if ahead else most

    def reset(self) -> None:
        """Begin again, with the next seed."""
        recipe = self.history.recipe.without_resumed_cells
        fresh = Simulation(self.history.restarted(replace(recipe, seed=(recipe.seed + 1) % 2**64)))
        vars(self).update(vars(fresh))

    def _make_due_edits(self) -> None:
        while self._events_done < len(self._history.events):
            generation, edit = self._history.events[self._events_done]
            if generation > self.generation:
                return
            try:
                edit.apply(self.world)
            except TcaError as error:
                wanted = edit.applied_to(self.world.recipe) if isinstance(edit, Retune) else self.world.recipe
                self._history, self.refusal = self.history.without_event(self._events_done), Refusal(error, wanted)
                continue
            self._events_done += 1
            if isinstance(edit, Retune) and generation > self._history.generation:
                self._history = self._history.at(generation)

    def _take_checkpoint(self) -> None:
        began = monotonic()
        if self.world.nbytes < CHECKPOINT_BYTES:
            kept = self.world.copy()
            checkpoint = Checkpoint(self.generation, self._events_done, kept.copy, max(1, kept.nbytes))
            self._history = self.history.with_checkpoint(checkpoint)
        self._seconds_since_checkpoint = -50 * (monotonic() - began)  # So that copying takes at most 2% of the time.
