"""An apgcode, such as xq4_153. It names no rule, so one with two states is taken to be Life's."""

from dataclasses import replace

import numpy as np

from tca.errors import TcaError
from tca.formats.document import Document
from tca.formats.patterns.common import RuleLookup, check_states, document, rule_for
from tca.objects.names import NAMES
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import apgcodes
from tca.sim.discrete.pattern.builders import from_array
from tca.sim.discrete.pattern.saved import SavedPattern, is_plane
from tca.sim.discrete.rule import CellRule
from tca.sim.recipe import Recipe

LONGEST_TRIED = 10_000
"""Generations."""


def read(text: str, resolve: RuleLookup) -> Document:
    code = text.strip().lower()
    values = apgcodes.decode(code)
    if not values.any():
        raise TcaError("the apgcode has no cells")

    def pattern_of(cells: Array) -> SavedPattern:
        return SavedPattern(from_array(cells, (0, 0)), name=NAMES.get(code, code[:200]))

    def place(recipe: Recipe, size: object) -> Recipe:
        if not (isinstance(recipe.rule, CellRule) and is_plane(recipe.rule)):
            raise TcaError(f"{recipe.rule.name} cannot run the cells of an apgcode")
        return replace(recipe, origin=pattern_of(_states_under(recipe.rule, code, values)))

    has_states = bool(values.max() > 1)
    plain = document("apgcode", pattern_of(values.clip(0, 255)), rule_for("", "", resolve, has_states=has_states))
    return replace(plain, place=place if has_states else None)


def _states_under(rule: CellRule, code: str, values: Array) -> Array:
    """As Catagolue means them. Where that cannot be, they are plain states, as tca 0.3 wrote them for every rule."""
    cells = apgcodes.states_of(values, rule.states if rule.is_generations else 0)
    is_catagolues, is_plain = np.array_equal(cells > 0, values > 0), values.max() < rule.states
    if is_catagolues and is_plain and not np.array_equal(cells, values):
        from tca.objects.cycles import cycle_of
        from tca.objects.shapes import Shape

        period = min(int(code[2:].partition("_")[0][:9]), LONGEST_TRIED)
        runs = (cycle_of(Shape.of(each.astype(np.uint8), (0, 0)), rule, period) for each in (cells, values))
        is_catagolues = rule.needs_edges or bool(next(runs)) or not next(runs)
    cells = cells if is_catagolues else values
    check_states(int(cells.max()), rule)
    return cells
