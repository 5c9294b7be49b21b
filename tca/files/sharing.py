"""Describes a world by its rule and a few settings, to pass on as one `tca …` line or to keep under a name.

Both start from a *base*, which is the recipe that the name of the rule or of the preset gives by itself. They then
list only the settings that differ from the base.
"""

import re
import shlex
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tca.errors import RuleError, TcaError, errors_located_at, excerpt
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
from tca.sim.recipe import DEFAULT_SIZE, Recipe
from tca.sim.resolver import resolve
from tca.sim.world import Size

COMMAND_START = re.compile(r"\s*(?:\$\s+)?tca\s+(?:run\s+)?(?=-)")
"""Matches the start of a `tca …` line as far as its first option, with or without a shell's prompt."""
COMMAND_OPTIONS = ("--rule", "--preset", "--set", "--seed", "--size")
"""The only options that a pasted line may have."""
UNSHARED_SETTINGS = ("zoom", "pan_x", "pan_y")
"""The settings that are not passed on, since they say only where someone happens to be looking."""
DIFFERENCE_PASSES = 3
"""The settings are compared this many times, since changing one can change another, which must then be listed too.

For example, choosing a palette can change `bands`, which is how often the colours run through.
"""
SPECIAL_IN_DOUBLE_QUOTES = r'[$`"\\!]'
MAX_SEED = 2**64


def _base_of(recipe: Recipe) -> tuple[str, Recipe]:
    """Return the name of the recipe's preset or rule, and the recipe that this name gives by itself."""
    rule = recipe.rule
    preset = catalog.presets().get(slug(recipe.name))
    name = preset.name if preset and preset.rule == rule else rule.name
    with suppress(TcaError):
        base = resolve(name, recipe.seed)
        is_from_users_file = rule.provenance.code_digest or rule.data().get("file_text")
        if base.rule.name == rule.name and not is_from_users_file:
            return name, base
    return name, Recipe.of(rule, recipe.seed)


def _settings_that_differ(recipe: Recipe, base: Recipe) -> dict[str, Any]:
    """Return the settings that turn `base` into `recipe`."""
    wanted = {
        name: value
        for name, value in settings_of(recipe).items()
        if name in recipe.values or name not in UNSHARED_SETTINGS  # A rule may have a parameter called "zoom".
    }
    changes: dict[str, Any] = {}
    for _ in range(DIFFERENCE_PASSES):
        reached = settings_of(with_settings(base, changes))
        changes |= {name: value for name, value in wanted.items() if reached[name] != value}
    return changes


