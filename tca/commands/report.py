"""Prints facts, for people or as JSON."""

import json
from collections.abc import Mapping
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
