"""`tca info`: describes a file without running it, or several in a table."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from tca.commands.shared.options import add_json, add_pane
from tca.commands.shared.progress import reading
from tca.commands.shared.report import print_table, report
from tca.errors import TcaError, UnsupportedError, located, printable
from tca.files.opener import open_document
from tca.files.options import OpenOptions
from tca.formats.document import Document
from tca.render.facts import description_of, figure
from tca.settings.atomic import is_folder
from tca.sim.discrete.saved import SavedPattern


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="+", help="several files, or a folder, make a table")
    add_pane(parser)
    add_json(parser)


def main(options: Namespace) -> int:
    if len(options.file) == 1 and not is_folder(options.file[0]):
        with reading(options.file):
            facts = _facts_of(partial(open_document, options.file[0]), options.file[0], options.pane)
        report(facts, options.json)
        return 0
    from tca.files.discovery import everything_in

    described = {}
    status = 0
    with reading(options.file) as show:
        for number, found in enumerate(everything := list(everything_in(options.file))):
            show(number / len(everything))
            try:
                where = {"file": found.path, **({"pane": found.entry} if found.entry else {})}
                described[found] = where | _facts_of(
                    partial(found.open, OpenOptions()), found.path, None if found.entry else options.pane
                )
            except TcaError as error:
                print("tca:", printable(str(error)), file=sys.stderr)
                status = 1
    if options.json:
        print(json.dumps(list(described.values())))
    elif described:
        print_table([_row(found.label, facts) for found, facts in described.items()], right=("size", "cells"))
    return status


def _row(label: str, facts: dict[str, Any]) -> dict[str, str]:
    return {
        "file": label,
        "rule": facts["rule"] if len(facts["rule"]) <= 24 else f"{facts['rule'][:23]}…",
        "size": "×".join(map(figure, facts.get("size", ()))),
        "cells": figure(facts["population"]) if "population" in facts else "",
        "name": "" if label.rpartition("/")[2].startswith(facts["name"]) else facts["name"][:40],
    }


def _facts_of(opened: Callable[[], Document], file: str, pane: int | None) -> dict[str, Any]:
    try:
        return _facts(opened(), file, pane)
    except UnsupportedError as error:
        return {"name": printable(Path(file).stem), **error.facts}


def _facts(whole: Document, file: str, pane: int | None) -> dict[str, Any]:
    document = OpenOptions(pane=pane).chosen_from(whole, file)
    recipe = document.recipes[document.focus]
    panes = len(whole.entries or whole.recipes)
    pattern = recipe.origin if isinstance(recipe.origin, SavedPattern) else None
    with located(file):
        world = recipe.create()
    command = None
    if not recipe.without_resumed_cells.origin:
        from tca.files.sharing import command_for

        command = command_for(recipe)
    extras = {
        "command": command,
        "panes": panes if panes > 1 else None,
        "parameters": None if pattern else dict(recipe.values),
        "position": pattern and list(pattern.cells.bounds.origin),
        "author": pattern and pattern.author,
        "comments": list(recipe.comments),
        "entries": pane is None
        and [
            f"{n}: {entry.name}{f' ({entry.group})' if entry.group else ''}" for n, entry in enumerate(whole.entries, 1)
        ],
        "caveat": recipe.caveat,
        "cannot_run": recipe.rule.fault,
    }
    facts = {"name": recipe.title, "format": document.format, **description_of(world)}
    return facts | {name: value for name, value in extras.items() if value}
