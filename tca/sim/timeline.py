"""Undo and redo."""

import time
from dataclasses import dataclass, replace

from tca.sim.family import RATES
from tca.sim.pane import Pane, Run

DEPTH = 1000
CELL_BYTES = 48 * 2**20
"""Moments past this keep their recipes but not their cells, and come back at their start."""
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
    is_linked: bool = False
    rates: tuple[float, ...] = RATES


class Timeline:
    def __init__(self, present: Moment) -> None:
        self.present = present
        self._past: list[Moment] = []
        self._future: list[Moment] = []
        self._gesture_ends = 0.0

    @property
    def has_changed(self) -> bool:
        return bool(self._past or self._future)

    def push(self, moment: Moment, merge: bool = False) -> None:
        """Make `moment` the present. What was undone stays within redo's reach."""
        now = time.monotonic()
        repeats = (moment.label, moment.focus) == (self.present.label, self.present.focus)
        if not (merge and repeats and now < self._gesture_ends):
            self._past.append(self.present)
        self.present, self._gesture_ends = moment, now + GESTURE * merge
        self._trim()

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

    def _move(self, source: list[Moment], target: list[Moment]) -> bool:
        if not source:
            return False
        target.append(self.present)
        self.present, self._gesture_ends = source.pop(), 0
        return True

    def _trim(self) -> None:
        for moments in (self._past, self._future):
            del moments[:-DEPTH]
            seen = {pane.run for moment in (self.present, *moments[-1:]) for pane in moment.panes}
            restarted: dict[Run, Run] = {}
            held = 0
            for place in reversed(range(len(moments))):
                panes = moments[place].panes
                for pane in panes:
                    if pane.run not in seen:
                        seen.add(pane.run)
                        held += pane.run.nbytes
                        if held > CELL_BYTES and pane.run.nbytes:
                            restarted[pane.run] = Pane.start(pane.recipe).run
                if any(pane.run in restarted for pane in panes):
                    lighter = tuple(replace(pane, run=restarted.get(pane.run, pane.run)) for pane in panes)
                    moments[place] = replace(moments[place], panes=lighter)
