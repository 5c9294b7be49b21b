"""Undo and redo. Panes are immutable, so each step is just the panes as they were."""

import math
import time
from dataclasses import dataclass
from typing import Literal, TypeAlias

from tca.experiment.family import DEFAULT_MUTATION_RATES
from tca.experiment.history import Checkpoint
from tca.experiment.pane import Pane
from tca.experiment.run import Run

Mode: TypeAlias = Literal["free", "family", "sweep"]
"""How panes are related. Free ones run by themselves. A family of mutants or a sweep is linked, and keeps step."""

MAX_UNDO_STEPS = 1000
"""The most moments that can be undone, and the most that can be redone."""
MAX_WORLD_BYTES = 32 * 2**20
"""The memory for the worlds of past moments. Older ones give theirs up, and undo makes them again from histories."""
GESTURE_SECONDS = 1.5
"""A nudge that is repeated within this time counts as part of the same change."""


@dataclass(frozen=True)
class Moment:
    """One step of undo: the panes, and whatever else undo brings back."""

    panes: tuple[Pane, ...]
    count: int
    """How many of the panes are on the board. The rest wait until more are asked for."""
    focus: int = 0
    """The index of the pane that had the focus when the change was made."""
    label: str = ""
    """The name of the change that led here."""
    mode: Mode = "free"
    rates: tuple[float, ...] = DEFAULT_MUTATION_RATES
    """Each pane's mutation rate, for when it is one of a family."""
    work_number: int = 0
    """The number of the piece of work that it belongs to. The moments of one are autosaved as one experiment."""
    is_changed: bool = False
    """Whether the user has done more than look, since the last thing was opened."""


class UndoStack:
    """The present moment, with those before it and those that have been undone."""

    def __init__(self, present: Moment) -> None:
        self.present = present
        # In both lists, the moment nearest to the present is last.
        self._past: list[Moment] = []
        self._future: list[Moment] = []
        self._gesture_end_time = 0.0

    def push(self, moment: Moment, merge: bool = False) -> None:
        """Make `moment` the present. What was undone stays within redo's reach.

        If `merge`, it takes the place of a like change that was made just before, so that one undo takes back both.
        """
        now = time.monotonic()
        is_like_last = moment.label == self.present.label and moment.focus == self.present.focus
        continues_gesture = merge and is_like_last and now < self._gesture_end_time
        if not continues_gesture:
            self._past.append(self.present)
        self.present = moment
        self._gesture_end_time = now + GESTURE_SECONDS if merge else now
        self._trim()

    def continue_gesture(self) -> None:
        """Let the next change merge with the last, however long ago that was."""
        self._gesture_end_time = math.inf

    def undo(self) -> str | None:
        """Step back, and return the label of the change that was undone, or None if there was none."""
        label = self.present.label
        return label if self._move(source=self._past, target=self._future) else None

    def redo(self) -> str | None:
        """Step forward, and return the label of the change that was redone, or None if there was none."""
        return self.present.label if self._move(source=self._future, target=self._past) else None

    @property
    def depth(self) -> int:
        """A mark of the present, to which `retract` can come back after the next change."""
        # When the past is full, that change will push its oldest moment out.
        return min(len(self._past), MAX_UNDO_STEPS - 1)

    def retract(self, depth: int) -> None:
        """Take back a change that was only a preview, and whatever has been built on it. It cannot be redone."""
        while len(self._past) > depth:
            self._move(source=self._past, target=[])

    def take_back(self, refused: Run) -> None:
        """Retract the last change, if that is the one that made this run."""
        if self._past and all(pane.run is not refused for pane in self._past[-1].panes):
            self._move(source=self._past, target=[])

    def _move(self, source: list[Moment], target: list[Moment]) -> bool:
        """Take a new present from `source`, and put the old one on `target`. Return False if `source` is empty."""
        if not source:
            return False
        target.append(self.present)
        self.present = source.pop()
        self._gesture_end_time = 0
        self._trim()
        return True

    def _trim(self) -> None:
        for moments in (self._past, self._future):
            del moments[:-MAX_UNDO_STEPS]
            self._free_distant_worlds(moments)

    def _free_distant_worlds(self, moments: list[Moment]) -> None:
        """Go through some moments from the nearest outward, and free every world beyond the budget of memory.

        The present and the nearest moment are exempt, so that one undo or redo is always instant.
        """
        exempt_runs = set(_world_owners([self.present, *moments[-1:]]))
        # Runs share checkpoints, and each is counted only once.
        held_checkpoints: set[Checkpoint] = set()
        for run in exempt_runs:
            held_checkpoints.update(run.history.checkpoints)
        total_bytes = 0
        for run in _world_owners(moments[::-1]):
            if run in exempt_runs:
                continue
            new_checkpoints = set(run.history.checkpoints) - held_checkpoints
            total_bytes += run.nbytes + sum(checkpoint.nbytes for checkpoint in new_checkpoints)
            if total_bytes > MAX_WORLD_BYTES:
                run.free_world(held_checkpoints)
            else:
                held_checkpoints |= new_checkpoints


def _world_owners(moments: list[Moment]) -> list[Run]:
    """List the runs that hold the worlds of some moments, in order and each only once."""
    return list(dict.fromkeys(pane.run.world_owner for moment in moments for pane in moment.panes))
