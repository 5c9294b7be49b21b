"""A pane's cells in an experiment: arrays in a folder of the zip, and what goes with them in the manifest."""

import re
import zipfile
from itertools import accumulate
from typing import Any

import numpy as np

from tca.formats.arrays import array_from
from tca.formats.experiment.archive import read_arrays, write_arrays
from tca.formats.patterns import macrocell
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.pattern.builders import parts_of, tree_of
from tca.sim.discrete.pattern.tree import DEEPEST, Tree, leaf_level_for
from tca.sim.discrete.saved import SavedPattern
from tca.sim.geometry.region import Region
from tca.sim.parameters import Integer, Settings, Text
from tca.sim.recipe import Origin
from tca.sim.resolver import Resolver
from tca.sim.rule import Rule
from tca.sim.saved import SavedState

WHOLE = Integer(0, -(2 ** (DEEPEST + 1)), 2 ** (DEEPEST + 1))


def write_state(archive: zipfile.ZipFile, folder: str, state: Settings) -> dict[str, Any]:
    arrays = {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
    write_arrays(archive, folder, arrays)
    return {"state": {name: value for name, value in state.items() if name not in arrays}}


def write_pattern(archive: zipfile.ZipFile, folder: str, pattern: SavedPattern) -> dict[str, Any]:
    tree = pattern.cells.tree
    leaves, levels = parts_of(tree, leaf_level_for(tree.ndim))
    nodes = np.concatenate([np.zeros((0, 2**tree.ndim), np.int32), *levels], dtype=np.int32)
    write_arrays(archive, folder, {"leaves": leaves, "nodes": nodes})
    about = {name: getattr(pattern, name) for name in ("generation", "name", "author", "comments", "frame", "canvas")}
    return {"pattern": about | {"origin": tree.origin, "levels": list(map(len, levels))}}


def read_cells(archive: zipfile.ZipFile, folder: str, data: Settings, rule: Rule) -> Origin | None:
    if f"{folder}/cells.mc" in archive.namelist():  # Version 1. The manifest names the rule.
        text = archive.read(f"{folder}/cells.mc").decode(errors="surrogateescape")
        return macrocell.read(re.sub(r"(?m)^#R .*", "#R unknown", text), Resolver()).recipes[0].origin
    if "pattern" in data:
        return read_pattern(archive, folder, data["pattern"])
    return SavedState(rule, dict(data["state"]) | read_arrays(archive, folder)) if "state" in data else None


def read_pattern(archive: zipfile.ZipFile, folder: str, data: Settings) -> SavedPattern:
    arrays = {name: array_from(archive.read(f"{folder}/{name}.npy")) for name in ("leaves", "nodes")}
    tree = _tree(arrays["leaves"], arrays["nodes"], data["levels"], tuple(map(WHOLE.parse, data["origin"])))
    name, author = Text("").parse(data["name"]), Text("").parse(data["author"])
    frame, canvas = (_region(data.get(key), tree.ndim) for key in ("frame", "canvas"))
    return SavedPattern(
        Pattern.of_tree(tree),
        WHOLE.parse(data["generation"]),
        name,
        author,
        tuple(map(str, data["comments"])),
        frame,
        canvas,
    )


def _region(data: list[list[int]] | None, ndim: int) -> Region | None:
    region = Region(*(tuple(map(WHOLE.parse, part)) for part in data)) if data else None
    if region and not (len(region.origin) == len(region.size) == ndim and min(region.size) >= 0):
        raise ValueError("its frame does not suit its cells")
    return region


def _tree(leaves: Array, nodes: Array, counts: list[int], origin: tuple[int, ...]) -> Tree:
    ndim = len(origin)
    levels = np.split(nodes, list(accumulate(counts)))[:-1]
    is_sound = (
        1 <= ndim <= 6
        and (leaves.dtype.name, leaves.shape[1:]) == ("uint8", (1 << leaf_level_for(ndim),) * ndim)
        and (nodes.dtype.name, nodes.shape[1:]) == ("int32", (2**ndim,))
        and len(levels) <= DEEPEST
        and nodes.min(initial=0) >= 0
        and all(level.max(initial=0) <= len(below) for below, level in zip([leaves, *levels], levels, strict=False))
    )
    if not is_sound:
        raise ValueError("its cells are not a tree")
    return tree_of(leaves, levels, origin)
