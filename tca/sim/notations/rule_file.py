"""Golly's .rule files: @TABLE or @TREE, @COLORS and @NAMES. Its older .table and .tree files have no headings."""

import re
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from tca.errors import TcaError, excerpt, located, printable
from tca.sim.discrete.decisions import TreeRule
from tca.sim.discrete.transitions import Branches
from tca.sim.notations.rule_table import Lines, Table

COLOURS_ON = re.compile(r"(?ims)^\s*@COLORS.*")
NAMES = re.compile(r"(?ims)^[ \t]*@NAMES.*?(?=^[ \t]*@|\Z)")


def _missing_heading(text: str) -> str:
    if re.search(r"(?im)^[ \t]*@(rule|table|tree)", text):
        return ""
    return "@TREE\n" if re.search(r"(?im)^[ \t]*num_states[ \t]*=", text) else "@TABLE\n" * ("n_states" in text.lower())


def sections_of(text: str) -> dict[str, list[tuple[int, str]]]:
    """The numbered lines under each heading, in order, without comments. The name is the one line of @RULE."""
    sections: dict[str, list[tuple[int, str]]] = {}
    lines: list[tuple[int, str]] = []
    added = _missing_heading(text)
    for number, raw in enumerate((added + text).split("\n"), 0 if added else 1):
        line = raw.partition("#")[0].strip()
        if line.startswith("@"):
            heading, *name = line.split()
            lines = [] if heading.upper() == "@RULE" else sections.setdefault(heading.upper(), [])
            if heading.upper() == "@RULE":
                sections.setdefault("@RULE", [(number, "".join(name[:1]))])
        elif line:
            lines.append((number, line))
    return sections


@lru_cache(maxsize=1)  # A worker is sent the same rule with every batch.
def branches_of(text: str) -> Branches:
    readers: dict[str, Callable[[Lines], Branches]] = {"@TABLE": lambda lines: Table(lines).compile(), "@TREE": _tree}
    for heading, lines in sections_of(text).items():
        if heading in readers:
            return readers[heading](lines)
    raise TcaError("line 1: the file has neither a @TABLE nor a @TREE")


def _tree(lines: Lines) -> Branches:
    settings = {}
    rows = list[list[int]]()
    depths = list[int]()
    for number, line in lines:
        with located(f"line {number}"):
            if found := re.fullmatch(r"(?i)(num_\w+)\s*=\s*(\d{1,9})", line, re.ASCII):
                settings[found[1].lower()] = int(found[2])
                continue
            states = settings.get("num_states", 0)
            if not 2 <= states <= 256 or settings.get("num_neighbors") not in (4, 8):
                raise TcaError("num_states (2 to 256) and num_neighbors (4 or 8) must come first")
            if not re.fullmatch(rf"[1-9](?:\s+\d{{1,9}}){{{states}}}", line, re.ASCII):
                raise TcaError(f"{excerpt(line)} is not a depth and {states} entries")
            depth, *row = map(int, line.split())
            if not all(
                entry < states if depth == 1 else entry < len(rows) and depths[entry] == depth - 1 for entry in row
            ):
                raise TcaError("an entry must be a state at depth 1, and otherwise an earlier node of the depth below")
            rows.append(row)
            depths.append(depth)
    if not rows or depths[-1] != settings["num_neighbors"] + 1 or len(rows) != settings.get("num_nodes", len(rows)):
        raise TcaError(f"line {lines[-1][0] if lines else 1}: the tree is cut short; its last node must be the root")
    for _ in range(8 - settings["num_neighbors"]):  # The corners come first, and make no difference.
        rows.append([len(rows) - 1] * states)
    return Branches(np.array(rows, np.uint32), np.array([len(rows) - 1], np.uint32))


def colours_of(lines: Lines, states: int) -> dict[int, int]:
    """Golly passes over a line that it cannot read, and so does this."""
    colours: dict[int, int] = {}
    for _, line in lines:
        numbers = [min(int(word), 255) for word in re.findall(r"\d+", re.match(r"[\d\s,]*", line[:200], re.ASCII)[0])]  # type: ignore[index]
        if len(numbers) == 6:
            ramp = np.linspace(numbers[:3], numbers[3:], states - 1).round().astype(np.uint8)
            colours |= {state: int.from_bytes(rgb.tobytes()) for state, rgb in enumerate(ramp, 1)}
        elif len(numbers) >= 4 and numbers[0] < states:
            colours[numbers[0]] = int.from_bytes(bytes(numbers[1:4]))
    return colours


def names_of(text: str) -> dict[int, str]:
    lines = re.findall(r"(?m)^[ \t]*([0-9]{1,3})[ \t]+(\S.*)", "".join(NAMES.findall(text)))
    return {int(state): printable(name.strip()[:60]) for state, name in lines}


def rule_of(name: str, text: str, branches: Branches) -> TreeRule:
    """`branches` is what the text compiles to."""
    coloured = COLOURS_ON.search(text)  # Only these are needed now, so the rest is not gone through again.
    states = branches.nodes.shape[1]
    lines = sections_of(coloured[0] if coloured else "").get("@COLORS", [])
    colours = colours_of(lines, states)
    is_hexagonal = bool(re.search(r"(?im)^\s*neighborhood\s*:\s*hexagonal", text))
    return TreeRule(
        label=printable(name),
        states=states,
        build=lambda: branches,
        file_text=_missing_heading(text) + text,
        state_names=names_of(text),
        colours=colours,
        is_hexagonal=is_hexagonal,
    )
