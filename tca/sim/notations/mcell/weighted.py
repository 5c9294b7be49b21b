"""Weighted Life and Weighted Generations: each neighbour adds its own weight to the count."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tca.errors import RuleError, excerpt
from tca.sim.arrays import Array
from tca.sim.discrete.engines.lattice.counting import counting_step, extremes_of
from tca.sim.discrete.engines.lattice.step import Step
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.transitions import BLOCKS, CENTRE, Branches, Tables, life_cycle
from tca.sim.notations.counts import scanned
from tca.sim.notations.mcell.parts import STATES, PartedRule, RulePart, life_cycle_parts, within

PLACES = ("NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE")
HEAVIEST = 256


@dataclass(frozen=True, kw_only=True)
class WeightedRule(PartedRule, CellRule):
    place_weights: tuple[int, ...]
    """Of the 3x3 block, in reading order."""
    survivals: frozenset[int]
    births: frozenset[int]

    @property
    def weights(self) -> Array:  # type: ignore[override]
        return np.reshape(self.place_weights, (3, 3))

    def _weights_part(self, values: Sequence[int]) -> RulePart:
        return RulePart("place_weights", "weights", "W", values, lambda _: "What the cell in this place adds.", 3, None)


@dataclass(frozen=True, kw_only=True)
class WeightedLife(WeightedRule):
    description = "Weighted Life: each live neighbour adds the weight of its place."

    @property
    def spelling(self) -> str:
        weights = (f"{place}{weight}" for place, weight in zip(PLACES, self.place_weights, strict=True))
        totals = (
            f"R{mark}{total}" for mark, each in (("S", self.survivals), ("B", self.births)) for total in sorted(each)
        )
        return ",".join([*weights, f"HI{self.states if self.states > 2 else 0}", *totals])

    @property
    def is_hexagonal(self) -> bool:  # type: ignore[override]
        return [place for place, weight in enumerate(self.place_weights) if not weight and place != 4] == [2, 6]

    @cached_property
    def _totals(self) -> Array:
        """For each block."""
        return np.asarray(np.maximum(0, (BLOCKS[:, None] >> np.arange(8, -1, -1) & 1) @ self.place_weights))

    @property
    def parts(self) -> list[RulePart]:
        totals = sorted(set(self._totals[self._totals <= HEAVIEST].tolist()))
        weights = self._weights_part(range(-HEAVIEST, HEAVIEST + 1))
        return [weights, STATES, *life_cycle_parts(totals, "the weights add up to")]

    @property
    def needs_edges(self) -> bool:
        return 0 in self.births

    @cached_property
    def transition(self) -> Tables | Branches:
        births, survivals = (np.isin(self._totals, list(totals)) for totals in (self.births, self.survivals))
        return life_cycle([np.where(BLOCKS & CENTRE, survivals, births)], self.states)


@dataclass(frozen=True, kw_only=True)
class WeightedGenerations(WeightedRule, LatticeRule):
    state_weights: tuple[int, ...]
    description = "Weighted Generations: each neighbour adds the weight of its place times that of its state."

    @property
    def spelling(self) -> str:
        places = self.place_weights[:4] + self.place_weights[5:]
        lists = (self.state_weights, places, sorted(self.survivals), sorted(self.births))
        return "WeightedGen,C{},SW{},PW{},RS{},RB{}".format(self.states, *(";".join(map(str, each)) for each in lists))

    @property
    def _extremes(self) -> tuple[int, int]:
        return extremes_of(self.weights, self.state_weights)

    @property
    def parts(self) -> list[RulePart]:
        by_state = RulePart("state_weights", "states", "SW", range(17), "The weight of state {}.".format, 9, None)
        totals = life_cycle_parts(range(min(self._extremes[1], HEAVIEST) + 1), "the weights add up to")
        return [self._weights_part(range(-16, 17)), by_state, *totals]

    def nudged(self, part: RulePart, index: int, by: int) -> "WeightedGenerations":
        return self if (part.field, index) == ("place_weights", 4) else super().nudged(part, index, by)

    @property
    def needs_edges(self) -> bool:
        return self.state_weights[0] * sum(self.place_weights) in self.births

    def new_step(self) -> Step:
        low, high = self._extremes
        alive = np.array([np.isin(np.arange(low, high + 1), list(each)) for each in (self.births, self.survivals)])
        return counting_step(self.weights, [alive], self.states, self.state_weights, low)


def parse(text: str) -> WeightedRule:
    return _generations(text) if text.lower().startswith("weightedgen") else _life(text)


def _life(text: str) -> WeightedLife:
    numbers = {**dict.fromkeys(PLACES, 1), "ME": 0, "HI": 0}
    totals: dict[str, set[int]] = {"RS": set(), "RB": set()}
    given = set()
    for item in re.finditer("[^,]+", text):
        found = re.fullmatch(r"\s*([A-Z]{2})(-?[0-9]{1,9})\s*", item[0].upper())
        if not found or found[1] not in (*numbers, *totals):
            raise RuleError(
                item.start(), f"{excerpt(item[0], 12)} is none of {', '.join([*numbers, *totals])} with a number"
            )
        if found[1] in totals:
            totals[found[1]].add(within(found[2], 0, 9 * HEAVIEST, "a total", item.start() + 2))
        elif found[1] in given:
            raise RuleError(item.start(), f"{found[1]} comes twice")
        else:
            given.add(found[1])
            numbers[found[1]] = within(found[2], -HEAVIEST * (found[1] != "HI"), HEAVIEST, found[1], item.start() + 2)
    return WeightedLife(
        place_weights=tuple(numbers[place] for place in PLACES),
        states=max(2, numbers["HI"]),
        survivals=frozenset(totals["RS"]),
        births=frozenset(totals["RB"]),
    )


def _generations(text: str) -> WeightedGenerations:
    numbers = r"((?:-?\d{1,9}(?:;-?\d{1,9})*;?)?)"
    count, *lists = scanned(
        text,
        (r"WEIGHTEDGEN,C(\d{1,9})", "WeightedGen and the states, as in WeightedGen,C4"),
        (f",SW{numbers}", "a weight for each state, as in ,SW0;2;1;0"),
        (f",PW{numbers}", "the weights of the eight places, as in ,PW1;1;1;1;1;1;1;1"),
        (f",RS{numbers}", "the survivals, as in ,RS5;6;7"),
        (rf",RB{numbers}\Z", "the births, as in ,RB4"),
    )
    states = within(count[1], 2, 16, "the states", count.start(1))
    by_state, places, survivals, births = ([int(each) for each in re.findall(r"-?\d+", found[1])] for found in lists)
    for found, weights, wanted in ((lists[0], by_state, states), (lists[1], places, 8)):
        if len(weights) != wanted or max(map(abs, weights)) > HEAVIEST:
            raise RuleError(found.start(1), f"{wanted} weights belong here, of at most {HEAVIEST}")
    return WeightedGenerations(
        states=states,
        state_weights=tuple(by_state),
        place_weights=(*places[:4], 0, *places[4:]),
        survivals=frozenset(survivals),
        births=frozenset(births),
    )
