"""Changes values in the text of a profile, and keeps the user's comments and layout."""

import re
from typing import Any

import tomlkit
from tomlkit.items import InlineTable, Table

from tca.sim.names import find
from tca.sim.parameters import Parameters, Settings

PLAIN_LINES = re.compile(r"[^\n\r][^\r]*\n[^\r]*")
"""Matches text that can stand in a multi-line string. TOML drops a first newline, and may change line endings."""


def edit_profile_text(text: str, section: str, changes: Settings, parameters: Parameters) -> str:
    """Return the text with some values of a section changed. A new line gets its parameter's help as a comment."""
    new_text = text.replace("\r\n", "\n")
    for name, value in changes.items():
        comment = parameters[name].help if name in parameters else ""
        new_text = _with_value(new_text, section, name, value, comment)
    line_ending = "\r\n" if "\r\n" in text else "\n"
    return new_text.replace("\n", line_ending)


def _with_value(text: str, section: str, name: str, value: Any, comment: str) -> str:
    document = tomlkit.parse(text)
    section = find(section, document) or section
    table = document.setdefault(section, tomlkit.table())
    if key := find(name, table):
        _replace(table, key, value)
    elif isinstance(value, dict) and not isinstance(table, InlineTable):
        # At the end of the file, a new table cannot come between other lines, however those are laid out.
        return f"{text.rstrip()}\n\n{tomlkit.dumps({section: {name: _as_toml(value)}})}"
    else:
        _add(table, name, _on_one_line(value) if isinstance(value, dict) else _as_toml(value))
        if comment and not isinstance(value, bool) and isinstance(table, Table):
            table[name].comment(comment)
    return document.as_string()


def _on_one_line(settings: Settings) -> InlineTable:
    inline = tomlkit.inline_table()
    inline.update(settings)
    return inline


def _as_toml(value: Any) -> Any:
    """Prepare a value for the file. A formula goes on several lines, so that it can be read there."""
    if isinstance(value, dict):
        return {name: _as_toml(setting) for name, setting in value.items()}
    if isinstance(value, str):
        return tomlkit.string(value, multiline=bool(PLAIN_LINES.fullmatch(value)))
    return value


def _add(table: Any, name: str, item: Any) -> None:
    """Add a key to a table, before any comments at its end.

    tomlkit counts the comments above a heading as the end of the table before, and they must stay by their heading.
    """
    lines = table.value.body if isinstance(table, Table) else []  # Each is a key and an item. A comment has no key.
    comments: list[Any] = []
    while lines and lines[-1][0] is None and lines[-1][1].as_string():
        comments.insert(0, lines.pop())
    table[name] = item
    lines.extend(comments)


def _replace(table: Any, key: str, value: Any) -> None:
    """Change the value of a key, and keep as much as possible of the way it was written."""
    old = table[key]
    if isinstance(old, list) and isinstance(value, list | tuple):
        removed = [index for index, entry in enumerate(old) if entry.strip() not in value]
        for index in reversed(removed):
            del old[index]
        old.extend([entry for entry in value if entry not in map(str.strip, old)])
    elif isinstance(old, dict) and not isinstance(old, InlineTable):
        _replace_named_rule(old, value if isinstance(value, dict) else {"rule": value})
    elif isinstance(value, dict):  # It stays on its line, and so by its comments.
        table[key] = _on_one_line(value)
    else:
        table[key] = _as_toml(value)


def _replace_named_rule(table: Any, settings: Settings) -> None:
    """Replace the table of a named rule line by line, so that its comments are kept.

    If the user had commented on a setting that is dropped, the `rule` line keeps that: `# was feed = 0.03 # spots`.
    """
    # The key under which each setting is written now. It may be in other letter case, or missing.
    other_keys = [key for key in table if key not in settings]
    keys = {name: name if name in table else find(name, other_keys) for name in settings}
    dropped = [key for key in table if key not in keys.values()]
    notes = []
    for key in dropped:
        shown = " ".join(tomlkit.item(table[key]).as_string().split())
        if comment := _item(table, key).trivia.comment:
            notes.append(f"# was {key} = {shown} {comment}")
    for name, value in settings.items():
        if key := keys[name]:
            _replace(table, key, value)
        else:
            _add(table, name, _as_toml(value))
    if notes:
        rule = table[keys["rule"]]
        rule.comment(" ".join([rule.trivia.comment, *notes]).strip())
    for key in reversed(dropped):  # tomlkit loses its place among dotted keys otherwise.
        del table[key]


def _item(table: Any, key: str) -> Any:
    """Return a value with its comment. Indexing would give a flag as a plain bool."""
    return table.item(key) if isinstance(table, Table) else table._internal_container.item(key)
