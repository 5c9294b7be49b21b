"""Finds the .rule file that a name stands for, and keeps what it compiles to."""

import hashlib
import io
import os
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from tca.errors import TcaError, excerpt, located, printable
from tca.formats.rule_file import COLOURS_ON, branches_of, rule_of, sections_of
from tca.sim.discrete.decisions import TreeRule
from tca.sim.discrete.transitions import Branches
from tca.sim.registry import LARGEST_RULE
from tca.user.files import writing
from tca.user.folders import compiled_rules_folder, golly_folders, rules_folder

COMPILER = b"3"
"""Raise this when the same text would compile to another tree."""


class NoRuleFileError(TcaError):
    pass


def _text(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        if len(text := file.read(LARGEST_RULE + 1)) > LARGEST_RULE:
            raise TcaError(f"the file is past the limit of {LARGEST_RULE >> 20} MB")
    return text


def _find(name: str, folders: Sequence[Path]) -> Path | None:
    """Only the folders' own entries are compared with the name, so no name can lead out of them."""
    for folder in folders:
        with suppress(OSError):
            entries = [entry for entry in os.scandir(folder) if entry.name.casefold() == f"{name}.rule".casefold()]
            for entry in sorted(entries, key=lambda entry: entry.name != f"{name}.rule"):
                if entry.is_file():
                    return Path(entry)
    return None


def installed() -> list[Path]:
    paths = (path for folder in (rules_folder(), *golly_folders()) for path in sorted(folder.glob("*.rule")))
    return list({path.stem: path for path in paths if not path.stem.endswith("-shared")}.values())


def _compiled(text: str) -> Branches:
    digest = hashlib.sha256(COMPILER + text.encode()).hexdigest()[:32]
    path = compiled_rules_folder() / f"{digest}.npz"
    with (
        suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile),
        np.load(io.BytesIO(path.read_bytes())) as kept,
    ):
        return Branches(kept["nodes"], kept["roots"])
    branches = branches_of(sections_of(text))
    with suppress(OSError, TcaError):  # With nowhere to keep it, it is compiled again next time.
        path.parent.mkdir(parents=True, exist_ok=True)
        with writing(path, overwrite=True) as file:
            np.savez(file, nodes=branches.nodes, roots=branches.roots)
    return branches


def load_rule(path: Path, folders: Sequence[Path] = ()) -> TreeRule:
    with located(printable(str(path))):
        text = _text(path)
        branches = _compiled(text)
        family = f"{path.stem.rpartition('-')[0] or path.stem}-shared"
        if not COLOURS_ON.search(text) and (shared := _find(family, [path.parent, *folders])):
            text += "".join(f"\n{colours}" for colours in COLOURS_ON.findall(_text(shared)))
        return rule_of(path.stem, text, branches)


def carried_rule(name: str, text: str) -> TreeRule:
    """From a text that came inside another file."""
    with located(f"the rule {excerpt(name)}"):
        if len(text) > LARGEST_RULE:
            raise TcaError(f"it is past the limit of {LARGEST_RULE >> 20} MB")
        return replace(rule_of(name, text, _compiled(text)), is_carried=True)


def look_up(name: str, beside: Path | None) -> TreeRule:
    folders = [*([beside] if beside else []), rules_folder(), *golly_folders()]
    if not (path := _find(name, folders)):
        places = ", ".join(printable(str(folder)) for folder in folders)
        raise NoRuleFileError(f"the rule {excerpt(name)} is not built in, and has no .rule file in {places}")
    return load_rule(path, folders)
