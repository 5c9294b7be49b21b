"""Reads a file of soups: one RLE pattern after another."""

import re
from pathlib import Path

from tca import formats
from tca.errors import TcaError, located
from tca.files.user_resolver import UserResolver
from tca.formats.patterns import rle
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import pattern_in
from tca.sim.notations import as_cell_rule

MOST_SOUPS = 10**6
ENDING = re.compile(r"(?m)^[ \t]*(?![# \t]).*!.*\n?")
"""The last line of a pattern."""


def soups_in(path: str) -> list[tuple[Pattern, CellRule, int]]:
    """Each has its rule, and the step of that which comes next."""
    resolver = UserResolver().for_file(Path(path))
    with formats.opened(path) as data:
        text = formats.text_of(data)
        ends = [found.end() for found in ENDING.finditer(text)]
        if not 0 < len(ends) <= MOST_SOUPS or re.search(r"(?m)^[ \t]*[^#\s]", text[ends[-1] :]):
            raise TcaError(f"a file of soups has from 1 to {MOST_SOUPS:,} RLE patterns, each of which ends with !")
        soups = []
        for number, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
            with located(f"soup {number}"):
                recipe = rle.read(text[start:end], resolver).recipes[0]
                rule = as_cell_rule(recipe.rule)
                soups.append((pattern_in(recipe) or Pattern.empty(2), rule, recipe.first_generation % rule.cycle))
        return soups
