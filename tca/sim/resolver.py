"""The one way from a name, a rule string or plain data to a rule."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

from tca.errors import RuleError, TcaError, UnknownRuleError, excerpt, located, printable
from tca.sim.continuous.formulas.tokens import is_formula
from tca.sim.discrete.decisions import TreeRule
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.spelled_rule import SpelledRule
from tca.sim.discrete.transitions import Branches
from tca.sim.known_rules import ALIASES, KNOWN, is_alias, spelling_of
from tca.sim.names import find, suggestion, titled
from tca.sim.notations import as_cell_rule, life, parse_rule
from tca.sim.notations.grids import split_grid
from tca.sim.parameters import Integer, Settings
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule
from tca.sim.stand_in import CellStandIn, field_stand_in

LARGEST_RULE = 32 * 2**20
"""Bytes in a .rule file."""
RULE_ENDINGS = (".rule", ".table", ".tree")
"""The last two are from Golly before 2.5."""
RULE_HEADING = re.compile(r"(?i)[\s\ufeff]*@RULE\b[ \t]*(\S*)[^\n\r]*")
NO_RULE = "NDCellCustomRule"
"""What NDCell writes when it has no name for the rule."""
NAMES_NO_RULE = "the file names no rule; choose one with --rule"


def formula_in(text: str) -> str | None:
    """The formula of a .rule file, with blank lines in place of its headings. None if the file is Golly's."""
    if (
        re.search(r"(?im)^[ \t]*(@table|@tree|n_states *:|num_neighbors *=)", text.replace("\r", "\n"))
        or "=" not in text
    ):
        return None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    heading = re.search(r"(?im)^[ \t]*@formula.*", text) or RULE_HEADING.match(text)
    start = heading.end() if heading else 0
    return "\n" * text.count("\n", 0, start) + text[start:]


def _formula_rule(text: str) -> Rule:
    from tca.sim.continuous.formulas.rule import typed_rule

    return typed_rule(text)


