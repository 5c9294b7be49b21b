"""Choosing a rule, and tuning it."""

from functools import partial
from pathlib import Path

from rich.text import Text

from tca.screens.context import Context
from tca.screens.dialogs.fields import recipe_fields
from tca.screens.dialogs.lenia import lenia_form
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.panels.picker import Picker, grouped_or_matching
from tca.screens.theme import PLAIN
from tca.screens.widgets.rows import GAP, Item, Row
from tca.screens.widgets.text import styled
from tca.settings.folders import golly_folders, own_rule_folders, rule_files_in
from tca.sim import catalog
from tca.sim.arrays import new_seed
from tca.sim.continuous.lenia.rule import LeniaRule
from tca.sim.names import slug, titled
from tca.sim.notations import parse_rule
from tca.sim.notations.known import ALIASES, KNOWN
from tca.sim.recipe import Preset, Recipe
from tca.sim.rule import Rule


def _rule_files(folders: list[Path]) -> list[Path]:
    return [path for folder in folders for path in rule_files_in(folder) if not path.stem.endswith("-shared")]


def rule_groups(lab: Context) -> dict[str, list[Item]]:
    experiment = lab.experiment
    for fault in lab.resolver.load_folder():
        lab.show_error(fault)

    def start(name: str) -> None:
        def fresh(old: Recipe) -> Recipe:
            return lab.resolver.recipe(name, new_seed(experiment.rng)).sized(lab.board.world_size)

        experiment.revise(f"change to {titled(name)}", fresh, intent="open")

    groups: dict[str, list[Item]] = {}
    listed: set[str] = set()

    def add(group: str, name: str, help: str, note: str, label: str = "", previews: bool = True) -> None:
        if slug(name) not in listed:
            listed.add(slug(name))
            groups.setdefault(group, []).append(Item(label or titled(name), help, partial(start, name), note, previews))

    for name in lab.profile["rules"]:
        spelling = " ".join(lab.profile.spelling_of(name).split())
        add("Yours", name, spelling[:200], "yours", previews=not spelling.endswith(".py"))
    for rule in lab.resolver.python_rules.values():
        add("Yours", rule.name, rule.description, f"{rule.ndim}D")
    for path in _rule_files(own_rule_folders()):
        add("Yours", path.stem, f"The rule file {path}.", "file", path.stem, previews=False)
    for family, members in catalog.families().items():
        for each in sorted(members, key=lambda each: (isinstance(each, Rule), each.name)):
            note = f"{each.rule.ndim}D preset" if isinstance(each, Preset) else f"{each.ndim}D"
            add(family, each.name, each.description, note)
    for name, spelling in {**KNOWN, "wireworld": "WireWorld", **ALIASES}.items():
        add("Named rules", name, f"{spelling}. {parse_rule(spelling).description}", spelling[:14])
    for path in _rule_files(golly_folders()):  # A table can take seconds to compile, so these are not previewed.
        add("Rule files", path.stem, f"The rule file {path}.", "file", path.stem, previews=False)
    return groups


def rule_list(lab: Context) -> Panel:
    search = partial(grouped_or_matching, rule_groups(lab))
    return Picker(lab, "Rule", search, lab.experiment.focused.recipe.title, then=lambda: lab.open(parameters))


def parameters(lab: Context) -> Panel:
    if isinstance(lab.experiment.focused.recipe.rule, LeniaRule):
        return lenia_form(lab)

    def rows() -> list[Row]:
        rule = lab.experiment.focused.recipe.rule
        about: list[Text] = list(styled((rule.description, PLAIN)).wrap(lab.app.console, 35))
        return [
            *(Text(" ") + line for line in about),
            GAP,
            *recipe_fields(lab, rule.own_parameters),
            GAP,
            lab.button("random-parameters"),
            lab.button("keep"),
            lab.button("rules"),
            *(
                [lab.button("edit-rule")]
                if rule.runs_patterns or rule.equations(lab.experiment.focused.recipe.values)
                else []
            ),
        ]

    return Form(lab, "Parameters", rows)
