"""A recipe's values and its look, as one set of named settings."""

from typing import Any

from tca.render.look import look_of, look_parameters, restyled
from tca.sim.parameters import Parameters, Settings, parse_all
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule


def parameters_of(rule: Rule) -> Parameters:
    """A rule's own parameter hides a look's of the same name."""
    return {**rule.parameters, **look_parameters(rule), **rule.parameters}


def settings_of(recipe: Recipe) -> dict[str, Any]:
    return look_of(recipe) | dict(recipe.values)


def with_settings(recipe: Recipe, typed: Settings) -> Recipe:
    changes = parse_all(parameters_of(recipe.rule), typed)
    values = {name: changes.pop(name) for name in recipe.rule.parameters if name in changes}
    return restyled(recipe.with_values(values), changes)
