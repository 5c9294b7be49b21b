"""The built-in rules and presets."""

import importlib
import pkgutil
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar

from tca.errors import UnknownRuleError
from tca.sim import builtin
from tca.sim.continuous.lenia import rule as lenia
from tca.sim.names import find, slug, suggestion, titled
from tca.sim.notations import parse_rule
from tca.sim.notations.known import ALIASES, KNOWN, spelling_of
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
    "fireworks",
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


def recipe_for(text: str, seed: int = 0, others: Iterable[str] = ()) -> Recipe:
    """The recipe that a typed name or rule string stands for. `others` are further names to suggest."""
    if name := find(text, presets()):
        return presets()[name].recipe(seed)
    if rule := rule_named(find(text, rules()) or text):
        return Recipe.of(rule, seed)
    if (found := re.fullmatch(r"(?:rule|elementary)-?(\d{1,3})", slug(text))) and int(found[1]) < 256:
        from tca.sim.builtin.digital import elementary

        return replace(
            presets()["rule-30"], name=f"rule-{int(found[1])}", values={**elementary(int(found[1])), "start": "one"}
        ).recipe(seed)
    try:
        recipe = Recipe.of(parse_rule(text, typed=True), seed)
        if spelling_of(text):  # Another name for the rule of a preset starts as that does.
            shown = (preset.recipe(seed) for preset in presets().values() if preset.rule == recipe.rule)
            recipe = next((replace(each, name="") for each in shown), recipe)
        return replace(recipe, name=titled(text)) if find(text, ALIASES) and not recipe.rule.name.isalnum() else recipe
    except UnknownRuleError as error:
        error.cause = "no rule is called that; " + (
            suggestion(text, dict.fromkeys([*presets(), *rules(), *others, *KNOWN, *ALIASES]))
            or "`tca rules` lists them"
        )
        raise error.about(text) from None


@cache
def lively() -> Sequence[Recipe]:
    """The rules and presets that are worth picking at random."""
    plain = [Recipe.of(rule) for name, rule in rules().items() if rule.lively and name not in presets()]
    return [preset.recipe() for preset in presets().values()] + plain
