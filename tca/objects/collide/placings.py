"""Forecasts what would come of putting a stamp down beside some cells, and finds where that gives something clean.

A *stamp* is a pattern that the user is about to put down in the lab. A placing is *clean* if it settles, and leaves at
most one object that the cells would not have left anyway.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product

from tca.objects.identify.descriptions import in_words
from tca.objects.identify.identity import Identity, commonest_first
from tca.objects.soups.outcome import outcome_of
from tca.objects.soups.run import Limits
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.names import counted

FORECAST_LIMITS = Limits(generations=10_000, cells=2500)
FORECAST_SECONDS = 0.5
"""The time that one forecast may take where `outcome_of` has no quick way. It is short, as the user is waiting."""
MAX_POPULATION = 20_000
"""The most live cells, in the stamp and round it, for which a forecast is made."""
MAX_STAMP_SIDE = 2000
"""The longest side, in cells, of a stamp for which a forecast is made."""
MAX_MOVE = 32
"""The cells along each axis by which a stamp is moved, in the search for clean placings."""
MAX_BYSTANDERS_NAMED = 2
"""The most objects that would be there anyway that a forecast names. If there are more, it only counts them."""


class StampSurroundings:
    """The cells round the place where a stamp may be put down."""

    def __init__(self, cells: Pattern, rule: CellRule, generation: int) -> None:
        self._cells = cells
        self._rule = rule
        self._generation = generation

    def can_forecast(self, stamp: Pattern) -> bool:
        population = self._cells.population
        is_small = population + stamp.population <= MAX_POPULATION and max(stamp.bounds.size) <= MAX_STAMP_SIDE
        return is_small and population > 0 and stamp.highest_state < self._rule.states

    def _outcome_of(self, cells: Pattern) -> Identity:
        return outcome_of(cells, self._rule, FORECAST_LIMITS, FORECAST_SECONDS, self._generation)

    @cached_property
    def _without_stamp(self) -> Identity:
        return self._outcome_of(self._cells)

    @property
    def settles(self) -> bool:
        """True if the cells settle when they are left alone."""
        return self._without_stamp.settled_at is not None

    def _is_miss(self, together: Identity, stamp_alone: Identity) -> bool:
        """Test whether the stamp and the cells together end just as they would apart, and at the same time."""
        settled_apart_at = max(self._without_stamp.settled_at or 0, stamp_alone.settled_at or 0)
        if together.settled_at != settled_apart_at:
            return False
        return _objects_left(together) == _objects_left(self._without_stamp) + _objects_left(stamp_alone)

    def forecast(self, stamp: Pattern) -> str:
        """Say in a few words what would come of putting the stamp down where it is."""
        outcome = self._outcome_of(self._cells | stamp)
        if outcome.settled_at is None:
            return "it would not settle soon" if outcome.kind == "unknown" else f"it would be a {outcome.kind}"
        if self._is_miss(outcome, self._outcome_of(stamp)):
            return "it would miss"
        named = _objects_left(outcome)
        bystanders = named & _objects_left(self._without_stamp)
        ending = ""
        if bystanders.total() > MAX_BYSTANDERS_NAMED:
            named -= bystanders
            ending = f", beside {counted(bystanders.total(), 'other object')}"
        wait = counted(outcome.settled_at - self._generation, "generation")
        return f"after {wait}: {in_words(commonest_first(named), self._rule)}{ending}"

    def clean_placings(self, phases: Sequence[Pattern]) -> Iterator[tuple[int, tuple[int, int]] | None]:
        """Yield the index of a stamp's phase and a move, for each different outcome that has at most one new object.

        The nearest come first, and the outcome of the stamp as it now lies is left out. None is yielded for each other
        placing that is tried, so that the caller can stop.
        """
        reach = self._rule.reach
        outcomes_alone = [self._outcome_of(phase) for phase in phases]
        zones = [phase.mask_within_reach(reach) for phase in phases]
        offered: list[Counter[str]] = []
        unmoved = self._outcome_of(self._cells | phases[0])
        if unmoved.settled_at is not None and not self._is_miss(unmoved, outcomes_alone[0]):
            offered.append(_objects_left(unmoved))
        for move, (index, phase) in product(_moves_nearest_first(), enumerate(phases)):
            stamp = phase.moved(move)
            touches_cells = self._cells.within(stamp.bounds.grown(reach))[zones[index]].any()
            if touches_cells:
                continue
            outcome = self._outcome_of(self._cells | stamp)
            left = _objects_left(outcome)
            is_clean = outcome.settled_at is not None and (left - _objects_left(self._without_stamp)).total() <= 1
            if is_clean and left not in offered and not self._is_miss(outcome, outcomes_alone[index]):
                offered.append(left)
                yield index, move
            else:
                yield None


def _moves_nearest_first() -> list[tuple[int, int]]:
    distances = range(-MAX_MOVE, MAX_MOVE + 1)
    return sorted(product(distances, distances), key=lambda move: move[0] ** 2 + move[1] ** 2)


def _objects_left(outcome: Identity) -> Counter[str]:
    return Counter(outcome.census or {})
