"""Frozen values whose fields are parameters, so that code reads them by attribute and dialogs list them by name."""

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
    """A field. For a rule that it does not apply to, it keeps its default. `adapted` gives a rule's own default."""
    return field(default=parameter.default, metadata={"declared": (parameter, applies, adapted)})


@dataclass(frozen=True)
class Declared:
    @classmethod
    @lru_cache(maxsize=256)
    def parameters(cls, rule: Rule) -> Parameters:
        declared = {each.name: each.metadata["declared"] for each in fields(cls)}
        return {name: replace(p, **adapted(rule)) for name, (p, applies, adapted) in declared.items() if applies(rule)}

    @classmethod
    def of(cls, recipe: Recipe) -> Self:
        """A choice that is left over from another rule, and does not suit this one, gives way to the default."""
        parameters = cls.parameters(recipe.rule)
        chosen = {k: value for k, value in recipe.look.items() if k in parameters and parameters[k].may_keep(value)}
        return cls(**defaults(parameters) | chosen)
