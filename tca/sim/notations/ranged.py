"""Larger than Life: rules whose cells count every neighbour within a range.

There are three spellings:

- Golly's, `R5,C0,M1,S34..58,B34..45,NM`, has one span each of survivals and births. M1 means that a cell counts itself.
- HROT ("higher-range outer-totalistic"), `R2,C0,S6-9,11,B7-8`, has any lists of counts, and no M.
- Kellie Evans's, `5,34,45,34,58`, is the range and the spans of births and survivals. It is read but never written.
"""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tca.errors import RuleError, TcaError
from tca.sim.arrays import Array, Random, one_of
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.discrete.lattice_steps import WeightedCountStep
from tca.sim.notations.counts import describe_count_changes, parse_counts, scan_fields, spell_counts
from tca.sim.notations.neighbourhoods import Neighbourhood, parse_neighbourhood
from tca.sim.rule import Rule

MAX_STATES = 256
SQUARE = "M"
"""The shape of a rule that names none: Moore's neighbourhood."""


@dataclass(frozen=True, kw_only=True)
class RangedRule(LatticeRule):
    """A Larger than Life rule: a cell lives or dies by how many cells are alive in a wide neighbourhood."""

    radius: int = 1
    survivals: frozenset[int]
    births: frozenset[int]
    shape: str = SQUARE
    """The spelling of the neighbourhood, without the N before it. `neighbourhoods.py` has the choices."""
    counts_itself: bool = False
    is_hrot: bool = False
    """Whether the rule is spelled in the HROT form, and not in Golly's."""

    look = {"pace": 15, "palette": "lagoon"}

    @cached_property
    def _neighbourhood(self) -> Neighbourhood:
        return parse_neighbourhood(self.shape, self.radius)

    @cached_property
    def weights(self) -> Array:  # type: ignore[override]
        return self._neighbourhood.weights

    @cached_property
    def reach(self) -> int:  # type: ignore[override]
        return len(self.weights) // 2

    @property
    def _middle_has_weight(self) -> bool:
        return bool(self.weights[self.reach, self.reach])

    @property
    def is_hexagonal(self) -> bool:  # type: ignore[override]
        return self._neighbourhood.tiling == "H"

    @property
    def _is_triangular(self) -> bool:
        return self._neighbourhood.tiling == "L"

    @property
    def is_uniform(self) -> bool:  # type: ignore[override]
        return not self._is_triangular

    @property
    def is_generations(self) -> bool:  # type: ignore[override]
        return self.states > 2

    @property
    def description(self) -> str:  # type: ignore[override]
        cells_with_middle = np.count_nonzero(self.weights) + (0 if self._middle_has_weight else 1)
        return f"Larger than Life: cells count a {self._neighbourhood.name} of {cells_with_middle}."

    @property
    def spelling(self) -> str:
        start = f"R{self.radius},C{self.states if self.states > 2 else 0}"
        if self.is_hrot:
            survivals = spell_counts(self.survivals, "-", 2)
            births = spell_counts(self.births, "-", 2)
            shape = "" if self.shape == SQUARE else f",N{self.shape}"
            return f"{start},S{survivals},B{births}{shape}"
        survivals = f"{min(self.survivals)}..{max(self.survivals)}"
        births = f"{min(self.births)}..{max(self.births)}"
        return f"{start},M{self.counts_itself:d},S{survivals},B{births},N{self.shape}"

    @property
    def _count_in_empty_space(self) -> int:
        state_weights = self._neighbourhood.state_weights
        return state_weights[0] * int(self.weights.sum()) if state_weights else 0

    @property
    def fills_empty_space(self) -> bool:
        return self._count_in_empty_space in self.births

    @property
    def needs_edges(self) -> bool:
        return self.fills_empty_space and (self.states > 2 or self._count_in_empty_space > 0)

    @property
    def is_plain(self) -> bool:
        """Whether only live cells count, no weight is negative, and empty space stays empty."""
        return not (self.fills_empty_space or self._neighbourhood.state_weights or self.weights.min() < 0)

    @property
    def _counts_itself_besides_weights(self) -> int:
        """1 if a live cell's count is one more than the weights give, because of M1. Custom weights ignore M1."""
        return int(self.counts_itself and not self._neighbourhood.is_weighted)

    @property
    def as_hrot(self) -> Self:
        """An equivalent rule in the HROT spelling, in which a cell never counts itself."""
        itself = self._counts_itself_besides_weights
        survivals = frozenset(count - itself for count in self.survivals if count >= itself)
        births = frozenset(count for count in self.births if count <= self._neighbourhood.max_total)
        return replace(self, survivals=survivals, births=births, counts_itself=False, is_hrot=True)

    @property
    def _added_middle_weight(self) -> int:
        """1 if the step fills the hole in the middle of the weights, since a solid shape is quicker to sum."""
        return int(not self._neighbourhood.is_weighted and not self._middle_has_weight)

    @cached_property
    def _turns(self) -> tuple[Array, ...]:
        """A table for each step of the rule's cycle, which says whether a cell is alive next.

        Each is indexed [whether the cell is alive now, the sum that the step works out].
        """
        sums = np.arange(self._neighbourhood.max_total + self._added_middle_weight + 1)
        counts_of_live_cell = sums - self._added_middle_weight + self._counts_itself_besides_weights
        lives = np.array([np.isin(sums, list(self.births)), np.isin(counts_of_live_cell, list(self.survivals))])
        if not self.fills_empty_space or self.needs_edges:
            return (lives,)

        # With birth on 0, each cell is kept as its difference from the background, so that empty space stays empty.
        # Inverting every cell swaps the two rows, and turns each sum into the highest sum minus itself.
        lives_given_inverted_cells = lives[::-1, ::-1]
        full_space_stays_full = lives[1, -1]
        if full_space_stays_full:
            return (~lives_given_inverted_cells,)
        return ~lives, lives_given_inverted_cells  # The background is full at every odd generation.

    @property
    def steps_in_cycle(self) -> int:
        return len(self._turns)

    @property
    def background_period(self) -> int:
        return self.steps_in_cycle

    def describe_step(self) -> WeightedCountStep:
        weights = self.weights.copy()
        weights[self.reach, self.reach] += self._added_middle_weight
        return WeightedCountStep(
            weights=weights,
            turns=self._turns,
            states=self.states,
            state_weights=self._neighbourhood.state_weights,
            is_triangular=self._is_triangular,
        )

    def difference(self, other: Rule) -> str:
        if not isinstance(other, RangedRule):
            return ""
        return describe_count_changes((self.births, other.births), (self.survivals, other.survivals))

    def mutated(self, rng: Random, strength: float) -> Self:
        """Move the ends of both spans of counts. Where a list of counts has gaps, toggle one beside those in use."""
        max_count = max(1, self._neighbourhood.max_total)

        def random_count_near(count: int, spread: int) -> int:
            moved = count + int(rng.integers(-spread, spread + 1))
            return min(max(moved, 1), max_count)

        def vary(counts: frozenset[int]) -> frozenset[int]:
            lowest, highest = min(counts, default=1), max(counts, default=1)
            has_gaps = 0 < len(counts) <= highest - lowest
            if has_gaps:
                return counts ^ {random_count_near(one_of(sorted(counts), rng), spread=1)}
            spread = max(1, round(strength * highest / 2))
            ends = random_count_near(lowest, spread), random_count_near(highest, spread)
            return frozenset(range(min(ends), max(ends) + 1))

        return replace(self, survivals=vary(self.survivals), births=vary(self.births))


