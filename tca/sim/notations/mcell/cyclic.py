"""Cyclic automata, in which each state is eaten by the next, and Greenberg and Hastings's excitable ones."""

from dataclasses import dataclass

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.lattice.step import NO_STATE, VECTOR, Step, StepWriter
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.jit.assembly import Value, vector_of
from tca.sim.notations.counts import scanned
from tca.sim.notations.mcell.parts import PartedRule, RulePart, within
from tca.sim.notations.neighbourhoods import neighbourhood_of

FARTHEST, MOST_NEIGHBOURS = 10, 440


@dataclass(frozen=True, kw_only=True)
class CyclicRule(PartedRule, LatticeRule):
    reach: int = 1
    threshold: int
    is_diamond: int
    is_excitable: int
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

    def new_step(self) -> Step:
        offsets = [(x, y) for y, x in (np.argwhere(self.weights) - self.reach).tolist()]
        bits = 8 if max(len(offsets), self.threshold) < 256 else 16
        lanes = 8 * VECTOR // bits
        writer = StepWriter(2, self.reach)
        zero = writer.code.constant(vector_of(f"i{bits}", lanes), 0)

        def following(here: Value) -> Value:
            own = here.load(lanes)
            wanted = own + 1 & own.compare("icmp ne", self.states - 1).cast("sext", own.type)
            count = writer.total(
                offsets, zero, lambda by: here.at(by).load(lanes).equals(wanted).cast("zext", zero.type)
            )
            moves_on = count.compare("icmp uge", self.threshold)
            return (moves_on | own.compare("icmp ne", 0) if self.is_excitable else moves_on).choose(wanted, own)

        for place in writer.places(lanes):
            writer.results.at(place).store(following(writer.cells.at(place)))
        return writer.finish(outside=NO_STATE)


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
