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
from tca.settings.log import explain_error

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
"""Each command's module, which has its `add_arguments` and `main`, and its line of help."""
QUICK_COMMANDS = ("info", "preview")
"""The commands that usually end in a fraction of a second."""
COMPILING_COMMANDS = ("run", "identify", "census", "collide", "hunt")
"""The commands that would be silent for some seconds on a new install, while their kernels are compiled."""
QUICK_GC_THRESHOLD = 100_000
"""Allocations between garbage collections in a quick command. Importing makes almost no garbage."""
INTERRUPTED_STATUS = 128 + signal.SIGINT
"""The exit status by which shells know that Ctrl-C ended a program."""


class CommandLineParser(argparse.ArgumentParser):
    """An argument parser whose errors are `TcaError`s, so that they are shown as all others are."""

    def error(self, message: str) -> NoReturn:
        raise TcaError(f"{message}; see `{self.prog} --help`")

    def print_help(self, file: object = None) -> None:
        print(self.format_help(), end="", flush=True)  # argparse would exit with the text still in the buffer.


def parser_for(command: str) -> CommandLineParser:
    """Import a command's module, and build the parser of its arguments."""
    module_name, about = COMMANDS[command]
    module = importlib.import_module(module_name)
    others = "\n".join(f"  tca {name:12}{help_line}" for name, (_, help_line) in COMMANDS.items() if name != "lab")
    parser = CommandLineParser(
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
    """Remove `--`, and respell the files after it that look like options, as in `./-name`.

    argparse forgets what `--` means when files may come between options.
    """
    if "--" not in arguments:
        return arguments
    index = arguments.index("--")
    files = [f"./{name}" if name.startswith("-") and name != "-" else name for name in arguments[index + 1 :]]
    return arguments[:index] + files


def _takes_over_terminal(command: str, options: argparse.Namespace) -> bool:
    if command == "saver":
        return not options.list and options.setup is None
    if command == "preview":
        return bool(options.play)
    return command in ("lab", "tour")


def _terminal_for(command: str, options: argparse.Namespace) -> AbstractContextManager[None]:
    if not _takes_over_terminal(command, options):
        return nullcontext()
    from tca.terminal.foreground import in_foreground

    return in_foreground()


def run(arguments: Sequence[str]) -> int:
    """Run the command that the arguments name, or else the lab. Print any error, and return the exit status."""
    if arguments and arguments[0] in COMMANDS:
        command, *rest = arguments
    else:
        command = "lab"
        rest = list(arguments)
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
        return INTERRUPTED_STATUS
    except Exception as error:
        with suppress(OSError):
            lines = explain_error(error).split("\n")
            print("tca:", "\n".join(map(printable, lines)), file=sys.stderr)
        return 1
    return status or 0


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Set up the process, run a command and exit. This is the `tca` program."""
    # Nothing here multiplies large matrices, and a pool of BLAS threads is slow to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    arguments = sys.argv[1:] if arguments is None else arguments
    command = arguments[0] if arguments else None
    if command in QUICK_COMMANDS:
        gc.set_threshold(QUICK_GC_THRESHOLD)
    if command in COMPILING_COMMANDS:
        from tca.commands.shared.warm_up import say_when_compiling

        say_when_compiling()
    status = run(arguments)
    remove_drafts()
    # Leave at once: a simulation thread may be compiling, and then cannot be stopped safely.
    os._exit(status)
