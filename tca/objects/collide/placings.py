"""What would come of putting a stamp down beside some cells, and where it would give something clean."""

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

LIMITS, SECONDS = Limits(10_000, 2500), 0.5
MOST_CELLS, LONGEST_SIDE, FARTHEST = 20_000, 2000, 32
FEW = 2


class Scene:
    def __init__(self, cells: Pattern, rule: CellRule, generation: int) -> None:
        self._cells = cells
        self._rule = rule
        self._generation = generation

    def can_forecast(self, stamp: Pattern) -> bool:
        is_small = self._cells.population + stamp.population <= MOST_CELLS and max(stamp.bounds.size) <= LONGEST_SIDE
        return is_small and self._cells.population > 0 and stamp.highest_state < self._rule.states

    def _outcome(self, cells: Pattern) -> Identity:
        return outcome_of(cells, self._rule, LIMITS, SECONDS, self._generation)

    @cached_property
    def _alone(self) -> Identity:
        return self._outcome(self._cells)

    @property
    def settles(self) -> bool:
        return self._alone.settled_at is not None

    def _is_miss(self, together: Identity, stamp: Identity) -> bool:
        latest = max(self._alone.settled_at or 0, stamp.settled_at or 0)
        return together.settled_at == latest and _census(together) == _census(self._alone) + _census(stamp)

    def forecast(self, stamp: Pattern) -> str:
        found = self._outcome(self._cells | stamp)
        if found.settled_at is None:
            return "it would not settle soon" if found.kind == "unknown" else f"it would be a {found.kind}"
        if self._is_miss(found, self._outcome(stamp)):
            return "it would miss"
        left = _census(found)
        kept = left & _census(self._alone)
        others = f", beside {counted(kept.total(), 'other object')}" if kept.total() > FEW else ""
        words = in_words(commonest_first(left - kept if others else left), self._rule)
        return f"after {counted(found.settled_at - self._generation, 'generation')}: {words}{others}"

    def clean_placings(self, phases: Sequence[Pattern]) -> Iterator[tuple[int, tuple[int, int]] | None]:
        """The nearest first, a phase and a move for each outcome that has at most one new object.

        It gives None for each other placing that it tries, so that the caller can stop.
        """
        alone = [self._outcome(each) for each in phases]
        reach = self._rule.reach
        zones = [each.zone(reach) for each in phases]
        moves = sorted(product(range(-FARTHEST, FARTHEST + 1), repeat=2), key=lambda move: move[0] ** 2 + move[1] ** 2)
        here = self._outcome(self._cells | phases[0])
        shown = [] if here.settled_at is None or self._is_miss(here, alone[0]) else [_census(here)]
        for (x, y), (number, phase) in product(moves, enumerate(phases)):
            stamp = phase.moved((x, y))
            if self._cells.within(stamp.bounds.grown(reach))[zones[number]].any():
                continue
            found = self._outcome(self._cells | stamp)
            left = _census(found)
            is_clean = found.settled_at is not None and (left - _census(self._alone)).total() <= 1
            if is_clean and left not in shown and not self._is_miss(found, alone[number]):
                shown.append(left)
                yield number, (x, y)
            else:
                yield None


def _census(identity: Identity) -> Counter[str]:
    return Counter(identity.census or {})
