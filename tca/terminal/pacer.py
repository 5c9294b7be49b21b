"""Keeps frames from queueing on a slow link, such as ssh over a poor network.

Writing to a terminal returns at once, however slow the link is, because the bytes wait in buffers on the way. If frames
were sent faster than the link carries them, the picture would fall seconds behind the keys. So each update ends with a
*probe*, which asks where the cursor is. The terminal replies only once it has drawn all that came before:

    time -->
    program sends     1         2              3            Update 3 has to wait for reply 1.
    link carries      [--- 1 ---][--- 2 ---]   [--- 3 ---]
    replies arrive                            1          2             3

The replies tell the pacer two things:

- When the next update may go. At most two are ever unanswered, so the link is seldom idle but no queue builds up.
- How many bytes the link carries in a second. The quickest reply so far gives the *round trip*, and the rest of any
  reply's delay is the time for which its update kept the link *busy*. That rate sets the budget for each update, and
  the `FrameScheduler` picks an encoder whose frames fit it.

The pacer keeps a queue of the unanswered updates, with the time and size of each, and the last three rates that it has
measured, of which it believes the highest. A session begins with three probes: a bare one to see whether the terminal
answers at all, another to time the round trip, and one after some filler to time the link. A terminal that never
answers is sent no more probes, and is limited only by the fixed rate, if one was given.
"""

import math
import threading
from collections import deque
from time import monotonic
from typing import NamedTuple

PROBE = "\x1b[6n"
FILLER = "\x1b[m" * 3000
"""Bytes that do nothing, to time the link before there is a frame to risk."""

MAX_SECONDS_PER_UPDATE = 0.14
"""The longest that one update may hold the link, and so about the longest that a key waits."""
FIRST_REPLY_SECONDS = 0.3
"""How long frames are held back for the first reply, before the terminal is taken to be one that does not answer."""
LOST_REPLY_SECONDS = 15
"""The time after which a reply is taken to have been lost."""
TIMER_MARGIN_SECONDS = 0.01
"""Added to a wait for that time, so that the caller does not wake just before it."""
HEAD_START_SECONDS = 0.02
"""How much too early an update may leave, so that the link never stands idle."""
DRAIN_POLL_SECONDS = 0.05

RATES_KEPT = 3
"""The number of measurements that are remembered, and so of slow replies in a row that it takes to lower the rate."""
MIN_BUSY_SECONDS = 0.0005
"""The least time that any update is counted as taking, so that no rate is infinite."""
BURST_BYTES = 4000
"""The size up to which an update shows nothing of the rate, since a link passes a short burst at once."""
MIN_SHARE_OF_BUDGET = 0.25
"""On a very slow link, an update that takes more than this share of the budget is timed, however small it is."""
JITTER_SECONDS = 0.04
"""A delay up to this long may be chance, and so is no evidence that the link is slow."""
STALL_SECONDS = 0.6
"""One update of more than `STALL_BYTES` that takes longer than this lowers the rate at once."""
STALL_BYTES = 20_000
SPEED_UP_FACTOR = 3
"""How many times faster the link must turn out to be, to count as having sped up."""


class _Update(NamedTuple):
    sent_at: float
    size: int
    """The number of bytes."""


