"""Choosing a rule, and tuning it."""

from dataclasses import replace
from functools import partial

from rich.text import Text

from tca.screens.context import Context
from tca.screens.dialogs.fields import recipe_fields
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.panels.picker import Picker, matching
from tca.screens.theme import PLAIN
from tca.screens.widgets.rows import GAP, Item, Row
from tca.screens.widgets.text import styled
from tca.sim import catalog
from tca.sim.arrays import new_seed
from tca.sim.discrete.pattern import Patterned
from tca.sim.names import titled
from tca.sim.recipe import Recipe


def rule_items(lab: Context) -> list[Item]:
    experiment = lab.experiment
    for fault in lab.registry.load_folder():
        lab.show_error(fault)

    def start(name: str) -> None:
        def fresh(old: Recipe) -> Recipe:
            return replace(
                lab.registry.recipe(lab.profile.spelling_of(name), new_seed(experiment.rng)), size=lab.board.world_size
            )

        experiment.revise(f"change to {titled(name)}", fresh, intent="open")

    presets = [(p.name, p.description, f"{p.rule.ndim}D preset") for p in catalog.presets().values()]
    rules = [
        (r.name, r.description, f"{r.ndim}D")
        for r in {**lab.registry.python_rules, **catalog.rules()}.values()
        if r.name not in catalog.presets()
    ]
    kept = [(name, spelling, "yours") for name, spelling in lab.profile["rules"].items()]
    return [Item(titled(name), help, partial(start, name), note, True) for name, help, note in kept + presets + rules]


def rule_list(lab: Context) -> Panel:
    search = partial(matching, rule_items(lab))
    return Picker(lab, "Rule", search, lab.experiment.focused.recipe.title, then=lambda: lab.open(parameters))


def parameters(lab: Context) -> Panel:
    def rows() -> list[Row]:
        rule = lab.experiment.focused.recipe.rule
        about: list[Text] = list(styled((rule.description, PLAIN)).wrap(lab.app.console, 35))
        return [
            *(Text(" ") + line for line in about),
            GAP,
            *recipe_fields(lab, rule.own_parameters),
            GAP,
            lab.button("random-parameters"),
            lab.button("rules"),
            *([lab.button("editor")] if rule.makes(Patterned) else []),
        ]

    return Form(lab, "Parameters", rows)