def _format_value(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return str(value)


def _quote_for_shell(word: str) -> str:
    # Double quotes are easier to read round a formula's primes, and are safe if a shell would expand nothing in them.
    if "'" in word and not re.search(SPECIAL_IN_DOUBLE_QUOTES, word):
        return f'"{word}"'
    return shlex.quote(word)


def command_for(recipe: Recipe, file: str = "") -> str | None:
    """Write the `tca …` line that starts this world afresh, under its present rule and settings.

    If the first cells came from a file, `file` must name it. Returns None if no line can make the world.
    """
    recipe = recipe.without_resumed_cells
    rule = recipe.rule
    if (recipe.origin and not file) or rule.fault:
        return None

    if recipe.origin:
        base = open_document(file).recipes[0]
        words = ["tca", file]
        if rule != base.rule:
            words += ["--rule", rule.name]
    else:
        name, base = _base_of(recipe)
        words = ["tca", "--rule", name]

    try:
        changes = _settings_that_differ(recipe, base.sized(recipe.size))
    except TcaError:  # Another program's file may have left a value past tca's limits.
        return None
    for setting, value in changes.items():
        words += ["--set", f"{setting}={_format_value(value)}"]
    if size := _size_option(recipe, base):
        words += ["--size", "x".join(map(str, size))]
    words += ["--seed", str(recipe.seed)]
    return " ".join(map(_quote_for_shell, words))


def _size_option(recipe: Recipe, base: Recipe) -> tuple[int, ...] | None:
    """Return the sides to give with --size, or None if the world will have its size without being told."""
    rule = recipe.rule
    if recipe.origin and recipe.size == base.size and recipe.values.get("edge") == base.values.get("edge"):
        return None
    if not isinstance(rule, CellRule):
        return recipe.size
    if rule.grid:  # The rule's name has its grid in it, as B3/S23:T40,30 has.
        if all(rule.grid.size) or recipe.origin:
            return None
        # A grid's side of 0 is endless. Along that side, the size says how far the first cells extend.
        pairs = zip(rule.grid.size, recipe.size, strict=False)
        return tuple(grid_side or start_side for grid_side, start_side in pairs)
    sides = rule.sides(recipe.size)
    if rule.ndim == 2:
        return sides
    return recipe.size if sides == sides_of(recipe.size, rule.ndim) else None


def _split_arguments(line: str) -> list[str]:
    """Split what follows `tca` into words as a shell would, joining lines that end in a backslash."""
    if start := COMMAND_START.match(line):
        line = line[start.end() :]
    line = line.replace("\r\n", "\n").replace("\\\n", " ").replace("\r", "\n")
    try:
        return shlex.split(line)
    except ValueError:
        raise TcaError("a quotation mark is never closed") from None


def _parse_arguments(words: list[str]) -> tuple[dict[str, str], dict[str, str]]:
    """Return the value of each option, and apart from those, the value of each setting that --set gives."""
    options: dict[str, str] = {}
    settings: dict[str, str] = {}
    while words:
        option, equals_sign, value = words.pop(0).partition("=")
        if option not in COMMAND_OPTIONS or not (equals_sign or words):
            raise TcaError(
                f"{excerpt(option)}: it takes only --rule, --preset, --set, --seed and --size, each with a value"
            )
        if not equals_sign:
            value = words.pop(0)
        if option == "--set":
            name, _, setting_value = value.partition("=")
            settings[name] = setting_value
        else:
            options[option] = value
    return options, settings


def recipe_of_command(line: str, resolver: UserResolver, usual_size: Size) -> Recipe:
    """Read a `tca …` line that names a rule or a preset. The line may be a stranger's, so this never loads code."""
    given, settings = _parse_arguments(_split_arguments(line))
    with errors_located_at("--seed"):
        seed = Integer(0, 0, MAX_SEED).parse(given["--seed"]) if "--seed" in given else None
    with errors_located_at("--size"):
        size = Size.of(Sides("").parse(given.get("--size", "")))
    options = OpenOptions(
        rule=given.get("--rule"),
        preset=given.get("--preset"),
        settings=settings,
        seed=seed,
        size=size,
        resolver=replace(resolver, loads_code=False),
    )
    recipe = options.new_recipe(options.seed_or_random(), usual_size)
    if not recipe:
        raise TcaError("it names no rule")
    return recipe


def kept_form(recipe: Recipe, with_its_settings: bool = True) -> str | dict[str, Any]:
    """Return what the profile stores for a kept rule: its text, or a dict of that and the settings that differ.

    The text is the whole of a typed formula or of a .rule file, or the path of a .py file. For any other rule it is the
    name of the rule or of its preset.
    """
    recipe = replace(recipe, origin=None).sized(DEFAULT_SIZE)
    base_name, base = _base_of(recipe)
    name = base_name if with_its_settings else recipe.rule.name  # A preset's name would bring its settings with it.
    data = recipe.rule.data()
    text = str(data.get("formula") or data.get("file_text") or data.get("path") or name)
    if "path" not in data:
        text = re.sub("\r\n?", "\n", text)
    changes = _settings_that_differ(recipe, base) if with_its_settings else {}
    return {"rule": text, **changes} if changes else text


def check_kept_name(name: str, kept: object, resolver: UserResolver, profile: Profile) -> None:
    """Raise unless a rule may be kept under this name. `kept` is what the profile would store for it.

    The name must be free, or mean this very rule, or be one that the user has kept already and may replace.
    """
    if not re.fullmatch(r"[^\W_][\w-]{0,59}", name):
        raise TcaError("a name has up to 60 letters, digits and hyphens")
    if profile.named_rule(name):
        return
    try:
        meaning = resolver.recipe(name).rule.name
    except RuleError:  # The name means nothing yet.
        return
    if meaning != kept:
        raise TcaError(f"{excerpt(name)} already means {excerpt(meaning)}; choose another name")
