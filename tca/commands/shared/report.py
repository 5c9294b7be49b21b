"""Prints facts, for people or as JSON."""

import json
from collections.abc import Container, Mapping, Sequence
from typing import Any

from tca.errors import printable


def report(facts: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(facts))
        return
    width = max(map(len, facts)) + 2
    for name, value in facts.items():
        for number, line in enumerate(_lines(name, value)):
            print(f"{'' if number else name:{width}}{printable(line)}")


def print_table(rows: Sequence[Mapping[str, str]], right: Container[str] = ()) -> None:
    """Under the keys of the rows. The columns that are named in `right` are aligned to the right."""
    names = [name for name in rows[0] if any(row[name] for row in rows)]
    cells = [names, *([printable(row[name]) for name in names] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for line in cells:
        aligned = zip(names, line, widths, strict=True)
        print(
            "  ".join(
                text.rjust(width) if name in right else text.ljust(width) for name, text, width in aligned
            ).rstrip()
        )


def _lines(name: str, value: Any) -> list[str]:
    if name == "size":
        return [" x ".join(f"{side:,}" for side in value)]
    if name == "position":
        return [", ".join(map(str, value))]
    if isinstance(value, Mapping):
        return [f"{key} = {_text(item)[:64]}" for key, item in value.items()]
    return list(map(_text, value)) if isinstance(value, list) else [_text(value)]


def _text(value: object) -> str:
    return f"{value:.7g}" if isinstance(value, float) else f"{value:,}" if type(value) is int else str(value)
