"""Larger than Life, and its HROT spelling: cells that count every neighbour within a range."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tca.errors import RuleError, TcaError
from tca.sim.arrays import Array, Random, one_of
from tca.sim.discrete.engines.lattice.counting import counting_step
from tca.sim.discrete.engines.lattice.step import Step
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.notations.counts import difference_of, parse_counts, scanned, spell_counts
from tca.sim.notations.neighbourhoods import Neighbourhood, neighbourhood_of
from tca.sim.rule import Rule


@dataclass(frozen=True, kw_only=True)
class RangedRule(LatticeRule):
    radius: int = 1
    survivals: frozenset[int]
    births: frozenset[int]
    shape: str = "M"
    counts_itself: bool = False
    is_hrot: bool = False
    look = {"pace": 15, "palette": "lagoon"}

    @cached_property
    def _neighbourhood(self) -> Neighbourhood:
        return neighbourhood_of(self.shape, self.radius)

    @cached_property
    def weights(self) -> Array:  # type: ignore[override]
        return self._neighbourhood.weights

    @cached_property
    def reach(self) -> int:  # type: ignore[override]
        return len(self.weights) // 2

    @property
    def is_hexagonal(self) -> bool:  # type: ignore[override]
        return self._neighbourhood.tiling == "H"

    @property
    def is_uniform(self) -> bool:  # type: ignore[override]
        return self._neighbourhood.tiling != "L"

    @property
    def description(self) -> str:  # type: ignore[override]
        cells = np.count_nonzero(self.weights) + (not self.weights[self.reach, self.reach])
        return f"Larger than Life: cells count a {self._neighbourhood.name} of {cells}."

    @property
    def spelling(self) -> str:
        start = f"R{self.radius},C{self.states if self.states > 2 else 0}"
        if self.is_hrot:
            survivals, births = (spell_counts(counts, "-", 2) for counts in (self.survivals, self.births))
            return f"{start},S{survivals},B{births}{f',N{self.shape}' if self.shape != 'M' else ''}"
        survivals, births = (f"{min(counts)}..{max(counts)}" for counts in (self.survivals, self.births))
        return f"{start},M{self.counts_itself:d},S{survivals},B{births},N{self.shape}"

    @property
    def _empty_count(self) -> int:
        return sum(self._neighbourhood.state_weights[:1]) * int(self.weights.sum())

    @property
    def fills_empty_space(self) -> bool:
        return self._empty_count in self.births

    @property
    def needs_edges(self) -> bool:
        return self.fills_empty_space and (self.states > 2 or self._empty_count > 0)

    @property
    def is_plain(self) -> bool:
        """Whether only live cells count, none for less than 0, and empty space stays empty."""
        return not (self.fills_empty_space or self._neighbourhood.state_weights or self.weights.min() < 0)

    @property
    def as_hrot(self) -> Self:
        itself = self.counts_itself and not self._neighbourhood.is_weighted
        survivals = frozenset(count - itself for count in self.survivals if count >= itself)
        births = frozenset(count for count in self.births if count <= self._neighbourhood.most)
        return replace(self, survivals=survivals, births=births, counts_itself=False, is_hrot=True)

    @property
    def _own_weight(self) -> int:
        """What is added to the middle of the weights. With the cell itself, a shape is quicker to sum."""
        return int(not self._neighbourhood.is_weighted and not self.weights[self.reach, self.reach])

    @cached_property
    def _alive(self) -> list[Array]:
        """For each step of the rule's cycle, whether a dead cell, and a live one, is alive next at each sum."""
        around = self._neighbourhood
        sums = np.arange(around.most + self._own_weight + 1)
        counts_if_alive = sums - self._own_weight + (self.counts_itself and not around.is_weighted)
        alive = np.array([np.isin(sums, list(self.births)), np.isin(counts_if_alive, list(self.survivals))])
        if self.fills_empty_space and not self.needs_edges:
            # With birth on 0, each cell is kept as its difference from the background, so empty space stays empty.
            return [~alive[::-1, ::-1]] if alive[1, -1] else [~alive, alive[::-1, ::-1]]
        return [alive]

    def new_step(self, odd: Self | None = None) -> Step:
        """`odd` makes every second step."""
        weights = self.weights.copy()
        weights[self.reach, self.reach] += self._own_weight
        by_state = self._neighbourhood.state_weights
        alive = self._alive + (odd._alive if odd else [])
        return counting_step(weights, alive, self.states, by_state, is_triangular=not self.is_uniform)

    @property
    def cycle(self) -> int:
        return len(self._alive)

    @property
    def background_period(self) -> int:
        return self.cycle

    @property
    def is_generations(self) -> bool:  # type: ignore[override]
        return self.states > 2

    def difference(self, other: Rule) -> str:
        if not isinstance(other, RangedRule):
            return ""
        return difference_of((self.births, other.births), (self.survivals, other.survivals))

    def variant(self, rng: Random, strength: float) -> Self:
        """Moves the ends of both spans of counts or, where they have gaps, toggles counts beside those in use."""
        most = max(1, self._neighbourhood.most)

        def near(count: int, spread: int) -> int:
            return min(max(count + int(rng.integers(-spread, spread + 1)), 1), most)

        def moved(counts: frozenset[int]) -> frozenset[int]:
            if counts and len(counts) <= max(counts) - min(counts):
                return counts ^ {near(one_of(sorted(counts), rng), 1)}
            spread = max(1, round(strength * max(counts, default=1) / 2))
            low, high = sorted(near(end(counts or [1]), spread) for end in (min, max))
            return frozenset(range(low, high + 1))

        return replace(self, survivals=moved(self.survivals), births=moved(self.births))


