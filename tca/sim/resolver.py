"""The one way from a name, a rule string or plain data to a rule.

In the names here, a *table* is any rule from one of Golly's .rule files, whether that holds a @TABLE or a @TREE. A
*stand-in* is a rule that cannot run, which lets a file's cells be shown when tca lacks the rule that it names.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

from tca.errors import RuleError, TcaError, UnknownRuleError, errors_located_at, excerpt, printable
from tca.sim.continuous.formulas.tokens import is_formula
from tca.sim.discrete.decisions import TreeRule
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.spelled_rule import SpelledRule
from tca.sim.discrete.transitions import Branches
from tca.sim.known_rules import ALIASES, KNOWN, SPECIAL_SOUPS, is_alias, spelling_of
from tca.sim.names import find, suggestion, titled
from tca.sim.notations import as_cell_rule, life, parse_rule
from tca.sim.notations.grids import split_grid
from tca.sim.parameters import Integer, Settings
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule
from tca.sim.stand_in import CellStandIn, field_stand_in

MAX_RULE_FILE_BYTES = 32 * 2**20
"""The limit on the size of a .rule file. Such files are ASCII, so a character of their text counts as a byte."""
RULE_ENDINGS = (".rule", ".table", ".tree")
"""The endings of rule files. Golly used .table and .tree before version 2.5."""
RULE_HEADING = re.compile(r"(?i)[\s\ufeff]*@RULE\b[ \t]*(\S*)[^\n\r]*")
"""The first line of a .rule file. Its group is the rule's name."""
FORMULA_HEADING = re.compile(r"(?im)^[ \t]*@formula.*")
LINE_OF_A_TABLE_OR_TREE = re.compile(r"(?im)^[ \t]*(@table|@tree|n_states *:|num_neighbors *=)")

NO_RULE = "NDCellCustomRule"
"""The name that NDCell writes in a pattern when it has none for the rule."""
NAMES_NO_RULE = "the file names no rule; choose one with --rule"

SAVED_CHANNELS = Integer(2, 1, 64)
"""The number of channels that a file may claim for a continuous rule that tca lacks."""
MAX_SAVED_FAULT = 300
"""The number of characters that are shown of a file's own account of why its rule cannot run."""


def _with_unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def formula_in(text: str) -> str | None:
    """Return the formula in a .rule file, or None if the file holds one of Golly's tables or trees.

    Blank lines take the place of the headings, so that line numbers in errors are those of the file.
    """
    text = _with_unix_newlines(text)
    if LINE_OF_A_TABLE_OR_TREE.search(text) or "=" not in text:
        return None
    heading = FORMULA_HEADING.search(text) or RULE_HEADING.match(text)
    start = heading.end() if heading else 0
    return "\n" * text.count("\n", 0, start) + text[start:]


def _formula_rule(text: str) -> Rule:
    from tca.sim.continuous.formulas.rule import typed_rule

    return typed_rule(text)


