"""Decides when each frame is made, with which encoder, and whether it may be sent.

The lab, the screensaver and `preview --play` all use it. They sleep for `seconds_to_wait`, call `begin`, and make a
frame with `encoder`. They send it if `accept` and `is_safe` allow, and then call `sent`. Times are from `monotonic`.
"""

from collections.abc import Callable

from tca.sim.arrays import Array
from tca.terminal.encoder import Encoder
from tca.terminal.flash import FlashGuard
from tca.terminal.pacer import Pacer

RETRY_SECONDS = 2
"""After a change to a cheaper encoder, the better one is tried again this much later, or when the link speeds up."""


class FrameScheduler:
    def __init__(self, best: Encoder, fps: int, pacer: Pacer | None = None, guard: FlashGuard | None = None) -> None:
        self.best = best
        self.fps = fps
        self.pacer = pacer or Pacer()
        self.guard = guard
        self._due = self._lowered_at = 0.0
        self._downgrades = 0
        self._is_trying_better = False
        self._accepted: Encoder | None = None

    @property
    def encoder(self) -> Encoder:
        """For the next frame: the best that has lately fitted the link."""
        return (self.best, *self.best.cheaper)[min(self._downgrades, len(self.best.cheaper))]

    @property
    def sharpest(self) -> Encoder:
        """For a picture that stands still: the best of the same kind, so that the picture keeps its framing."""
        return next(each for each in (self.best, *self.best.cheaper) if each.name == self.encoder.name)

    def seconds_to_wait(self, now: float) -> float:
        return max(self._due - now, self.pacer.wait(now))

    def change_to(self, best: Encoder) -> None:
        if best != self.best:
            self.best = best
            self._downgrades = 0
            self._is_trying_better = False

    def hurry(self, now: float) -> None:
        """Make the next frame as soon as the link allows."""
        self._due = now

    def begin(self, now: float, write: Callable[[str], object]) -> bool:
        """Set the time of the next frame. Before the first, this times the link instead, and returns False."""
        if calibration := self.pacer.calibration(now):
            write(calibration)
            return False
        self._due = max(self._due, now - 0.5 / self.fps) + 1 / self.fps  # Make up at most half a frame.
        return True

    def accept(self, size: int, now: float) -> bool:
        """Whether a frame of `size` bytes fits the link. If not, `encoder` becomes cheaper, so make the frame again.

        The cheapest encoder is always accepted. After a small frame, a better encoder is tried for the next one.
        """
        # A better encoder has to fit with room to spare, or the two would take turns.
        budget = self.pacer.budget
        is_other_kind = self._accepted is not None and self._accepted.name != self.encoder.name
        share = 1 if not self._is_trying_better else 0.5 if is_other_kind else 0.85
        if size > budget * share and self._downgrades < len(self.best.cheaper):
            self._downgrades = self._downgrades + 1
            self._is_trying_better = False
            self._lowered_at = now
            return False
        self._accepted = self.encoder
        may_retry = now >= self._lowered_at + RETRY_SECONDS or self.pacer.sped_up_at > self._lowered_at
        self._is_trying_better = self._downgrades > 0 and may_retry and size < 0.7 * budget
        if self._is_trying_better:
            self._downgrades -= 1
        return True

    def is_safe(self, screen: Callable[[], Array], now: float) -> bool:
        """Whether a frame would not make the screen flash. `screen()` gives its brightness: see `flash.measures`."""
        return not self.guard or self.guard.admits(screen(), now)

    def sent(self, size: int, now: float) -> str:
        """Record a frame that is sent, and return the question for the terminal that must follow it."""
        return self.pacer.sent(size, now)
