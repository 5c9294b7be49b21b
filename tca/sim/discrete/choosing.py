"""Chooses between tiles and HashLife on the endless plane.

What tiles will cost can be measured at any moment. What HashLife will cost shows only by trying it, and it is
slowest at first. So it is charged for its time, and credited with what tiles would have taken for the same
generations. It runs for as long as its loss is a small share of what the whole job would cost with tiles.
"""

from dataclasses import dataclass

SHARE_OF_PAST, SHARE_OF_FUTURE = 0.08, 0.04
"""The future gets less, since most patterns calm down, and so cost less than they seem to."""
SHORTEST_TRIAL = 0.01
"""Seconds, as are all the numbers below."""


@dataclass
class Account:
    per_generation: float = 0
    """With tiles."""
    on_tiles: float = 0
    on_hashing: float = 0
    loss: float = 0
    """HashLife's. It is negative if HashLife is ahead."""

    @property
    def is_far_ahead(self) -> bool:
        return self.loss <= -SHORTEST_TRIAL

    def allowance(self, steps: int) -> float:
        """What HashLife may still lose, in a job of so many more steps."""
        future = min(steps, 2**200) * self.per_generation
        return SHARE_OF_PAST * self.on_tiles + SHARE_OF_FUTURE * future - self.loss

    def is_worth_trying(self, steps: int, to_hashlife: float, to_tiles: float) -> bool:
        """The last two are what it would take to move the cells. Each trial is longer than all before it."""
        return self.allowance(steps) + to_tiles > max(SHORTEST_TRIAL, 3 * to_hashlife, self.loss)

    def charge(self, seconds: float, generations: int, to_tiles: float) -> None:
        """A lead counts only so far, or it would hide that a pattern has turned chaotic."""
        self.on_hashing += seconds
        saved = min(generations, 2**200) * self.per_generation
        self.loss = max(self.loss + seconds - saved, -max(self.on_hashing / 4, SHORTEST_TRIAL, to_tiles))
