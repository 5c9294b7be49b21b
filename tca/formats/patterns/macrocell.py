"""Reads and writes Golly's macrocell format, which lists the nodes of a quadtree, and NDCell's further dimensions.

    [M2] (golly 4.0)
    #R B3/S23
    .*$..*$***$         node 1: a picture of 8x8 cells, in which $ ends a row
    4 0 0 1 1           node 2: its level (so it is 2^4 cells wide), then its NW, NE, SW and SE parts

Nodes are numbered from 1 in the order of their lines, and 0 is empty space. A node's parts come before it, so the last
line is the root. Rules of many states use no pictures. Their leaves are nodes of level 1, whose parts are states:

    1 0 2 1 1

In n dimensions, a node has 2^n parts. The header lines are #R for the rule, #G the generation, #N the name, #A the
author, #O the offset of the root's centre (or the author), and #C or #D a comment.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError, errors_located_at, excerpt
from tca.formats.document import Document
from tca.formats.patterns.common import (
    NumberedLine,
    check_states,
    embedded_rule_lines,
    iterate_lines,
    make_document,
    no_cells_error,
    parse_whole_number,
)
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.pattern.builders import compact_copy, move_under_root
from tca.sim.discrete.pattern.tree import MAX_LEVEL, MAX_NODE_POPULATION, Tree
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.resolver import Resolver

PICTURE_LINE = re.compile(r"(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?")
NODE_LINE = re.compile(r"\d{1,10}(?:[ \t]+\d{1,10})+", re.ASCII)
WHOLE_NUMBERS = re.compile(r"(\s*[-+]?\d+(?!\d))+")
PICTURE_CHARACTERS = ".*$"
PICTURE_LEVEL = 3
PICTURE_SIDE = 2**PICTURE_LEVEL
CELLS_TO_PICTURE = b".*".ljust(256)
"""A table for `bytes.translate`, from the states 0 and 1 to their characters."""
PARTS_IN_2D = 4
PART_COUNTS = (2, 4, 8, 16, 32, 64)
"""The number of parts that a node has, in one to six dimensions."""
MAX_STATE = 255
BATCH_LINES = 2**14
"""How many lines are parsed into arrays at once. A list of all the lines would take far more memory."""


class NodeLines(NamedTuple):
    """The parsed lines of a file's nodes. Each array has a row for each node."""

    line_numbers: Array
    table: Array
    """A node's level in column 0, and its parts in the other columns."""
    is_picture: Array
    pictures: Array
    """A byte for each of a picture's eight rows."""


@dataclass
class MacrocellHeader:
    """What the lines that begin with # say about a pattern."""

    rule_text: str = ""
    rule_location: str = ""
    name: str = ""
    author: str = ""
    generation: int = 0
    centre: list[int] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    def read_line(self, line: str, location: str) -> None:
        is_one_letter_key = line[2:3] in ("", " ", "\t")
        key = line[1:2].upper() if is_one_letter_key else ""
        value = line[2:].removeprefix(" ")
        if key == "R":
            self.rule_text = value.strip()
            self.rule_location = location
        elif key == "G":
            self.generation = parse_whole_number(value, "the generation")
        elif key == "O" and WHOLE_NUMBERS.fullmatch(value):
            self.centre = [parse_whole_number(coordinate, "the offset") for coordinate in value.split()]
        elif key == "N" and not self.name:
            self.name = value.strip()
        elif key in ("A", "O") and not self.author:
            self.author = value.strip()
        elif key in ("C", "D"):
            self.comments.append(value)
        elif not line.startswith("#FRAME"):  # Those lines are Golly's timeline, which tca does not use.
            self.comments.append(line[1:].removeprefix(" "))


