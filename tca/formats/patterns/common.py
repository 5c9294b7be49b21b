"""Helpers that the pattern formats share: naming lines in errors, checking cells, and making the `Document`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

from tca.errors import TcaError, excerpt, printable
from tca.formats.document import MAX_NAME_LENGTH, Document
from tca.sim.discrete.decisions import TreeRule
from tca.sim.discrete.discrete_rule import DiscreteRule
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.recipe import FIT_ALL, Recipe
from tca.sim.rule import Rule

NumberedLine: TypeAlias = tuple[int, str]
"""A line's number in its file, from 1, and its text."""

MAX_NUMBER_LENGTH = 399
"""The most characters in a number. That is enough for any generation, and a huge number is slow to convert."""


def line_at(text: str, offset: int) -> str:
    """Name the line that holds the character at `offset`, as in "line 3"."""
    line_number = text.count("\n", 0, offset) + 1
    return f"line {line_number}"


def iterate_lines(text: str) -> Iterator[str]:
    """Yield one line at a time, since a list of millions would take many times the memory of the text."""
    return (line[0] for line in re.finditer(r"(?m)^.*", text))


def no_cells_error(text: str) -> TcaError:
    return TcaError(f"line {len(text.rstrip().splitlines())}: the file ends before any cells")


def parse_whole_number(text: str, what: str) -> int:
    """Parse an integer that may have commas in it. `what` names the number in the error."""
    try:
        if len(text) <= MAX_NUMBER_LENGTH:
            return int(text.replace(",", ""))
    except ValueError:
        pass
    raise TcaError(f"{what} must be a whole number, not {excerpt(text)}")


def check_states(highest: int, rule: Rule) -> None:
    """Raise an error if a pattern's highest state is one that the rule does not have."""
    if isinstance(rule, DiscreteRule) and highest >= rule.states:
        raise TcaError(
            f"state {highest} is beyond the rule {excerpt(rule.name)}, which has states 0 to {rule.states - 1}"
        )


def make_document(format: str, pattern: SavedPattern, rule: CellRule) -> Document:
    """Make the document for one pattern under one rule, with a view that fits the whole pattern."""
    recipe = Recipe.of(rule, edge="endless").with_look(detail=FIT_ALL)
    name = printable(pattern.name)[:MAX_NAME_LENGTH]
    return Document(format, (replace(recipe, origin=pattern, name=name),))


def embedded_rule_lines(rule: CellRule, comment_mark: str = "") -> list[str]:
    """Return the lines of the rule's .rule file, to follow the cells, or none if the rule can be found without them.

    Only in RLE do other programs allow these lines outside comments. `formats/embedded_rule.py` reads them back.
    """
    if not (isinstance(rule, TreeRule) and rule.is_written_into_patterns):
        return []
    body = re.sub(r"(?im)^[ \t]*@RULE.*\n?", "", rule.file_text).rstrip()
    return [f"{comment_mark}{line}" for line in (f"@RULE {rule.label}", *body.split("\n"))]
