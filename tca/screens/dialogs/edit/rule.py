"""The Parameters dialog, which tunes the constants of the focused pane's rule."""

from tca.screens.context import Context
from tca.screens.dialogs.edit.lenia import LeniaForm
from tca.screens.dialogs.fields import paragraph_rows, recipe_fields
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.widgets.rows import GAP, Row
from tca.sim.continuous.lenia.rule import LeniaRule
from tca.sim.discrete.discrete_rule import runs_patterns


def parameters_dialog(lab: Context) -> Panel:
    """Build the Parameters dialog. Lenia has a version of its own, with plots."""
    if isinstance(lab.experiment.focused.recipe.rule, LeniaRule):
        return LeniaForm(lab)

    def rows() -> list[Row]:
        recipe = lab.experiment.focused.recipe
        rule = recipe.rule
        action_ids = ["random-parameters", "keep", "rules"]
        if runs_patterns(rule) or rule.equations(recipe.values):
            action_ids.append("edit-rule")
        return [
            *paragraph_rows(lab, rule.description),
            GAP,
            *recipe_fields(lab, rule.own_parameters),
            GAP,
            *map(lab.button, action_ids),
        ]

    return Form(lab, "Parameters", rows)