def parse(text: str) -> RangedRule:
    if short := re.fullmatch(r"(\d+),(\d+),(\d+),(\d+),(\d+)", text, re.ASCII):
        try:
            return parse("R{0},C0,M1,S{3}..{4},B{1}..{2},NM".format(*short.groups()))
        except RuleError as error:
            raise RuleError(0, error.cause) from None
    radius, states, middle, *counts, shape = scanned(
        text,
        (r"R(\d{1,9})", "the range, as in R5"),
        (r",C(\d{1,9})", "the states, as in ,C0"),
        (r"(?:,M([01]))?", ""),
        (r",S([\d.,-]*?)(?=,[A-Z]|$)", "the survivals, as in ,S34..58"),
        (r",B([\d.,-]*?)(?=,[A-Z]|$)", "the births, as in ,B34..45"),
        (r"(?:,N(.+))?\Z", "the shape, such as ,NM for a square, ,NN for a diamond or ,NC for a circle"),
    )
    try:
        around = neighbourhood_of(shape[1] or "M", int(radius[1]))
    except TcaError as error:
        raise RuleError(1 if str(error).startswith("the range") else shape.start(1), str(error)) from None
    if int(states[1]) > 256:
        raise RuleError(states.start(1), "there are at most 256 states")
    if around.state_weights and len(around.state_weights) != max(2, int(states[1])):
        raise RuleError(text.rindex(",") + 1, "there must be a weight for each state")
    for found in counts if middle[1] else ():
        if not re.fullmatch(r"\d+\.\.\d+", found[1]):
            raise RuleError(found.start(1), "with M0 or M1, counts are one span, as in 34..58")
    most = around.most + (middle[1] == "1")
    dash = ".." if middle[1] else "-"
    survivals, births = (parse_counts(text, *found.span(1), most, dash) for found in counts)
    return RangedRule(
        radius=int(radius[1]),
        states=max(int(states[1]), 2),
        survivals=survivals,
        births=births,
        shape=shape[1] or "M",
        counts_itself=middle[1] == "1",
        is_hrot=middle[1] is None,
    )
