"""Keeps frames from queueing on a slow link.

Each update ends by asking where the cursor is. The reply says that the update has been drawn, which
tells both when the next may go and how many bytes the link carries in a second.
"""

import math
import threading
from collections import deque
from time import monotonic

PROBE = "\x1b[6n"
FILLER = "\x1b[m" * 3000
"""Bytes that do nothing, to time the link before there is a frame to risk."""

FRAME_SECONDS = 0.14
"""The longest that one update may hold the link, and so about the longest that a key waits."""
PATIENCE = 0.3
"""Seconds to wait for a first reply. A terminal that gives none gets a fixed rate."""
LOST = 15
"""Seconds after which a reply is taken to have been lost."""


class Pacer:
    """Times are from `monotonic`. Replies may be reported from another thread."""

    def __init__(self, most_per_second: float = math.inf, late_replies: int = 0) -> None:
        """`late_replies` are still to come from questions that were asked before this was made."""
        self._cap = most_per_second
        self._late_replies = late_replies
        self._changed = threading.Condition()
        self._unanswered: deque[tuple[float, int]] = deque()
        self._rates: deque[float] = deque(maxlen=3)
        self._round_trip = math.inf
        self._is_retimed = False
        self._last_reply = self._free_at = 0.0
        self.sped_up_at = 0.0
        """When the link last turned out to be much faster than it had been."""

    def opening(self, now: float) -> str:
        """What to send on taking the terminal."""
        with self._changed:
            self._unanswered = deque([(now, 0)])
        return PROBE

    def calibration(self, now: float) -> str:
        """What to send in place of the first frames, once the opening has been answered."""
        if not self.answers or self._rates:
            return ""
        if not self._is_retimed:  # The opening was answered while the program was busy starting, and so late.
            self._is_retimed = True
            return self.sent(0, now)
        return FILLER + self.sent(len(FILLER), now)

    @property
    def answers(self) -> bool:
        return self._round_trip < math.inf

    @property
    def unanswered(self) -> int:
        return len(self._unanswered)

    @property
    def budget(self) -> float:
        """The bytes that one update may have."""
        return FRAME_SECONDS * min(self._cap, self._rate)

    @property
    def _rate(self) -> float:
        with self._changed:
            return max(self._rates, default=math.inf)

    def wait(self, now: float) -> float:
        """Seconds until the next update may go, unless a reply comes sooner."""
        with self._changed:
            since = now - self._unanswered[0][0] if self._unanswered else 0
            if not self.answers:
                return max(0, PATIENCE - since if self._unanswered else 0, self._free_at - now)
            if since > LOST:
                self._unanswered.clear()
            if len(self._unanswered) > (1 if self._rates else 0):
                return LOST - since + 0.01
            return max(0, self._free_at - now)

    def sent(self, size: int, now: float) -> str:
        """Note an update, and return what must follow it."""
        with self._changed:
            # The next may leave a little early, so that the link never stands idle.
            self._free_at = now + max(size / self._cap, size / self._rate - 0.02)
            if not self.answers:
                return ""
            self._unanswered.append((now, size))
        return PROBE

    def answered(self, now: float) -> None:
        with self._changed:
            if self._late_replies or not self._unanswered:
                self._late_replies = max(0, self._late_replies - 1)
                return
            sent_at, size = self._unanswered.popleft()
            self._round_trip = min(self._round_trip, now - sent_at)
            busy = max(now - max(sent_at + self._round_trip, self._last_reply), 0.0005)
            self._last_reply = now
            # A quick reply shows only that the link is at least this fast, and a late reply to a small update may
            # be jitter. So the rate is lowered only after three slow replies in a row, or one very slow one.
            # A tiny update shows nothing, since a link passes a short burst at once.
            is_large = size > min(4000, self._rate * FRAME_SECONDS / 4)
            is_reliable = is_large and busy > 0.04
            if is_reliable and busy > 0.6 and size > 20_000:
                self._rates.clear()
            if is_large and size / busy > 3 * self._rate:
                self.sped_up_at = now
            if is_reliable or (is_large and size / busy > max(self._rates, default=0)):
                self._rates.append(size / busy)
            self._changed.notify_all()

    def expects_replies(self, now: float) -> bool:
        with self._changed:
            return bool(self._unanswered) and (self.answers or now - self._unanswered[0][0] < PATIENCE)

    def drain(self, timeout: float = 3) -> None:
        """Wait for the replies that are on their way, which would otherwise land in the shell."""
        deadline = monotonic() + timeout
        with self._changed:
            while self.expects_replies(now := monotonic()) and now < deadline:
                self._changed.wait(0.05)

    def forget(self) -> None:
        """No more replies can come."""
        with self._changed:
            self._unanswered.clear()
