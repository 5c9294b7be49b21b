"""Changes values in the text of a profile, and keeps the user's comments and layout."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import tomlkit
from tomlkit.items import InlineTable, Table

from tca.sim.names import find
from tca.sim.parameters import Parameters, Settings

PLAIN_LINES = re.compile(r"[^\n\r][^\r]*\n[^\r]*")
"""Text that can stand in a multi-line string as it is. TOML drops a first newline, and may change line endings."""


def edited(text: str, section: str, changes: Settings, parameters: Parameters) -> str:
    """A value that is new to the file gets the help of its parameter as a comment."""
    document = tomlkit.parse(text.replace("\r\n", "\n"))
    table = document.setdefault(find(section, document) or section, tomlkit.table())
    for name, value in changes.items():
        if key := find(name, table):
            _replace(table, key, value)
            continue
        _add(table, name, value)
        if name in parameters and not isinstance(value, bool) and isinstance(table, Table):
            table[name].comment(parameters[name].help)
    return document.as_string().replace("\n", "\r\n" if "\r\n" in text else "\n")


def _as_toml(value: Any) -> Any:
    """A formula goes on several lines, so that it can be read in the file."""
    if isinstance(value, dict):
        return {name: _as_toml(each) for name, each in value.items()}
    return tomlkit.string(value, multiline=True) if isinstance(value, str) and PLAIN_LINES.fullmatch(value) else value


@contextmanager
def _above_last_comments(table: Any) -> Iterator[None]:
    """tomlkit counts the comments above a heading as the end of the table before. This keeps them at the end."""

    def last_lines() -> list[Any]:
        """The list that holds the table's last line, which may be that of a table within it."""
        body = table.value.body if isinstance(table, Table) else []
        while body and isinstance(body[-1][1], Table):
            body = body[-1][1].value.body
        return body

    body = last_lines()
    comments: list[Any] = []
    while body and body[-1][0] is None and body[-1][1].as_string():
        comments.insert(0, body.pop())
    yield
    last_lines().extend(comments)


def _add(table: Any, name: str, value: Any) -> None:
    with _above_last_comments(table):
        table[name] = _as_toml(value)


def _replace(table: Any, key: str, value: Any) -> None:
    old = table[key]
    if isinstance(old, list) and isinstance(value, list | tuple):
        for place in reversed([place for place, entry in enumerate(old) if entry.strip() not in value]):
            del old[place]
        old.extend([entry for entry in value if entry not in map(str.strip, old)])
    elif isinstance(old, dict) and not isinstance(old, InlineTable):
        _replace_kept_rule(old, value if isinstance(value, dict) else {"rule": value})
    elif isinstance(value, dict):  # It stays on its line, and so by its comments.
        inline = tomlkit.inline_table()
        inline.update(value)
        table[key] = inline
    else:
        table[key] = _as_toml(value)


def _replace_kept_rule(table: Any, settings: Settings) -> None:
    """Line by line. A setting that is dropped stays as a comment, if the user had commented on it."""
    keys = {
        name: name if name in table else find(name, [key for key in table if key not in settings]) for name in settings
    }
    for key in [key for key in table if key not in keys.values()]:
        item: Any = table.item(key) if isinstance(table, Table) else None
        del table[key]
        if item is not None and item.trivia.comment:
            with _above_last_comments(table):
                table.add(tomlkit.comment(f"{key} = {' '.join(item.as_string().split())} {item.trivia.comment}"))
    for name, value in settings.items():
        if key := keys[name]:
            _replace(table, key, value)
        else:
            _add(table, name, value)
