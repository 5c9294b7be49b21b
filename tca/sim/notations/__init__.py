"""Parses rule strings, such as B3/S23 or R5,C0,M1,S34..58,B34..45,NM:T100,100. Any text gives a rule or a `RuleError`.

How a notation is recognised
----------------------------
`parse_rule` first cuts off the suffix that names a grid, if there is one (`grids.py`). For the rest, the first of
these that applies decides:

1. The prefix `mca:` marks a rule of Modern CA (`modern_parser.py`).
2. A `|` joins two rules that take turns (`alternating.py`).
3. The name of a known rule, such as HighLife, stands for its spelling (`sim/known_rules.py`).
4. The suffix History, Super or Investigator adds marks to a rule (`marked.py`).
5. Text that the user typed, such as 3/23, may be Modern CA's without its prefix. It is then parsed both ways.
6. The start of the text is matched against `NOTATIONS`. Only the module that matches is imported, which keeps
   start-up quick.

How to add a notation
---------------------
Write a module with `parse(text)`, and add a line to `NOTATIONS` above any line that would also match. `totalistic.py`
is a short one to copy. `parse` reports bad text by raising `RuleError` with the offset of the fault, and `counts.py`
has helpers for that. It may return a rule of an existing class, as `catagolue.py` does. A new class extends
`SpelledRule`, or `CellRule` if it runs patterns, and its `spelling` must parse back to an equal rule. A class that
extends `PartedRule` gets its form in the editor, and its mutation, from a list of its parts.
"""

import importlib
import re
from functools import lru_cache, partial
from types import ModuleType

from tca.errors import RuleError, UnknownRuleError
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.spelled_rule import SpelledRule
from tca.sim.known_rules import spelling_of
from tca.sim.notations.grids import parse_grid
from tca.sim.rule import Rule

LIFE = "B3/S23"
MODERN_PREFIX = "mca:"
MAX_RULE_LENGTH = 100_000

NOTATIONS = {
    "wireworld": r"wire [ _-]? world $",
    "von_neumann": r"(?: jvn [ _-]? 29 | (?: nobili | hutton | jvn | modjvn ) [ _-]? 32 ) $",
    "mcell.cyclic": r"r\d+/  # R1/T3/C3/NM",
    "mcell.margolus": r"ms, | m\d+[,;]  # MS,D0;8;4;3;... or M0,8,4,3,...",
    "catagolue": r"(?:g\d+)? r\d+ b[\da-f]  # r5b34t45s34t58",
    "totalistic": r"c\d+ k\d  # C777K3R1",
    "mcell.weighted": r"""
        weightedgen                                                 # Weighted Generations
        | (?: nw|nn|ne|ww|me|ee|sw|ss|se|hi|rs|rb ) -?\d+ (?:,|$)   # Weighted Life: NW1,NN2,...
    """,
    "mcell.tables": r"""
        c\d+,               # General binary: C0,NM,Sb...
        | \d (?:,\d+){5}    # Rules table: 1,0,1,0,0,0,...
        | [23] \d{20}       # Neumann binary: the number of states, then a long table of digits
    """,
    "mcell.lines": r"""
        r\d+, (?: w                                     # 1-D binary: R1,W6E
                | c\d+, m\d (?:,[sb]\d+)* ,? $          # 1-D totalistic: R2,C0,M1,S0,B3
              )
    """,
    "ranged": r"""
        r\d+,                   # Larger than Life and HROT: R5,C0,M1,S34..58,B34..45,NM
        | \d+ (?:,\d+){4} $     # Kellie Evans's five numbers: 5,34,45,34,58
    """,
    "solid": r"""
        \d+d [\d.,]* / [\d.,]* [a-z]? $     # so many dimensions, then two lists of counts: 3D5..7/6
        | \d+d \d+ [.,]                     # or just the start of that, so that its parser can say what is wrong
    """,
    "golly": r"""
        vote\d | map | w\d      # Vote46789, MAP..., W110
        | g\d+ [bs]             # Generations, as Catagolue spells it: g4b2s345
        | [bs]? [\d/_]          # B3/S23, 23/3, /2/3
        | [bs]{1,2} $           # no counts at all
        | [bs][bs] \d           # no counts in the first list: BS23
    """,
}
"""The module that reads each notation, and a verbose regular expression for how its text begins, in either case.

The first that matches is used.
"""
MARKED_SUFFIX = re.compile(r".(history|super|investigator)$", re.IGNORECASE)
POSSIBLE_MODERN_START = re.compile(r"[\d/(]|[ncad]\.", re.IGNORECASE)
MODERN_PUNCTUATION = re.compile(r"[+*(),]|^\s*[ncad]\.", re.IGNORECASE)
"""A sign that text which fits no notation was meant as Modern CA's."""
OTHER_NOTATION_WITH_COMMAS = re.compile(r"\d+d|[\d,]+$", re.IGNORECASE)
"""The start of a rule of several dimensions, or a list of numbers. The commas in these are no such sign."""


