"""Cyclic automata, in which each state is eaten by the next, and Greenberg and Hastings's excitable ones."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.rule import CellRule
from tca.sim.jit.kernels import kernel
from tca.sim.notations.counts import scanned
from tca.sim.notations.mcell.parts import PartedRule, RulePart, within
from tca.sim.notations.neighbourhoods import neighbourhood_of

FARTHEST, MOST_NEIGHBOURS = 10, 440


@dataclass(frozen=True, kw_only=True)
class CyclicRule(PartedRule, CellRule):
    reach: int = 1
    threshold: int
    is_diamond: int
    is_excitable: int
    has_transition = False
    outside = 255
    starts_mixed = True
    look = {"pace": 15, "palette": "sunset", "colouring": "plain"}

    @property
    def description(self) -> str:  # type: ignore[override]
        if self.is_excitable:
            return f"Greenberg-Hastings: a resting cell fires when {self.threshold} neighbours do, and then recovers."
        return f"Cyclic: a cell moves on to the next state when {self.threshold} of its neighbours have that."

    @property
    def spelling(self) -> str:
        shape = "NN" if self.is_diamond else "NM"
        return f"R{self.reach}/T{self.threshold}/C{self.states}/{shape}{'/GH' if self.is_excitable else ''}"

    @property
    def parts(self) -> list[RulePart]:
        return [
            RulePart("reach", "range", "R", range(1, FARTHEST + 1), lambda _: "How far a cell sees."),
            RulePart(
                "threshold", "needs", "T", range(1, MOST_NEIGHBOURS + 1), lambda _: "Neighbours in the next state."
            ),
            RulePart("states", "states", "C", range(2, 256), lambda _: "The states in the cycle."),
            RulePart("is_diamond", "diamond", "NN", (0, 1), lambda _: "1 for a diamond, and 0 for a square.", 1, None),
            RulePart(
                "is_excitable", "GH", "GH", (0, 1), lambda _: "Whether all states but 0 move on unasked.", 1, None
            ),
        ]

    @property
    def weights(self) -> Array:  # type: ignore[override]
        return neighbourhood_of("N" if self.is_diamond else "M", self.reach).weights

    @cached_property
    def _offsets(self) -> Array:
        return np.array(np.argwhere(self.weights), order="C")

    def follow(self, padded: Array, generation: int, corner: tuple[int, ...]) -> Array:
        cells = np.empty([side - 2 * self.reach for side in padded.shape], np.uint8)
        scratch = np.empty(cells.shape[1], np.uint8), np.empty(cells.shape[1], np.min_scalar_type(len(self._offsets)))
        _advance(padded, self._offsets, self.states, self.threshold, self.is_excitable > 0, *scratch, cells)
        return cells


@kernel
def _advance(
    padded: Array,
    offsets: Array,
    states: int,
    needed: int,
    is_excitable: bool,
    wanted: Array,
    counts: Array,
    new: Array,
) -> None:
    reach = (len(padded) - len(new)) // 2
    last = np.uint8(states - 1)
    threshold = np.uint16(needed)
    for y in range(len(new)):
        own = padded[y + reach, reach:]
        row = new[y]
        for x in range(len(row)):
            wanted[x] = np.uint8(own[x] + 1) * (own[x] < last)
            counts[x] = 0
        for i in range(len(offsets)):
            near = padded[y + offsets[i, 0], offsets[i, 1] :]
            for x in range(len(row)):
                counts[x] += near[x] == wanted[x]
        for x in range(len(row)):
            cell, following = own[x], wanted[x]
            row[x] = following if (counts[x] >= threshold) | (is_excitable & (cell > 0)) else cell


def parse(text: str) -> CyclicRule:
    reach, threshold, states, shape, excitable = scanned(
        text,
        (r"R(\d{1,9})", "the range, as in R2"),
        (r"/T(\d{1,9})", "the threshold, as in /T4"),
        (r"/C(\d{1,9})", "the states, as in /C5"),
        ("/N([MN])", "/NM for a square, or /NN for a diamond"),
        (r"(/GH)?\Z", "/GH for Greenberg-Hastings, or nothing"),
    )
    return CyclicRule(
        reach=within(reach[1], 1, FARTHEST, "the range", 1),
        threshold=within(threshold[1], 1, MOST_NEIGHBOURS, "the threshold", threshold.start(1)),
        states=within(states[1], 2, 255, "the states", states.start(1)),
        is_diamond=int(shape[1] == "N"),
        is_excitable=int(bool(excitable[1])),
    )
