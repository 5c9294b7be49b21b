"""Rule strings. Any text at all gives a rule or a `RuleError`."""

import importlib
import re
from functools import lru_cache
from types import ModuleType

from tca.errors import RuleError, UnknownRuleError
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.spelled_rule import SpelledRule
from tca.sim.known_rules import spelling_of
from tca.sim.notations.grids import parse_grid
from tca.sim.rule import Rule

LONGEST = 100_000
MODERN = "mca:"
LIFE = "B3/S23"

NOTATIONS = {
    "wireworld": r"wire[ _-]?world$",
    "von_neumann": r"(jvn[ _-]?29|(nobili|hutton|jvn|modjvn)[ _-]?32)$",
    "mcell.cyclic": r"r\d+/",
    "mcell.margolus": r"ms,|m\d+[,;]",
    "catagolue": r"(g\d+)?r\d+b[\da-f]",
    "totalistic": r"c\d+k\d",
    "mcell.weighted": r"weightedgen|(nw|nn|ne|ww|me|ee|sw|ss|se|hi|rs|rb)-?\d+(,|$)",
    "mcell.tables": r"c\d+,|\d(,\d+){5}|[23]\d{20}",
    "mcell.lines": r"r\d+,(w|c\d+,m\d(,[sb]\d+)*,?$)",
    "ranged": r"r\d+,|\d+(,\d+){4}$",
    "solid": r"\d+d[\d.,]*/[\d.,]*[a-z]?$|\d+d\d+[.,]",
    "golly": r"vote\d|map|w\d|g\d+[bs]|[bs]?[\d/_]|[bs]{1,2}$|[bs][bs]\d",
}
"""The module that reads each notation, and how its text begins. The first that fits is imported."""


def _without_grid(text: str, typed: bool) -> SpelledRule:
    if text[: len(MODERN)].lower() == MODERN:
        return _module("modern_parser").parse(text, len(MODERN))  # type: ignore[no-any-return]
    if "|" in text:
        return _module("alternating").parse(text, lambda turn: _without_grid(turn, typed=False))  # type: ignore[no-any-return]
    if spelling := spelling_of(text):
        return parse_rule(spelling)
    if re.search(r"(?i).(history|super|investigator)$", text):
        return _module("marked").parse(text, lambda base: _without_grid(base, typed=False))  # type: ignore[no-any-return]
    return _typed(text) if typed and re.match(r"[\d/(]|[ncad]\.", text, re.IGNORECASE) else _of_golly(text)


def _module(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{name}")


def _of_golly(text: str) -> SpelledRule:
    for name, opening in NOTATIONS.items():
        if re.match(opening, text, re.IGNORECASE | re.ASCII):
            return _module(name).parse(text)  # type: ignore[no-any-return]
    raise UnknownRuleError(0, "this is no rule's name, and is in no notation; try B3/S23")


def _typed(text: str) -> SpelledRule:
    """Text that might be Golly's or Modern CA's. Where it is both, and they differ, it is never guessed."""
    modern_parser = _module("modern_parser")
    # A capital is the mark of dimensions, where a small d is Modern CA's letter.
    if text[1:2] == "D" or re.match(NOTATIONS["mcell.tables"], text):
        return _of_golly(text)
    try:
        modern: CellRule = modern_parser.parse(text)
    except RuleError as fault:
        try:
            return _of_golly(text)
        except RuleError:
            if modern_parser.LOOKS_LIKE.search(text) and not re.match(r"(?i)\d+d|[\d,]+$", text):
                raise fault from None
            raise
    try:
        golly = _of_golly(text)
    except RuleError:
        return modern
    if not (golly.ndim == 2 and getattr(golly, "entries", None) == modern.transition.steps[0].tobytes()):  # type: ignore[union-attr]
        cause = f"it has two meanings; write {golly.name} for Golly's, or {modern.name} for Modern CA's"
        raise RuleError(0, cause, (golly.name, modern.name))
    return golly


@lru_cache(maxsize=16)  # A rule of a long range takes many megabytes.
def parse_rule(text: str, typed: bool = False) -> SpelledRule:
    """In a file, a rule without a prefix is Golly's. One that is `typed` may be Modern CA's."""
    stripped = text.strip()
    try:
        if len(stripped) > LONGEST:
            raise RuleError(LONGEST, f"a rule has at most {LONGEST:,} characters")
        colon = stripped.find(":", len(MODERN) if stripped.lower().startswith(MODERN) else 0)
        if colon < 0:
            return _without_grid(stripped, typed)
        grid = parse_grid(stripped, colon, typed)
        return _without_grid(stripped[:colon], typed=False).on(grid)
    except RuleError as error:
        error.place += len(text) - len(text.lstrip())
        raise error.about(text) from None


def parse_in(notation: str, text: str) -> SpelledRule:
    """For a file that says which of `NOTATIONS` it uses."""
    try:
        return _module(notation).parse(text)  # type: ignore[no-any-return]
    except RuleError as error:
        raise error.about(text) from None


def as_cell_rule(rule: Rule) -> CellRule:
    if not isinstance(rule, CellRule):
        raise RuleError(0, "this rule runs one row of cells, and no pattern").about(rule.name)
    return rule


def life() -> CellRule:
    return as_cell_rule(parse_rule(LIFE))
