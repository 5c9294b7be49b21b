"""Finds rules and presets by name."""

import importlib
import pkgutil
from functools import cache
from typing import TypeVar

from tca.sim import rules as builtin
from tca.sim.names import find, match
from tca.sim.recipe import Preset, Recipe
from tca.sim.rule import Rule

T = TypeVar("T", Rule, Preset)

SHOWCASE = (
    "hodge",
    "plucked-string",
    "turing-stripes",
    "tapestry",
    "zhabo-tide",
    "driven-heat",
    "ripple-tank",
    "olive-shell",
    "winfree",
)


def _declared(kind: type[T]) -> dict[str, T]:
    modules = [
        importlib.import_module(module.name)
        for module in pkgutil.iter_modules(builtin.__path__, f"{builtin.__name__}.")
    ]
    found = [value for module in modules for value in vars(module).values() if isinstance(value, kind)]
    return {value.name: value for value in sorted(found, key=lambda value: value.name)}


@cache
def rules() -> dict[str, Rule]:
    return _declared(Rule)  # type: ignore[type-abstract]


@cache
def presets() -> dict[str, Preset]:
    return _declared(Preset)


def recipe_for(text: str, seed: int = 0) -> Recipe:
    """The recipe that the name of a rule or a preset stands for."""
    if name := find(text, rules()):
        return Recipe.of(rules()[name], seed)
    return presets()[match(text, [*presets(), *rules()], "rule or preset")].recipe(seed)


def rule_named(name: str) -> Rule:
    """The rule that a file names. This never loads code."""
    return rules()[match(name, rules(), "rule")]


@cache
def lively() -> list[Recipe]:
    """The rules and presets that are worth picking at random."""
    plain = [Recipe.of(rule) for name, rule in rules().items() if rule.lively and name not in presets()]
    return [preset.recipe() for preset in presets().values()] + plain
