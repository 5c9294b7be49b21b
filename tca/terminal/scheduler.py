"""Decides when each frame is made, with which encoder, and whether it may be sent.

The lab, the screensaver and `preview --play` all use it, in the same way:

1. Sleep for `seconds_to_wait`, and call `begin`.
2. Make a frame with `encoder`.
3. If `accept` refuses its size, make it again with the cheaper encoder that has now been chosen.
4. If `is_safe` allows, send it, followed by what `sent` returns.

The *link* is the way to the terminal, which may be slow, as over ssh. Its *budget* is the most bytes that one frame may
have, which the `Pacer` works out. Times are from `monotonic`.
"""

from collections.abc import Callable

from tca.sim.arrays import Array
from tca.terminal.encoder import Encoder
from tca.terminal.flash import FlashGuard
from tca.terminal.pacer import Pacer

RETRY_SECONDS = 2
"""After a change to a cheaper encoder, the better one is tried again this much later, or when the link speeds up."""
MAX_SHARE_TO_TRY_BETTER = 0.7
"""A better encoder is tried only after a frame that took less than this share of the link's budget."""
# A better encoder has to fit with room to spare, or it and the cheaper one would take turns.
MAX_SHARE_FOR_BETTER = 0.85
"""The share of the budget that a better encoder's first frame may take."""
MAX_SHARE_FOR_OTHER_KIND = 0.5
"""The share of the budget that a better encoder's first frame may take, if it is of another kind, such as images."""
MAX_FRAMES_MADE_UP = 0.5
"""How much of a late frame's delay is made up by bringing the next one forward."""


class FrameScheduler:
    """Times the frames for one terminal, and falls back on cheaper encoders when its link is too slow for the best."""

    def __init__(self, best: Encoder, fps: int, pacer: Pacer | None = None, guard: FlashGuard | None = None) -> None:
        self.best = best
        """The encoder to use when the link can carry it."""
        self.fps = fps
        self.pacer = pacer or Pacer()
        self.guard = guard
        self._next_frame_at = 0.0
        self._downgrades = 0
        """How many places down from the best the present encoder is."""
        self._downgraded_at = 0.0
        self._is_trying_better = False
        self._last_accepted: Encoder | None = None

    @property
    def _best_to_cheapest(self) -> tuple[Encoder, ...]:
        return (self.best, *self.best.cheaper)

    @property
    def encoder(self) -> Encoder:
        """The encoder for the next frame, which is the best that has lately fitted the link."""
        encoders = self._best_to_cheapest
        return encoders[min(self._downgrades, len(encoders) - 1)]

    @property
    def sharpest(self) -> Encoder:
        """The encoder for a still picture. It is the best of the present kind, so the picture keeps its framing."""
        return next(encoder for encoder in self._best_to_cheapest if encoder.name == self.encoder.name)

    def seconds_to_wait(self, now: float) -> float:
        return max(self._next_frame_at - now, self.pacer.seconds_to_wait(now))

    def change_to(self, best: Encoder) -> None:
        """Take another encoder as the best, and start again from that, unless it is the same."""
        if best != self.best:
            self.best = best
            self._downgrades = 0
            self._is_trying_better = False

    def hurry(self, now: float) -> None:
        """Make the next frame as soon as the link allows."""
        self._next_frame_at = now

    def begin(self, now: float, write: Callable[[str], object]) -> bool:
        """Set the time of the next frame. Before the first, this times the link instead, and returns False."""
        if calibration := self.pacer.calibration(now):
            write(calibration)
            return False
        this_frame_at = max(self._next_frame_at, now - MAX_FRAMES_MADE_UP / self.fps)
        self._next_frame_at = this_frame_at + 1 / self.fps
        return True

    def accept(self, size: int, now: float) -> bool:
        """Say whether a frame of so many bytes fits the link. If not, `encoder` becomes cheaper, so make it again.

        The cheapest encoder is always accepted. After a small frame, a better encoder is tried for the next one.
        """
        budget = self.pacer.budget_bytes
        has_cheaper = self._downgrades < len(self.best.cheaper)
        if has_cheaper and size > budget * self._allowed_share_of_budget():
            self._downgrades += 1
            self._downgraded_at = now
            self._is_trying_better = False
            return False
        self._last_accepted = self.encoder
        may_retry = now >= self._downgraded_at + RETRY_SECONDS or self.pacer.sped_up_at > self._downgraded_at
        self._is_trying_better = self._downgrades > 0 and may_retry and size < MAX_SHARE_TO_TRY_BETTER * budget
        if self._is_trying_better:
            self._downgrades -= 1
        return True

    def _allowed_share_of_budget(self) -> float:
        if not self._is_trying_better:
            return 1
        if self._last_accepted is not None and self._last_accepted.name != self.encoder.name:
            return MAX_SHARE_FOR_OTHER_KIND
        return MAX_SHARE_FOR_BETTER

    def is_safe(self, screen: Callable[[], Array], now: float) -> bool:
        """Say whether a frame would not make the screen flash. `screen()` gives its luminance and redness."""
        return self.guard is None or self.guard.admits(screen(), now)

    def sent(self, size: int, now: float) -> str:
        """Record a frame that is sent, and return the question for the terminal that must follow it."""
        return self.pacer.record_update(size, now)
