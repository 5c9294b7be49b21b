"""Reads a file of soups, which are small random starts: one RLE pattern after another."""

import re
from itertools import pairwise
from pathlib import Path

from tca import formats
from tca.errors import TcaError, errors_located_at
from tca.files.user_resolver import UserResolver
from tca.formats.patterns import rle
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import pattern_in
from tca.sim.notations import as_cell_rule

MAX_SOUPS = 10**6
"""A file may hold at most this many soups, since all are read into memory at once."""
LAST_LINE_OF_PATTERN = re.compile(r"(?m)^[ \t]*(?![# \t]).*!.*\n?")
"""Matches a line that has a "!" and is not a comment."""
LINE_OF_CONTENT = re.compile(r"(?m)^[ \t]*[^#\s]")
"""Matches the start of a line that is neither blank nor a comment."""


def read_soups(path: str) -> list[tuple[Pattern, CellRule, int]]:
    """Read every soup in a file, as its cells, its rule and its phase.

    The phase says which step comes next, for a rule that takes several different steps in turn.
    """
    resolver = UserResolver().for_file(Path(path))
    soups = []
    with formats.open_contents(path) as data:
        for number, text in enumerate(_split_patterns(formats.decode_text(data))):
            with errors_located_at(f"soup {number}"):
                recipe = rle.read(text, resolver).recipes[0]
                rule = as_cell_rule(recipe.rule)
                cells = pattern_in(recipe) or Pattern.empty(2)
                soups.append((cells, rule, recipe.first_generation % rule.steps_in_cycle))
    return soups


def _split_patterns(text: str) -> list[str]:
    """Cut the text after the last line of each pattern. Only comments may follow the last of all."""
    ends = [match.end() for match in LAST_LINE_OF_PATTERN.finditer(text)]
    if not 0 < len(ends) <= MAX_SOUPS or LINE_OF_CONTENT.search(text[ends[-1] :]):
        raise TcaError(f"a file of soups has from 1 to {MAX_SOUPS:,} RLE patterns, each of which ends with !")
    return [text[start:end] for start, end in pairwise([0, *ends])]
