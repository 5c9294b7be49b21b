"""A generated world as a few settings: to keep under a name, or to pass on as one `tca …` line."""

import re
import shlex
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tca.errors import RuleError, TcaError, excerpt, located
from tca.files.opener import open_document
from tca.files.options import OpenOptions
from tca.files.user_resolver import UserResolver
from tca.render.look import settings_of, with_settings
from tca.settings.profile import Profile
from tca.sim import catalog
from tca.sim.discrete.rule import CellRule
from tca.sim.geometry.grid import sides_of
from tca.sim.names import slug
from tca.sim.parameters import Integer, Sides
from tca.sim.recipe import SMALLEST, Recipe
from tca.sim.resolver import resolve
from tca.sim.world import Size

COMMAND = re.compile(r"\s*(?:\$\s+)?tca\s+(?:run\s+)?(?=-)")
CAMERA = ("zoom", "pan_x", "pan_y")
"""Where someone happens to be looking is not passed on."""


def _base_of(recipe: Recipe) -> tuple[str, Recipe]:
    """A name that every tca knows, if there is one, and the recipe that it gives."""
    rule = recipe.rule
    preset = catalog.presets().get(slug(recipe.name))
    name = preset.name if preset and preset.rule == rule else rule.name
    with suppress(TcaError):
        if (base := resolve(name, recipe.seed)).rule.name == rule.name and not (
            rule.provenance.code_digest or rule.data().get("file_text")
        ):
            return name, base
    return name, Recipe.of(rule, recipe.seed)


def _differences(recipe: Recipe, base: Recipe) -> dict[str, Any]:
    wanted = {name: value for name, value in settings_of(recipe).items() if name in recipe.values or name not in CAMERA}
    changes: dict[str, Any] = {}
    for _ in range(3):  # One setting can move another, as a palette does its bands.
        made = settings_of(with_settings(base, changes))
        changes |= {name: value for name, value in wanted.items() if made[name] != value}
    return changes


def _spelled(value: object) -> str:
    return (
        ("on" if value else "off")
        if isinstance(value, bool)
        else str(value).removesuffix(".0" * isinstance(value, float))
    )


def command_for(recipe: Recipe, file: str = "") -> str | None:
    """It makes the start, under the present rule and values. None if its cells came from a file that is not given."""
    recipe = recipe.without_resumed_cells
    if (recipe.origin and not file) or recipe.rule.fault:
        return None
    rule = recipe.rule
    name, base = (rule.name, open_document(file).recipes[0]) if recipe.origin else _base_of(recipe)
    words = ["tca", *([file] if recipe.origin else []), *(["--rule", name] * (not recipe.origin or rule != base.rule))]
    try:
        for setting, value in _differences(recipe, base.sized(recipe.size)).items():
            words += ["--set", f"{setting}={_spelled(value)}"]
    except TcaError:  # Another program's file may have left a value past tca's limits.
        return None
    if size := _size_to_give(recipe, base):
        words += ["--size", "x".join(map(str, size))]
    # Double quotes are easier to read round a formula's primes, and it has nothing that a shell would expand in them.
    quoted = (f'"{word}"' if "'" in word and not re.search(r'[$`"\\!]', word) else shlex.quote(word) for word in words)
    return f"{' '.join(quoted)} --seed {recipe.seed}"


def _size_to_give(recipe: Recipe, base: Recipe) -> tuple[int, ...] | None:
    """None if the world will have its size without being told."""
    rule = recipe.rule
    if recipe.origin and recipe.size == base.size and recipe.values.get("edge") == base.values.get("edge"):
        return None
    if not isinstance(rule, CellRule):
        return recipe.size
    if rule.grid:  # Along an endless side, the size is that of the start.
        pairs = zip(rule.grid.size, recipe.size, strict=False)
        return None if all(rule.grid.size) or recipe.origin else tuple(own or side for own, side in pairs)
    sides = rule.sides(recipe.size)
    if rule.ndim == 2:
        return sides
    return recipe.size if sides == sides_of(recipe.size, rule.ndim) else None


def recipe_of_command(line: str, resolver: UserResolver, usual_size: Size) -> Recipe:
    """It takes only what `command_for` writes, and never loads code."""
    start = COMMAND.match(line)
    try:
        words = shlex.split(
            line[start.end() if start else 0 :].replace("\r\n", "\n").replace("\\\n", " ").replace("\r", "\n")
        )
    except ValueError:
        raise TcaError("a quotation mark is never closed") from None
    given: dict[str, str] = {}
    settings: dict[str, str] = {}
    while words:
        option, equals, value = words.pop(0).partition("=")
        if option not in ("--rule", "--preset", "--set", "--seed", "--size") or not (equals or words):
            raise TcaError(
                f"{excerpt(option)}: it takes only --rule, --preset, --set, --seed and --size, each with a value"
            )
        given[option] = value = value if equals else words.pop(0)
        settings |= dict([value.partition("=")[::2]]) if option == "--set" else {}
    with located("--seed"):
        seed = Integer(0, 0, 2**64).parse(given["--seed"]) if "--seed" in given else None
    with located("--size"):
        size = Size.of(Sides("").parse(given.get("--size", "")))
    options = OpenOptions(given.get("--rule"), given.get("--preset"), settings, seed, size)
    options = replace(options, resolver=replace(resolver, loads_code=False))
    if not (recipe := options.new_recipe(options.seed_or_random(), usual_size)):
        raise TcaError("it names no rule")
    return recipe


def kept_form(recipe: Recipe, with_its_settings: bool = True) -> str | dict[str, Any]:
    """As the profile holds it. A rule that has no name of its own is there in full."""
    recipe = replace(recipe, origin=None).sized(SMALLEST)
    name, base = _base_of(recipe)
    data = recipe.rule.data()
    name = name if with_its_settings else recipe.rule.name
    text = str(data.get("formula") or data.get("file_text") or data.get("path") or name)
    text = re.sub("\r\n?", "\n", text) if "path" not in data else text
    changes = _differences(recipe, base) if with_its_settings else {}
    return {"rule": text, **changes} if changes else text


def check_name(name: str, kept: object, resolver: UserResolver, profile: Profile) -> None:
    """Raises unless the name is free, or means just this, or is one that the user has kept already."""
    if not re.fullmatch(r"[^\W_][\w-]{0,59}", name):
        raise TcaError("a name has up to 60 letters, digits and hyphens")
    with suppress(RuleError):
        if not profile.kept(name) and (meaning := resolver.recipe(name).rule.name) != kept:
            raise TcaError(f"{excerpt(name)} already means {excerpt(meaning)}; choose another name")
