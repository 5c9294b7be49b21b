"""What the pattern formats share: from a rule's name and some cells, to a recipe."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

from tca.errors import RuleError, TcaError, UnknownRuleError, excerpt, printable
from tca.formats.document import Document
from tca.sim.discrete.decisions import TreeRule
from tca.sim.discrete.pattern.saved import SavedPattern
from tca.sim.discrete.rule import CellRule, Unrunnable
from tca.sim.notations.grids import split_grid
from tca.sim.recipe import Recipe

RuleLookup: TypeAlias = Callable[[str], CellRule]

LIFE = "B3/S23"
NAMES_NO_RULE = "the file names no rule; choose one with --rule"
NO_RULE = "NDCellCustomRule"
"""What NDCell writes when it has no name for the rule."""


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


def rule_for(text: str, place: str, resolve: RuleLookup, ndim: int = 2, has_states: bool = False) -> CellRule:
    """The rule that a file names, or a stand-in. `ndim` and `has_states` tell what its cells need."""
    if text.casefold() in ("", NO_RULE.casefold()):
        if ndim == 2 and not has_states:
            return resolve(LIFE)
        return Unrunnable(text=NO_RULE, ndim=ndim, fault=NAMES_NO_RULE)
    try:
        return resolve(text)
    except TcaError as error:
        is_malformed = isinstance(error, RuleError) and not isinstance(error, UnknownRuleError)
        stand_in = Unrunnable(
            text=printable(text[:200]), ndim=ndim, fault=f"{place}: {error}", is_malformed=is_malformed
        )
        grid = split_grid(text)[1] if isinstance(error, UnknownRuleError) and ndim == 2 else None
        return replace(stand_in, text=stand_in.text.partition(":")[0], grid=grid) if grid else stand_in


def check_states(highest: int, rule: CellRule) -> None:
    if highest >= rule.states:
        raise TcaError(
            f"state {highest} is beyond the rule {excerpt(rule.name)}, which has states 0 to {rule.states - 1}"
        )


def document(format: str, pattern: SavedPattern, rule: CellRule) -> Document:
    recipe = Recipe.of(rule, edge="endless").with_look(detail=0)
    return Document(format, (replace(recipe, origin=pattern, name=printable(pattern.name)[:200]),))


def rule_lines(rule: CellRule, comment_mark: str = "") -> list[str]:
    """The text of a .rule file, to follow the cells. Only in RLE do other programs allow it outside comments."""
    if not (isinstance(rule, TreeRule) and rule.is_carried):
        return []
    body = re.sub(r"(?im)^[ \t]*@RULE.*\n?", "", rule.file_text).rstrip()
    return [f"{comment_mark}{line}" for line in (f"@RULE {rule.label}", *body.split("\n"))]
