"""Choosing a rule, and tuning it."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from tca.screens.dialogs.fields import recipe_fields
from tca.screens.form import Form
from tca.screens.panel import Panel
from tca.screens.picker import Picker, matching
from tca.screens.rows import GAP, Item, Row
from tca.screens.text import styled
from tca.screens.theme import PLAIN
from tca.sim import catalog
from tca.sim.arrays import new_seed
from tca.sim.names import titled
from tca.sim.recipe import Recipe

if TYPE_CHECKING:
    from tca.screens.lab import Lab


def rule_items(lab: "Lab") -> list[Item]:
    from tca.user_rules import load_folder

    experiment = lab.experiment
    for fault in load_folder():
        lab.complain(fault)

    def start(name: str) -> None:
        def fresh(old: Recipe) -> Recipe:
            return replace(
                catalog.recipe_for(lab.profile.spelling_of(name), new_seed(experiment.rng)), size=lab.world_size
            )

        experiment.revise(f"change to {titled(name)}", fresh, intent="open")

    presets = [(p.name, p.description, f"{p.rule.ndim}D preset") for p in catalog.presets().values()]
    rules = [
        (r.name, r.description, f"{r.ndim}D")
        for r in (catalog.USER_RULES | catalog.rules()).values()
        if r.name not in catalog.presets()
    ]
    kept = [(name, spelling, "yours") for name, spelling in lab.profile["rules"].items()]
    return [Item(titled(name), help, partial(start, name), note, True) for name, help, note in kept + presets + rules]


def rule_list(lab: "Lab") -> Panel:
    search = partial(matching, rule_items(lab))
    return Picker(lab, "Rule", search, lab.experiment.focused.recipe.title, then=lambda: lab.open(parameters))


def parameters(lab: "Lab") -> Panel:
    def rows() -> list[Row]:
        rule = lab.experiment.focused.recipe.rule
        about: list[Text] = list(styled((rule.description, PLAIN)).wrap(lab.app.console, 35))
        return [
            *(Text(" ") + line for line in about),
            GAP,
            *recipe_fields(lab, rule.own_parameters),
            GAP,
            lab.button("Randomize parameters"),
            lab.button("Choose a rule"),
            *[lab.button("Rule editor")] * rule.runs_patterns,
        ]

    return Form(lab, "Parameters", rows)
