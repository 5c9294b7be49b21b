"""Golly's macrocell, in both of its variants, and NDCell's further dimensions."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError, excerpt, located
from tca.formats.document import Document
from tca.formats.patterns.common import check_states, document, lines_of, rule_lines, whole_number
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.pattern.builders import aligned, compacted
from tca.sim.discrete.pattern.tree import DEEPEST, FULL, Tree
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.resolver import Resolver

_LEAF = re.compile(r"(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?")
_NODE = re.compile(r"\d{1,10}(?:[ \t]+\d{1,10})+", re.ASCII)


BATCH = 2**14
"""Lines that are read together."""


class Nodes(NamedTuple):
    lines: Array
    """The number of each one's line."""
    table: Array
    """Its level, and its parts."""
    is_picture: Array
    pictures: Array
    """For each 8x8 leaf, a byte for each row."""


def _origin(centre: list[int], level: int, ndim: int) -> tuple[int, ...]:
    """Every axis but x points the other way here, which is why the root sits one row lower than expected."""
    x, *others = (*centre, *(0,) * ndim)[:ndim]
    half = 1 << level - 1
    return (x - half, *(1 - middle - half for middle in others))


def read(text: str, resolver: Resolver) -> Document:
    lines = ((number, line) for number, raw in enumerate(lines_of(text), 1) if (line := raw.strip()))
    next(lines)
    remarks = list[tuple[int, str]]()
    batches = list[Nodes]()
    while batch := list(islice(lines, BATCH)):
        remarks += [each for each in batch if each[1].startswith("#")]
        if nodes := [each for each in batch if not each[1].startswith("#")]:
            batches.append(_nodes(nodes, batches[0].table.shape[1] if batches else 0))
    rule_text = rule_place = name = author = ""
    comments = []
    centre = []
    generation = 0
    for number, line in remarks:
        key = line[1:2].upper() if line[2:3] in " \t" else ""
        rest = line[2:].removeprefix(" ")
        with located(f"line {number}"):
            if key == "R":
                rule_text = rest.strip()
                rule_place = f"line {number}"
            elif key == "G":
                generation = whole_number(rest, "the generation")
            elif key == "O" and re.fullmatch(r"(\s*[-+]?\d+(?!\d))+", rest):
                centre = [whole_number(part, "the offset") for part in rest.split()]
            elif key == "N" and not name:
                name = rest.strip()
            elif key in ("A", "O") and not author:
                author = rest.strip()
            elif not line.startswith("#FRAME"):
                comments.append(rest if key in ("C", "D") else line[1:].removeprefix(" "))
    if not batches:
        raise TcaError(f"line {len(text.rstrip().splitlines())}: the file ends before any cells")
    every = Nodes(*map(np.concatenate, zip(*batches, strict=True)))
    del batches
    tree, highest = _tree(every, centre)
    rule = resolver.pattern_rule(rule_text, rule_place, tree.ndim, has_states=highest.max() > 1)
    with located(f"line {every.lines[max(0, int(highest.argmax()) - 1)]}"):
        check_states(int(highest.max()), rule)
        if rule.ndim != tree.ndim:
            raise TcaError(f"its nodes have {tree.ndim} dimensions, and its rule has {rule.ndim}")
    return document(
        "macrocell" if tree.ndim == 2 else "NDMC",
        SavedPattern(Pattern.of_tree(tree), generation, name, author, tuple(comments)),
        rule,
    )


def _nodes(lines: list[tuple[int, str]], width: int) -> Nodes:
    """`width` is the numbers in a line, or 0 if these lines are the first."""
    is_picture = np.array([line[0] in ".*$" for _, line in lines])
    width = 5 if is_picture.any() and width in (0, 5) else width or len(lines[0][1].split())
    for number, line in lines:
        is_leaf = line[0] in ".*$" and width == 5
        if not (_LEAF.fullmatch(line) if is_leaf else _NODE.fullmatch(line) and len(line.split()) == width):
            raise TcaError(f"line {number}: {excerpt(line)} is neither an 8x8 leaf nor a level and {width - 1} parts")
    if width - 1 not in (2, 4, 8, 16, 32, 64):
        raise TcaError(f"line {lines[0][0]}: a node has 2, 4, 8, 16, 32 or 64 parts, not {width - 1}")
    table = np.zeros((len(lines), width), np.int64)
    numbers = " ".join(line for _, line in lines if line[0] not in ".*$")
    table[~is_picture] = np.array(numbers.split(), np.int64).reshape(-1, width)
    table[is_picture, 0] = 3
    rows = ("".join(row.ljust(8) for row in line.split("$")[:8]).ljust(64) for _, line in lines if line[0] in ".*$")
    pictures = np.zeros((len(lines), 8), np.uint8)
    pictures[is_picture] = np.packbits(np.frombuffer("".join(rows).encode(), np.uint8) == ord("*")).reshape(-1, 8)
    return Nodes(
        np.array([number for number, _ in lines]), table.clip(0, 2**31 - 1).astype(np.int32), is_picture, pictures
    )