@dataclass(frozen=True)
class Resolver:
    """Finds the rule that a text or some data means, among the built-in rules, the notations and formulas.

    This class reads no files. `UserResolver` overrides its last few methods to add the user's own rules and those of an
    installed Golly. The catalog and the formula compiler are imported late, since opening a pattern needs neither.
    """

    carried: Mapping[str, Callable[[], str]] = field(default_factory=dict)
    """The .rule files that came inside the file being read: for each name, a function that returns the text."""

    def carrying(self, rules: Mapping[str, Callable[[], str]]) -> Self:
        """Return a resolver that also knows these .rule files."""
        return replace(self, carried={**self.carried, **rules})

    def recipe(self, text: str, seed: int = 0) -> Recipe:
        """Resolve what someone typed or pasted: a .rule file, a formula, a preset, a rule's name or a rule string."""
        if heading := RULE_HEADING.match(text):
            return self.recipe_of_file(heading[1] or "Pasted", text, seed)
        if is_formula(text):
            return Recipe.of(_formula_rule(text), seed)

        from tca.sim import catalog

        if recipe := catalog.recipe_named(text, seed):
            return recipe
        try:
            recipe = Recipe.of(self.spelled_rule(text, typed=True), seed)
        except RuleError as error:
            # Text such as "u = u + 1" is a faulty formula, and that parser can say why. A colon marks a notation.
            if "=" in text and ":" not in text:
                return Recipe.of(_formula_rule(text), seed)
            if not isinstance(error, UnknownRuleError):
                raise
            names = dict.fromkeys([*catalog.presets(), *catalog.rules(), *self._own_names(), *KNOWN, *ALIASES])
            error.cause = f"no rule is called that; {suggestion(text, names) or '`tca rules` lists them'}"
            raise error.about(text) from None

        if spelling_of(text):  # Another name for the rule of a preset starts as that preset does.
            for preset in catalog.presets().values():
                if preset.rule == recipe.rule:
                    recipe = replace(preset.recipe(seed), name="")
                    break
        if special_name := find(text, SPECIAL_SOUPS):
            recipe = recipe.with_values(SPECIAL_SOUPS[special_name])
        is_own_title = recipe.rule.name.isalnum()  # As LifeHistory is, and B3/S23 is not.
        if find(text, ALIASES) and not is_own_title:
            return replace(recipe, name=titled(text))
        return recipe

    def recipe_of_file(self, name: str, text: str, seed: int = 0) -> Recipe:
        """Make a recipe from the text of a .rule file, which holds a formula, a table or a tree."""
        formula = formula_in(text)
        if formula is None:
            return Recipe.of(self._carried_table(name, _with_unix_newlines(text)), seed)
        _formula_rule(formula)  # Check it with its blank lines first, so that an error counts the file's own lines.
        recipe = Recipe.of(_formula_rule(formula.strip()), seed)
        return replace(recipe, name=titled(printable(name)))

    def spelled_rule(self, text: str, typed: bool = False) -> SpelledRule:
        """Find a discrete rule: in the user's .rule files, then in the notations, then in Golly's .rule files.

        `typed` says that a person wrote the text, and not a pattern file. This never runs a user's Python.
        """
        name = text.strip().partition(":")[0]
        table = self._own_table(name, typed)
        if not table and not typed and is_alias(name):  # A pattern made in Golly means Golly's rule by that name.
            table = self._gollys_table(name)
        if not table:
            try:
                return parse_rule(text, typed)
            except RuleError:
                table = self._gollys_table(name)
                if not table:
                    raise
        _, grid = split_grid(text)
        return table.with_grid(grid)

    def cell_rule(self, text: str) -> CellRule:
        """Find the rule that a pattern file names."""
        return as_cell_rule(self.spelled_rule(text))

    def pattern_rule(self, text: str, place: str, ndim: int = 2, has_states: bool = False) -> CellRule:
        """Find the rule that a pattern file names, or return a stand-in that says why it cannot be run.

        Args:
            text: The rule as the file gives it. If there is none, a plane of two states is taken to be Life.
            place: Where in the file the text is, for the stand-in's message.
            ndim: The number of dimensions that the file's cells have.
            has_states: Whether any of the file's cells has a state above 1.
        """
        if text.casefold() in ("", NO_RULE.casefold()):
            if ndim == 2 and not has_states:
                return life()
            return CellStandIn(text=NO_RULE, ndim=ndim, fault=NAMES_NO_RULE)
        try:
            return self.cell_rule(text)
        except TcaError as error:
            return CellStandIn.of(text, ndim, place, error)

    def from_data(self, data: Settings) -> Rule:
        """Make a rule from what its `Rule.data` gave, or a stand-in if tca lacks it.

        The data has the rule's name under "rule", and its "ndim". It may also have a typed "formula", the "file_text"
        of a .rule file, the number of "channels" of a continuous rule, or "user_rule" for one in Python.
        """
        name = data["rule"]
        if data.get("user_rule"):
            return self._python_rule(name, str(data.get("path", "")), str(data.get("digest", "")))
        if "formula" in data:
            from tca.sim.continuous.formulas.rule import stored_rule

            return stored_rule(str(data["formula"]))
        if data.get("file_text"):
            return self._table_from_data(name, data["file_text"])

        is_continuous = "channels" in data
        if not is_continuous:
            # The data of a rule from a file has that file's text. This has none, so it is in one of the notations, even
            # if the user has since made a .rule file with the same name.
            with suppress(RuleError):
                return parse_rule(name)

        from tca.sim import catalog

        if rule := catalog.rule_named(name):
            return rule
        if not is_continuous:
            return self.pattern_rule(name, "its rule", data["ndim"], has_states=True)
        fault = str(data.get("fault", f"tca has no rule {excerpt(name)}; name one to run instead"))
        channels = SAVED_CHANNELS.parse(data["channels"])
        return field_stand_in(name, data["ndim"], printable(fault[:MAX_SAVED_FAULT]), channels)

    def _table_from_data(self, name_with_grid: str, text: str) -> TreeRule:
        """Make a rule from the saved text of its file. If Golly has the very same file, the rule counts as Golly's."""
        name, grid = split_grid(name_with_grid)
        with suppress(TcaError):
            installed = self._gollys_table(name)
            if installed and installed.file_text == text:
                return installed.with_grid(grid)
        return self._carried_table(name, text).with_grid(grid)

    def _carried_table(self, name: str, text: str) -> TreeRule:
        """Compile the text of a .rule file into a rule that takes the text along when it is saved."""
        from tca.sim.notations.rule_file import make_tree_rule

        with errors_located_at(f"the rule {excerpt(name)}"):
            if len(text) > MAX_RULE_FILE_BYTES:
                raise TcaError(f"it is past the limit of {MAX_RULE_FILE_BYTES // 2**20} MB")
            return replace(make_tree_rule(name, text, self._compiled(text)), is_written_into_patterns=True)

    # `UserResolver` overrides the methods below.

    def _own_table(self, name: str, typed: bool) -> TreeRule | None:
        """Find a .rule file that comes before the notations."""
        carried_name = find(name, self.carried)
        if not carried_name:
            return None
        read_text = self.carried[carried_name]
        return self._carried_table(carried_name, read_text())

    def _gollys_table(self, name: str) -> TreeRule | None:
        """Find one of the .rule files that come with Golly."""
        return None

    def _own_names(self) -> Iterable[str]:
        """List the names of the user's rules, so that a mistyped one can be suggested."""
        return ()

    def _python_rule(self, name: str, path: str, digest: str) -> Rule:
        """Find a rule that the user wrote in Python.

        `path` and `digest` describe its file as it was when the data was saved. Either may be empty.
        """
        raise TcaError(f"it needs your rule {excerpt(name)}, which is not loaded")

    def _compiled(self, text: str) -> Branches:
        """Compile the text of a .rule file into a decision tree."""
        from tca.sim.notations.rule_file import compile_rule_file

        return compile_rule_file(text)


resolve = Resolver().recipe
"""Resolves a text without looking at any of the user's files."""


def _built_in_from_data(data: Settings) -> Rule:
    return Resolver().from_data(data)


# Rules are pickled as their data. `Rule` cannot import the resolver, which imports every kind of rule.
Rule.from_data = _built_in_from_data
