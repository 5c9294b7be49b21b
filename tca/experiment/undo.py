"""Undo and redo."""

import math
import time
from dataclasses import dataclass
from typing import Literal, TypeAlias

from tca.experiment.family import RATES
from tca.experiment.history import Checkpoint
from tca.experiment.pane import Pane
from tca.experiment.run import Run

Mode: TypeAlias = Literal["free", "family", "sweep"]
"""Free panes run by themselves. A master with its mutants, or a ramp of values, is linked: its panes keep step."""
DEPTH = 1000
CELL_BYTES = 32 * 2**20
"""Moments past this give up their worlds. Undo then makes them again from their histories."""
GESTURE = 1.5
"""Seconds within which a repeated nudge counts as the same change."""


@dataclass(frozen=True)
class Moment:
    panes: tuple[Pane, ...]
    count: int
    """How many of the panes are on the board."""
    focus: int = 0
    label: str = ""
    """The change that led here."""
    mode: Mode = "free"
    rates: tuple[float, ...] = RATES
    work: int = 0
    """Which piece of work it belongs to. Each is kept as one experiment."""
    is_changed: bool = False
    """Whether the user has done more than look, since the last thing was opened."""


class UndoStack:
    def __init__(self, present: Moment) -> None:
        self.present = present
        self._past: list[Moment] = []
        self._future: list[Moment] = []
        self._gesture_ends = 0.0

    def push(self, moment: Moment, merge: bool = False) -> None:
        """Make `moment` the present. What was undone stays within redo's reach."""
        now = time.monotonic()
        repeats = (moment.label, moment.focus) == (self.present.label, self.present.focus)
        if not (merge and repeats and now < self._gesture_ends):
            self._past.append(self.present)
        self.present = moment
        self._gesture_ends = now + GESTURE * merge
        self._trim()

    def continue_gesture(self) -> None:
        """Let the next change merge with the last, however long ago that was."""
        self._gesture_ends = math.inf

    def undo(self) -> str | None:
        """Step back, and name the change that was undone."""
        label = self.present.label
        return label if self._move(self._past, self._future) else None

    def redo(self) -> str | None:
        return self.present.label if self._move(self._future, self._past) else None

    @property
    def depth(self) -> int:
        """A mark to retract to. When the past is full, the next change will push its oldest moment out."""
        return min(len(self._past), DEPTH - 1)

    def retract(self, depth: int) -> None:
        """Take back a change that was only a preview, and whatever has been built on it."""
        while len(self._past) > depth:
            self._move(self._past, [])

    def take_back(self, refused: Run) -> None:
        """Retract the last change, if that is the one that made this run."""
        if self._past and all(pane.run is not refused for pane in self._past[-1].panes):
            self._move(self._past, [])

    def _move(self, source: list[Moment], target: list[Moment]) -> bool:
        if not source:
            return False
        target.append(self.present)
        self.present = source.pop()
        self._gesture_ends = 0
        self._trim()
        return True

    def _trim(self) -> None:
        for moments in (self._past, self._future):
            del moments[:-DEPTH]
            runs = {pane.run.world_owner for moment in (self.present, *moments[-1:]) for pane in moment.panes}
            kept: set[Checkpoint] = {checkpoint for run in runs for checkpoint in run.history.checkpoints}
            held = 0
            for run in dict.fromkeys(pane.run.world_owner for moment in reversed(moments) for pane in moment.panes):
                if run not in runs:
                    own = set(run.history.checkpoints) - kept
                    held += run.nbytes + sum(checkpoint.nbytes for checkpoint in own)
                    if held > CELL_BYTES:
                        run.release(kept)
                    else:
                        kept |= own
