"""RLE, with Golly's extensions and NDCell's further dimensions."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from tca.errors import TcaError, printable
from tca.formats.document import Document, Entry
from tca.formats.patterns.common import check_states, document, line_at, rule_lines, whole_number
from tca.formats.patterns.run_writer import write_runs
from tca.formats.patterns.runs import Runs, blanked
from tca.sim.discrete.pattern import Pattern, apgcodes
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.script import with_corner_moved
from tca.sim.geometry.region import AXES, Region
from tca.sim.resolver import Resolver

NOT_CELLS = re.compile(
    r"^[ \t]*(?:#(.?)(.*)|(x[ \t]*=.*)|(3d[ \t]+version.*))|!([\s\S]*)", re.IGNORECASE | re.MULTILINE
)
LISTED_OBJECT = re.compile(r"(x[spq][0-9]+_[0-9a-z_]+): (.{1,100})")
"""A comment with which a census names one of its objects."""
COMMENT_MARK = re.compile(r"^[ \t]*#[CcDdNnOo]? ?")


class Preamble:
    """Everything in the file but its cells."""

    def __init__(self, text: str) -> None:
        self.name = self.author = self.rule = self.rule_place = ""
        self.comments: list[str] = []
        self.sizes: dict[int, int] = {}
        self.position: list[int] | None = None
        self.generation = self.cube = 0
        self.has_end = False
        for found in NOT_CELLS.finditer(text):
            try:
                self._take(found, text)
            except TcaError as error:
                raise TcaError(f"{line_at(text, found.start())}: {error}") from None

    def _take(self, found: re.Match[str], text: str) -> None:
        letter, rest, header, golly_3d, ending = found.groups()
        if ending is not None:
            self.has_end = True
            self.comments += [COMMENT_MARK.sub("", line) for line in ending.strip().splitlines()]
        elif header:
            self._take_header(header, line_at(text, found.start()))
        elif golly_3d or f"{letter}{rest[:4]}".upper() == "CXRLE":
            for key, value in re.findall(
                r"(?i)\b(pos|gen|size)\s*=\s*(\S+)", re.sub(r"\s*,\s*", ",", golly_3d or rest)
            ):
                if key.lower() == "pos":
                    self.position = [whole_number(part, "Pos") for part in value.split(",")]
                elif key.lower() == "size":
                    self.cube = whole_number(value, "size") if golly_3d else 0
                else:
                    self.generation = whole_number(value, "Gen")
        elif letter in "PRpr" and (corner := re.fullmatch(r"\s*([-+]?\d{1,99})\s+([-+]?\d{1,99})\s*", rest)):
            self.position = self.position or [int(corner[1]), int(corner[2])]
        elif letter in ("r", "R") and len(rest.split()) == 1 and rest[0].isspace():
            self.rule, self.rule_place = self.rule or rest.strip(), self.rule_place or line_at(text, found.start())
        elif letter in ("N", "n") and not self.name:
            self.name = rest.strip()
        elif letter in ("O", "o") and not self.author:
            self.author = rest.strip()
        else:
            self.comments.append((rest if letter in "CcDd " else letter + rest).removeprefix(" ").rstrip())

    def _take_header(self, header: str, place: str) -> None:
        if self.sizes:
            raise TcaError("this is a second header; a file holds one pattern")
        sizes, *rule = re.split(r"(?i)\brule\s*=\s*", header, maxsplit=1)
        fields = dict(re.findall(r"(\w+)\s*=\s*([^\s,;]*)", sizes.lower()))
        if "h" in fields or re.fullmatch(r"-\d+|0", fields.get("v", "")):  # Older programs' offsets, not an axis.
            fields.pop("v", None)
        self.sizes = {axis: whole_number(fields[key], key) for axis, key in enumerate(AXES) if key in fields}
        if rule and rule[0].strip():
            # Golly's rules end at a space, but Modern CA's hold spaces, and people type names with them.
            self.rule = re.split(r"(?<!,[Nn])\s*#|,\s+[a-z]+\s*=|\s+\[\[", rule[0].strip())[0].rstrip(", \t")
            self.rule_place = place


def read(text: str, resolver: Resolver) -> Document:
    about = Preamble(text)
    if about.cube:  # Golly's 3D universe wraps round, and counts from its corner.
        about.rule = f"{about.rule or '3D5..7/6'}:T{about.cube}"
        about.position = [at - about.cube // 2 for at in about.position or (0, 0, 0)]
    runs = Runs(NOT_CELLS.sub(blanked, text))
    if not re.search(r"[^\d\x00- ]", runs.text) and not (about.has_end and about.sizes):
        raise TcaError(f"{line_at(text, len(text.rstrip()))}: the file ends before any cells")
    ndim = max(2, runs.ndim, max(about.sizes, default=0) + 1)
    rule = resolver.pattern_rule(about.rule, about.rule_place, ndim, has_states=bool(about.rule) and runs.has_states)
    corner = (*(about.position or ()), *(0,) * 6)[: rule.ndim]
    if rule.grid:
        sizes = tuple(about.sizes.get(axis, 0) for axis in range(rule.ndim))
        fits = all(0 < size <= (side or size) for size, side in zip(sizes, rule.grid.size, strict=True))
        corner = corner if about.position else Region.centred(sizes if fits else rule.grid.size).origin
    cells = Pattern.of_tree(runs.tree(rule).moved(corner))
    centred = cells if about.position else rule.centred(cells, corner)
    # LifeViewer counts its labels from the middle of a bounded grid, and otherwise from the corner of the file's cells.
    label_origins = ((0,) * rule.ndim, centred.origin) if rule.grid else (corner, cells.origin)
    cells, comments = centred, with_corner_moved(about.comments, *label_origins)
    pattern = SavedPattern(cells, about.generation, about.name, about.author, comments)
    whole = document("RLE" if rule.ndim == 2 else "NDRLE", pattern, rule)
    listed = [found for comment in comments if (found := LISTED_OBJECT.fullmatch(comment))]
    if not (listed and pattern.name == "Census" and rule.ndim == 2):
        return whole
    objects = (
        Entry(printable(title), "", partial(_object, code, title, rule)) for code, title in map(re.Match.groups, listed)
    )
    return replace(whole, entries=(Entry("All of them, with labels", "", lambda: whole), *objects))


def _object(code: str, title: str, rule: CellRule) -> Document:
    cells = Pattern.of(apgcodes.states_of(apgcodes.decode(code), rule.states if rule.is_generations else 0))
    check_states(cells.highest_state, rule)
    return document("apgcode", SavedPattern(cells, name=title, comments=(code,)), rule)


def write(pattern: SavedPattern, rule: CellRule) -> Iterator[str]:
    bounds = pattern.cells.bounds
    if any(bounds.origin) or pattern.generation or rule.grid:  # Golly honours this only at the very top.
        generation = f" Gen={pattern.generation}" if pattern.generation else ""
        yield f"#CXRLE Pos={','.join(map(str, bounds.origin))}{generation}"
    yield from (f"#{letter} {text}" for letter, text in (("N", pattern.name), ("O", pattern.author)) if text)
    comments = with_corner_moved(pattern.comments, bounds.origin, (0, 0)) if rule.grid else pattern.comments
    yield from (f"#C {comment}".rstrip() for comment in comments)
    sizes = (*bounds.size, 1)[: max(2, rule.ndim)]
    fields = [f"{axis} = {side}" for axis, side in zip(AXES, sizes, strict=False)]
    yield f"{', '.join(fields)}, rule = {rule.name.replace(' ', '')}"
    yield from write_runs(pattern.cells, rule.states > 2)
    yield from rule_lines(rule)


def text_of(pattern: SavedPattern, rule: CellRule) -> str:
    return "".join(f"{line}\n" for line in write(pattern, rule))
