"""The user's preferences: a TOML file that they may edit, and that tca edits with care."""

import fcntl
import os
import re
import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tca.errors import TcaError, errors_located_at, excerpt, printable
from tca.experiment.experiment import PANE_COUNTS
from tca.render.films import FRAMES
from tca.render.stills import SCALE
from tca.settings.atomic import write_atomically
from tca.settings.folders import profile_path
from tca.settings.preferences import GRAPHICS_CHOICE, RANDOMIZE, SAVER
from tca.sim.names import find, match, slug
from tca.sim.parameters import Choice, Flag, Integer, Parameters, Settings, Sides, Text, defaults, parse_all
from tca.terminal.depth import DEPTHS

VERSION = 1

SECTIONS: dict[str, Parameters] = {
    "lab": {
        "panes": Choice("auto", ("auto", *PANE_COUNTS), help="How many panes the lab opens with; auto is 4 or 9"),
        "fps": Integer(30, 1, 60, label="frames a second", help="The most frames drawn in a second"),
        "colors": Choice("auto", ("auto", *DEPTHS), label="colours", help="How many colours the terminal has"),
        "graphics": GRAPHICS_CHOICE,
        "idle": Integer(
            0, 0, 86_400, log=True, label="seconds idle to start", help="How long the lab waits for a key; 0 is never"
        ),
    },
    "randomize": RANDOMIZE,
    "saver": SAVER,
    "snapshot": {
        "scale": replace(SCALE, label="picture scale"),
        "resolution": Sides("", label="wallpaper size", help="A wallpaper's width and height. Auto is 1920x1080"),
        "film_scale": replace(SCALE, default=2, help="Pixels along the side of each cell in a film"),
        "frames": replace(FRAMES, label="film frames"),
        "with_cells": Flag(
            True,
            label="experiments keep cells",
            help="An experiment keeps its cells. Without them it is tiny, and opens at its start",
        ),
        "folder": Text(".", help="Where saved files go"),
    },
    "rules": {},
    "keys": {},
}
"""The settings in each section. In [rules] and [keys] the user chooses the names, so none is declared."""


@dataclass
class Profile:
    """The user's settings, by section and name, with defaults for those that the file leaves out."""

    path: Path
    sections: dict[str, dict[str, Any]] = field(
        default_factory=lambda: {name: defaults(parameters) for name, parameters in SECTIONS.items()}
    )
    fault: str = ""
    """Why the file could not be used. The defaults then apply, and the file is never written."""

    @classmethod
    def load(cls, path: Path | None = None) -> "Profile":
        """Read the profile. A file that is wrong raises nothing, but gives the defaults and a `fault`."""
        profile = cls(path or profile_path())
        try:
            for section, values in _parse(profile.path, _read(profile.path)).items():
                profile.sections[section] |= values
        except TcaError as error:
            profile.fault = str(error)
        return profile

    def __getitem__(self, section: str) -> Settings:
        return self.sections[section]

    def override(self, section: str, **values: object) -> None:
        """Change some values for this run only. A value of None changes nothing."""
        self.sections[section].update({name: value for name, value in values.items() if value is not None})

    def named_rule(self, name: str) -> Settings:
        """Return the entry of [rules] with this name: its `rule` and any settings. It is empty if there is none."""
        entry = self["rules"].get(slug(name), {})
        return {"rule": entry} if isinstance(entry, str) else entry

    def spelling_of(self, text: str) -> str:
        """If the text is a name in [rules], return the rule that it stands for. Any other text is returned as it is."""
        return str(self.named_rule(text).get("rule", text))

    def update(self, section: str, changes: Settings) -> None:
        """Change some values now, and in the file. If the file cannot be edited this raises, but they stay changed."""
        self.sections[section].update(changes)
        self._rewrite(section, lambda stored: changes)

    def update_favourites(self, change: Callable[[Sequence[str]], list[str]]) -> None:
        """Change the list of favourites as the file has it now, since another copy of tca may have added to it."""
        self._rewrite("randomize", lambda stored: {"favourites": change(stored.get("favourites", ()))})

    def _rewrite(self, section: str, changes_for: Callable[[Settings], Settings]) -> None:
        """Edit one section of the file. `changes_for` is given the section as it is stored, and returns the changes."""
        with errors_located_at(printable(str(self.path))):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            folder = os.open(self.path.parent, os.O_RDONLY)
        try:
            # Another copy of tca may be saving too, so take turns, and start from what is there now.
            # The lock is on the folder, since each save replaces the file with a new one.
            fcntl.flock(folder, fcntl.LOCK_EX)
            text = _read(self.path)
            changes = changes_for(_parse(self.path, text).get(section, {}))
            self.sections[section].update(changes)
            data = _checked_edit(self.path, text, section, changes)
            with write_atomically(self.path, overwrite=True) as file:
                file.write(data)
        finally:
            os.close(folder)


