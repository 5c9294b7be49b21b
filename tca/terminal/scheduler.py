"""Decides when each frame is made, with which encoder, and whether it may be sent.

The lab, the screensaver and `preview --play` all follow it: `wait`, `begin`, then for each frame that they make
`fits`, `is_safe` and `sent`. Times are from `monotonic`.
"""

from collections.abc import Callable

from tca.sim.arrays import Array
from tca.terminal.encoder import Encoder
from tca.terminal.flash import FlashGuard
from tca.terminal.pacer import Pacer

RETRY_SECONDS = 2
"""From giving up an encoder until it is tried again."""


class FrameScheduler:
    def __init__(self, best: Encoder, fps: int, pacer: Pacer | None = None, guard: FlashGuard | None = None) -> None:
        self.best, self.fps, self.pacer, self.guard = best, fps, pacer or Pacer(), guard
        self._due = self._lowered_at = 0.0
        self._level, self._is_trying_better = 0, False

    @property
    def encoder(self) -> Encoder:
        """The best that the link can carry."""
        return (self.best, *self.best.cheaper)[min(self._level, len(self.best.cheaper))]

    def wait(self, now: float) -> float:
        """Seconds until the next frame should be made."""
        return max(self._due - now, self.pacer.wait(now))

    def hurry(self, now: float) -> None:
        """Make the next frame as soon as the link allows."""
        self._due = now

    def begin(self, now: float, write: Callable[[str], object]) -> bool:
        """Whether to make a frame now. Before the first, this sends something harmless, to time the link."""
        if calibration := self.pacer.calibration(now):
            write(calibration)
            return False
        self._due = max(self._due, now - 0.5 / self.fps) + 1 / self.fps
        return True

    def fits(self, size: int, now: float) -> bool:
        """Whether a frame of `size` bytes may go. If not, make it again with the new `encoder`."""
        # A better encoder has to fit with room to spare, or the picture would flicker between two.
        budget = self.pacer.budget
        if size > budget * (0.85 if self._is_trying_better else 1) and self._level < len(self.best.cheaper):
            self._level, self._is_trying_better, self._lowered_at = self._level + 1, False, now
            return False
        may_retry = now >= self._lowered_at + RETRY_SECONDS or self.pacer.sped_up_at > self._lowered_at
        self._is_trying_better = self._level > 0 and may_retry and size < 0.7 * budget
        self._level -= self._is_trying_better
        return True

    def is_safe(self, screen: Callable[[], Array], now: float) -> bool:
        """Whether a frame would not make the screen flash. `screen` gives its `measures`."""
        return not self.guard or self.guard.admits(screen(), now)

    def sent(self, size: int, now: float) -> str:
        """Note a frame, and return what must follow it."""
        return self.pacer.sent(size, now)
