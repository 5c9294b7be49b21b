"""The .tca file: a zip of one JSON document and some .npy arrays. It holds data only."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from tokenize import TokenError
from typing import Any, BinaryIO

import numpy as np

from tca.formats import macrocell
from tca.formats.document import LARGEST_FILE, Document
from tca.formats.patterns import Resolver, rule_for
from tca.formats.rule_file import branches_of, rule_of, sections_of
from tca.sim import catalog
from tca.sim.arrays import Array
from tca.sim.cells.decisions import TreeRule
from tca.sim.cells.rule import CellRule
from tca.sim.cells.world import Cells
from tca.sim.errors import MissingUserRuleError, TcaError, excerpt, located, printable
from tca.sim.notations.grids import parse_grid
from tca.sim.parameters import Integer, Settings, parse_all
from tca.sim.recipe import Recipe
from tca.sim.saved import SavedState
from tca.sim.world import Size, World

VERSION = 1
MANIFEST = "experiment.json"
MOST_UNPACKED = 4 * LARGEST_FILE


def recipe_data(recipe: Recipe) -> dict[str, Any]:
    return {
        "name": recipe.name,
        "rule": recipe.rule.name,
        "user_rule": recipe.rule.source is not None,
        "ndim": recipe.rule.ndim,
        "values": dict(recipe.values),
        "look": dict(recipe.look),
        "seed": recipe.seed,
        "size": list(recipe.size),
    }


def recipe_from(data: Settings, resolve: Resolver) -> Recipe:
    """The look is left for the caller to check."""
    if data.get("user_rule") and data["rule"] not in catalog.USER_RULES:
        raise MissingUserRuleError(f"it needs your rule {excerpt(data['rule'])}, which is not loaded")
    rule = (catalog.USER_RULES if data.get("user_rule") else catalog.rules()).get(data["rule"]) or rule_for(
        data["rule"], "its rule", resolve, data["ndim"], has_states=True
    )
    plain = Recipe.of(rule, Integer(0, 0, 2**64).parse(data["seed"]))
    # The user may have dropped a parameter from their rule since.
    saved = {name: value for name, value in data["values"].items() if name in rule.parameters or not rule.source}
    values = parse_all(rule.parameters, saved, stored=True)
    rule.settle(plain.values, values, plain.seed)
    size = Size(*(Integer(1, 1, 2**256).parse(side) for side in data["size"]))
    name = printable(str(data["name"]))[:200]
    return replace(plain, values={**plain.values, **values}, look=dict(data["look"]), size=size, name=name)


def write(
    file: BinaryIO, worlds: Sequence[World], lab: Settings, keeps: Callable[[World], bool], packs: bool = True
) -> None:
    """A world whose cells it `keeps` opens as it is now, and any other at its start."""
    panes = []
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED if packs else zipfile.ZIP_STORED, compresslevel=1) as archive:
        for number, shown in enumerate(worlds):
            recipe = shown.recipe.from_the_top
            # A start that came from a file cannot be made again from the recipe, so it is always written.
            with_cells = keeps(shown) or recipe.origin is not None
            world = recipe.create() if with_cells and not keeps(shown) else shown
            if isinstance(recipe.rule, TreeRule) and recipe.rule.file_text:
                archive.writestr(f"{number}.rule", recipe.rule.file_text)
            if with_cells and isinstance(world, Cells):
                lines = macrocell.write(world.pattern(), world.rule)
                archive.writestr(f"{number}/cells.mc", "\n".join(lines).encode(errors="surrogateescape"))
            state = world.state() if with_cells else {}
            arrays = {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
            for name, array in arrays.items():
                with archive.open(f"{number}/{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)
            numbers = {name: value for name, value in state.items() if name not in arrays}
            panes.append(
                recipe_data(world.recipe) | ({"state": numbers, "resumed": not recipe.origin} if with_cells else {})
            )
        manifest = {"format": "tca", "version": VERSION, "lab": dict(lab), "panes": panes}
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))


def read(data: bytes, resolve: Resolver) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _read(archive, resolve)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        OverflowError,
        SyntaxError,
        TokenError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
    ) as error:
        raise TcaError(f"the file is damaged: {printable(str(error))[:120]}") from None


def check_version(manifest: Settings) -> None:
    if manifest["version"] != VERSION:
        raise TcaError(f"it is of version {excerpt(manifest['version'])}, from a newer tca; this one reads {VERSION}")


def _read(archive: zipfile.ZipFile, resolve: Resolver) -> Document:
    if MANIFEST not in archive.namelist():
        raise TcaError("this zip is not a tca experiment; unpack it, and open the files inside")
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
        raise TcaError(f"it would unpack to more than the limit of {MOST_UNPACKED >> 20} MB")
    manifest = json.loads(archive.read(MANIFEST))
    check_version(manifest)
    if not 1 <= len(manifest["panes"]) <= 9:
        raise ValueError("it must hold one to nine panes")
    recipes = []
    for number, pane in enumerate(manifest["panes"]):
        member = f"{number}.rule"
        own = _carried(archive.read(member).decode(), resolve) if member in archive.namelist() else resolve
        with located(f"pane {number + 1}"):
            recipe = replace(recipe_from(pane, own), is_resumed=bool(pane.get("resumed")))
        if f"{number}/cells.mc" in archive.namelist():
            text = archive.read(f"{number}/cells.mc").decode(errors="surrogateescape")
            recipe = replace(recipe, origin=macrocell.read(text, own).recipes[0].origin)
        elif "state" in pane:
            members = [name for name in archive.namelist() if name.startswith(f"{number}/")]
            arrays = {name[2:].removesuffix(".npy"): _array(archive.read(name)) for name in members}
            recipe = replace(recipe, origin=SavedState(recipe.rule, dict(pane["state"]) | arrays))
        recipes.append(recipe)
    return Document("tca experiment", tuple(recipes), lab=dict(manifest["lab"]))


def _carried(text: str, resolve: Resolver) -> Resolver:
    """For a pane that brought its .rule file along. If that is installed as well, it is already compiled."""

    @cache
    def carried(spelling: str) -> CellRule:
        with suppress(TcaError):
            if isinstance(rule := resolve(spelling), TreeRule) and rule.file_text == text:
                return rule
        name, colon, _ = spelling.partition(":")
        rule = rule_of(name, text, branches_of(sections_of(text)))
        return rule.on(parse_grid(spelling, len(name)) if colon else None)

    return carried


def _array(data: bytes) -> Array:
    """Unlike np.load, this cannot be talked into allocating more than the file holds."""
    file = io.BytesIO(data)
    np.lib.format.read_magic(file)
    shape, is_fortran, dtype = np.lib.format.read_array_header_1_0(file)
    if dtype.kind not in "fiu":
        raise ValueError("an array holds something other than numbers")
    return np.frombuffer(data, dtype, math.prod(shape), file.tell()).reshape(shape, order="F" if is_fortran else "C")
