"""Weighted Life and Weighted Generations: each neighbour adds its own weight to the count."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tca.errors import RuleError, excerpt
from tca.sim.arrays import Array
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.discrete.lattice_steps import WeightedCountStep, count_extremes
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.transitions import BLOCKS, CENTRE, Branches, Tables, compile_life_tables
from tca.sim.notations.counts import scan_fields
from tca.sim.notations.mcell.parts import STATES_PART, PartedRule, RulePart, life_cycle_parts, parse_in_range

PLACES = ("NW", "NN", "NE", "WW", "ME", "EE", "SW", "SS", "SE")
"""MCell's names for the places of a 3x3 block, in reading order."""
MIDDLE = PLACES.index("ME")
MAX_WEIGHT = 256
"""The largest size of a weight. It is also the largest total that the editor offers."""
MAX_TOTAL = len(PLACES) * MAX_WEIGHT
MAX_LIFE_STATES = 256
MAX_GENERATIONS_STATES = 16
MAX_OFFERED_GENERATIONS_WEIGHT = 16
"""The largest weight that the editor and mutation give to Weighted Generations. A spelling may have larger ones."""


@dataclass(frozen=True, kw_only=True)
class WeightedRule(PartedRule, CellRule):
    """A rule whose cells live or die by a total to which each place of the 3x3 block adds its own weight."""

    place_weights: tuple[int, ...]
    """The weight of each of the `PLACES`."""
    survivals: frozenset[int]
    """The totals at which a live cell survives."""
    births: frozenset[int]
    """The totals at which a cell is born."""

    @property
    def weights(self) -> Array:  # type: ignore[override]
        return np.reshape(self.place_weights, (3, 3))

    def _place_weights_part(self, max_weight: int) -> RulePart:
        values = range(-max_weight, max_weight + 1)
        explanation = "What the cell in this place adds."
        return RulePart("place_weights", "weights", "W", values, lambda _: explanation, columns=3, first_mutable=None)


@dataclass(frozen=True, kw_only=True)
class WeightedLife(WeightedRule):
    """A weighted rule in which only live cells count, spelled as in `NW1,NN2,…,SE1,HI0,RS3,RS4,RB3`."""

    description = "Weighted Life: each live neighbour adds the weight of its place."

    @property
    def spelling(self) -> str:
        items = [f"{place}{weight}" for place, weight in zip(PLACES, self.place_weights, strict=True)]
        items.append(f"HI{self.states if self.states > 2 else 0}")
        items += [f"RS{total}" for total in sorted(self.survivals)]
        items += [f"RB{total}" for total in sorted(self.births)]
        return ",".join(items)

    @property
    def is_hexagonal(self) -> bool:  # type: ignore[override]
        ignored = {place for place, weight in zip(PLACES, self.place_weights, strict=True) if not weight}
        return ignored - {"ME"} == {"NE", "SW"}

    @cached_property
    def _totals(self) -> Array:
        """The total for each of the 512 blocks, or ways to fill 3x3 cells. One that would be negative counts as 0."""
        bit_of_each_place = np.arange(len(PLACES))[::-1]
        is_alive = (BLOCKS[:, None] >> bit_of_each_place) & 1
        return np.asarray(np.maximum(0, is_alive @ self.place_weights))

    @property
    def parts(self) -> list[RulePart]:
        totals = sorted(set(self._totals[self._totals <= MAX_WEIGHT].tolist()))
        return [self._place_weights_part(MAX_WEIGHT), STATES_PART, *life_cycle_parts(totals, "the weights add up to")]

    @property
    def needs_edges(self) -> bool:
        return 0 in self.births

    @cached_property
    def transition(self) -> Tables | Branches:
        is_born = np.isin(self._totals, list(self.births))
        survives = np.isin(self._totals, list(self.survivals))
        return compile_life_tables([np.where(BLOCKS & CENTRE, survives, is_born)], self.states)


