"""`tca rules`: lists the rules and presets, or one rule's parameters."""

import json
import shutil
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from typing import Any

from tca.commands.shared.options import add_flag, add_json
from tca.errors import printable
from tca.files.library import library_paths
from tca.files.user_resolver import UserResolver
from tca.render.look import look_parameters, parameters_of, settings_of
from tca.settings.profile import Profile
from tca.sim import catalog
from tca.sim.known_rules import EXAMPLES
from tca.sim.names import slug
from tca.sim.notations.modern import ModernRule
from tca.sim.parameters import Choice, Parameter, Real
from tca.sim.recipe import Recipe

MIN_COLUMNS = 60
SIZE_WITHOUT_TERMINAL = (200, 24)
RULE_NAME_COLUMNS = 34
SETTING_COLUMNS = 30
"""The width of the column that has a setting's name and its default."""
MAX_DEFAULT_COLUMNS = 14
MAX_SPELLING_CHARACTERS = 200
"""The length to which the list cuts the text of a rule that the user has named."""


def _print_row(name: str, text: str, name_columns: int) -> None:
    """Print a name, and beside it some text that is wrapped to the terminal."""
    width = max(MIN_COLUMNS, shutil.get_terminal_size(SIZE_WITHOUT_TERMINAL).columns)
    heading = f"  {printable(name)} ".ljust(name_columns)
    print(textwrap.fill(printable(text), width, initial_indent=heading, subsequent_indent=" " * name_columns))


def _listing() -> dict[str, list[dict[str, Any]]]:
    """Gather all that can be named, by kind, as `tca rules --json` prints it."""
    resolver = UserResolver()
    profile = Profile.load()
    for fault in resolver.load_folder():
        print("tca:", fault, file=sys.stderr)
    return {
        "rules": [
            {"name": name, "ndim": rule.ndim, "description": rule.description}
            for name, rule in {**catalog.rules(), **resolver.python_rules}.items()
        ],
        "presets": [
            {
                "name": name,
                "rule": preset.rule.name,
                "ndim": preset.rule.ndim,
                "description": preset.description,
            }
            for name, preset in catalog.presets().items()
        ],
        "notations": [{"name": example, "description": about} for example, about in EXAMPLES.items()],
        "kept": [
            {"name": name, "description": " ".join(profile.spelling_of(name).split())[:MAX_SPELLING_CHARACTERS]}
            for name in profile["rules"]
        ],
        "patterns": [
            {"name": name, "description": "A built-in pattern; use it as a FILE."} for name in library_paths()
        ],
    }


def _print_listing() -> None:
    for kind, entries in _listing().items():
        if not entries:
            continue
        print(kind.title())
        for entry in entries:
            dimensions = f"{entry['ndim']}D  " if "ndim" in entry else ""
            _print_row(entry["name"], dimensions + entry["description"], RULE_NAME_COLUMNS)
        print()
    print("`tca rules NAME` lists the parameters of one.")


def _parameter_facts(name: str, parameter: Parameter, default: object) -> dict[str, Any]:
    facts = {"name": name, "default": default, "range": parameter.describe(), "help": parameter.help}
    if isinstance(parameter, Real):
        facts |= {"min": parameter.low, "max": parameter.high}
    if isinstance(parameter, Choice):
        facts["choices"] = list(parameter.options)
    return facts


def _rule_facts(recipe: Recipe) -> dict[str, Any]:
    """Describe one rule or preset, as `tca rules NAME --json` prints it."""
    rule = recipe.rule
    settings = settings_of(recipe)
    preset = catalog.presets().get(slug(recipe.name))
    facts: dict[str, Any] = {"name": preset.name if preset else rule.name, "rule": rule.name, "ndim": rule.ndim}
    if equations := rule.equations(recipe.values):
        facts["formula"] = equations
    if isinstance(rule, ModernRule) and rule.expanded:
        facts["expanded"] = rule.expanded
    facts["description"] = preset.description if preset else rule.description
    facts["parameters"] = [
        _parameter_facts(name, parameter, settings[name]) for name, parameter in parameters_of(rule).items()
    ]
    return facts


def _print_rule(recipe: Recipe) -> None:
    rule = recipe.rule
    if preset := catalog.presets().get(slug(recipe.name)):
        print(f"{preset.name}, a preset of {rule.name} ({rule.ndim}D)\n{preset.description}")
    else:
        print(f"{rule.name} ({rule.ndim}D)\n{rule.description}")
    if isinstance(rule, ModernRule) and rule.expanded:
        print(f"In Modern CA's canonical format: {rule.expanded}")
    if equations := rule.equations(recipe.values):
        print("\nFormula")
        for line in equations.splitlines():
            without_comment = line.partition("  # ")[0]
            print(f"  {printable(without_comment)}".rstrip())


def _print_settings(recipe: Recipe, shows_all: bool) -> None:
    """Print the rule's own parameters, or its world's if it has none. `shows_all` gives both, and the look too."""
    rule = recipe.rule
    settings = settings_of(recipe)
    sections = {"Rule": rule.own_parameters}
    if shows_all or not rule.own_parameters:
        sections["World"] = rule.world_parameters
    if shows_all:
        look = look_parameters(rule)
        # pan_x and pan_y only record where the camera has been moved to.
        sections["Look"] = {name: parameter for name, parameter in look.items() if not name.startswith("pan_")}
    for title, parameters in sections.items():
        if parameters:
            print(f"\n{title}")
        for name, parameter in parameters.items():
            default = " ".join(parameter.show(settings[name]).split())
            if len(default) > MAX_DEFAULT_COLUMNS:
                default = default[: MAX_DEFAULT_COLUMNS - 1] + "…"
            _print_row(f"{name} = {default}", f"{parameter.help} ({parameter.describe()})", SETTING_COLUMNS)
    if not shows_all:
        print("\n--all also lists the settings of its start, its colours, its view and its speed.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?")
    add_flag(parser, "--all", "with a NAME, list every setting, and not only the rule's own")
    add_json(parser)


def main(options: Namespace) -> None:
    if options.name is None:
        if options.json:
            print(json.dumps(_listing()))
        else:
            _print_listing()
        return
    recipe = UserResolver().recipe(options.name)
    if options.json:
        print(json.dumps(_rule_facts(recipe)))
    else:
        _print_rule(recipe)
        _print_settings(recipe, options.all)
