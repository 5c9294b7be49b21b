"""Loads .rule files, and keeps what they compile to."""

import hashlib
import io
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from tca.errors import TcaError, located, printable
from tca.settings.atomic import writing
from tca.settings.folders import compiled_rules_folder, find_rule_file, golly_folders, own_rule_folders
from tca.sim.discrete.decisions import TreeRule
from tca.sim.discrete.transitions import Branches
from tca.sim.notations.rule_file import COLOURS_ON, branches_of, rule_of
from tca.sim.recipe import Recipe
from tca.sim.resolver import LARGEST_RULE, Resolver, formula_in
from tca.sim.rule import Provenance

COMPILER = b"3"
"""Raise this when the same text would compile to another tree."""


def _text(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        if len(text := file.read(LARGEST_RULE + 1)) > LARGEST_RULE:
            raise TcaError(f"the file is past the limit of {LARGEST_RULE >> 20} MB")
    return text


def compiled(text: str) -> Branches:
    digest = hashlib.sha256(COMPILER + text.encode()).hexdigest()[:32]
    path = compiled_rules_folder() / f"{digest}.npz"
    with (
        suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile),
        np.load(io.BytesIO(path.read_bytes())) as kept,
    ):
        return Branches(kept["nodes"], kept["roots"])
    branches = branches_of(text)
    with suppress(OSError, TcaError):  # With nowhere to keep it, it is compiled again next time.
        path.parent.mkdir(parents=True, exist_ok=True)
        with writing(path, overwrite=True) as file:
            np.savez(file, nodes=branches.nodes, roots=branches.roots)
    return branches


def _stamp(path: Path) -> tuple[int, int]:
    return (status := path.stat()).st_mtime_ns, status.st_size


def load_rule(path: Path) -> Recipe:
    """It has a table, a tree or a formula."""
    with located(printable(str(path))):
        stamp, text = _stamp(path), _text(path)
        recipe = None if formula_in(text) is None else Resolver().recipe_of_file(path.stem, text)
    if not recipe:
        return Recipe.of(load_table(path))
    rule = replace(recipe.rule)  # type: ignore[type-var]
    rule.provenance = replace(rule.provenance, path=path.absolute(), file_stamp=stamp)
    return replace(recipe, rule=rule)


def load_table(path: Path) -> TreeRule:
    """Unless it comes with Golly, it is written into the patterns that use it, and the lab watches its file."""
    with located(printable(str(path))):
        stamp, text = _stamp(path), _text(path)
        branches = compiled(text)
        family = f"{path.stem.rpartition('-')[0] or path.stem}-shared"
        if not COLOURS_ON.search(text) and (
            shared := find_rule_file(family, [path.parent, *own_rule_folders(), *golly_folders()])
        ):
            text += "".join(f"\n{colours}" for colours in COLOURS_ON.findall(_text(shared)))
        rule = rule_of(path.stem, text, branches)
    if path.parent in golly_folders():
        return rule
    return replace(rule, is_carried=True, provenance=Provenance(path.absolute(), stamp))
