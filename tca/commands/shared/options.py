"""The options that several commands share."""

# Some imports are inside functions, so that commands which do not need them start sooner.

import os
import sys
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Iterable
from typing import Any

from tca.errors import TcaError, errors_located_at, excerpt
from tca.files.options import OpenOptions
from tca.sim.arrays import SEEDS
from tca.sim.parameters import Choice, Integer, Parameter, Sides
from tca.sim.world import Size

COLOURS_HELP = "truecolor, 256, 16 or mono; overrides detection"
FPS_HELP = "the most frames drawn in a second"


def add_value(parser: ArgumentParser, name: str, metavar: str, parameter: Parameter, help: str, **rest: Any) -> None:
    """Add an option that `parameter` checks and converts. It is None if it is not given."""

    def parse(text: str) -> Any:
        with errors_located_at(name):
            return parameter.parse(text)

    action = parser.add_argument(name, metavar=metavar, type=parse, help=help, **rest)
    if isinstance(parameter, Choice):
        complete_with(action, parameter.options)


def complete_with(action: Action, values: Iterable[object]) -> None:
    """Have the shell offer these values for an option. Unlike argparse's `choices`, this refuses no other spelling."""
    vars(action)["completions"] = list(map(str, values))


def add_flag(parser: ArgumentParser, name: str, help: str) -> None:
    parser.add_argument(name, action="store_true", help=help)


def add_json(parser: ArgumentParser) -> None:
    add_flag(parser, "--json", "print one JSON value, and nothing else")


def add_pane(parser: ArgumentParser) -> None:
    any_number = Integer(1, -(10**9), 10**9)  # The range is checked later, when the file's panes can be counted.
    add_value(parser, "--pane", "N", any_number, "which automaton of a file that holds several, from 1")


def add_graphics(parser: ArgumentParser) -> None:
    from tca.terminal.display import GRAPHICS

    about = "blocks, braille, sextants, sixel, kitty, or auto for the sharpest that the terminal has"
    add_value(parser, "--graphics", "MODE", Choice("", GRAPHICS), about)


def add_steps(parser: ArgumentParser) -> None:
    add_value(parser, "--steps", "N", Integer(0, 0, 10**60), "steps to advance, from the generation in the file")


def add_size(parser: ArgumentParser, help: str = "the cells of the world") -> None:
    """Add `--size`, whose value is a `Size`, or a number if only the width is given."""

    def parse(text: str) -> Size | int | None:
        is_only_width = text.isdecimal()
        with errors_located_at("--size"):
            size = Size.of(Sides("").parse(f"{text}x1" if is_only_width else text))
        return size.width if size and is_only_width else size

    parser.add_argument("--size", metavar="WxH", type=parse, help=help)


def add_recipe(parser: ArgumentParser) -> None:
    """Add the options that describe a world: `--rule`, `--preset`, `--set` and `--seed`."""

    def parse_setting(text: str) -> list[str]:
        if "=" not in text:
            raise TcaError(f"--set: {excerpt(text)} is not of the form NAME=VALUE")
        return text.split("=", 1)

    rule = "a name, a rule string such as B36/S23, a formula, or a .py or .rule file; it overrides the file's rule"
    parser.add_argument("--rule", metavar="TEXT", help=rule)
    parser.add_argument("--preset", metavar="NAME", help="a rule with its parameters, start and palette")
    about = "set a parameter; `tca rules NAME --all` lists them"
    parser.add_argument("--set", metavar="NAME=VALUE", type=parse_setting, action="append", default=[], help=about)
    add_value(parser, "--seed", "N", Integer(0, 0, SEEDS**2), "the same seed gives the same run on the same machine")


def open_options_of(options: Namespace, size: Size | int | None = None, pane: int | None = None) -> OpenOptions:
    """Gather the options that `add_recipe` added, which say how to open a file or to make a world."""
    return OpenOptions(options.rule, options.preset, dict(options.set), options.seed, size, pane)


def require_terminal(what: str) -> None:
    """Raise unless the input and the output are a terminal that can be drawn on. `what` names who needs it."""
    if not (os.isatty(0) and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        raise TcaError(f"{what} needs a terminal; without one, use `tca preview FILE` or `tca run`")
