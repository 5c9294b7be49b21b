"""Tuning a rule."""

from rich.text import Text

from tca.screens.context import Context
from tca.screens.dialogs.edit.lenia import lenia_form
from tca.screens.dialogs.fields import recipe_fields
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.theme import PLAIN
from tca.screens.widgets.rows import GAP, Row
from tca.screens.widgets.text import styled
from tca.sim.continuous.lenia.rule import LeniaRule
from tca.sim.discrete.discrete_rule import runs_patterns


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
                if runs_patterns(rule) or rule.equations(lab.experiment.focused.recipe.values)
                else []
            ),
        ]

    return Form(lab, "Parameters", rows)