def read(text: str, resolver: Resolver) -> Document:
    header_lines, nodes = _parse_lines(text)
    header = MacrocellHeader()
    for line_number, line in header_lines:
        location = f"line {line_number}"
        with errors_located_at(location):
            header.read_line(line, location)
    if nodes is None:
        raise no_cells_error(text)
    tree, highest_states = _build_tree(nodes, header.centre)
    rule = resolver.pattern_rule(header.rule_text, header.rule_location, tree.ndim, has_states=highest_states.max() > 1)
    highest_node = max(1, int(highest_states.argmax()))
    with errors_located_at(f"line {nodes.line_numbers[highest_node - 1]}"):
        check_states(int(highest_states.max()), rule)
        if rule.ndim != tree.ndim:
            raise TcaError(f"its nodes have {tree.ndim} dimensions, and its rule has {rule.ndim}")
    pattern = SavedPattern(Pattern.of_tree(tree), header.generation, header.name, header.author, tuple(header.comments))
    return make_document("macrocell" if tree.ndim == 2 else "NDMC", pattern, rule)


def _root_origin(level: int, ndim: int, centre: Sequence[int] = ()) -> tuple[int, ...]:
    """Return the first corner of a root of this level, given the centre that the file states.

    In the file, every axis but x points the other way, so the root sits one row lower than expected. A centred root of
    level 3 runs from -4 to 3 along x, but from -3 to 4 along y.
    """
    padded_centre = (*centre, *(0,) * ndim)
    half_side = 2 ** (level - 1)
    return (padded_centre[0] - half_side, *(1 - coordinate - half_side for coordinate in padded_centre[1:ndim]))


def _parse_lines(text: str) -> tuple[list[NumberedLine], NodeLines | None]:
    """Return the lines that begin with #, and the parsed nodes, if there are any."""
    numbered_lines = enumerate(map(str.strip, iterate_lines(text)), 1)
    lines = ((number, line) for number, line in numbered_lines if line)
    next(lines)  # The first line is [M2].
    header_lines: list[NumberedLine] = []
    parsed_batches: list[NodeLines] = []
    while batch := list(islice(lines, BATCH_LINES)):
        header_lines += [(number, line) for number, line in batch if line[0] == "#"]
        node_lines = [(number, line) for number, line in batch if line[0] != "#"]
        if node_lines:
            part_count = parsed_batches[0].table.shape[1] - 1 if parsed_batches else _count_parts(node_lines)
            parsed_batches.append(_parse_nodes(node_lines, part_count))
    if not parsed_batches:
        return header_lines, None
    return header_lines, NodeLines(*(np.concatenate(arrays) for arrays in zip(*parsed_batches, strict=True)))


def _count_parts(first_lines: list[NumberedLine]) -> int:
    """Work out from a file's first nodes how many parts each of its nodes has."""
    if any(line[0] in PICTURE_CHARACTERS for _, line in first_lines):
        return PARTS_IN_2D
    _, first_line = first_lines[0]
    return len(first_line.split()) - 1


def _parse_nodes(lines: list[NumberedLine], part_count: int) -> NodeLines:
    _check_syntax(lines, part_count)
    is_picture = np.array([line[0] in PICTURE_CHARACTERS for _, line in lines])

    table = np.zeros((len(lines), 1 + part_count), np.int64)
    numbers = " ".join(line for _, line in lines if line[0] not in PICTURE_CHARACTERS)
    table[~is_picture] = np.array(numbers.split(), np.int64).reshape(-1, 1 + part_count)
    table[is_picture, 0] = PICTURE_LEVEL

    pictures = np.zeros((len(lines), PICTURE_SIDE), np.uint8)
    cell_characters = "".join(_pad_picture(line) for _, line in lines if line[0] in PICTURE_CHARACTERS)
    is_alive = np.frombuffer(cell_characters.encode(), np.uint8) == ord("*")
    pictures[is_picture] = np.packbits(is_alive).reshape(-1, PICTURE_SIDE)

    line_numbers = np.array([number for number, _ in lines])
    # A number that is clipped is still out of range, and is refused when the tree is built.
    narrow_table = table.clip(0, np.iinfo(np.int32).max).astype(np.int32)
    return NodeLines(line_numbers, narrow_table, is_picture, pictures)