@lru_cache(maxsize=16)  # A rule of a long range takes many megabytes.
def parse_rule(text: str, typed: bool = False) -> SpelledRule:
    """Parse a rule string in any notation, with its grid.

    `typed` says that the user typed the text. It may then be Modern CA's even without the prefix. In a file, a rule
    such as 3/23 always means what it does in Golly.
    """
    stripped = text.strip()
    try:
        if len(stripped) > MAX_RULE_LENGTH:
            raise RuleError(MAX_RULE_LENGTH, f"a rule has at most {MAX_RULE_LENGTH:,} characters")
        grid_start = stripped.find(":", len(MODERN_PREFIX) if _has_modern_prefix(stripped) else 0)
        if grid_start < 0:
            return _parse_without_grid(stripped, typed)
        grid = parse_grid(stripped, grid_start, typed)
        return _parse_without_grid(stripped[:grid_start], typed=False).with_grid(grid)
    except RuleError as error:
        error.place += len(text) - len(text.lstrip())
        raise error.about(text) from None


def parse_in_notation(notation: str, text: str) -> SpelledRule:
    """Parse a rule with one module of `NOTATIONS`, for a file that says which notation it uses."""
    try:
        return _run_parser(notation, text)
    except RuleError as error:
        raise error.about(text) from None


def as_cell_rule(rule: Rule) -> CellRule:
    """Return the rule if it can run a pattern, and otherwise raise a `RuleError`."""
    if not isinstance(rule, CellRule):
        raise RuleError(0, "this rule runs one row of cells, and no pattern").about(rule.name)
    return rule


def life() -> CellRule:
    """Return the rule of Conway's Life."""
    return as_cell_rule(parse_rule(LIFE))


def _has_modern_prefix(text: str) -> bool:
    return text[: len(MODERN_PREFIX)].lower() == MODERN_PREFIX


def _import_notation(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{name}")


def _run_parser(notation: str, text: str, *arguments: object) -> SpelledRule:
    rule: SpelledRule = _import_notation(notation).parse(text, *arguments)
    return rule


def _parse_without_grid(text: str, typed: bool) -> SpelledRule:
    parse_inner_rule = partial(_parse_without_grid, typed=False)
    if _has_modern_prefix(text):
        return _run_parser("modern_parser", text, len(MODERN_PREFIX))
    if "|" in text:
        return _run_parser("alternating", text, parse_inner_rule)
    if spelling := spelling_of(text):
        return parse_rule(spelling)
    if MARKED_SUFFIX.search(text):
        return _run_parser("marked", text, parse_inner_rule)
    if typed and _may_be_modern(text):
        return _parse_both_ways(text)
    return _parse_by_opening(text)


def _parse_by_opening(text: str) -> SpelledRule:
    for notation, opening in NOTATIONS.items():
        if re.match(opening, text, re.VERBOSE | re.IGNORECASE | re.ASCII):
            return _run_parser(notation, text)
    raise UnknownRuleError(0, "this is no rule's name, and is in no notation; try B3/S23")


def _may_be_modern(text: str) -> bool:
    if not POSSIBLE_MODERN_START.match(text):
        return False
    names_dimensions = text[1:2] == "D"  # A capital marks dimensions, as in 3D. A small d is Modern CA's letter.
    return not names_dimensions and not re.match(NOTATIONS["mcell.tables"], text, re.VERBOSE)


def _parse_both_ways(text: str) -> SpelledRule:
    """Parse text that might be Golly's or Modern CA's. If it is both, and they differ, refuse to guess."""
    try:
        modern_rule = _import_notation("modern_parser").parse(text)
    except RuleError as modern_error:
        try:
            return _parse_by_opening(text)
        except RuleError:
            if MODERN_PUNCTUATION.search(text) and not OTHER_NOTATION_WITH_COMMAS.match(text):
                raise modern_error from None
            raise
    try:
        golly_rule = _parse_by_opening(text)
    except RuleError:
        return modern_rule  # type: ignore[no-any-return]
    golly_table = getattr(golly_rule, "entries", None)  # A `LifeRule` has this.
    # The two readings agree if they give the same next state for every 3x3 neighbourhood, as 3/3 does.
    if golly_rule.ndim == 2 and golly_table == modern_rule.transition.steps[0].tobytes():
        return golly_rule
    cause = f"it has two meanings; write {golly_rule.name} for Golly's, or {modern_rule.name} for Modern CA's"
    raise RuleError(0, cause, (golly_rule.name, modern_rule.name))