@dataclass(frozen=True)
class Resolver:
    """This one reads no files. `UserResolver` adds the user's own rules, and those of an installed Golly."""

    carried: Mapping[str, Callable[[], str]] = field(default_factory=dict)
    """By name, what gives the text of each .rule file that came inside the file that is being read."""

    def carrying(self, rules: Mapping[str, Callable[[], str]]) -> Self:
        return replace(self, carried={**self.carried, **rules})

    def recipe(self, text: str, seed: int = 0) -> Recipe:
        """What someone typed: a preset, a rule's name or a rule string."""
        if heading := RULE_HEADING.match(text):
            return self.recipe_of_file(heading[1] or "Pasted", text, seed)
        if is_formula(text):
            return Recipe.of(_formula_rule(text), seed)
        from tca.sim import catalog  # It is slow to import, and opening a pattern does not need it.

        if recipe := catalog.recipe_named(text, seed):
            return recipe
        try:
            recipe = Recipe.of(self.spelled_rule(text, typed=True), seed)
        except RuleError as error:
            if "=" in text and ":" not in text:  # The parser of formulas can say what is missing.
                return Recipe.of(_formula_rule(text), seed)
            if not isinstance(error, UnknownRuleError):
                raise
            names = dict.fromkeys([*catalog.presets(), *catalog.rules(), *self._own_names(), *KNOWN, *ALIASES])
            error.cause = f"no rule is called that; {suggestion(text, names) or '`tca rules` lists them'}"
            raise error.about(text) from None
        if spelling_of(text):  # Another name for the rule of a preset starts as that does.
            shown = (preset.recipe(seed) for preset in catalog.presets().values() if preset.rule == recipe.rule)
            recipe = next((replace(each, name="") for each in shown), recipe)
        return replace(recipe, name=titled(text)) if find(text, ALIASES) and not recipe.rule.name.isalnum() else recipe

    def recipe_of_file(self, name: str, text: str, seed: int = 0) -> Recipe:
        """From the text of a .rule file."""
        if (formula := formula_in(text)) is None:
            return Recipe.of(self._carried_table(name, text.replace("\r\n", "\n").replace("\r", "\n")), seed)
        _formula_rule(formula)  # So that an error counts the file's own lines.
        return replace(Recipe.of(_formula_rule(formula.strip()), seed), name=titled(printable(name)))

    def spelled_rule(self, text: str, typed: bool = False) -> SpelledRule:
        """The user's .rule file of that name, or else a notation's rule, or else one of Golly's. None is code."""
        name = text.strip().partition(":")[0]
        table = self._own_table(name, typed) or (self._gollys_table(name) if is_alias(name) and not typed else None)
        if not table:
            try:
                return parse_rule(text, typed)
            except RuleError:
                if not (table := self._gollys_table(name)):
                    raise
        return table.on(split_grid(text)[1])

    def cell_rule(self, text: str) -> CellRule:
        """As a pattern file names it."""
        return as_cell_rule(self.spelled_rule(text))

    def pattern_rule(self, text: str, place: str, ndim: int = 2, has_states: bool = False) -> CellRule:
        """The same, or else a stand-in. `ndim` and `has_states` tell what the file's cells need."""
        if text.casefold() in ("", NO_RULE.casefold()):
            return life() if ndim == 2 and not has_states else CellStandIn(text=NO_RULE, ndim=ndim, fault=NAMES_NO_RULE)
        try:
            return self.cell_rule(text)
        except TcaError as error:
            return CellStandIn.of(text, ndim, place, error)

    def from_data(self, data: Settings) -> Rule:
        """The rule whose `data` this is, or else a stand-in."""
        name = data["rule"]
        if data.get("user_rule"):
            return self._python_rule(name, str(data.get("path", "")), str(data.get("digest", "")))
        if "formula" in data:
            from tca.sim.continuous.formulas.rule import stored_rule

            return stored_rule(str(data["formula"]))
        if text := data.get("file_text"):
            name, grid = split_grid(name)
            with suppress(TcaError):
                if (installed := self._gollys_table(name)) and installed.file_text == text:
                    return installed.on(grid)
            return self._carried_table(name, text).on(grid)
        if "channels" not in data:
            with suppress(RuleError):  # With no text it was built in, whatever files have its name now.
                return parse_rule(name)
        from tca.sim import catalog

        if rule := catalog.rule_named(name):
            return rule
        if "channels" not in data:
            return self.pattern_rule(name, "its rule", data["ndim"], has_states=True)
        fault = printable(str(data.get("fault", f"tca has no rule {excerpt(name)}; name one to run instead"))[:300])
        return field_stand_in(name, data["ndim"], fault, Integer(2, 1, 64).parse(data["channels"]))

    def _carried_table(self, name: str, text: str) -> TreeRule:
        from tca.sim.notations.rule_file import rule_of

        with located(f"the rule {excerpt(name)}"):
            if len(text) > LARGEST_RULE:
                raise TcaError(f"it is past the limit of {LARGEST_RULE >> 20} MB")
            return replace(rule_of(name, text, self._compiled(text)), is_carried=True)

    def _own_table(self, name: str, typed: bool) -> TreeRule | None:
        found = find(name, self.carried)
        return self._carried_table(found, self.carried[found]()) if found else None

    def _gollys_table(self, name: str) -> TreeRule | None:
        return None

    def _own_names(self) -> Iterable[str]:
        return ()

    def _python_rule(self, name: str, path: str, digest: str) -> Rule:
        """`path` and `digest` tell of its file as it was when the data was made. Either may be empty."""
        raise TcaError(f"it needs your rule {excerpt(name)}, which is not loaded")

    def _compiled(self, text: str) -> Branches:
        from tca.sim.notations.rule_file import branches_of

        return branches_of(text)


resolve = Resolver().recipe
"""For the rules that are built in."""


def _built_in_from_data(data: Settings) -> Rule:
    return Resolver().from_data(data)


Rule.from_data = _built_in_from_data
