"""Treats a recipe's values and its look as one set of named settings, as `--set` and the dialogs do.

The values are those of the rule's parameters, and decide the cells. The look only decides how those are shown.
"""

# Some imports are inside functions, so that commands which do not need them start sooner.

from typing import Any

from tca.experiment.playback import Playback
from tca.render.camera import Camera
from tca.render.palettes import has_anchors, usual_bands
from tca.render.style import Style
from tca.sim.names import slug
from tca.sim.parameters import Parameters, Settings, parse_all
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule

PARTS_OF_A_LOOK = (Style, Camera, Playback)


def look_parameters(rule: Rule) -> Parameters:
    """Give the settings of the look that apply to a rule."""
    return {name: parameter for part in PARTS_OF_A_LOOK for name, parameter in part.parameters(rule).items()}


def parameters_of(rule: Rule) -> Parameters:
    """Give all of a rule's settings, with its own first. One of its own hides a look's of the same name."""
    parameters = dict(rule.parameters)
    for name, parameter in look_parameters(rule).items():
        parameters.setdefault(name, parameter)
    return parameters


def settings_of(recipe: Recipe) -> dict[str, Any]:
    """Give the present value of each of a recipe's settings."""
    look = {name: value for part in PARTS_OF_A_LOOK for name, value in vars(part.of(recipe)).items()}
    return {name: look[name] for name in look_parameters(recipe.rule)} | dict(recipe.values)


def defaults_of(recipe: Recipe) -> dict[str, Any]:
    """Give the default of each setting: that of the recipe's preset or file, and otherwise that of its rule."""
    from tca.sim import catalog

    preset = catalog.presets().get(slug(recipe.name))
    parameters = parameters_of(recipe.rule)
    usual = recipe.preset_defaults
    if not usual and preset and preset.rule == recipe.rule:
        usual = preset.recipe().preset_defaults
    kept = {name: value for name, value in usual.items() if name in parameters and parameters[name].may_keep(value)}
    return settings_of(Recipe.of(recipe.rule)) | kept


def with_settings(recipe: Recipe, typed: Settings) -> Recipe:
    """Check settings that a user typed, and apply each to the recipe's values or to its look."""
    changes = parse_all(parameters_of(recipe.rule), typed)
    values = {name: changes[name] for name in recipe.rule.parameters if name in changes}
    look = {name: value for name, value in changes.items() if name not in values}
    return restyle(recipe.with_values(values), look)


def restyle(recipe: Recipe, changes: Settings) -> Recipe:
    """Change a recipe's look.

    `bands` says how many sweeps of colour cover the range of values. A smooth gradient usually has one sweep, but a
    list of unrelated colours (*anchors*) needs many. So a change between those kinds of palette, or to a typed list of
    colours, also sets `bands`, unless that is given too.
    """
    if "palette" in changes:
        palette = changes["palette"]
        before = Style.of(recipe).palette
        if has_anchors(palette) != has_anchors(before) or palette.startswith("#"):
            changes = {"bands": usual_bands(palette), **changes}
    return recipe.with_look(**changes)
