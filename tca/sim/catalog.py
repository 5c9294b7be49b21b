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
from tca.sim.names import find, slug, suggestion
from tca.sim.notations import parse_rule
from tca.sim.notations.known import KNOWN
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


def _declared(kind: type[T]) -> dict[str, T]:
    modules = [
        importlib.import_module(module.name)
        for module in pkgutil.iter_modules(builtin.__path__, f"{builtin.__name__}.")
    ]
    found = [value for module in modules for value in vars(module).values() if isinstance(value, kind)]
    return {value.name: value for value in sorted(found, key=lambda value: value.name)}


@cache
def rules() -> Mapping[str, Rule]:
    return _declared(Rule)  # type: ignore[type-abstract]


@cache
def presets() -> Mapping[str, Preset]:
    return _declared(Preset)


def recipe_for(text: str, seed: int = 0, others: Iterable[str] = ()) -> Recipe:
    """The recipe that a typed name or rule string stands for. `others` are further names to suggest."""
    if name := find(text, rules()):
        return Recipe.of(rules()[name], seed)
    if name := find(text, presets()):
        return presets()[name].recipe(seed)
    if (found := re.fullmatch(r"(?:rule|elementary)-?(\d{1,3})", slug(text))) and int(found[1]) < 256:
        from tca.sim.builtin.digital import elementary

        values = {**elementary(int(found[1])), "start": "one"}
        return replace(Recipe.of(rules()["standard"], seed, **values), name=f"Rule {int(found[1])}")
    try:
        return Recipe.of(parse_rule(text, typed=True), seed)
    except UnknownRuleError as error:
        error.cause = (
            f"no rule is called that; {suggestion(text, dict.fromkeys([*presets(), *rules(), *others, *KNOWN]))}"
        )
        raise error.about(text) from None


@cache
def lively() -> Sequence[Recipe]:
    """The rules and presets that are worth picking at random."""
    plain = [Recipe.of(rule) for name, rule in rules().items() if rule.lively and name not in presets()]
    return [preset.recipe() for preset in presets().values()] + plain
