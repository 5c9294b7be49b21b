"""Finds any rule by name: built in, kept in the profile, or from the user's .py and .rule files.

A *kept* rule is one that the user has stored in the profile under a name. A *table* is the rule in a .rule file,
whether that is written as @TABLE or as @TREE. The resolver *carries* the .rule files that came inside the file being
read.

Several modules are imported only where they are needed, so that previews start at once.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from tca.errors import RuleError, TcaError, UnknownRuleError, errors_located_at, excerpt, printable
from tca.settings.folders import find_rule_file, golly_folders, is_private, own_rule_folders, rules_folder
from tca.sim.continuous.formulas.tokens import is_formula
from tca.sim.discrete.decisions import TreeRule
from tca.sim.discrete.discrete_rule import on_grid, runs_patterns
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.transitions import Branches
from tca.sim.names import find, titled
from tca.sim.notations.grids import split_grid
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe
from tca.sim.resolver import RULE_ENDINGS, RULE_HEADING, Resolver
from tca.sim.rule import Rule

WORKING_FOLDER = Path()


def _find_table(name: str, folders: list[Path]) -> TreeRule | None:
    """Load the rule table of this name from the first of the folders that has one."""
    path = find_rule_file(name, folders)
    if not path:
        return None
    from tca.files.rule_files import load_table

    return load_table(path)


def _is_whole_definition(text: str) -> bool:
    """Return whether the text is a formula or the contents of a .rule file, rather than a name or a path."""
    return bool(is_formula(text) or RULE_HEADING.match(text))


def _is_rule_string(text: str) -> bool:
    """Return whether the text is like B3/S23.

    A slash cannot be in the name of a .rule file, so no folder is searched for such a text. A loop that makes many
    worlds of such a rule then need not touch the disk.
    """
    return "/" in text and not text.casefold().endswith((".py", *RULE_ENDINGS))


def _name_without_grid(text: str) -> str:
    """Return "WireWorld" for "WireWorld:T40,30"."""
    return text.strip().partition(":")[0]


@dataclass(frozen=True)
class UserResolver(Resolver):
    """A `Resolver` that also knows the user's own rules: their .py files, their .rule files and their kept rules."""

    python_rules: dict[str, Rule] = field(default_factory=dict)
    """The rules in Python that have been loaded so far, by name. Copies of the resolver share this."""
    named_rule_files: dict[str, TreeRule] = field(default_factory=dict)
    """The tables that the user has given by their paths, by the stems of those paths. Copies share this too."""
    opening: Path | None = None
    """The file that is being read, if any. The .rule files beside it count as the user's own."""
    loads_code: bool = True
    """True if .py files may be run. It is false for text that a stranger may have written."""

    def for_file(self, path: Path) -> Self:
        """Return a resolver for reading `path`, which has the same rules and also finds the .rule files beside it."""
        return replace(self, opening=path)

    def recipe(self, text: str | Rule, seed: int = 0) -> Recipe:
        """Make the recipe for anything that can stand for a rule.

        Beyond what `Resolver` takes, that is the path or the name of a .py or .rule file, a kept name, or a function
        that was declared with `@rule`. The user's files come first, then kept names, and then built-in names.
        """
        from tca.settings.profile import Profile

        if isinstance(text, Rule):
            return Recipe.of(self._register(text), seed)
        if _is_whole_definition(text):
            return super().recipe(text, seed)
        if _is_rule_string(text):
            with suppress(RuleError):
                return super().recipe(text, seed)

        load_errors = []
        if self.loads_code and "/" not in text and not find(text, self.python_rules):
            load_errors = self.load_folder()
        if recipe := self._recipe_from_users_files(text, seed):
            return recipe

        profile = Profile.load()
        try:
            if kept := profile.named_rule(text):
                return self._kept_recipe(text, kept, seed)
            return super().recipe(text, seed)
        except UnknownRuleError:
            # The name may be in a file that could not be read, and then that is what the user needs to know.
            if profile.fault or load_errors:
                fault = profile.fault or load_errors[0]
                raise TcaError(f"no rule is called {excerpt(text)}, unless it is in {fault}") from None
            raise

    def _recipe_from_users_files(self, text: str, seed: int) -> Recipe | None:
        """Make the recipe if the text is the path or the name of one of the user's .py or .rule files."""
        if _is_whole_definition(text):
            return None
        if text.casefold().endswith(".py"):
            return Recipe.of(self.load(Path(text))[0], seed)
        if name := find(text, self.python_rules):
            return Recipe.of(self.python_rules[name], seed)
        if text.casefold().endswith(RULE_ENDINGS):
            return self._recipe_from_rule_path(Path(text), seed)
        return self._recipe_from_rule_name(text, seed)

    def _recipe_from_rule_path(self, path: Path, seed: int) -> Recipe:
        """Load a .rule file, and remember a table, so that patterns which use its name will find it."""
        from tca.files.rule_files import load_rule

        recipe = replace(load_rule(path), seed=seed)
        if isinstance(recipe.rule, TreeRule):
            self.named_rule_files[path.stem] = recipe.rule
        return recipe

    def _recipe_from_rule_name(self, text: str, seed: int) -> Recipe | None:
        """Make the recipe if the text is the name of a .rule file, perhaps with a grid after a colon."""
        name = _name_without_grid(text)
        if find(name, self.carried) or name in self.named_rule_files:
            table = self._own_table(name, typed=True)
            if not table:
                return None
            _, grid = split_grid(text)
            return Recipe.of(table.with_grid(grid), seed)

        path = find_rule_file(name, [*self._users_folders, WORKING_FOLDER])
        if not path:
            return None
        from tca.files.rule_files import load_rule

        recipe = load_rule(path)
        _, grid = split_grid(text)
        return replace(recipe, seed=seed, rule=on_grid(recipe.rule, grid))

    def _kept_recipe(self, name: str, kept: Settings, seed: int) -> Recipe:
        """Make the recipe for a kept name, from the rule and the settings that the profile has for it."""
        from tca.render.look import with_settings

        settings = dict(kept)
        text = settings.pop("rule")
        recipe = self._recipe_from_users_files(text, seed) or super().recipe(text, seed)
        if runs_patterns(recipe.rule) and not settings:
            return recipe
        with errors_located_at(f"{printable(name)}, in your profile"):
            return replace(with_settings(recipe, settings), name=titled(name)).with_settings_as_defaults()

    def cell_rule(self, text: str) -> CellRule:
        """Find a discrete rule. If there is none, the error lists the folders that were searched."""
        try:
            return super().cell_rule(text)
        except UnknownRuleError as error:
            name = excerpt(_name_without_grid(text))
            places = ", ".join(printable(str(folder)) for folder in (*self._users_folders, *golly_folders()))
            error.args = (f"the rule {name} is not built in, and has no .rule file in {places}",)
            raise

    @property
    def _users_folders(self) -> list[Path]:
        """The folders that hold the user's .rule files, in the order in which they are searched."""
        if self.opening:
            return [self.opening.parent, *own_rule_folders()]
        return [*own_rule_folders()]

    def _own_table(self, name: str, typed: bool) -> TreeRule | None:
        """Find a table that came with the pattern, that the user gave by its path, or that is in their folders.

        The working folder is searched only for a name that the user `typed`, and not for one that a file gave.
        """
        table = super()._own_table(name, typed) or self.named_rule_files.get(name)
        if table or _is_rule_string(name):
            return table
        folders = [*self._users_folders, WORKING_FOLDER] if typed else self._users_folders
        return _find_table(name, folders)

    def _gollys_table(self, name: str) -> TreeRule | None:
        return _find_table(name, golly_folders())

    def _own_names(self) -> Iterable[str]:
        return self.python_rules

    def _compiled(self, text: str) -> Branches:
        from tca.files.rule_files import compile_with_cache

        return compile_with_cache(text)

    def _python_rule(self, name: str, path: str, digest: str) -> Rule:
        """Find the rule in Python that a saved experiment uses. The experiment recorded its `path` and `digest`."""
        # A stranger's experiment could give any path, and loading that would run it. Only an experiment in tca's own
        # folders is sure to give the path of a file that the user once named.
        is_trusted = path and self.opening and is_private(self.opening)
        if name not in self.python_rules and is_trusted:
            with suppress(TcaError):
                self.load(Path(path), compiles=False, expected_digest=digest)
        if name not in self.python_rules:
            self.load_folder()
        if name in self.python_rules:
            return self.python_rules[name]
        missing = f"it needs your rule {excerpt(name)}, which is not loaded"
        if is_trusted:
            raise TcaError(f"{missing}; {printable(path)} has changed or gone, so name it with --rule")
        raise TcaError(f"{missing}; add --rule with its .py file, or put that in {rules_folder()}")

    def load(self, path: Path, compiles: bool = True, expected_digest: str | None = None) -> list[Rule]:
        """Run a .py file, and add its rules to those that are known. The arguments are those of `load_rules`."""
        from tca.files.python_rules import load_rules

        if not self.loads_code:
            raise TcaError(f"{printable(str(path))} is code, which only --rule or the browser loads")

        rules = list[Rule](load_rules(path, compiles, expected_digest))
        self.python_rules.update({rule.name: rule for rule in rules})
        return rules

    def load_folder(self) -> list[str]:
        """Load the .py files in the user's rules folder, and return an error message for each that fails."""
        errors = []
        already_loaded = dict(self.python_rules)
        loaded_paths = {rule.provenance.path for rule in already_loaded.values()}
        for path in sorted(set(rules_folder().glob("*.py")) - loaded_paths):
            try:
                self.load(path, compiles=False)
            except TcaError as error:
                errors.append(str(error))
        self.python_rules.update(already_loaded)  # A rule that the user named comes before one in the folder.
        return errors

    def _register(self, rule: Rule) -> Rule:
        """Check a rule that was declared with `@rule`, and remember it by name. Other rules are left alone."""
        from tca.files.python_rules import prepare_declared_rule
        from tca.sim.continuous.python.stepper import PythonStepper
        from tca.sim.continuous.rule import FieldRule

        if isinstance(rule, FieldRule) and isinstance(rule.stepper, PythonStepper) and not rule.fault:
            self.python_rules[rule.name] = prepare_declared_rule(rule)
        return rule
