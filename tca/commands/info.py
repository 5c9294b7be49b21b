"""`tca info`: describes a file without running it, or several in a table."""

# Some imports are inside functions, so that commands which do not need them start sooner.

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from tca.commands.shared.options import add_json, add_pane
from tca.commands.shared.progress import reading
from tca.commands.shared.report import print_facts, print_table
from tca.errors import TcaError, UnsupportedError, errors_located_at, printable
from tca.files.opener import open_document
from tca.files.options import OpenOptions
from tca.formats.document import Document
from tca.render.facts import description_of, format_count
from tca.settings.atomic import is_folder
from tca.sim.discrete.saved import SavedPattern

MAX_RULE_COLUMNS = 24
"""The width to which the table cuts a rule."""
MAX_NAME_COLUMNS = 40
"""The width to which the table cuts a pattern's name."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="+", help="several files, or a folder, make a table")
    add_pane(parser)
    add_json(parser)


def main(options: Namespace) -> int:
    if len(options.file) == 1 and not is_folder(options.file[0]):
        file = options.file[0]
        with reading([file]):
            facts = _read_facts(partial(open_document, file), file, options.pane)
        print_facts(facts, options.json)
        return 0
    return _describe_many(options)


def _describe_many(options: Namespace) -> int:
    """Describe every file that can be read, and return the exit status, which is 1 if any could not."""
    from tca.files.discovery import find_patterns_in

    facts_by_file = {}
    status = 0
    with reading(options.file) as show_progress:
        files = list(find_patterns_in(options.file))
        for number, file in enumerate(files):
            show_progress(number / len(files))
            facts: dict[str, Any] = {"file": file.path}
            pane = options.pane
            if file.entry:  # It is one entry of a collection, and opens as only that.
                facts["pane"] = file.entry
                pane = None
            try:
                facts_by_file[file] = facts | _read_facts(partial(file.open, OpenOptions()), file.path, pane)
            except TcaError as error:
                print("tca:", printable(str(error)), file=sys.stderr)
                status = 1
    if options.json:
        print(json.dumps(list(facts_by_file.values())))
    elif facts_by_file:
        rows = [_table_row(file.label, facts) for file, facts in facts_by_file.items()]
        print_table(rows, right_aligned=("size", "cells"))
    return status


def _table_row(label: str, facts: dict[str, Any]) -> dict[str, str]:
    rule = facts["rule"]
    if len(rule) > MAX_RULE_COLUMNS:
        rule = rule[: MAX_RULE_COLUMNS - 1] + "…"
    file_name = label.rpartition("/")[2]
    return {
        "file": label,
        "rule": rule,
        "size": "×".join(map(format_count, facts.get("size", ()))),
        "cells": format_count(facts["population"]) if "population" in facts else "",
        "name": "" if file_name.startswith(facts["name"]) else facts["name"][:MAX_NAME_COLUMNS],
    }


def _read_facts(open_file: Callable[[], Document], file: str, pane: int | None) -> dict[str, Any]:
    """Open a file and describe it. A sound file of a kind that tca cannot open still gives a few facts."""
    try:
        return _document_facts(open_file(), file, pane)
    except UnsupportedError as error:
        return {"name": printable(Path(file).stem), **error.facts}


def _document_facts(whole: Document, file: str, pane: int | None) -> dict[str, Any]:
    document = OpenOptions(pane=pane).choose_pane(whole, file)
    recipe = document.recipes[document.focus]
    pane_count = len(whole.entries or whole.recipes)
    pattern = recipe.origin if isinstance(recipe.origin, SavedPattern) else None
    with errors_located_at(file):
        world = recipe.create()
    command = None
    starts_from_seed = recipe.origin is None or recipe.is_resumed
    if starts_from_seed:  # A command line can then make it again.
        from tca.files.sharing import command_for

        command = command_for(recipe)
    optional_facts = {
        "command": command,
        "panes": pane_count if pane_count > 1 else None,
        "parameters": None if pattern else dict(recipe.values),
        "position": list(pattern.cells.bounds.origin) if pattern else None,
        "author": pattern.author if pattern else None,
        "comments": list(recipe.comments),
        "entries": _entry_lines(whole) if pane is None else None,
        "caveat": recipe.caveat,
        "cannot_run": recipe.rule.fault,
    }
    facts = {"name": recipe.title, "format": document.format, **description_of(world)}
    return facts | {name: value for name, value in optional_facts.items() if value}


def _entry_lines(collection: Document) -> list[str]:
    lines = []
    for number, entry in enumerate(collection.entries, 1):
        group = f" ({entry.group})" if entry.group else ""
        lines.append(f"{number}: {entry.name}{group}")
    return lines
