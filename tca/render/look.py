"""A recipe's values and its look, as one set of named settings."""

from typing import Any

from tca.experiment.playback import Playback
from tca.render.camera import Camera
from tca.render.palettes import has_anchors, usual_bands
from tca.render.style import Style
from tca.sim.names import slug
from tca.sim.parameters import Parameters, Settings, parse_all
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule

KINDS = (Style, Camera, Playback)


def look_parameters(rule: Rule) -> Parameters:
    return {name: parameter for kind in KINDS for name, parameter in kind.parameters(rule).items()}


def parameters_of(rule: Rule) -> Parameters:
    """A rule's own parameter hides a look's of the same name."""
    return {**rule.parameters, **look_parameters(rule), **rule.parameters}


def settings_of(recipe: Recipe) -> dict[str, Any]:
    look = {name: value for kind in KINDS for name, value in vars(kind.of(recipe)).items()}
    return {name: look[name] for name in look_parameters(recipe.rule)} | dict(recipe.values)


def defaults_of(recipe: Recipe) -> dict[str, Any]:
    """Those of its preset or its file, and otherwise those of its rule."""
    from tca.sim import catalog

    preset = catalog.presets().get(slug(recipe.name))
    parameters = parameters_of(recipe.rule)
    usual = recipe.usual or (preset.recipe().usual if preset and preset.rule == recipe.rule else {})
    kept = {name: value for name, value in usual.items() if name in parameters and parameters[name].may_keep(value)}
    return settings_of(Recipe.of(recipe.rule)) | kept


def with_settings(recipe: Recipe, typed: Settings) -> Recipe:
    changes = parse_all(parameters_of(recipe.rule), typed)
    values = {name: changes.pop(name) for name in recipe.rule.parameters if name in changes}
    return restyled(recipe.with_values(values), changes)


def restyled(recipe: Recipe, changes: Settings) -> Recipe:
    """A gradient and a set of anchors need very different numbers of bands, so that follows the palette."""
    if "palette" in changes:
        palette = changes["palette"]
        before = Style.of(recipe).palette
        if has_anchors(palette) != has_anchors(before) or palette.startswith("#"):
            changes = {"bands": usual_bands(palette), **changes}
    return recipe.with_look(**changes)
