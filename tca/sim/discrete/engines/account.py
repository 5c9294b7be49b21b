"""What tiles and HashLife have cost on one pattern, and how much more HashLife may spend.

What tiles will cost can be measured at any moment. What HashLife will cost shows only by trying it, and it is
slowest at first. So it is charged for its time, and credited with what tiles would have taken for the same
generations. It runs for as long as its loss is within a share of what the whole job would cost with tiles. The
share is small where it has been hopeless, as on a soup, and larger where it has come close.
"""

from dataclasses import dataclass

LEAST_SHARE, MOST_SHARE = 0.04, 0.3
SHORTEST_TRIAL = 0.02
"""Seconds. Every float here is in seconds too."""
COUNTLESS = 2**200
"""Generations. More than this are counted as this, so that floats do not overflow."""


@dataclass
class Account:
    per_generation: float = 0
    """With tiles, now."""
    generations: int = 0
    with_tiles: float = 0
    """What those generations took, or would have taken."""
    hashing: float = 0
    saved: float = 0
    """The time in HashLife, and what tiles would have taken instead."""
    loss: float = 0
    """HashLife's. It is negative if HashLife is ahead."""

    @property
    def is_far_ahead(self) -> bool:
        return self.loss <= -SHORTEST_TRIAL

    @property
    def is_hopeless(self) -> bool:
        return self.hashing > SHORTEST_TRIAL and self.saved < self.hashing / 20

    def _future(self, steps: int) -> float:
        """What tiles would take. If the cost has been growing or falling, it is taken to go on so for a while."""
        if self.with_tiles < SHORTEST_TRIAL / 2:
            return min(steps, COUNTLESS) * self.per_generation
        power = min(max(self.per_generation * self.generations / self.with_tiles - 1, -0.5), 2)
        return float(
            min(steps, COUNTLESS)
            * self.per_generation
            * min(1 + min(steps, COUNTLESS) / self.generations / 2, 5) ** power
        )

    def allowance(self, steps: int) -> float:
        """What HashLife may still lose, in a job of so many more steps."""
        share = min(max(3 * self.saved / (self.hashing or 1), LEAST_SHARE), MOST_SHARE)
        return share * (max(0, self.with_tiles - self.saved) + self._future(steps)) - self.loss

    def is_worth_trying(self, steps: int, to_hashlife: float, to_tiles: float) -> bool:
        """The last two are what it would take to move the cells. Each trial is longer than all before it."""
        return self.allowance(steps) + to_tiles > max(SHORTEST_TRIAL, 3 * to_hashlife, self.loss)

    def count(self, generations: int) -> float:
        """Note some generations, by either engine, and return their cost with tiles."""
        cost = min(generations, COUNTLESS) * self.per_generation
        self.generations, self.with_tiles = min(self.generations + generations, COUNTLESS), self.with_tiles + cost
        return cost

    def charge(self, seconds: float, generations: int) -> None:
        """For some work by HashLife. A lead counts only so far, or it would hide that a pattern has turned chaotic."""
        saved = self.count(generations)
        self.hashing, self.saved = self.hashing + seconds, self.saved + saved
        self.loss = max(self.loss + seconds - saved, -max(self.hashing / 4, SHORTEST_TRIAL))
