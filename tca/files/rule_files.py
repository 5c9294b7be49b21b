"""Loads .rule files, and caches on disk the decision trees that their tables compile to."""

import hashlib
import io
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from tca.errors import TcaError, errors_located_at, printable
from tca.settings.atomic import write_atomically
from tca.settings.folders import compiled_rules_folder, find_rule_file, golly_folders, own_rule_folders
from tca.sim.discrete.decisions import TreeRule
from tca.sim.discrete.transitions import Branches
from tca.sim.notations.rule_file import FROM_COLOURS_TO_END, compile_rule_file, make_tree_rule
from tca.sim.recipe import Recipe
from tca.sim.resolver import MAX_RULE_FILE_BYTES, Resolver, formula_in
from tca.sim.rule import Provenance

COMPILER_VERSION = b"3"
"""The version in the cache's key. Raise it whenever the same text would compile to another tree."""
CACHE_MISSES = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile)
"""The errors that mean that a cached file is missing or damaged."""


def _read_text(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MAX_RULE_FILE_BYTES + 1)
    if len(text) > MAX_RULE_FILE_BYTES:
        raise TcaError(f"the file is past the limit of {MAX_RULE_FILE_BYTES >> 20} MB")
    return text


def compile_with_cache(text: str) -> Branches:
    """Compile the text of a .rule file to a decision tree, or read the tree that the same text gave before."""
    digest = hashlib.sha256(COMPILER_VERSION + text.encode()).hexdigest()[:32]
    path = compiled_rules_folder() / f"{digest}.npz"
    with suppress(*CACHE_MISSES), np.load(io.BytesIO(path.read_bytes())) as cached:
        return Branches(cached["nodes"], cached["roots"])
    branches = compile_rule_file(text)
    with suppress(OSError, TcaError):  # With nowhere to store it, it is compiled again next time.
        path.parent.mkdir(parents=True, exist_ok=True)
        with write_atomically(path, overwrite=True) as file:
            np.savez(file, nodes=branches.nodes, roots=branches.roots)
    return branches


def _file_stamp(path: Path) -> tuple[int, int]:
    """Return a file's time of change and its size, by which the lab notices that a rule has been edited."""
    status = path.stat()
    return status.st_mtime_ns, status.st_size


def load_rule(path: Path) -> Recipe:
    """Load a .rule file, which may hold a table, a tree or a formula."""
    with errors_located_at(printable(str(path))):
        stamp = _file_stamp(path)
        text = _read_text(path)
        recipe = None if formula_in(text) is None else Resolver().recipe_of_file(path.stem, text)
    if not recipe:
        return Recipe.of(load_table(path))
    # Copy the rule before recording its file, since the same text may give this same object to other callers.
    rule = replace(recipe.rule)  # type: ignore[type-var]
    rule.provenance = replace(rule.provenance, path=path.absolute(), file_stamp=stamp)
    return replace(recipe, rule=rule)


def load_table(path: Path) -> TreeRule:
    """Load a .rule file that holds a table or a tree.

    Unless the rule comes with Golly, it is written into the patterns that use it, and the lab watches its file.
    """
    with errors_located_at(printable(str(path))):
        stamp = _file_stamp(path)
        text = _read_text(path)
        branches = compile_with_cache(text)
        if not FROM_COLOURS_TO_END.search(text):
            text += _shared_colours_for(path)
        rule = make_tree_rule(path.stem, text, branches)
    if path.parent in golly_folders():
        return rule
    return replace(rule, is_written_into_patterns=True, provenance=Provenance(path.absolute(), stamp))


def _shared_colours_for(path: Path) -> str:
    """Return the colours of a rule's family. As in Golly, those of Foo.rule and Foo-1.rule are in Foo-shared.rule."""
    family = path.stem.rpartition("-")[0] or path.stem
    shared_path = find_rule_file(f"{family}-shared", [path.parent, *own_rule_folders(), *golly_folders()])
    if not shared_path:
        return ""
    return "".join(f"\n{colours}" for colours in FROM_COLOURS_TO_END.findall(_read_text(shared_path)))
