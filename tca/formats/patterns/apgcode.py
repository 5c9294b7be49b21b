"""Reads an apgcode, which is Catagolue's name for an object. The glider's is

    xq4_153

where xq means a spaceship, 4 is its period, and 153 encodes its cells. An apgcode names no rule, so one with two
states is taken to be Life's. With more states, what the cells are depends on the rule that the user then names.
"""

# Some imports are inside functions, so that commands which do not need them start sooner.

from dataclasses import replace

import numpy as np

from tca.errors import TcaError
from tca.formats.document import MAX_NAME_LENGTH, Document
from tca.formats.patterns.common import check_states, make_document
from tca.objects.cycles.names import COMMON_NAMES
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern, apgcodes
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.recipe import Recipe
from tca.sim.resolver import Resolver

MAX_TRIAL_GENERATIONS = 10_000
"""The longest that an ambiguous code is run, to see which reading of it repeats."""
MAX_STATE = 255


def read(text: str, resolver: Resolver) -> Document:
    code = text.strip().lower()
    values = apgcodes.decode(code)
    if not values.any():
        raise TcaError("the apgcode has no cells")

    def pattern_of(cells: Array) -> SavedPattern:
        return SavedPattern(Pattern.of(cells), name=COMMON_NAMES.get(code, code[:MAX_NAME_LENGTH]))

    def place(recipe: Recipe, size: object) -> Recipe:
        if not (isinstance(recipe.rule, CellRule) and recipe.rule.ndim == 2):
            raise TcaError(f"{recipe.rule.name} cannot run the cells of an apgcode")
        cells = _states_under_rule(recipe.rule, code, values)
        check_states(int(cells.max()), recipe.rule)
        return replace(recipe, origin=pattern_of(cells))

    has_states = bool(values.max() > 1)
    pattern = pattern_of(values.clip(0, MAX_STATE))
    default_rule = resolver.pattern_rule("", "", has_states=has_states)
    return replace(make_document("apgcode", pattern, default_rule), place_cells=place if has_states else None)


def _states_under_rule(rule: CellRule, code: str, values: Array) -> Array:
    """Turn the values that a code holds into the rule's states.

    Catagolue numbers the states of Generations in a way of its own, but tca 0.3 wrote plain states for every rule.
    Catagolue's reading is taken unless it loses cells, or unless only the plain reading repeats.
    """
    catagolue_states = apgcodes.states_from_values(values, rule.states if rule.is_generations else 0)
    if not np.array_equal(catagolue_states > 0, values > 0):
        return values
    is_ambiguous = values.max() < rule.states and not np.array_equal(catagolue_states, values)
    if not is_ambiguous or rule.needs_edges:
        return catagolue_states

    from tca.objects.cycles.cycle import find_cycle

    period_digits = code[2:].partition("_")[0]
    generations = min(int(period_digits[:9]), MAX_TRIAL_GENERATIONS)

    def repeats(cells: Array) -> bool:
        return bool(find_cycle(Pattern.of(cells), rule, generations))

    if not repeats(catagolue_states) and repeats(values):
        return values
    return catagolue_states
