"""Finds any rule by name: built in, kept in the profile, or from the user's .py and .rule files.

Most of it is imported only when it is needed, so that previews start at once.
"""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from tca.errors import RuleError, TcaError, UnknownRuleError, excerpt, printable
from tca.settings.folders import find_rule_file, golly_folders, is_private, own_rule_folders, rules_folder
from tca.sim.discrete.rule import CellRule
from tca.sim.names import find
from tca.sim.notations.grids import split_grid
from tca.sim.notations.known import is_alias
from tca.sim.recipe import Recipe
from tca.sim.resolver import Resolver
from tca.sim.rule import Rule


def _rule_in(folders: list[Path], name: str) -> CellRule | None:
    if not (path := find_rule_file(name, folders)):
        return None
    from tca.files.rule_files import load_rule

    return load_rule(path)


@dataclass(frozen=True)
class UserResolver(Resolver):
    python_rules: dict[str, Rule] = field(default_factory=dict)
    named_rule_files: dict[str, CellRule] = field(default_factory=dict)
    """Those that the user has named by their paths."""
    opening: Path | None = None
    """The file that is being read."""

    def for_file(self, path: Path) -> Self:
        """With the same rules, and the .rule files beside `path` too."""
        return replace(self, opening=path)

    @property
    def _own_folders(self) -> list[Path]:
        return [*([self.opening.parent] if self.opening else []), *own_rule_folders()]

    def _own_rule(self, name: str) -> CellRule | None:
        """From a .rule file that came with the pattern, or that the user named or keeps."""
        if found := find(name, self.carried):
            from tca.files.rule_files import carried_rule

            return carried_rule(found, self.carried[found]())
        return self.named_rule_files.get(name) or _rule_in(self._own_folders, name)

    def cell_rule(self, text: str) -> CellRule:
        """The user's .rule file of that name, or else a notation's rule, or else one of Golly's. None is code."""
        name = text.strip().partition(":")[0]
        rule = self._own_rule(name) or (_rule_in(golly_folders(), name) if is_alias(name) else None)
        try:
            return rule.on(split_grid(text)[1]) if rule else super().cell_rule(text)
        except RuleError as error:
            if rule := _rule_in(golly_folders(), name):
                return rule.on(split_grid(text)[1])
            if isinstance(error, UnknownRuleError):
                places = ", ".join(printable(str(folder)) for folder in (*self._own_folders, *golly_folders()))
                error.args = (f"the rule {excerpt(name)} is not built in, and has no .rule file in {places}",)
            raise

    def python_rule(self, name: str, path: str, digest: str) -> Rule:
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

        rules = list[Rule](load_rules(path, compiles, expected_digest))
        self.python_rules.update({rule.name: rule for rule in rules})
        return rules

    def load_folder(self) -> list[str]:
        """Add the rules in the folder beside the profile. Returns what is wrong with any of them."""
        faults, named = [], dict(self.python_rules)
        for path in sorted(set(rules_folder().glob("*.py")) - {rule.source for rule in named.values()}):
            try:
                self.load(path, compiles=False)
            except TcaError as error:
                faults.append(str(error))
        self.python_rules.update(named)  # A rule that the user named comes before one in the folder.
        return faults

    def recipe(self, rule: str | Rule, seed: int = 0) -> Recipe:
        """What a typed name, rule string or path stands for, or a function that was declared with `@rule`."""
        from tca.settings.profile import Profile
        from tca.sim import catalog

        if isinstance(rule, Rule):
            return Recipe.of(self._added(rule), seed)
        if rule.casefold().endswith(".py"):
            return Recipe.of(self.load(Path(rule))[0], seed)
        if rule.casefold().endswith(".rule"):
            from tca.files.rule_files import load_rule

            loaded = self.named_rule_files[Path(rule).stem] = load_rule(Path(rule))
            return Recipe.of(loaded, seed)
        faults = [] if find(rule, self.python_rules) or "/" in rule else self.load_folder()
        if name := find(rule, self.python_rules):
            return Recipe.of(self.python_rules[name], seed)
        here, profile = self.for_file(Path("file")), Profile.load()
        for resolver in (self, here):
            if resolver._own_rule(rule.strip().partition(":")[0]):
                return Recipe.of(resolver.cell_rule(rule), seed)
        with suppress(UnknownRuleError):
            return catalog.recipe_for(profile.spelling_of(rule), seed)
        with suppress(UnknownRuleError):
            return Recipe.of(self.cell_rule(rule), seed)
        faults = [*filter(None, [profile.fault]), *faults]
        if faults:
            raise TcaError(f"no rule is called {excerpt(rule)}, unless it is in {faults[0]}")
        return catalog.recipe_for(rule, seed, self.python_rules)

    def _added(self, rule: Rule) -> Rule:
        from tca.files.python_rules import tried_out
        from tca.sim import catalog
        from tca.sim.continuous.rule import FieldRule

        if isinstance(rule, FieldRule) and not rule.fault and catalog.rule_named(rule.name) is not rule:
            self.python_rules[rule.name] = tried_out(rule)
        return rule