def parse(text: str) -> RangedRule:
    if five_numbers := re.fullmatch(r"(\d+),(\d+),(\d+),(\d+),(\d+)", text, re.ASCII):
        return _parse_evans(*five_numbers.groups())
    radius, states, middle, survivals, births, shape = scan_fields(
        text,
        (r"R(\d{1,9})", "the range, as in R5"),
        (r",C(\d{1,9})", "the states, as in ,C0"),
        (r"(?:,M([01]))?", ""),
        (r",S([\d.,-]*?)(?=,[A-Z]|$)", "the survivals, as in ,S34..58"),
        (r",B([\d.,-]*?)(?=,[A-Z]|$)", "the births, as in ,B34..45"),
        (r"(?:,N(.+))?\Z", "the shape, such as ,NM for a square, ,NN for a diamond or ,NC for a circle"),
    )
    try:
        neighbourhood = parse_neighbourhood(shape[1] or SQUARE, int(radius[1]))
    except TcaError as error:
        culprit = radius if str(error).startswith("the range") else shape
        raise RuleError(culprit.start(1), str(error)) from None

    state_count = max(int(states[1]), 2)
    if state_count > MAX_STATES:
        raise RuleError(states.start(1), f"there are at most {MAX_STATES} states")
    if neighbourhood.state_weights and len(neighbourhood.state_weights) != state_count:
        raise RuleError(text.rindex(",") + 1, "there must be a weight for each state")

    is_hrot = middle[1] is None
    counts_itself = middle[1] == "1"
    for counts in (survivals, births):
        if not is_hrot and not re.fullmatch(r"\d+\.\.\d+", counts[1]):
            raise RuleError(counts.start(1), "with M0 or M1, counts are one span, as in 34..58")
    max_count = neighbourhood.max_total + int(counts_itself)
    dash = "-" if is_hrot else ".."
    return RangedRule(
        radius=int(radius[1]),
        states=state_count,
        survivals=parse_counts(text, *survivals.span(1), max_count, dash),
        births=parse_counts(text, *births.span(1), max_count, dash),
        shape=shape[1] or SQUARE,
        counts_itself=counts_itself,
        is_hrot=is_hrot,
    )


def _parse_evans(radius: str, min_birth: str, max_birth: str, min_survival: str, max_survival: str) -> RangedRule:
    try:
        return parse(f"R{radius},C0,M1,S{min_survival}..{max_survival},B{min_birth}..{max_birth},NM")
    except RuleError as error:  # Its place is in a text that the user never saw.
        raise RuleError(0, error.cause) from None