class Pacer:
    """Times a terminal's link by its replies, and says when the next update may go and how large it may be.

    Times are from `monotonic`. Replies may be reported from another thread.
    """

    def __init__(self, max_bytes_per_second: float = math.inf, late_replies: int = 0) -> None:
        """Take a fixed limit on the rate, and the number of replies still to come to questions that others asked."""
        self._max_rate = max_bytes_per_second
        self._late_replies = late_replies
        self._changed = threading.Condition()
        self._unanswered: deque[_Update] = deque()
        self._measured_rates: deque[float] = deque(maxlen=RATES_KEPT)
        """The latest measurements of the link, in bytes a second."""
        self._round_trip_seconds = math.inf
        self._has_retimed_round_trip = False
        self._last_reply_at = 0.0
        self._link_free_at = 0.0
        self.sped_up_at = 0.0
        """The time at which the link last turned out to be much faster than it had been."""

    def begin_session(self, now: float) -> str:
        """Begin a session, and return the probe to send on taking the terminal."""
        with self._changed:
            self._unanswered = deque([_Update(now, size=0)])
        return PROBE

    def calibration(self, now: float) -> str:
        """Return the text to send in place of the next frame to time the link, or nothing if none is needed."""
        if not self.has_replied or self._measured_rates:
            return ""
        if not self._has_retimed_round_trip:  # The first reply was read late, since the program was busy starting.
            self._has_retimed_round_trip = True
            return self.record_update(0, now)
        return FILLER + self.record_update(len(FILLER), now)

    @property
    def has_replied(self) -> bool:
        """Whether the terminal has ever replied to a probe."""
        return self._round_trip_seconds < math.inf

    @property
    def unanswered(self) -> int:
        """The number of probes whose replies have not come."""
        return len(self._unanswered)

    @property
    def budget_bytes(self) -> float:
        """The most bytes that one update may have."""
        return MAX_SECONDS_PER_UPDATE * min(self._max_rate, self._link_rate)

    @property
    def _link_rate(self) -> float:
        """The bytes that the link carries in a second, which is infinite until it has been measured."""
        with self._changed:
            return max(self._measured_rates, default=math.inf)

    def seconds_to_wait(self, now: float) -> float:
        """Return the seconds until the next update may go, unless a reply comes sooner."""
        with self._changed:
            until_link_is_free = max(0, self._link_free_at - now)
            if not self._unanswered:
                return until_link_is_free
            waited_seconds = now - self._unanswered[0].sent_at
            if not self.has_replied:
                return max(FIRST_REPLY_SECONDS - waited_seconds, until_link_is_free)
            if waited_seconds > LOST_REPLY_SECONDS:
                self._unanswered.clear()
            max_unanswered = 2 if self._measured_rates else 1
            if len(self._unanswered) >= max_unanswered:
                return LOST_REPLY_SECONDS - waited_seconds + TIMER_MARGIN_SECONDS
            return until_link_is_free

    def record_update(self, size: int, now: float) -> str:
        """Record an update of so many bytes, and return the probe to follow it, if the terminal answers those."""
        with self._changed:
            self._link_free_at = now + max(size / self._max_rate, size / self._link_rate - HEAD_START_SECONDS)
            if not self.has_replied:
                return ""
            self._unanswered.append(_Update(now, size))
        return PROBE

    def record_reply(self, now: float) -> None:
        """Record that the terminal has replied to the oldest probe."""
        with self._changed:
            if self._late_replies:
                self._late_replies -= 1
                return
            if not self._unanswered:
                return
            update = self._unanswered.popleft()
            self._round_trip_seconds = min(self._round_trip_seconds, now - update.sent_at)
            # This is when the reply would have come if the update had been empty.
            earliest_reply_at = max(update.sent_at + self._round_trip_seconds, self._last_reply_at)
            self._last_reply_at = now
            self._measure_rate(update.size, max(now - earliest_reply_at, MIN_BUSY_SECONDS), now)
            self._changed.notify_all()

    def _measure_rate(self, size: int, busy_seconds: float, now: float) -> None:
        """Learn from an update that kept the link busy for so long.

        A quick reply shows only that the link is at least this fast, and a late reply to a small update may be jitter.
        So the rate is lowered only after three slow replies in a row, or one very slow one.
        """
        if size <= min(BURST_BYTES, self._link_rate * MAX_SECONDS_PER_UPDATE * MIN_SHARE_OF_BUDGET):
            return
        rate = size / busy_seconds
        if busy_seconds > STALL_SECONDS and size > STALL_BYTES:
            self._measured_rates.clear()
        if rate > SPEED_UP_FACTOR * self._link_rate:
            self.sped_up_at = now
        if busy_seconds > JITTER_SECONDS or rate > max(self._measured_rates, default=0):
            self._measured_rates.append(rate)

    def expects_replies(self, now: float) -> bool:
        """Say whether any reply is still likely to come."""
        with self._changed:
            if not self._unanswered:
                return False
            return self.has_replied or now - self._unanswered[0].sent_at < FIRST_REPLY_SECONDS

    def drain(self, timeout: float = 3) -> None:
        """Wait for the replies that are on their way, which would otherwise land in the shell."""
        deadline = monotonic() + timeout
        with self._changed:
            while self.expects_replies(monotonic()) and monotonic() < deadline:
                self._changed.wait(DRAIN_POLL_SECONDS)

    def forget_unanswered(self) -> None:
        """Stop expecting replies, because no more can come."""
        with self._changed:
            self._unanswered.clear()
