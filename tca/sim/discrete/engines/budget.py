"""Keeps the accounts of what tiles and HashLife have cost on one pattern, and says how much more HashLife may spend.

What tiles will cost can be measured at any moment. What HashLife will cost shows only by trying it, and it is slowest
at first, while it has nothing to remember. So it is run as a bet:

    loss       = the time spent in HashLife - the time that tiles would have taken for the same generations
    allowance  = share * (what the whole job would cost with tiles) - loss

HashLife runs for as long as its allowance is positive. The share is small where HashLife has been hopeless, as on a
soup, and larger where it has come close. So a bad bet slows a job by only that share, and a good one can make it
millions of times faster. A *job* is all the steps that have been asked for, and a *trial* is one spell in HashLife.
"""

from dataclasses import dataclass

MIN_SHARE = 0.04
"""The share of a job's cost with tiles that HashLife may lose, however badly it has done."""
MAX_SHARE = 0.3
"""The share of a job's cost with tiles that HashLife may lose, when it has come close to paying."""
SHARE_PER_RELATIVE_SPEED = 3
"""Between those limits, the share is this times HashLife's speed so far, as a fraction of the speed of tiles."""
MIN_TRIAL_SECONDS = 0.02
"""The shortest run of HashLife that says anything about it."""
MIN_ALLOWANCE_PER_MOVE = 3
"""A trial is worth while only if the allowance is so many times the cost of moving the cells into HashLife."""
HOPELESS_SLOWDOWN = 20
"""HashLife is hopeless on a pattern once it has been so many times slower than tiles."""
MAX_LEAD_SHARE = 0.25
"""HashLife's lead counts only up to this share of its time. More would hide that a pattern has turned chaotic."""

MIN_GROWTH_EXPONENT = -0.5
MAX_GROWTH_EXPONENT = 2
"""The cost of a generation is taken to go as a power of the pattern's age. It cannot outgrow the area it could fill."""
MAX_AGE_RATIO = 5
"""A trend in the cost is trusted only until the pattern is so many times its present age."""
MAX_COUNT = 2**200
"""More generations or cells than this are counted as this many, so that floats do not overflow."""


def _clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@dataclass
class EngineBudget:
    """The running totals from which the choice between tiles and HashLife is made, for one pattern."""

    tile_seconds_per_generation: float = 0
    """What one generation would take with tiles now. The space keeps this up to date."""
    generations: int = 0
    """The generations so far, by either engine."""
    tile_seconds: float = 0
    """What all those generations took with tiles, or would have taken."""
    hashlife_seconds: float = 0
    """The time spent in HashLife."""
    saved_tile_seconds: float = 0
    """What tiles would have taken for the generations that HashLife did."""
    loss_seconds: float = 0
    """How far HashLife is behind tiles, counting the time to move the cells. It is negative if HashLife is ahead."""

    @property
    def is_hashlife_far_ahead(self) -> bool:
        return self.loss_seconds <= -MIN_TRIAL_SECONDS

    @property
    def is_hashlife_hopeless(self) -> bool:
        has_had_a_trial = self.hashlife_seconds > MIN_TRIAL_SECONDS
        return has_had_a_trial and self.saved_tile_seconds < self.hashlife_seconds / HOPELESS_SLOWDOWN

    def _future_tile_seconds(self, steps: int) -> float:
        """Predict what tiles would take for so many more steps, if a rise or a fall in their cost goes on a while."""
        steps = min(steps, MAX_COUNT)
        at_present_rate = steps * self.tile_seconds_per_generation
        if self.tile_seconds < MIN_TRIAL_SECONDS / 2:  # There is too little history to show a trend.
            return at_present_rate
        # If the cost of a generation goes as age**k, then the present cost is k + 1 times the average so far.
        present_over_average = self.tile_seconds_per_generation * self.generations / self.tile_seconds
        exponent = _clamp(present_over_average - 1, MIN_GROWTH_EXPONENT, MAX_GROWTH_EXPONENT)
        age_ratio_at_halfway = min(1 + steps / self.generations / 2, MAX_AGE_RATIO)
        return float(at_present_rate * age_ratio_at_halfway**exponent)

    def allowance(self, steps: int) -> float:
        """Return the seconds that HashLife may still lose, in a job that has so many steps to go."""
        relative_speed = self.saved_tile_seconds / (self.hashlife_seconds or 1)
        share = _clamp(SHARE_PER_RELATIVE_SPEED * relative_speed, MIN_SHARE, MAX_SHARE)
        spent_on_tiles = max(0, self.tile_seconds - self.saved_tile_seconds)
        return share * (spent_on_tiles + self._future_tile_seconds(steps)) - self.loss_seconds

    def is_worth_trying(self, steps: int, seconds_to_hashlife: float, seconds_to_tiles: float) -> bool:
        """Tell whether to give HashLife a trial, given how long it would take to move the cells into each engine.

        The allowance must exceed the loss so far, so each trial is longer than all the trials before it.
        """
        needed = max(MIN_TRIAL_SECONDS, MIN_ALLOWANCE_PER_MOVE * seconds_to_hashlife, self.loss_seconds)
        return self.allowance(steps) + seconds_to_tiles > needed

    def count_generations(self, generations: int) -> float:
        """Note some generations, by either engine, and return the seconds that they cost with tiles."""
        seconds = min(generations, MAX_COUNT) * self.tile_seconds_per_generation
        self.generations = min(self.generations + generations, MAX_COUNT)
        self.tile_seconds += seconds
        return seconds

    def charge_hashlife(self, seconds: float, generations: int) -> None:
        """Note that HashLife has worked for some seconds, and has completed so many generations."""
        saved_seconds = self.count_generations(generations)
        self.hashlife_seconds += seconds
        self.saved_tile_seconds += saved_seconds
        max_lead = max(MAX_LEAD_SHARE * self.hashlife_seconds, MIN_TRIAL_SECONDS)
        self.loss_seconds = max(self.loss_seconds + seconds - saved_seconds, -max_lead)
