"""The command line. Each command's module is imported only when it is run, so that all start quickly."""

import argparse
import gc
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import NoReturn

from tca.commands.shared.streams import prepare_streams
from tca.errors import TcaError, printable
from tca.settings.atomic import remove_drafts
from tca.settings.log import explained

COMMANDS = {
    "lab": ("tca.commands.lab", "Open the lab. Each file gets a pane, and a folder opens the browser."),
    "saver": ("screensaver.command", "The screensaver. Any key ends it."),
    "tour": ("tca.commands.tour", "A guided tour of the lab, in five minutes."),
    "preview": ("tca.commands.preview", "Print one frame of a file or animate it, or print a sheet of many."),
    "run": ("tca.commands.run", "Run without a terminal. With no --steps, convert."),
    "info": ("tca.commands.info", "Describe a file without running it, or many in a table."),
    "identify": ("tca.commands.identify", "Say what a pattern is, or what it settles into."),
    "census": ("tca.commands.census", "Run random soups, and count the objects that they leave."),
    "collide": ("tca.commands.collide", "Try every way in which a spaceship can meet another object."),
    "hunt": ("tca.commands.hunt", "Search the rules near one rule for new spaceships."),
    "rules": ("tca.commands.rules", "List the rules and presets, or one rule's parameters."),
    "completion": ("tca.commands.completion", "Print a shell's script for completing commands, options and rules."),
}
"""The module of each, which has `add_arguments` and `main`, and what it does."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise TcaError(f"{message}; see `{self.prog} --help`")

    def print_help(self, file: object = None) -> None:
        print(self.format_help(), end="", flush=True)  # argparse would exit with the text still in the buffer.


def parser_for(command: str) -> Parser:
    module = importlib.import_module(COMMANDS[command][0])
    about = COMMANDS[command][1]
    others = "\n".join(f"  tca {name:12}{COMMANDS[name][1]}" for name in COMMANDS if name != "lab")
    parser = Parser(
        prog="tca" if command == "lab" else f"tca {command}",
        description=about,
        epilog=f"other commands:\n{others}" if command == "lab" else None,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    module.add_arguments(parser)
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.set_defaults(main=module.main, commands=list(COMMANDS), parser_for=parser_for)
    return parser


def _without_double_dash(arguments: list[str]) -> list[str]:
    """What follows `--` is a file. argparse forgets that when files may come between options."""
    if "--" not in arguments:
        return arguments
    at = arguments.index("--")
    return [
        *arguments[:at],
        *(f"./{name}" if name.startswith("-") and name != "-" else name for name in arguments[at + 1 :]),
    ]


def _terminal_for(command: str, options: argparse.Namespace) -> AbstractContextManager[None]:
    only_prints = command == "saver" and (options.list or options.setup is not None)
    if only_prints or not (command in ("lab", "saver", "tour") or (command == "preview" and options.play)):
        return nullcontext()
    from tca.terminal.foreground import in_foreground

    return in_foreground()


def run(arguments: Sequence[str]) -> int:
    command, *rest = arguments if arguments and arguments[0] in COMMANDS else ("lab", *arguments)
    try:
        rest = _without_double_dash(rest)
        if "--version" in rest:
            from importlib.metadata import version

            print("tca", version("terminal-cellular-automata"), flush=True)
            return 0
        options = parser_for(command).parse_intermixed_args(rest)
        with _terminal_for(command, options):
            status = options.main(options)
        sys.stdout.flush()
    except BrokenPipeError:
        return 0
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except Exception as error:
        with suppress(OSError):
            print("tca:", "\n".join(map(printable, explained(error).split("\n"))), file=sys.stderr)
        return 1
    return status or 0


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    # Nothing here multiplies large matrices, and a pool of BLAS threads is slow to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments and arguments[0] in ("info", "preview"):
        gc.set_threshold(100_000)  # These end quickly, and importing makes almost no garbage.
    if arguments and arguments[0] in ("run", "identify", "census", "collide", "hunt"):
        from tca.commands.shared.warm_up import say_when_compiling

        say_when_compiling()
    status = run(arguments)
    remove_drafts()
    # Leave at once: a simulation thread may be compiling, and then cannot be stopped safely.
    os._exit(status)
