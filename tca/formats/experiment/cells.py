"""Reads and writes cells in an experiment: arrays in a folder of the zip, and what goes with them in the manifest.

A pattern is stored as its tree, so that it is never expanded. `leaves.npy` has the cells of each leaf. `nodes.npy` has
a row of children for each other node, a level at a time from the bottom, and the manifest's "levels" gives the number
of rows in each level. A child is 0 for empty space, and otherwise counts from 1 in the level below.

Any other world is stored as its state. Each array in that is a .npy file, and the rest is in the manifest.
"""

import re
import zipfile
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from tca.formats.arrays import parse_npy
from tca.formats.experiment.archive import read_arrays, write_arrays
from tca.formats.patterns import macrocell
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.pattern.builders import from_layers, to_layers
from tca.sim.discrete.pattern.tree import MAX_LEVEL, Tree, leaf_level_for
from tca.sim.discrete.saved import SavedPattern
from tca.sim.geometry.region import AXES, Region
from tca.sim.parameters import Integer, Settings, Text
from tca.sim.recipe import Origin
from tca.sim.resolver import Resolver
from tca.sim.rule import Rule
from tca.sim.saved import SavedState

BIG_INTEGER = Integer(0, -(2 ** (MAX_LEVEL + 1)), 2 ** (MAX_LEVEL + 1))
"""Checks a coordinate or a generation from the manifest. Its range covers the largest tree.

The first argument is a default, which is not used.
"""


def write_state(archive: zipfile.ZipFile, folder: str, state: Settings) -> dict[str, Any]:
    """Write the arrays of a world's state, and return the rest of it as an entry for the manifest."""
    arrays = {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
    write_arrays(archive, folder, arrays)
    return {"state": {name: value for name, value in state.items() if name not in arrays}}


def write_pattern(archive: zipfile.ZipFile, folder: str, pattern: SavedPattern) -> dict[str, Any]:
    """Write the arrays of a pattern's tree, and return the pattern's entry for the manifest."""
    tree = pattern.cells.tree
    leaves, levels = to_layers(tree, leaf_level_for(tree.ndim))
    no_nodes = np.zeros((0, 2**tree.ndim), np.int32)  # This gives the array its shape if the tree is only a leaf.
    nodes = np.concatenate([no_nodes, *levels], dtype=np.int32)
    write_arrays(archive, folder, {"leaves": leaves, "nodes": nodes})
    return {
        "pattern": {
            "generation": pattern.generation,
            "name": pattern.name,
            "author": pattern.author,
            "comments": pattern.comments,
            "frame": pattern.frame,
            "canvas": pattern.canvas,
            "origin": tree.origin,
            "levels": [len(level) for level in levels],
        }
    }


def read_cells(archive: zipfile.ZipFile, folder: str, recipe_data: Settings, rule: Rule) -> Origin | None:
    """Read the cells of a recipe in the manifest, or return None if it was saved without any."""
    if f"{folder}/cells.mc" in archive.namelist():
        return _read_version_1_pattern(archive.read(f"{folder}/cells.mc"))
    if "pattern" in recipe_data:
        return read_pattern(archive, folder, recipe_data["pattern"])
    if "state" in recipe_data:
        return SavedState(rule, dict(recipe_data["state"]) | read_arrays(archive, folder))
    return None


def _read_version_1_pattern(data: bytes) -> Origin | None:
    """Read a macrocell file without looking up its rule, since the manifest names that."""
    text = re.sub(r"(?m)^#R .*", "#R unknown", data.decode(errors="surrogateescape"))
    return macrocell.read(text, Resolver()).recipes[0].origin


def read_pattern(archive: zipfile.ZipFile, folder: str, pattern_data: Settings) -> SavedPattern:
    leaves = parse_npy(archive.read(f"{folder}/leaves.npy"))
    nodes = parse_npy(archive.read(f"{folder}/nodes.npy"))
    tree = _build_checked_tree(leaves, nodes, pattern_data["levels"], _parse_coordinates(pattern_data["origin"]))
    return SavedPattern(
        Pattern.of_tree(tree),
        name=Text("").parse(pattern_data["name"]),
        author=Text("").parse(pattern_data["author"]),
        frame=_parse_region(pattern_data.get("frame"), tree.ndim),
        canvas=_parse_region(pattern_data.get("canvas"), tree.ndim),
        generation=BIG_INTEGER.parse(pattern_data["generation"]),
        comments=tuple(map(str, pattern_data["comments"])),
    )


def _parse_coordinates(numbers: list[int]) -> tuple[int, ...]:
    return tuple(map(BIG_INTEGER.parse, numbers))


def _parse_region(origin_and_size: list[list[int]] | None, ndim: int) -> Region | None:
    if not origin_and_size:
        return None
    region = Region(*map(_parse_coordinates, origin_and_size))
    if not (len(region.origin) == len(region.size) == ndim and min(region.size) >= 0):
        raise ValueError("its frame does not suit its cells")
    return region


def _build_checked_tree(leaves: Array, nodes: Array, level_lengths: list[int], origin: tuple[int, ...]) -> Tree:
    """Build a tree from a file's arrays. A damaged file may have any shapes and any children in them.

    Here `origin` is the coordinates of the root's first corner, and not a recipe's `Origin`, which is its cells.
    """
    ndim = len(origin)
    *levels, _left_over = np.split(nodes, list(accumulate(level_lengths)))
    is_sound = (
        1 <= ndim <= len(AXES)
        and leaves.dtype.name == "uint8"
        and leaves.shape[1:] == (2 ** leaf_level_for(ndim),) * ndim
        and nodes.dtype.name == "int32"
        and nodes.shape[1:] == (2**ndim,)
        and len(levels) <= MAX_LEVEL
        and nodes.min(initial=0) >= 0
        and all(level.max(initial=0) <= len(level_below) for level_below, level in pairwise([leaves, *levels]))
    )
    if not is_sound:
        raise ValueError("its cells are not a tree")
    return from_layers(leaves, levels, origin)
