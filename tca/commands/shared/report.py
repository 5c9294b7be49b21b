"""Prints facts, for people or as JSON."""

import json
from collections.abc import Container, Mapping, Sequence
from typing import Any

from tca.errors import printable

MAX_VALUE_COLUMNS = 64
"""The width to which the value of a parameter is cut."""


def print_facts(facts: Mapping[str, Any], as_json: bool) -> None:
    """Print names and values in two columns, or as one JSON object."""
    if as_json:
        print(json.dumps(facts))
        return
    name_width = max(map(len, facts)) + 2
    for name, value in facts.items():
        for number, line in enumerate(_lines_of(name, value)):
            heading = name if number == 0 else ""
            print(heading.ljust(name_width) + printable(line))


def print_table(rows: Sequence[Mapping[str, str]], right_aligned: Container[str] = ()) -> None:
    """Print rows in columns that are headed by their keys. A column that is empty in every row is left out."""
    names = [name for name in rows[0] if any(row[name] for row in rows)]
    lines = [names]
    for row in rows:
        lines.append([printable(row[name]) for name in names])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        padded = [
            text.rjust(width) if name in right_aligned else text.ljust(width)
            for name, text, width in zip(names, line, widths, strict=True)
        ]
        print("  ".join(padded).rstrip())


def _lines_of(name: str, value: Any) -> list[str]:
    if name == "size":
        return [" x ".join(f"{side:,}" for side in value)]
    if name == "position":
        return [", ".join(map(str, value))]
    if isinstance(value, Mapping):
        return [f"{key} = {_text_of(item)[:MAX_VALUE_COLUMNS]}" for key, item in value.items()]
    if isinstance(value, list):
        return [_text_of(item) for item in value]
    return [_text_of(value)]


def _text_of(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.7g}"
    if type(value) is int:  # A bool is an instance of int, but is shown as a word.
        return f"{value:,}"
    return str(value)
