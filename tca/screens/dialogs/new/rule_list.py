"""Lists every rule that the user can choose by name, for the rule picker and the command palette."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tca.screens.context import Context
from tca.screens.widgets.rows import Item
from tca.settings.folders import golly_folders, own_rule_folders, rule_files_in
from tca.sim import catalog
from tca.sim.arrays import new_seed
from tca.sim.known_rules import ALIASES, KNOWN
from tca.sim.names import slug, titled
from tca.sim.notations import parse_rule
from tca.sim.recipe import Preset, Recipe
from tca.sim.rule import Rule

INTRODUCTORY_RULES = (
    "oregonator",
    "gray-scott",
    "life",
    "lenia",
    "hodge",
    "ripple-tank",
    "cyclic",
    "rule-30",
    "snowflake",
    "star-wars",
    "olive-shell",
    "ginzburg-landau",
)
MAX_HELP_CHARACTERS = 200
MAX_NOTE_CHARACTERS = 10


@dataclass(frozen=True)
class RuleItem(Item):
    """A row that starts a rule in the panes when it is pressed."""

    name_to_preview: str = ""
    """The rule's name, or "" if a preview would have to run the user's code or compile a table."""


def rule_groups(lab: Context) -> dict[str, list[Item]]:
    """List the rules under their headings. A name that belongs under several is listed only under the first."""
    for fault in lab.resolver.load_folder():
        lab.show_error(fault)
    rules = _RuleList(lab)
    rules.add_users_rules("Yours")
    introductory = [catalog.presets().get(name) or catalog.rules()[name] for name in INTRODUCTORY_RULES]
    rules.add_built_in("To begin with", introductory)
    for family, members in catalog.families().items():
        presets_then_rules = sorted(members, key=lambda member: (isinstance(member, Rule), member.name))
        rules.add_built_in(family, presets_then_rules)
    rules.add_named_rules("Named rules")
    rules.add_rule_files("Rule files", golly_folders())
    return rules.groups


class _RuleList:
    """Collects items under headings, and leaves out any name that it has already."""

    def __init__(self, lab: Context) -> None:
        self._lab = lab
        self._listed_slugs: set[str] = set()
        self.groups: dict[str, list[Item]] = {}

    def add_users_rules(self, group: str) -> None:
        """Add the rules that the user has kept under a name, has written in Python, or has as rule files."""
        profile = self._lab.profile
        for name in profile["rules"]:
            spelling = " ".join(profile.spelling_of(name).split())
            self._add(group, name, spelling[:MAX_HELP_CHARACTERS], "yours", can_preview=not spelling.endswith(".py"))
        for rule in self._lab.resolver.python_rules.values():
            self._add(group, rule.name, rule.description, f"{rule.ndim}D")
        self.add_rule_files(group, own_rule_folders())

    def add_built_in(self, group: str, members: Iterable[Rule | Preset]) -> None:
        for member in members:
            rule = member.rule if isinstance(member, Preset) else member
            self._add(group, member.name, member.description, f"{rule.ndim}D")

    def add_named_rules(self, group: str) -> None:
        """Add the rule strings that are well known by a name, such as HighLife."""
        for name, spelling in {**KNOWN, "wireworld": "WireWorld", **ALIASES}.items():
            self._add(group, name, f"{spelling}. {parse_rule(spelling).description}", spelling[:MAX_NOTE_CHARACTERS])

    def add_rule_files(self, group: str, folders: Iterable[Path]) -> None:
        for folder in folders:
            for path in rule_files_in(folder):
                if not path.stem.endswith("-shared"):  # Golly's name for a file that has only colours and icons.
                    self._add(group, path.stem, f"The rule file {path}.", "file", label=path.stem, can_preview=False)

    def _add(self, group: str, name: str, help: str, note: str, label: str = "", can_preview: bool = True) -> None:
        if slug(name) in self._listed_slugs:
            return
        self._listed_slugs.add(slug(name))
        start = partial(_start_rule, self._lab, name)
        item = RuleItem(label or titled(name), help, start, note, name_to_preview=name if can_preview else "")
        self.groups.setdefault(group, []).append(item)


def _start_rule(lab: Context, name: str) -> None:
    """Start a rule afresh, from a new seed, in the focused pane and in any others that change with it."""

    def new_recipe(old: Recipe) -> Recipe:
        return lab.resolver.recipe(name, new_seed(lab.experiment.rng)).sized(lab.board.world_size)

    lab.experiment.revise(f"change to {titled(name)}", new_recipe, intent="open")
