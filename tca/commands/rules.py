"""`tca rules`: lists the rules and presets, or one rule's parameters."""

import json
import shutil
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from typing import Any

from tca.commands.shared.options import add_flag, add_json
from tca.errors import printable
from tca.files.library import library
from tca.files.user_resolver import UserResolver
from tca.render.look import look_parameters, parameters_of, settings_of
from tca.settings.profile import Profile
from tca.sim import catalog
from tca.sim.known_rules import EXAMPLES
from tca.sim.names import slug
from tca.sim.notations.modern import ModernRule
from tca.sim.parameters import Choice, Parameter, Real
from tca.sim.recipe import Recipe


def _row(name: str, text: str, indent: int) -> None:
    width = max(60, shutil.get_terminal_size((200, 24)).columns)
    print(
        textwrap.fill(
            printable(text), width, initial_indent=f"  {printable(name)} ".ljust(indent), subsequent_indent=" " * indent
        )
    )


def _listing() -> dict[str, list[dict[str, Any]]]:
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
            {"name": name, "description": " ".join(profile.spelling_of(name).split())[:200]}
            for name in profile["rules"]
        ],
        "patterns": [{"name": name, "description": "A built-in pattern; use it as a FILE."} for name in library()],
    }


def _declaration(name: str, parameter: Parameter, default: object) -> dict[str, Any]:
    facts = {"name": name, "default": default, "range": parameter.describe(), "help": parameter.help}
    if isinstance(parameter, Real):
        facts |= {"min": parameter.low, "max": parameter.high}
    return facts | ({"choices": list(parameter.options)} if isinstance(parameter, Choice) else {})


def _explain(recipe: Recipe, as_json: bool, shows_all: bool) -> None:
    rule = recipe.rule
    settings = settings_of(recipe)
    preset = catalog.presets().get(slug(recipe.name))
    about = preset.description if preset else rule.description
    equations = rule.equations(recipe.values)
    expanded = rule.expanded if isinstance(rule, ModernRule) else ""
    if as_json:
        declared = [_declaration(name, p, settings[name]) for name, p in parameters_of(rule).items()]
        facts = {"name": preset.name if preset else rule.name, "rule": rule.name, "ndim": rule.ndim}
        facts |= {"formula": equations} if equations else {}
        facts |= {"expanded": expanded} if expanded else {}
        print(json.dumps(facts | {"description": about, "parameters": declared}))
        return
    print(f"{f'{preset.name}, a preset of ' if preset else ''}{rule.name} ({rule.ndim}D)\n{about}")
    if expanded:
        print(f"In Modern CA's canonical format: {expanded}")
    if equations:
        print("\nFormula")
        for line in equations.splitlines():
            print(f"  {printable(line.partition('  # ')[0])}".rstrip())
    look = {name: p for name, p in look_parameters(rule).items() if not name.startswith("pan_")}
    for title, parameters in (
        ("Rule", rule.own_parameters),
        ("World", rule.world_parameters),
        ("Look", look),
    )[: None if shows_all else 1 if rule.own_parameters else 2]:
        if parameters:
            print(f"\n{title}")
        for name, parameter in parameters.items():
            default = textwrap.shorten(parameter.show(settings[name]), 14, placeholder="…")
            _row(f"{name} = {default}", f"{parameter.help} ({parameter.describe()})", 30)
    if not shows_all:
        print("\n--all also lists the settings of its start, its colours, its view and its speed.")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", nargs="?")
    add_flag(parser, "--all", "with a NAME, list every setting, and not only the rule's own")
    add_json(parser)


def main(options: Namespace) -> None:
    if options.name is not None:
        _explain(UserResolver().recipe(options.name), options.json, options.all)
    elif options.json:
        print(json.dumps(_listing()))
    else:
        for kind, entries in filter(lambda item: item[1], _listing().items()):
            print(kind.title())
            for entry in entries:
                _row(entry["name"], (f"{entry['ndim']}D  " if "ndim" in entry else "") + entry["description"], 34)
            print()
        print("`tca rules NAME` lists the parameters of one.")
