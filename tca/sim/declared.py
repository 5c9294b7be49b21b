"""Groups of settings, such as a style or a camera, that are frozen dataclasses with a `Parameter` for each field.

Code reads such a group by attribute, while dialogs, files and `--set` list its settings by name:

    @dataclass(frozen=True)
    class Camera(SettingsGroup):
        zoom: int = setting(Integer(1, 1, 8), applies=lambda rule: rule.ndim == 2)
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from typing import Any, Self

from tca.sim.parameters import Parameter, Parameters, defaults
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule


def setting(
    parameter: Parameter,
    applies: Callable[[Rule], object] = lambda rule: True,
    adapted: Callable[[Rule], dict[str, Any]] = lambda rule: {},
) -> Any:
    """Declare a field of a `SettingsGroup` class.

    Args:
        parameter: The field's type, range and default.
        applies: Tells whether the setting means anything for a rule. If not, the field keeps its default.
        adapted: Gives the attributes of the parameter that differ for a rule, such as its default or its options.
    """
    return field(default=parameter.default, metadata={"parameter": parameter, "applies": applies, "adapted": adapted})


@dataclass(frozen=True)
class SettingsGroup:
    """The base of a group of settings whose fields are made by `setting`, and whose values are in `Recipe.look`."""

    @classmethod
    @lru_cache(maxsize=256)
    def parameters(cls, rule: Rule) -> Parameters:
        """Return the settings of this group that apply to a rule, adapted to it."""
        parameters = {}
        for declared in fields(cls):
            if declared.metadata["applies"](rule):
                adaptations = declared.metadata["adapted"](rule)
                parameters[declared.name] = replace(declared.metadata["parameter"], **adaptations)
        return parameters

    @classmethod
    def of(cls, recipe: Recipe) -> Self:
        """Read this group from a recipe's look. A value that does not suit the rule gives way to the default."""
        parameters = cls.parameters(recipe.rule)
        values = defaults(parameters)
        for name, value in recipe.look.items():
            if name in parameters and parameters[name].may_keep(value):
                values[name] = value
        return cls(**values)