def _check_syntax(lines: list[NumberedLine], part_count: int) -> None:
    for number, line in lines:
        if line[0] in PICTURE_CHARACTERS and part_count == PARTS_IN_2D:
            is_valid = bool(PICTURE_LINE.fullmatch(line))
        else:
            is_valid = bool(NODE_LINE.fullmatch(line)) and len(line.split()) == 1 + part_count
        if not is_valid:
            raise TcaError(f"line {number}: {excerpt(line)} is neither an 8x8 leaf nor a level and {part_count} parts")
    if part_count not in PART_COUNTS:
        raise TcaError(f"line {lines[0][0]}: a node has 2, 4, 8, 16, 32 or 64 parts, not {part_count}")


def _pad_picture(line: str) -> str:
    """Return a character for each of a picture's 64 cells. The file leaves out dead cells at the ends."""
    rows = line.split("$")[:PICTURE_SIDE]
    return "".join(row.ljust(PICTURE_SIDE) for row in rows).ljust(PICTURE_SIDE * PICTURE_SIDE)


def _build_tree(nodes: NodeLines, centre: list[int]) -> tuple[Tree, Array]:
    """Return the tree, and for each node the highest state that its own line holds."""
    # Put the empty node 0 in front, so that a node's number is its index.
    table = np.pad(nodes.table, ((1, 0), (0, 0)))
    is_picture = np.append(False, nodes.is_picture)
    node_count = len(table)
    levels = table[:, 0]
    parts = table[:, 1:]
    ndim = PART_COUNTS.index(parts.shape[1]) + 1
    has_pictures = is_picture.any()
    leaf_level = PICTURE_LEVEL if has_pictures else 1
    is_leaf = is_picture if has_pictures else levels == 1
    # A leaf's parts are states, if it has any. Only the other nodes' parts are children, which are numbers of nodes.
    children = np.where(is_leaf[:, None], 0, parts)

    def refuse_any(is_faulty: Array | np.bool, cause: str) -> None:
        faulty_lines = nodes.line_numbers[np.asarray(is_faulty)[1:]]
        if len(faulty_lines):
            raise TcaError(f"line {faulty_lines[0]}: {cause}")

    has_bad_level = ~is_leaf & ((levels <= leaf_level) | (levels > MAX_LEVEL))
    refuse_any(has_bad_level, f"a node's level must be from {leaf_level + 1} to {MAX_LEVEL}")
    points_forward = (children >= np.arange(node_count)[:, None]).any(axis=1)
    refuse_any(points_forward, "this node points forward, to one not yet defined")
    skips_a_level = ((children > 0) & (levels[children] != levels[:, None] - 1)).any(axis=1)
    refuse_any(skips_a_level, "this node's parts are not one level below it")
    refuse_any(is_leaf & (parts > MAX_STATE).any(axis=1), "a state must be from 0 to 255")

    if has_pictures:
        leaf_cells = np.unpackbits(np.pad(nodes.pictures, ((1, 0), (0, 0)))).reshape(-1, PICTURE_SIDE, PICTURE_SIDE)
    else:
        leaf_cells = np.where(is_leaf[:, None], parts, 0).astype(np.uint8).reshape(-1, *(2,) * ndim)
    flat_leaf_cells = leaf_cells.reshape(node_count, -1)
    populations = _sum_populations(flat_leaf_cells, levels, children)
    root = node_count - 1
    root_level = int(levels[root])
    origin = _root_origin(root_level, ndim, centre)
    tree = Tree(children, populations, leaf_level, leaf_cells.__getitem__, root, root_level, origin)
    return tree, flat_leaf_cells.max(axis=1)


def _sum_populations(flat_leaf_cells: Array, levels: Array, children: Array) -> Array:
    """Count the live cells under each node, a whole level at a time from the leaves up. The counts are capped."""
    populations: Array = np.count_nonzero(flat_leaf_cells, axis=1)
    by_level = np.argsort(levels, kind="stable")
    level_starts = np.flatnonzero(np.diff(levels[by_level])) + 1
    for level_nodes in np.split(by_level, level_starts):
        totals = populations[level_nodes] + populations[children[level_nodes]].sum(axis=1)
        populations[level_nodes] = np.minimum(totals, MAX_NODE_POPULATION)
    return populations


