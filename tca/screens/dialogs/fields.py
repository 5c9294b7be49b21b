"""Fields that are tied to the panes, or to the profile."""

from dataclasses import replace

from tca.errors import TcaError
from tca.render.look import defaults_of, parameters_of, settings_of, with_settings
from tca.screens.context import Context
from tca.screens.panels.form import fields
from tca.screens.widgets.rows import Row
from tca.settings.profile import SECTIONS
from tca.sim.parameters import Parameters
from tca.sim.recipe import Recipe


def recipe_fields(lab: Context, parameters: Parameters) -> list[Row]:
    """They show the focused pane's values, and change every pane in scope that can take the new one."""
    focused = lab.experiment.focused.recipe

    def apply(name: str, value: object) -> None:
        def change(recipe: Recipe) -> Recipe:
            try:
                return with_settings(recipe, {name: value}) if name in parameters_of(recipe.rule) else recipe
            except TcaError:
                if recipe == focused:
                    raise
                return recipe

        lab.experiment.revise(name.replace("_", " "), change, merge=True)

    unused = focused.rule.parameters.keys() - focused.tunable.keys()
    usual = defaults_of(focused)
    parameters = {name: replace(p, default=usual[name]) for name, p in parameters.items() if name not in unused}
    own = focused.rule.own_parameters
    parameters |= {name: p.finely() for name, p in parameters.items() if name in own and not p.steady}
    return fields(
        parameters,
        settings_of(focused),
        apply,
        () if not focused.rule.provenance.is_typed_formula and not focused.rule.provenance.code_digest else own,
    )


def profile_fields(lab: Context, section: str, *names: str) -> list[Row]:
    parameters = {name: SECTIONS[section][name] for name in names or SECTIONS[section]}
    return fields(parameters, lab.profile[section], lambda name, value: lab.prefer(section, {name: value}))