def _read(path: Path) -> str:
    with errors_located_at(printable(str(path))):
        try:
            return path.read_bytes().decode("utf-8-sig")
        except (FileNotFoundError, NotADirectoryError):
            return ""
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise TcaError(f"line {line}: this is not UTF-8 text; save the file as UTF-8") from None


def _parse(path: Path, text: str) -> dict[str, dict[str, Any]]:
    """Check a profile's text, and return the values that it sets, by section."""
    with errors_located_at(printable(str(path))):
        try:
            document = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            last_line = f"line {len(text.splitlines())}"
            raise TcaError(printable(str(error).replace("end of document", last_line))) from None
        version = document.pop(find("version", document) or "", VERSION)
        if version != VERSION:
            raise TcaError(f"{_line(text, 'version')}: this tca reads version {VERSION}, not {version!a}")
        sections: dict[str, dict[str, Any]] = {}
        for typed, table in document.items():
            with errors_located_at(_line(text, typed)):
                if not isinstance(table, dict):
                    raise TcaError(f"{typed!a} belongs under a heading such as [lab]")
                section = match(typed, SECTIONS, "section")
            for name, value in table.items():
                with errors_located_at(_line(text, typed, name)):
                    sections.setdefault(section, {}).update(_entry(section, name, value))
        return sections


def _entry(section: str, name: str, value: object) -> Settings:
    """Check one entry of a section, and return it under its proper name."""
    if section == "rules":
        return {slug(name): _named_rule(name, value)}
    if section == "keys":
        if not isinstance(value, dict) or not all(isinstance(keys, str) for keys in value.values()):
            raise TcaError('keys go under a heading such as [keys.lab], as in random-rule = "ctrl+x"')
        return {name: value}
    return parse_all(SECTIONS[section], {name: value})


def _named_rule(name: str, value: object) -> str | Settings:
    """Check an entry of [rules], which is a rule string, or a table of a rule and its settings."""
    if not isinstance(value, dict):
        with errors_located_at(slug(name)):
            return Text("").parse(value)
    table = {"rule" if slug(key) == "rule" else key: setting for key, setting in value.items()}
    if not isinstance(table.get("rule"), str):
        raise TcaError(f'[rules.{printable(name)}] needs a line such as rule = "gray-scott"')
    return table


def _line(text: str, *keys: str) -> str:
    """Say on which line the last of some nested keys is written, since tomllib does not."""
    position = 0
    for key in keys:
        # The key as a whole word, outside any comment, and followed by "]", "=" or ".".
        line_with_key = re.compile(rf"^[^#\n]*?(?<![\w-]){re.escape(key)}['\"]?\s*[]=.]", re.MULTILINE)
        if found := line_with_key.search(text, position):
            position = found.start()
    lines_before = text.count("\n", 0, position)
    return f"line {lines_before + 1}"


def _checked_edit(path: Path, text: str, section: str, changes: Settings) -> bytes:
    """Return the file with some values changed, after checking that it reads back with those changes and no others."""
    from tca.settings.profile_editing import edit_profile_text

    expected = _parse(path, text)
    with errors_located_at(printable(str(path))):
        for name, value in changes.items():
            expected.setdefault(section, {}).update(_entry(section, name, value))
        with suppress(Exception):  # tomlkit fails in many ways on a rare layout.
            new_text = edit_profile_text(text or f"version = {VERSION}\n", section, changes, SECTIONS[section])
            if _meaning(_parse(path, new_text)) == _meaning(expected):
                return new_text.encode()
        raise TcaError(f"tca cannot write {excerpt(', '.join(changes))} into it safely, so it is left as it was")


def _meaning(sections: dict[str, dict[str, Any]]) -> dict[tuple[str, str], Any]:
    """Put a profile's values into a form in which two that mean the same are equal.

    A named rule with no settings may be written as a string or as a table, and the order of a list does not matter.
    """
    values = {(section, name): value for section, table in sections.items() for name, value in table.items()}
    for (section, name), value in values.items():
        if section == "rules" and isinstance(value, str):
            values[section, name] = {"rule": value}
        elif isinstance(value, tuple):
            values[section, name] = set(value)
    return values