@dataclass(frozen=True, kw_only=True)
class WeightedGenerations(WeightedRule, LatticeRule):
    """A weighted rule in which each state has a weight too. The cell itself always has a weight of 0."""

    state_weights: tuple[int, ...]

    description = "Weighted Generations: each neighbour adds the weight of its place times that of its state."

    @property
    def spelling(self) -> str:
        def listed(numbers: Iterable[int]) -> str:
            return ";".join(map(str, numbers))

        neighbour_weights = self.place_weights[:MIDDLE] + self.place_weights[MIDDLE + 1 :]
        return (
            f"WeightedGen,C{self.states},SW{listed(self.state_weights)},PW{listed(neighbour_weights)},"
            f"RS{listed(sorted(self.survivals))},RB{listed(sorted(self.births))}"
        )

    @property
    def parts(self) -> list[RulePart]:
        def explain(state: int) -> str:
            return f"The weight of state {state}."

        offered_weights = range(MAX_OFFERED_GENERATIONS_WEIGHT + 1)
        _, highest_total = count_extremes(self.weights, self.state_weights)
        return [
            self._place_weights_part(MAX_OFFERED_GENERATIONS_WEIGHT),
            RulePart("state_weights", "states", "SW", offered_weights, explain, columns=9, first_mutable=None),
            *life_cycle_parts(range(min(highest_total, MAX_WEIGHT) + 1), "the weights add up to"),
        ]

    def nudged(self, part: RulePart, index: int, by: int) -> "WeightedGenerations":
        if part.field == "place_weights" and index == MIDDLE:  # The spelling has no weight for the cell itself.
            return self
        return super().nudged(part, index, by)

    @property
    def needs_edges(self) -> bool:
        total_in_empty_space = self.state_weights[0] * sum(self.place_weights)
        return total_in_empty_space in self.births

    def describe_step(self) -> WeightedCountStep:
        lowest, highest = count_extremes(self.weights, self.state_weights)
        totals = np.arange(lowest, highest + 1)
        lives = np.array([np.isin(totals, list(self.births)), np.isin(totals, list(self.survivals))])
        return WeightedCountStep(
            weights=self.weights,
            turns=(lives,),
            states=self.states,
            state_weights=self.state_weights,
            first_count=lowest,
        )


def parse(text: str) -> WeightedRule:
    return _parse_generations(text) if text.lower().startswith("weightedgen") else _parse_life(text)


def _parse_life(text: str) -> WeightedLife:
    """Read a list of items, each of which is two letters and a number. They may come in any order, or be left out."""
    settings = {**dict.fromkeys(PLACES, 1), "ME": 0, "HI": 0}  # HI is the number of states.
    totals: dict[str, set[int]] = {"RS": set(), "RB": set()}
    keys = [*settings, *totals]
    keys_given = set()
    for item in re.finditer("[^,]+", text):
        match = re.fullmatch(r"\s*([A-Z]{2})(-?[0-9]{1,9})\s*", item[0].upper())
        if not match or match[1] not in keys:
            raise RuleError(item.start(), f"{excerpt(item[0], 12)} is none of {', '.join(keys)} with a number")
        key, number = match.groups()
        number_place = item.start() + len(key)
        if key in totals:
            totals[key].add(parse_in_range(number, 0, MAX_TOTAL, "a total", number_place))
        elif key in keys_given:
            raise RuleError(item.start(), f"{key} comes twice")
        else:
            keys_given.add(key)
            low, high = (0, MAX_LIFE_STATES) if key == "HI" else (-MAX_WEIGHT, MAX_WEIGHT)
            settings[key] = parse_in_range(number, low, high, key, number_place)
    return WeightedLife(
        place_weights=tuple(settings[place] for place in PLACES),
        states=max(2, settings["HI"]),
        survivals=frozenset(totals["RS"]),
        births=frozenset(totals["RB"]),
    )


def _parse_generations(text: str) -> WeightedGenerations:
    number_list = r"((?:-?\d{1,9}(?:;-?\d{1,9})*;?)?)"
    state_count, state_list, place_list, survival_list, birth_list = scan_fields(
        text,
        (r"WEIGHTEDGEN,C(\d{1,9})", "WeightedGen and the states, as in WeightedGen,C4"),
        (f",SW{number_list}", "a weight for each state, as in ,SW0;2;1;0"),
        (f",PW{number_list}", "the weights of the eight places, as in ,PW1;1;1;1;1;1;1;1"),
        (f",RS{number_list}", "the survivals, as in ,RS5;6;7"),
        (rf",RB{number_list}\Z", "the births, as in ,RB4"),
    )
    states = parse_in_range(state_count[1], 2, MAX_GENERATIONS_STATES, "the states", state_count.start(1))
    state_weights = _parse_weights(state_list, count=states)
    neighbour_weights = _parse_weights(place_list, count=len(PLACES) - 1)
    return WeightedGenerations(
        states=states,
        state_weights=tuple(state_weights),
        place_weights=(*neighbour_weights[:MIDDLE], 0, *neighbour_weights[MIDDLE:]),
        survivals=frozenset(_parse_numbers(survival_list)),
        births=frozenset(_parse_numbers(birth_list)),
    )


def _parse_numbers(listed: re.Match[str]) -> list[int]:
    return [int(number) for number in re.findall(r"-?\d+", listed[1])]


def _parse_weights(listed: re.Match[str], count: int) -> Sequence[int]:
    weights = _parse_numbers(listed)
    if len(weights) != count or max(map(abs, weights)) > MAX_WEIGHT:
        raise RuleError(listed.start(1), f"{count} weights belong here, of at most {MAX_WEIGHT}")
    return weights
