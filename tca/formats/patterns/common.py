"""What the pattern formats share: from a rule's name and some cells, to a recipe."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tca.errors import TcaError, excerpt, printable
from tca.formats.document import Document
from tca.sim.discrete.decisions import TreeRule
from tca.sim.discrete.discrete_rule import DiscreteRule
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.recipe import FIT_ALL, Recipe
from tca.sim.rule import Rule


def line_at(text: str, place: int) -> str:
    return f"line {text.count(chr(10), 0, place) + 1}"


def lines_of(text: str) -> Iterator[str]:
    """One at a time, since a list of millions would take many times the memory of the text."""
    return (found[0] for found in re.finditer(r"(?m)^.*", text))


def whole_number(text: str, what: str) -> int:
    try:
        return int(text.replace(",", "") if len(text) < 400 else "")
    except ValueError:
        raise TcaError(f"{what} must be a whole number, not {excerpt(text)}") from None


def check_states(highest: int, rule: Rule) -> None:
    if isinstance(rule, DiscreteRule) and highest >= rule.states:
        raise TcaError(
            f"state {highest} is beyond the rule {excerpt(rule.name)}, which has states 0 to {rule.states - 1}"
        )


def document(format: str, pattern: SavedPattern, rule: CellRule) -> Document:
    recipe = Recipe.of(rule, edge="endless").with_look(detail=FIT_ALL)
    return Document(format, (replace(recipe, origin=pattern, name=printable(pattern.name)[:200]),))


def rule_lines(rule: CellRule, comment_mark: str = "") -> list[str]:
    """The text of a .rule file, to follow the cells. Only in RLE do other programs allow it outside comments."""
    if not (isinstance(rule, TreeRule) and rule.is_carried):
        return []
    body = re.sub(r"(?im)^[ \t]*@RULE.*\n?", "", rule.file_text).rstrip()
    return [f"{comment_mark}{line}" for line in (f"@RULE {rule.label}", *body.split("\n"))]
