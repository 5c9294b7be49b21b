"""The command line. Each command's code is imported only when it is run, so that all start quickly."""

import argparse
import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from tca.render.charset import STAND_IN
from tca.sim.errors import TcaError, printable

OPTIONS: dict[str, dict[str, Any]] = {
    "--rule": {
        "metavar": "TEXT",
        "help": "a name, a rule string such as B36/S23, or a .py or .rule file; it overrides the file's rule",
    },
    "--preset": {"metavar": "NAME", "help": "a rule with its parameters, start and palette"},
    "--set": {
        "metavar": "NAME=VALUE",
        "action": "append",
        "default": [],
        "help": "set a parameter; `tca rules NAME` lists them",
    },
    "--seed": {"metavar": "N", "help": "the same seed gives the same run"},
    "--size": {"metavar": "WxH", "help": "the cells of the world; for preview, columns and rows of text"},
    "--steps": {"metavar": "N", "help": "steps to advance from where the file stands"},
    "--output": {"metavar": "PATH", "help": "the file to write; its extension picks the format"},
    "--force": {"action": "store_true", "help": "replace the output if it exists"},
    "--scale": {"metavar": "N", "help": "pixels along the side of each cell in a picture"},
    "--resolution": {"metavar": "WxH", "help": "the pixels of a picture or a film, in place of --scale"},
    "--frames": {"metavar": "N", "help": "the frames of a .gif, which are spread over --steps"},
    "--pane": {"metavar": "N", "help": "which automaton of a file that holds several, from 1"},
    "--json": {"action": "store_true", "help": "print one JSON value, and nothing else"},
    "--panes": {"metavar": "N", "help": "1, 4 or 9"},
    "--fps": {"metavar": "N", "help": "the most frames drawn in a second"},
    "--colors": {"metavar": "DEPTH", "help": "truecolor, 256, 16 or mono; overrides detection"},
    "--interval": {"metavar": "S", "help": "seconds that each scene lasts"},
    "--duration": {"metavar": "S", "help": "seconds until it exits"},
    "--blanker": {
        "action": "store_true",
        "help": "for GNU screen: ask the terminal nothing, and leave its mouse alone",
    },
    "--settings": {"action": "store_true", "help": "open the form of its settings"},
    "--setup": {"metavar": "HOST", "help": "print the lines that start it on idle in tmux, screen or zsh"},
    "--play": {"action": "store_true", "help": "animate it in place, until Ctrl-C"},
    "--no-cells": {"action": "store_true", "help": "write only the recipe to a .tca file"},
    "--resume": {"action": "store_true", "help": "carry on from where the lab last ended"},
    "--last": {"action": "store_true", "help": "open the scene that the screensaver last showed"},
}
RECIPE = "--rule --preset --set --seed"

COMMANDS = {
    "lab": (
        "Open the lab; each file gets a pane.",
        "FILE *",
        f"{RECIPE} --size --panes --fps --colors --last --resume",
    ),
    "saver": (
        "The screensaver. Any key ends it.",
        "",
        f"{RECIPE} --panes --fps --colors --interval --duration --blanker --settings --setup",
    ),
    "preview": (
        "Print one frame of a file, or animate it in place.",
        "FILE ?",
        f"{RECIPE} --size --steps --colors --pane --play --fps --duration",
    ),
    "run": (
        "Run without a terminal. With no --steps, convert.",
        "FILE ?",
        f"{RECIPE} --size --steps --output --force --scale --resolution --frames --fps --pane --no-cells --json",
    ),
    "info": ("Describe a file without running it.", "FILE 1", "--pane --json"),
    "rules": ("List the rules and presets, or one rule's parameters.", "NAME ?", "--json"),
}
"""What each does, its argument with how many it takes, and its options."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise TcaError(f"{message}; see `{self.prog} --help`")


def parser_for(command: str) -> Parser:
    about, argument, options = COMMANDS[command]
    others = "\n".join(f"  tca {name:9}{COMMANDS[name][0]}" for name in COMMANDS if name != "lab")
    parser = Parser(
        prog="tca" if command == "lab" else f"tca {command}",
        description=about,
        epilog=f"other commands:\n{others}" if command == "lab" else None,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    name, _, count = argument.partition(" ")
    if name:
        parser.add_argument(name.lower(), metavar=name, nargs=None if count == "1" else count)
    else:
        parser.set_defaults(file=[])
    for option in options.split():
        parser.add_argument(*["-o"] * (option == "--output"), option, **OPTIONS[option])
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.set_defaults(**{option[2:].replace("-", "_"): spec.get("default") for option, spec in OPTIONS.items()})
    return parser


def _main_of(command: str, options: argparse.Namespace) -> Callable[[argparse.Namespace], int | None]:
    if command == "saver" and not options.settings:
        from screensaver.command import main

        return main
    return importlib.import_module(f"tca.commands.{'lab' if options.settings else command}").main  # type: ignore[no-any-return]


def run(arguments: Sequence[str]) -> int:
    command, *rest = arguments if arguments and arguments[0] in COMMANDS else ("lab", *arguments)
    try:
        if "--version" in rest:
            from importlib.metadata import version

            print("tca", version("terminal-cellular-automata"))
            return 0
        options = parser_for(command).parse_intermixed_args(rest)
        status = _main_of(command, options)(options)
        sys.stdout.flush()
    except (TcaError, MemoryError) as error:
        lines = (str(error) or "there is not enough memory for this").split("\n")
        print("tca:", "\n".join(map(printable, lines)), file=sys.stderr)
        return 1
    except BrokenPipeError:
        return 0
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return status or 0


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    # Nothing here multiplies large matrices, and a pool of BLAS threads is slow to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=STAND_IN)
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments and arguments[0] in ("info", "preview"):
        gc.set_threshold(100_000)  # These are over in a blink, and importing makes next to no garbage.
    status = run(arguments)
    # Leave at once: a simulation thread may be deep in the compiler, where it cannot be stopped safely.
    os._exit(status)