def _tree(nodes: Nodes, centre: list[int]) -> tuple[Tree, Array]:
    """The tree, and the highest state that each node names."""
    table = np.pad(nodes.table, ((1, 0), (0, 0)))
    is_picture = np.append(False, nodes.is_picture)
    ndim = (table.shape[1] - 1).bit_length() - 1
    leaf_level = 3 if is_picture.any() else 1
    levels = table[:, 0]
    parts = table[:, 1:]
    is_leaf = is_picture if leaf_level == 3 else levels == 1
    children = np.where(is_leaf[:, None], 0, parts)

    def refuse(faulty: Array | np.bool, cause: str) -> None:
        for node in np.flatnonzero(np.asarray(faulty)[1:])[:1]:
            raise TcaError(f"line {nodes.lines[node]}: {cause}")

    refuse(
        ~is_leaf & ((levels <= leaf_level) | (levels > DEEPEST)),
        f"a node's level must be from {leaf_level + 1} to {DEEPEST}",
    )
    refuse((children >= np.arange(len(table))[:, None]).any(axis=1), "this node points forward, to one not yet defined")
    refuse(
        ((children > 0) & (levels[children] != levels[:, None] - 1)).any(axis=1),
        "this node's parts are not one level below it",
    )
    refuse(is_leaf & (parts > 255).any(axis=1), "a state must be from 0 to 255")

    if leaf_level == 1:
        leaves = np.where(is_leaf[:, None], parts, 0).astype(np.uint8).reshape(-1, *(2,) * ndim)
    else:
        leaves = np.unpackbits(np.pad(nodes.pictures, ((1, 0), (0, 0)))).reshape(-1, 8, 8)
    populations = np.count_nonzero(leaves.reshape(len(table), -1), axis=1)
    order = np.argsort(levels, kind="stable")
    for level in np.split(order, np.flatnonzero(np.diff(levels[order])) + 1):
        populations[level] = np.minimum(populations[level] + populations[children[level]].sum(axis=1), FULL)
    top = int(levels[-1])
    tree = Tree(children, populations, leaf_level, leaves.__getitem__, len(table) - 1, top, _origin(centre, top, ndim))
    return tree, leaves.reshape(len(table), -1).max(axis=1)


def write(pattern: SavedPattern, rule: CellRule) -> Iterator[str]:
    tree = compacted(pattern.cells.tree)
    if tree.origin != _origin([], tree.level, tree.ndim):  # Golly ignores an offset, so do without one if possible.
        level = max(4, *(abs(edge).bit_length() + 2 for span in tree.bounds.spans for edge in span))
        with suppress(TcaError):
            tree = aligned(tree, _origin([], level, tree.ndim), level)
    x, *others = (a - b for a, b in zip(tree.origin, _origin([], tree.level, tree.ndim), strict=True))
    yield from ("[M2] (tca)", f"#R {rule.name.replace(' ', '')}")
    fields = {"G": pattern.generation, "N": pattern.name, "A": pattern.author}
    fields["O"] = " ".join(map(str, (x, *(-middle for middle in others)))) if any((x, *others)) else ""
    yield from (f"#{key} {value}" for key, value in fields.items() if value)
    yield from (f"#C {comment}".rstrip() for comment in pattern.comments)
    yield from _Nodes(pictures=tree.ndim == 2 and not rule.is_multistate).of(tree)
    yield from rule_lines(rule, "#C ")


class _Nodes:
    def __init__(self, pictures: bool) -> None:
        self._pictures = pictures
        self._lines: dict[str, int] = {}
        self._blocks: dict[bytes, int] = {}

    def _line(self, line: str) -> int:
        return self._lines.setdefault(line, len(self._lines) + 1)

    def _node(self, level: int, parts: list[int]) -> int:
        return self._line(f"{level} {' '.join(map(str, parts))}") if any(parts) else 0

    def _block(self, cells: Array) -> int:
        if (key := cells.tobytes()) not in self._blocks:
            if self._pictures:
                text = key.translate(b".*".ljust(256)).decode()
                rows = "$".join(text[start : start + 8].rstrip(".") for start in range(0, 64, 8))
                self._blocks[key] = self._line(f"{rows.rstrip('$')}$")
            elif len(cells) == 2:
                self._blocks[key] = self._node(1, list(key))
            else:
                half = len(cells) // 2
                corners = (tuple(slice(i * half, i * half + half) for i in at) for at in np.ndindex((2,) * cells.ndim))
                self._blocks[key] = self._node(half.bit_length(), [self._block(cells[corner]) for corner in corners])
        return self._blocks[key]

    def of(self, tree: Tree) -> list[str]:
        numbers = np.zeros(len(tree.children), np.int64)
        leaves, *levels = tree.levels()
        numbers[leaves] = [self._block(cells) for cells in tree.leaf_cells(leaves)]
        for level, nodes in enumerate(levels, tree.leaf_level + 1):
            numbers[nodes] = [self._node(level, parts) for parts in numbers[tree.children[nodes]].tolist()]
        return list(self._lines) or ["$" if self._pictures else "1" + " 0" * 2**tree.ndim]
