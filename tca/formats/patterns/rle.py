"""Reads and writes RLE, with Golly's extensions and NDCell's further dimensions.

    #N Glider
    #C The smallest spaceship.
    x = 3, y = 3, rule = B3/S23
    bo$2bo$3o!

`rle_header.py` reads the lines round the cells, and `runs.py` reads the cells. This module puts the two together,
and decides where in the world the pattern goes.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from tca.errors import TcaError, printable
from tca.formats.document import Document, Entry
from tca.formats.patterns.common import check_states, embedded_rule_lines, line_at, make_document
from tca.formats.patterns.rle_header import RleHeader, keep_only_cells
from tca.formats.patterns.run_writer import write_runs
from tca.formats.patterns.runs import RunText
from tca.sim.discrete.pattern import Pattern, apgcodes
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.script import with_corner_moved
from tca.sim.geometry.region import AXES, Region
from tca.sim.resolver import Resolver

ANY_SYMBOL = re.compile(r"[^\d\x00- ]")
"""Any character of a run other than its count."""
CENSUS_OBJECT = re.compile(r"(?P<apgcode>x[spq][0-9]+_[0-9a-z_]+): (?P<title>.{1,100})")
"""A comment that names one object, in the file that tca saves of a census of the objects that soups leave."""
DEFAULT_3D_RULE = "3D5..7/6"
"""The rule that Golly's 3D script runs when a file names none."""


def read(text: str, resolver: Resolver) -> Document:
    header = RleHeader(text)
    if header.cube_side:  # Golly's 3D universe wraps round, and counts positions from its corner.
        header.rule_text = f"{header.rule_text or DEFAULT_3D_RULE}:T{header.cube_side}"
        header.position = [coordinate - header.cube_side // 2 for coordinate in header.position or (0, 0, 0)]
    runs = RunText(keep_only_cells(text))
    may_be_empty = header.has_end_mark and header.sizes
    if not ANY_SYMBOL.search(runs.text) and not may_be_empty:
        raise TcaError(f"{line_at(text, len(text.rstrip()))}: the file ends before any cells")
    ndim = max(2, runs.ndim, max(header.sizes, default=0) + 1)
    # A 2D file that names no rule is Life's, so a state above 1 in it is an error.
    has_states = bool(header.rule_text) and runs.has_states_above_one
    rule = resolver.pattern_rule(header.rule_text, header.rule_location, ndim, has_states=has_states)
    pattern = _place_pattern(runs, header, rule)
    whole_file = make_document("RLE" if rule.ndim == 2 else "NDRLE", pattern, rule)
    if pattern.name == "Census" and rule.ndim == 2:
        return _with_census_entries(whole_file, pattern, rule)
    return whole_file


def _place_pattern(runs: RunText, header: RleHeader, rule: CellRule) -> SavedPattern:
    """Decode the cells, and move them to where they belong. Any labels in the comments move with them."""
    corner = _corner_of_cells(header, rule)
    cells = Pattern.of_tree(runs.build_tree(rule).moved(corner))
    placed_cells = cells if header.position else rule.centred(cells, corner)
    # LifeViewer counts its labels from the middle of a bounded grid, and otherwise from the corner of the file's cells.
    if rule.grid:
        comments = with_corner_moved(header.comments, (0,) * rule.ndim, placed_cells.origin)
    else:
        comments = with_corner_moved(header.comments, corner, cells.origin)
    return SavedPattern(placed_cells, header.generation, header.name, header.author, comments)


def _corner_of_cells(header: RleHeader, rule: CellRule) -> tuple[int, ...]:
    """Return the coordinates of the file's first cell."""
    zeros = (0,) * rule.ndim
    if header.position:
        return (*header.position, *zeros)[: rule.ndim]
    if not rule.grid:
        return zeros
    # On a bounded grid, a pattern is centred if its stated size fits, and otherwise begins at the grid's corner.
    sizes = tuple(header.sizes.get(axis, 0) for axis in range(rule.ndim))
    fits = all(
        size > 0 and (grid_side == 0 or size <= grid_side)  # A side of 0 is endless.
        for size, grid_side in zip(sizes, rule.grid.size, strict=True)
    )
    return Region.centred(sizes if fits else rule.grid.size).origin


def _with_census_entries(whole_file: Document, pattern: SavedPattern, rule: CellRule) -> Document:
    """Offer each object that a census lists in its comments as an entry of its own."""
    objects = []
    for comment in pattern.comments:
        if listed := CENSUS_OBJECT.fullmatch(comment):
            open_object = partial(_read_census_object, listed["apgcode"], listed["title"], rule)
            objects.append(Entry(printable(listed["title"]), "", open_object))
    if not objects:
        return whole_file
    return replace(whole_file, entries=(Entry("All of them, with labels", "", lambda: whole_file), *objects))


def _read_census_object(apgcode: str, title: str, rule: CellRule) -> Document:
    values = apgcodes.decode(apgcode)
    cells = Pattern.of(apgcodes.states_from_values(values, rule.states if rule.is_generations else 0))
    check_states(cells.highest_state, rule)
    return make_document("apgcode", SavedPattern(cells, name=title, comments=(apgcode,)), rule)


def write(pattern: SavedPattern, rule: CellRule) -> Iterator[str]:
    """Yield the lines of an RLE file."""
    bounds = pattern.cells.bounds
    if any(bounds.origin) or pattern.generation or rule.grid:  # Golly honours this line only at the very top.
        generation = f" Gen={pattern.generation}" if pattern.generation else ""
        yield f"#CXRLE Pos={','.join(map(str, bounds.origin))}{generation}"
    if pattern.name:
        yield f"#N {pattern.name}"
    if pattern.author:
        yield f"#O {pattern.author}"
    comments = with_corner_moved(pattern.comments, bounds.origin, (0, 0)) if rule.grid else pattern.comments
    for comment in comments:
        yield f"#C {comment}".rstrip()
    sizes = (*bounds.size, 1)[: max(2, rule.ndim)]  # Even a 1D pattern states its y.
    size_settings = ", ".join(f"{axis} = {size}" for axis, size in zip(AXES, sizes, strict=False))
    yield f"{size_settings}, rule = {rule.name.replace(' ', '')}"
    yield from write_runs(pattern.cells, many_states=rule.states > 2)
    yield from embedded_rule_lines(rule)


def write_text(pattern: SavedPattern, rule: CellRule) -> str:
    """Return a whole RLE file as one string."""
    return "".join(f"{line}\n" for line in write(pattern, rule))
