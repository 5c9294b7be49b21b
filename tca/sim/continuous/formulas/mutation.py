"""Changes one term of a formula: scales it, negates it, drops it, or adds another."""

import math
from contextlib import suppress
from typing import NamedTuple

from tca.errors import RuleError
from tca.sim.arrays import Random, one_of
from tca.sim.continuous.formulas.formula import EQUATIONS, Definition, Formula
from tca.sim.continuous.formulas.nodes import Varies
from tca.sim.continuous.formulas.tokens import KEYWORDS
from tca.sim.parameters import Settings

NEW_TERMS = (
    ("{u}", 1, 0),
    ("{u}*{v}", 2, 0),
    ("{u}^2*{v}", 3, 0),
    ("abs({u})", 1, 0),
    ("(x - 0.5)*{u}", 1, 0),
    ("ddx({u})", 1, 1),
    ("{u}*ddx({v})", 2, 1),
    ("laplace({u})", 1, 2),
    ("{u}*laplace({v})", 2, 2),
    ("ddx({u})^2", 2, 2),
)
"""Each with its power of the variables, and the number of slopes that it takes."""
NEW_PLANE_TERMS = (
    ("ddy({u})", 1, 1),
    ("hypot(ddx({u}), ddy({u}))", 1, 1),
    ("(ddx({u})*ddy({v}) - ddy({u})*ddx({v}))", 2, 2),
    ("((y - 0.5)*ddx({u}) - (x - 0.5)*ddy({u}))", 1, 1),
)
USUAL_RATE = 0.15
"""At full strength, about the share of its size by which a new term changes a variable in a step."""


class Mutation(NamedTuple):
    text: str
    title: str


def _two_digits(number: float) -> str:
    return f"{float(f'{number:.2g}'):g}"


def _owner(definition: Definition) -> str:
    return definition.name.text + (definition.kind if definition.kind in EQUATIONS[1:] else "")


def _added(formula: Formula, values: Settings, rng: Random, strength: float) -> Mutation:
    equation = one_of(formula.of_kind(*EQUATIONS), rng)
    shape, power, slopes = one_of(NEW_TERMS + (NEW_PLANE_TERMS if formula.ndim == 2 else ()), rng)
    term = shape.format(u=one_of(formula.variables, rng), v=one_of(formula.variables, rng))
    rate = USUAL_RATE * strength * math.exp(rng.normal()) * 5 ** min(slopes, 1)
    dt, dx = values.get("dt", 1), values.get("dx") or values.get("dx_ratio", 0) * values.get("dt", 1) or 1
    per_time = {"next": 1, "'": 1 / dt, "''": 0.2 / dt**2}[equation.kind]
    size = rate * per_time * dx**slopes / (values["max_intensity"] / 2) ** (power - 1)
    addition = f"{one_of('+-', rng)} {_two_digits(size)}*{term}"
    start, end = equation.span
    body = formula.text[start:end]
    is_a_sum = not any(token.text in (*KEYWORDS, "<", "<=", ">", ">=", "==", "!=") for token in equation.body)
    text = f"{formula.text[:start]}{body if is_a_sum else f'({body})'} {addition}{formula.text[end:]}"
    return Mutation(text, f"{_owner(equation)} {addition}")


def _changed(formula: Formula, rng: Random, strength: float) -> Mutation | None:
    owned = [
        (term, definition)
        for definition in formula.of_kind(*EQUATIONS, "part")
        for term in formula.terms
        if definition.span[0] <= term.start < definition.span[1] and term.varies is Varies.BY_CELL
    ]
    if not owned:
        return None
    term, definition = one_of([each for each in owned if each[0].sign] * 3 + owned, rng)
    text, sign, luck = formula.text, term.sign, rng.random()
    old, where = " ".join(text[term.start : term.end].split()), _owner(definition)
    if sign and luck < strength:
        return Mutation(text[: sign.start].rstrip(" ") + text[term.end :], f"{where} without {old}")
    if sign and luck < 1.5 * strength:
        other = "+" if sign.text == "-" else "-"
        return Mutation(text[: sign.start] + other + text[sign.end :], f"{where} {other} {old}, not {sign.text}")
    factor = f"{math.exp(one_of((-1, 1), rng) * (0.02 + strength * rng.uniform(0.5, 2))):.3g}"
    return Mutation(f"{text[: term.start]}{factor}*{text[term.start :]}", f"{where}: {factor}×{old}")


def mutation_of(formula: Formula, values: Settings, rng: Random, strength: float) -> Mutation | None:
    """None if the formula has reached a limit, such as its length."""
    for _ in range(10):
        if (
            mutation := _changed(formula, rng, strength)
            if rng.random() < 0.45
            else _added(formula, values, rng, strength)
        ):
            with suppress(RuleError):
                Formula(mutation.text).check_cost()
                return mutation
    return None