def write(pattern: SavedPattern, rule: CellRule) -> Iterator[str]:
    """Yield the lines of a macrocell file."""
    tree = _centre_on_origin(compact_copy(pattern.cells.tree))
    yield "[M2] (tca)"
    yield f"#R {rule.name.replace(' ', '')}"
    fields = {"G": pattern.generation, "N": pattern.name, "A": pattern.author, "O": _spell_offset(tree)}
    for key, value in fields.items():
        if value:
            yield f"#{key} {value}"
    for comment in pattern.comments:
        yield f"#C {comment}".rstrip()
    yield from _NodeWriter(uses_pictures=tree.ndim == 2 and not rule.is_multistate).lines_for(tree)
    yield from embedded_rule_lines(rule, "#C ")


def _centre_on_origin(tree: Tree) -> Tree:
    """Rebuild the tree with a root that needs no #O line, if that can be done, since Golly ignores an offset."""
    if tree.origin == _root_origin(tree.level, tree.ndim):
        return tree
    coordinate_bits = max(abs(edge).bit_length() for span in tree.bounds.spans for edge in span)
    # One more level covers the negative coordinates, and another the row by which `_root_origin` is off centre.
    level = max(PICTURE_LEVEL + 1, coordinate_bits + 2)
    with suppress(TcaError):
        return move_under_root(tree, _root_origin(level, tree.ndim), level)
    return tree


def _spell_offset(tree: Tree) -> str:
    """Return the value of the #O line, or "" if the root is centred."""
    centred_origin = _root_origin(tree.level, tree.ndim)
    shifts = [actual - centred for actual, centred in zip(tree.origin, centred_origin, strict=True)]
    if not any(shifts):
        return ""
    centre = [shifts[0], *(-shift for shift in shifts[1:])]
    return " ".join(map(str, centre))


class _NodeWriter:
    """Turns a tree into the lines of its nodes. Equal nodes share one line."""

    def __init__(self, uses_pictures: bool) -> None:
        self._uses_pictures = uses_pictures
        self._number_of_line: dict[str, int] = {}
        self._number_of_cells: dict[bytes, int] = {}

    def lines_for(self, tree: Tree) -> list[str]:
        file_numbers = np.zeros(len(tree.children), np.int64)  # The number in the file of each of the tree's nodes.
        leaves, *higher_levels = tree.nodes_by_level()
        file_numbers[leaves] = [self._add_cells(cells) for cells in tree.leaf_cells(leaves)]
        for level, nodes in enumerate(higher_levels, tree.leaf_level + 1):
            parts_of_nodes = file_numbers[tree.children[nodes]].tolist()
            file_numbers[nodes] = [self._add_node(level, parts) for parts in parts_of_nodes]
        if self._number_of_line:
            return list(self._number_of_line)
        empty_leaf = "$" if self._uses_pictures else "1" + " 0" * 2**tree.ndim
        return [empty_leaf]

    def _add_line(self, line: str) -> int:
        """Add a line unless it is there already, and return its node's number."""
        return self._number_of_line.setdefault(line, len(self._number_of_line) + 1)

    def _add_node(self, level: int, parts: list[int]) -> int:
        if not any(parts):
            return 0
        return self._add_line(f"{level} {' '.join(map(str, parts))}")

    def _add_cells(self, cells: Array) -> int:
        """Add the lines for a square or cube of cells, and return its node's number."""
        states = cells.tobytes()
        if states in self._number_of_cells:
            return self._number_of_cells[states]
        if self._uses_pictures:
            number = self._add_line(_spell_picture(states))
        elif len(cells) == 2:
            number = self._add_node(1, list(states))
        else:
            half = len(cells) // 2
            halves = (slice(0, half), slice(half, None))
            parts = [self._add_cells(cells[corner]) for corner in product(halves, repeat=cells.ndim)]
            number = self._add_node(half.bit_length(), parts)
        self._number_of_cells[states] = number
        return number


def _spell_picture(states: bytes) -> str:
    text = states.translate(CELLS_TO_PICTURE).decode()
    rows = [text[start : start + PICTURE_SIDE].rstrip(".") for start in range(0, PICTURE_SIDE**2, PICTURE_SIDE)]
    return "$".join(rows).rstrip("$") + "$"
