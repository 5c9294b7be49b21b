"""Mutates a formula by changing one term of its text: it scales the term, negates it, drops it, or adds another."""

import math
from typing import NamedTuple

from tca.errors import RuleError
from tca.sim.arrays import Random, one_of
from tca.sim.continuous.formulas.definitions import EQUATION_KINDS, PRIMES, Definition
from tca.sim.continuous.formulas.expressions import COMPARISONS
from tca.sim.continuous.formulas.formula import Formula
from tca.sim.continuous.formulas.nodes import Varies
from tca.sim.continuous.formulas.tokens import KEYWORDS
from tca.sim.parameters import Settings


class NewTerm(NamedTuple):
    """A term that a mutation may add to an equation."""

    template: str
    """The term's text, in which {u} and {v} stand for any of the variables."""
    degree: int
    """How many variables are multiplied together in the term."""
    slopes: int
    """How many times the term is divided by dx."""


NEW_TERMS = (
    NewTerm("{u}", degree=1, slopes=0),
    NewTerm("{u}*{v}", degree=2, slopes=0),
    NewTerm("{u}^2*{v}", degree=3, slopes=0),
    NewTerm("abs({u})", degree=1, slopes=0),
    NewTerm("(x - 0.5)*{u}", degree=1, slopes=0),
    NewTerm("ddx({u})", degree=1, slopes=1),
    NewTerm("{u}*ddx({v})", degree=2, slopes=1),
    NewTerm("laplace({u})", degree=1, slopes=2),
    NewTerm("{u}*laplace({v})", degree=2, slopes=2),
    NewTerm("ddx({u})^2", degree=2, slopes=2),
)
NEW_2D_TERMS = (
    NewTerm("ddy({u})", degree=1, slopes=1),
    NewTerm("hypot(ddx({u}), ddy({u}))", degree=1, slopes=1),
    NewTerm("(ddx({u})*ddy({v}) - ddy({u})*ddx({v}))", degree=2, slopes=2),
    NewTerm("((y - 0.5)*ddx({u}) - (x - 0.5)*ddy({u}))", degree=1, slopes=1),
)
USUAL_RATE = 0.15
"""About the share of its size by which a new term changes a variable in one step, at full strength."""
SLOPE_BOOST = 5
"""A term with slopes is made this much larger, since neighbours differ by only a small part of their size."""
ACCELERATION_SHARE = 0.2
"""A term of a `''` equation is made only this share as large, since its effect builds up from step to step."""
CHANCE_OF_CHANGING = 0.45
"""The chance that a mutation changes a term that is there. Otherwise it adds a new one."""
EXTRA_TICKETS_FOR_SIGNED_TERMS = 3
"""A term after a + or a - can be dropped or negated too, so it is entered this many more times in the draw."""
MIN_LOG_FACTOR = 0.02
"""The logarithm of the least factor by which a term is scaled, so that even a weak mutation changes something."""
MAX_TRIES = 10


class Mutation(NamedTuple):
    """A mutated formula."""

    text: str
    title: str
    """A few words that say what was changed."""


def mutate_formula(formula: Formula, values: Settings, rng: Random, strength: float) -> Mutation | None:
    """Change one term of a formula. Returns None if no try is valid, as when the formula is as long as it may be."""
    for _ in range(MAX_TRIES):
        if rng.random() < CHANCE_OF_CHANGING:
            mutation = _change_term(formula, rng, strength)
        else:
            mutation = _add_term(formula, values, rng, strength)
        if mutation and _is_valid(mutation.text):
            return mutation
    return None


def _is_valid(text: str) -> bool:
    try:
        Formula(text).check_cost()
    except RuleError:
        return False
    return True


def _left_side(definition: Definition) -> str:
    """Name an equation or a part for a title, as in u' or growth."""
    primes = definition.kind if definition.kind in PRIMES else ""
    return definition.name.text + primes


def _add_term(formula: Formula, values: Settings, rng: Random, strength: float) -> Mutation:
    equation = one_of(formula.definitions_of_kind(*EQUATION_KINDS), rng)
    term = one_of(NEW_TERMS + NEW_2D_TERMS if formula.ndim == 2 else NEW_TERMS, rng)
    term_text = term.template.format(u=one_of(formula.variables, rng), v=one_of(formula.variables, rng))
    rate = USUAL_RATE * strength * math.exp(rng.normal())
    coefficient = _coefficient_for(rate, term, equation.kind, values)
    rounded = float(f"{coefficient:.2g}")
    addition = f"{one_of('+-', rng)} {rounded:g}*{term_text}"

    start, end = equation.span
    right_side = formula.text[start:end]
    binds_more_loosely_than_a_sum = any(token.text in (*KEYWORDS, *COMPARISONS) for token in equation.body)
    if binds_more_loosely_than_a_sum:
        right_side = f"({right_side})"
    text = f"{formula.text[:start]}{right_side} {addition}{formula.text[end:]}"
    return Mutation(text, f"{_left_side(equation)} {addition}")


def _coefficient_for(rate: float, term: NewTerm, equation_kind: str, values: Settings) -> float:
    """Find the coefficient with which a new term changes its variable by about `rate` of its size in a step."""
    dt = values.get("dt", 1)
    dx = values.get("dx") or values.get("dx_ratio", 0) * dt or 1
    typical_value = values["max_intensity"] / 2
    if term.slopes:
        rate *= SLOPE_BOOST
    per_step = {"next": 1, "'": 1 / dt, "''": ACCELERATION_SHARE / dt**2}[equation_kind]
    return float(rate * per_step * dx**term.slopes / typical_value ** (term.degree - 1))


def _change_term(formula: Formula, rng: Random, strength: float) -> Mutation | None:
    """Drop, negate or scale a term that varies from cell to cell. Returns None if there is no such term."""
    candidates = []
    for definition in formula.definitions_of_kind(*EQUATION_KINDS, "part"):
        start, end = definition.span
        for term in formula.terms:
            if start <= term.start < end and term.varies is Varies.BY_CELL:
                candidates.append((term, definition))
    if not candidates:
        return None
    signed = [(term, definition) for term, definition in candidates if term.sign]
    term, definition = one_of(signed * EXTRA_TICKETS_FOR_SIGNED_TERMS + candidates, rng)

    text = formula.text
    term_text = " ".join(text[term.start : term.end].split())
    where = _left_side(definition)
    chance_of_dropping = strength
    chance_of_negating = strength / 2
    luck = rng.random()
    if term.sign and luck < chance_of_dropping:
        return Mutation(text[: term.sign.start].rstrip(" ") + text[term.end :], f"{where} without {term_text}")
    if term.sign and luck < chance_of_dropping + chance_of_negating:
        opposite = "+" if term.sign.text == "-" else "-"
        negated = text[: term.sign.start] + opposite + text[term.sign.end :]
        return Mutation(negated, f"{where} {opposite} {term_text}, not {term.sign.text}")
    direction = one_of((-1, 1), rng)
    log_factor = MIN_LOG_FACTOR + strength * rng.uniform(0.5, 2)
    factor = f"{math.exp(direction * log_factor):.3g}"
    return Mutation(f"{text[: term.start]}{factor}*{text[term.start :]}", f"{where}: {factor}×{term_text}")
