"""Cyclic automata, in which each state is eaten by the next, and Greenberg and Hastings's excitable ones.

MCell spells them as `R2/T4/C5/NM`: the range, the threshold, the number of states and the shape of the neighbourhood.
"""

from dataclasses import dataclass

from tca.sim.arrays import Array
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.discrete.lattice_steps import CyclicStep
from tca.sim.notations.counts import scan_fields
from tca.sim.notations.mcell.parts import PartedRule, RulePart, parse_in_range
from tca.sim.notations.neighbourhoods import parse_neighbourhood

MAX_RANGE = 10
MAX_THRESHOLD = (2 * MAX_RANGE + 1) ** 2 - 1
"""The number of neighbours in the largest square."""
MAX_STATES = 255
"""One value of a byte is kept free, for the engine to mark the cells past an edge."""


@dataclass(frozen=True, kw_only=True)
class CyclicRule(PartedRule, LatticeRule):
    """A rule in which a cell moves on to the next state, in a circle, when enough of its neighbours have that state."""

    reach: int = 1
    threshold: int
    is_diamond: int
    """1 if the neighbourhood is a diamond, and 0 if it is a square."""
    is_excitable: int
    """1 for a Greenberg-Hastings rule, in which every state but 0 moves on whatever its neighbours are."""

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
        suffix = "/GH" if self.is_excitable else ""
        return f"R{self.reach}/T{self.threshold}/C{self.states}/{shape}{suffix}"

    @property
    def parts(self) -> list[RulePart]:
        thresholds = range(1, MAX_THRESHOLD + 1)
        return [
            RulePart("reach", "range", "R", range(1, MAX_RANGE + 1), lambda _: "How far a cell sees."),
            RulePart("threshold", "needs", "T", thresholds, lambda _: "Neighbours in the next state."),
            RulePart("states", "states", "C", range(2, MAX_STATES + 1), lambda _: "The states in the cycle."),
            _switch("is_diamond", "diamond", "NN", "1 for a diamond, and 0 for a square."),
            _switch("is_excitable", "GH", "GH", "Whether all states but 0 move on unasked."),
        ]

    @property
    def weights(self) -> Array:  # type: ignore[override]
        return parse_neighbourhood("N" if self.is_diamond else "M", self.reach).weights

    def describe_step(self) -> CyclicStep:
        return CyclicStep(
            neighbours=self.weights, states=self.states, threshold=self.threshold, is_excitable=bool(self.is_excitable)
        )


def _switch(field: str, heading: str, letter: str, explanation: str) -> RulePart:
    """Make a part that is 0 or 1, and that mutation leaves alone."""
    return RulePart(field, heading, letter, (0, 1), lambda _: explanation, columns=1, first_mutable=None)


def parse(text: str) -> CyclicRule:
    reach, threshold, states, shape, excitable = scan_fields(
        text,
        (r"R(\d{1,9})", "the range, as in R2"),
        (r"/T(\d{1,9})", "the threshold, as in /T4"),
        (r"/C(\d{1,9})", "the states, as in /C5"),
        ("/N([MN])", "/NM for a square, or /NN for a diamond"),
        (r"(/GH)?\Z", "/GH for Greenberg-Hastings, or nothing"),
    )
    return CyclicRule(
        reach=parse_in_range(reach[1], 1, MAX_RANGE, "the range", reach.start(1)),
        threshold=parse_in_range(threshold[1], 1, MAX_THRESHOLD, "the threshold", threshold.start(1)),
        states=parse_in_range(states[1], 2, MAX_STATES, "the states", states.start(1)),
        is_diamond=int(shape[1] == "N"),
        is_excitable=int(excitable[1] is not None),
    )
