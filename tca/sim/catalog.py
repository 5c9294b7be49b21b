"""The built-in rules and presets."""

import importlib
import pkgutil
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar

from tca.sim import builtin
from tca.sim.continuous.lenia import rule as lenia
from tca.sim.names import slug, titled
from tca.sim.recipe import Preset, Recipe
from tca.sim.rule import Rule

T = TypeVar("T", Rule, Preset)

SHOWCASE = (
    "hodge",
    "plucked-string",
    "turing-stripes",
    "olive-shell",
    "zhabo-tide",
    "driven-heat",
    "ripple-tank",
    "mitosis",
    "winfree",
)


@cache
def families() -> Mapping[str, Sequence[Rule | Preset]]:
    """Each module of `builtin` is one."""
    names = [module.name for module in pkgutil.iter_modules(builtin.__path__)]
    declared = {name: vars(importlib.import_module(f"{builtin.__name__}.{name}")).values() for name in names}
    return {titled(name): _members(values) for name, values in declared.items()}


def _members(values: Iterable[object]) -> list[Rule | Preset]:
    """A module may declare them one by one, or in a list."""
    flat = (each for value in values for each in (value if isinstance(value, list) else [value]))
    return [each for each in flat if isinstance(each, Rule | Preset)]


def _declared(kind: type[T]) -> dict[str, T]:
    found = [value for family in families().values() for value in family if isinstance(value, kind)]
    return {value.name: value for value in sorted(found, key=lambda value: value.name)}


@cache
def rules() -> Mapping[str, Rule]:
    return _declared(Rule)  # type: ignore[type-abstract]


@cache
def presets() -> Mapping[str, Preset]:
    return _declared(Preset)


def rule_named(name: str) -> Rule | None:
    """From its canonical spelling. Discrete notations are not looked at."""
    return lenia.parse(name) if name.casefold().startswith("lenia:") else rules().get(name)


@cache
def _names() -> dict[str, str]:
    return {slug(name): name for name in (*rules(), *presets())}


def recipe_named(text: str, seed: int) -> Recipe | None:
    """For a name as people type it."""
    if name := _names().get(slug(text)):
        return presets()[name].recipe(seed) if name in presets() else Recipe.of(rules()[name], seed)
    if rule := rule_named(text):
        return Recipe.of(rule, seed)
    if (found := re.fullmatch(r"(?:rule|elementary)-?(\d{1,3})", slug(text))) and (number := int(found[1])) < 256:
        from tca.sim.builtin.digital import elementary

        values = {**elementary(number), "start": "one"}
        return replace(presets()["rule-30"], name=f"rule-{number}", values=values).recipe(seed)
    return None


@cache
def lively() -> Sequence[Recipe]:
    """The rules and presets that are worth picking at random."""
    plain = [Recipe.of(rule) for name, rule in rules().items() if rule.lively and name not in presets()]
    return [preset.recipe() for preset in presets().values()] + plain
