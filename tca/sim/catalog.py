"""The built-in rules and presets, gathered from the modules of `tca.sim.builtin`.

A rule is a law with default settings. A preset is a rule with settings that show it off. Either gives a recipe.
"""

import importlib
import pkgutil
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from types import ModuleType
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
"""The presets that the lab, tca's interactive screen, shows side by side when it is opened with no file or rule."""

ELEMENTARY_NAME = re.compile(r"(?:rule|elementary)-?(\d{1,3})")
ELEMENTARY_RULES = 256


@cache
def families() -> Mapping[str, Sequence[Rule | Preset]]:
    """Return the rules and presets of each module of `builtin`, under that module's title."""
    names = [module.name for module in pkgutil.iter_modules(builtin.__path__)]
    return {titled(name): _declared_in(importlib.import_module(f"{builtin.__name__}.{name}")) for name in names}


def _declared_in(module: ModuleType) -> list[Rule | Preset]:
    """Return the rules and presets among a module's globals, which may hold them one by one or in lists."""
    members = []
    for value in vars(module).values():
        candidates = value if isinstance(value, list) else [value]
        members += [candidate for candidate in candidates if isinstance(candidate, Rule | Preset)]
    return members


def _by_name(kind: type[T]) -> dict[str, T]:
    members = [member for family in families().values() for member in family if isinstance(member, kind)]
    return {member.name: member for member in sorted(members, key=lambda member: member.name)}


@cache
def rules() -> Mapping[str, Rule]:
    return _by_name(Rule)  # type: ignore[type-abstract]


@cache
def presets() -> Mapping[str, Preset]:
    return _by_name(Preset)


def rule_named(name: str) -> Rule | None:
    """Find a built-in rule or a Lenia rule by its canonical spelling. Discrete notations are not tried."""
    if name.casefold().startswith("lenia:"):
        return lenia.parse(name)
    return rules().get(name)


@cache
def _names_by_slug() -> dict[str, str]:
    return {slug(name): name for name in (*rules(), *presets())}


def recipe_named(text: str, seed: int) -> Recipe | None:
    """Find a preset, a built-in rule or an elementary rule by its name, however that is typed."""
    if name := _names_by_slug().get(slug(text)):
        if name in presets():
            return presets()[name].recipe(seed)
        return Recipe.of(rules()[name], seed)
    if rule := rule_named(text):
        return Recipe.of(rule, seed)
    numbered = ELEMENTARY_NAME.fullmatch(slug(text))
    if numbered and int(numbered[1]) < ELEMENTARY_RULES:
        return _elementary_preset(int(numbered[1])).recipe(seed)
    return None


def _elementary_preset(number: int) -> Preset:
    from tca.sim.builtin.digital import elementary_values

    values = {**elementary_values(number), "start": "one"}
    return replace(presets()["rule-30"], name=f"rule-{number}", values=values)


@cache
def lively_recipes() -> Sequence[Recipe]:
    """Return a recipe for each preset, and for each rule that is worth picking at random."""
    of_presets = [preset.recipe() for preset in presets().values()]
    of_rules = [Recipe.of(rule) for name, rule in rules().items() if rule.lively and name not in presets()]
    return of_presets + of_rules
