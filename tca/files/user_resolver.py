"""Finds any rule by name: built in, kept in the profile, or from the user's .py and .rule files.

Most of it is imported only when it is needed, so that previews start at once.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from tca.errors import RuleError, TcaError, UnknownRuleError, excerpt, located, printable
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


def _table_in(folders: list[Path], name: str) -> TreeRule | None:
    path = find_rule_file(name, folders)
    return _load_table(path) if path else None


def _is_rule_string(text: str) -> bool:
    """No file's name has a slash, so a loop that makes many worlds of such a rule need not touch the disk."""
    return "/" in text and not text.casefold().endswith((".py", *RULE_ENDINGS))


def _load_table(path: Path) -> TreeRule:
    from tca.files.rule_files import load_table

    return load_table(path)


@dataclass(frozen=True)
class UserResolver(Resolver):
    python_rules: dict[str, Rule] = field(default_factory=dict)
    named_rule_files: dict[str, TreeRule] = field(default_factory=dict)
    """Those that the user has named by their paths."""
    opening: Path | None = None
    """The file that is being read."""
    loads_code: bool = True

    def for_file(self, path: Path) -> Self:
        """With the same rules, and the .rule files beside `path` too."""
        return replace(self, opening=path)

    def recipe(self, text: str | Rule, seed: int = 0) -> Recipe:
        """It also takes the path of a .py or .rule file, a kept name, and a function that was declared with `@rule`."""
        from tca.settings.profile import Profile

        if isinstance(text, Rule):
            return Recipe.of(self._added(text), seed)
        if is_formula(text) or RULE_HEADING.match(text):
            return super().recipe(text, seed)
        if _is_rule_string(text):
            with suppress(RuleError):
                return super().recipe(text, seed)
        faults = self.load_folder() if self.loads_code and not (find(text, self.python_rules) or "/" in text) else []
        if recipe := self._own_recipe(text, seed):
            return recipe
        profile = Profile.load()
        try:
            if kept := profile.kept(text):
                return self._kept_recipe(text, kept, seed)
            return super().recipe(text, seed)
        except UnknownRuleError:
            if fault := profile.fault or next(iter(faults), ""):
                raise TcaError(f"no rule is called {excerpt(text)}, unless it is in {fault}") from None
            raise

    def _own_recipe(self, text: str, seed: int) -> Recipe | None:
        """From one of the user's files, by its path or its name."""
        if is_formula(text) or RULE_HEADING.match(text):
            return None
        if text.casefold().endswith(".py"):
            return Recipe.of(self.load(Path(text))[0], seed)
        if name := find(text, self.python_rules):
            return Recipe.of(self.python_rules[name], seed)
        is_path, name = text.casefold().endswith(RULE_ENDINGS), text.strip().partition(":")[0]
        is_known = not is_path and (find(name, self.carried) or name in self.named_rule_files)
        path = Path(text) if is_path else None if is_known else find_rule_file(name, [*self._own_folders, Path()])
        if path:
            from tca.files.rule_files import load_rule

            recipe = replace(load_rule(path), seed=seed)
            if is_path and isinstance(recipe.rule, TreeRule):
                self.named_rule_files[path.stem] = recipe.rule
            return recipe if is_path else replace(recipe, rule=on_grid(recipe.rule, split_grid(text)[1]))
        table = self._own_table(name, typed=True) if is_known else None
        return Recipe.of(table.on(split_grid(text)[1]), seed) if table else None

    def _kept_recipe(self, name: str, kept: Settings, seed: int) -> Recipe:
        from tca.render.look import with_settings

        settings = dict(kept)
        text = settings.pop("rule")
        recipe = self._own_recipe(text, seed) or super().recipe(text, seed)
        if runs_patterns(recipe.rule) and not settings:
            return recipe
        with located(f"{printable(name)}, in your profile"):
            return replace(with_settings(recipe, settings), name=titled(name)).as_usual()

    def cell_rule(self, text: str) -> CellRule:
        try:
            return super().cell_rule(text)
        except UnknownRuleError as error:
            name = excerpt(text.strip().partition(":")[0])
            places = ", ".join(printable(str(folder)) for folder in (*self._own_folders, *golly_folders()))
            error.args = (f"the rule {name} is not built in, and has no .rule file in {places}",)
            raise

    @property
    def _own_folders(self) -> list[Path]:
        return [*([self.opening.parent] if self.opening else []), *own_rule_folders()]

    def _own_table(self, name: str, typed: bool) -> TreeRule | None:
        """From a .rule file that came with the pattern, or that the user named or keeps."""
        folders = [] if _is_rule_string(name) else [*self._own_folders, Path()] if typed else self._own_folders
        return super()._own_table(name, typed) or self.named_rule_files.get(name) or _table_in(folders, name)

    def _gollys_table(self, name: str) -> TreeRule | None:
        return _table_in(golly_folders(), name)

    def _own_names(self) -> Iterable[str]:
        return self.python_rules

    def _compiled(self, text: str) -> Branches:
        from tca.files.rule_files import compiled

        return compiled(text)

    def _python_rule(self, name: str, path: str, digest: str) -> Rule:
        # Only in tca's own folders is the path known to be of a file that the user named.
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
        """Run a .py file, and add its rules."""
        from tca.files.python_rules import load_rules

        if not self.loads_code:
            raise TcaError(f"{printable(str(path))} is code, which only --rule or the browser loads")

        rules = list[Rule](load_rules(path, compiles, expected_digest))
        self.python_rules.update({rule.name: rule for rule in rules})
        return rules

    def load_folder(self) -> list[str]:
        """Add the rules in the folder beside the profile. Returns what is wrong with any of them."""
        faults = []
        named = dict(self.python_rules)
        for path in sorted(set(rules_folder().glob("*.py")) - {rule.provenance.path for rule in named.values()}):
            try:
                self.load(path, compiles=False)
            except TcaError as error:
                faults.append(str(error))
        self.python_rules.update(named)  # A rule that the user named comes before one in the folder.
        return faults

    def _added(self, rule: Rule) -> Rule:
        from tca.files.python_rules import tried_out
        from tca.sim.continuous.python.stepper import Stencil
        from tca.sim.continuous.rule import FieldRule

        if isinstance(rule, FieldRule) and isinstance(rule.stepper, Stencil) and not rule.fault:
            self.python_rules[rule.name] = tried_out(rule)
        return rule
