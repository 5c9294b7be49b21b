"""An apgcode, such as xq4_153. It names no rule, so one with two states is taken to be Life's."""

from dataclasses import replace

import numpy as np

from tca.errors import TcaError
from tca.formats.document import Document
from tca.formats.patterns.common import check_states, document
from tca.objects.cycles.names import NAMES
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern, apgcodes
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.recipe import Recipe
from tca.sim.resolver import Resolver

LONGEST_TRIED = 10_000
"""Generations."""


def read(text: str, resolver: Resolver) -> Document:
    code = text.strip().lower()
    values = apgcodes.decode(code)
    if not values.any():
        raise TcaError("the apgcode has no cells")

    def pattern_of(cells: Array) -> SavedPattern:
        return SavedPattern(Pattern.of(cells), name=NAMES.get(code, code[:200]))

    def place(recipe: Recipe, size: object) -> Recipe:
        if not (isinstance(recipe.rule, CellRule) and recipe.rule.ndim == 2):
            raise TcaError(f"{recipe.rule.name} cannot run the cells of an apgcode")
        return replace(recipe, origin=pattern_of(_states_under(recipe.rule, code, values)))

    has_states = bool(values.max() > 1)
    plain = document("apgcode", pattern_of(values.clip(0, 255)), resolver.pattern_rule("", "", has_states=has_states))
    return replace(plain, place=place if has_states else None)


def _states_under(rule: CellRule, code: str, values: Array) -> Array:
    """As Catagolue means them. Where that cannot be, they are plain states, as tca 0.3 wrote them for every rule."""
    cells = apgcodes.states_of(values, rule.states if rule.is_generations else 0)
    is_catagolues = np.array_equal(cells > 0, values > 0)
    is_plain = values.max() < rule.states
    if is_catagolues and is_plain and not np.array_equal(cells, values):
        from tca.objects.cycles.cycle import cycle_of

        period = min(int(code[2:].partition("_")[0][:9]), LONGEST_TRIED)
        runs = (cycle_of(Pattern.of(each), rule, period) for each in (cells, values))
        is_catagolues = rule.needs_edges or bool(next(runs)) or not next(runs)
    cells = cells if is_catagolues else values
    check_states(int(cells.max()), rule)
    return cells
