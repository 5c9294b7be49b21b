"""Parses Golly's .rule files.

    @RULE Name
    @TABLE              transitions, which `rule_table.py` reads. Or else:
    @TREE
    num_states=2
    num_neighbors=4
    num_nodes=9
    1 0 1               node 0: its depth, then an entry for each state. At depth 1, the entries are results
    2 0 0               node 1: at any other depth, they are the numbers of earlier nodes
    @COLORS
    1 255 0 0           a state, then its red, green and blue
    255 0 0 0 0 255     or two colours, to blend through all the live states
    @NAMES
    1 wire

A # begins a comment. Golly's older .table and .tree files are one such section, with no heading.
"""

import re
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from tca.errors import TcaError, errors_located_at, excerpt, printable
from tca.sim.discrete.decisions import TreeRule
from tca.sim.discrete.transitions import Branches
from tca.sim.notations.rule_table import MAX_STATES, NumberedLines, TransitionTable

Sections: TypeAlias = dict[str, list[tuple[int, str]]]
"""The numbered lines under each heading of a file, in the file's order."""

FROM_COLOURS_TO_END = re.compile(r"(?ims)^\s*@COLORS.*")
"""Everything from the @COLORS heading to the end of the file."""
NAMES_SECTION = re.compile(r"(?ims)^[ \t]*@NAMES.*?(?=^[ \t]*@|\Z)")
STATE_NAME_LINE = re.compile(r"(?m)^[ \t]*([0-9]{1,3})[ \t]+(\S.*)")
TREE_SETTING = re.compile(r"(?P<name>num_\w+)\s*=\s*(?P<value>\d{1,9})", re.IGNORECASE | re.ASCII)
HEXAGONAL_SETTING = re.compile(r"(?im)^\s*neighborhood\s*:\s*hexagonal")
END_OF_NUMBERS = re.compile(r"[^\d\s,]", re.ASCII)
MAX_COLOUR_LINE_LENGTH = 200
MAX_STATE_NAME_LENGTH = 60
MOORE_NEIGHBOURS = 8


@lru_cache(maxsize=1)  # A worker is sent the same rule with every batch.
def compile_rule_file(text: str) -> Branches:
    """Compile a file's @TABLE or its @TREE, whichever comes first, into a decision tree."""
    for heading, lines in _split_sections(text).items():
        if heading == "@TABLE":
            return TransitionTable(lines).compile()
        if heading == "@TREE":
            return _parse_tree(lines)
    raise TcaError("line 1: the file has neither a @TABLE nor a @TREE")


def make_tree_rule(name: str, text: str, branches: Branches) -> TreeRule:
    """Make the rule of a file, given the decision tree that the file's text compiles to."""
    states = branches.nodes.shape[1]
    # The table may be huge and has been compiled already, so only the end of the file is split into lines.
    from_colours_on = FROM_COLOURS_TO_END.search(text)
    colour_lines = _split_sections(from_colours_on[0]).get("@COLORS", []) if from_colours_on else []
    return TreeRule(
        label=printable(name),
        states=states,
        build=lambda: branches,
        file_text=_missing_heading(text) + text,
        state_names=_parse_state_names(text),
        colours=_parse_colours(colour_lines, states),
        is_hexagonal=bool(HEXAGONAL_SETTING.search(text)),
    )


def _missing_heading(text: str) -> str:
    """Return the line that would turn a .table or a .tree file into a .rule file, or else an empty string."""
    if re.search(r"(?im)^[ \t]*@(rule|table|tree)", text):
        return ""
    if re.search(r"(?im)^[ \t]*num_states[ \t]*=", text):
        return "@TREE\n"
    if "n_states" in text.lower():
        return "@TABLE\n"
    return ""


def _split_sections(text: str) -> Sections:
    """Sort a file's lines under their headings, which are put in capitals. Comments and blank lines are dropped."""
    sections: Sections = {}
    current_section: list[tuple[int, str]] = []
    added_heading = _missing_heading(text)
    first_line_number = 0 if added_heading else 1
    for line_number, raw_line in enumerate((added_heading + text).split("\n"), first_line_number):
        line = raw_line.partition("#")[0].strip()
        if line.startswith("@"):
            current_section = sections.setdefault(line.split()[0].upper(), [])
        elif line:
            current_section.append((line_number, line))
    return sections


def _parse_tree(lines: NumberedLines) -> Branches:
    settings: dict[str, int] = {}
    nodes: list[list[int]] = []
    depths: list[int] = []
    for line_number, line in lines:
        with errors_located_at(f"line {line_number}"):
            if setting := TREE_SETTING.fullmatch(line):
                settings[setting["name"].lower()] = int(setting["value"])
                continue
            states = settings.get("num_states", 0)
            if not 2 <= states <= MAX_STATES or settings.get("num_neighbors") not in (4, 8):
                raise TcaError("num_states (2 to 256) and num_neighbors (4 or 8) must come first")
            depth, entries = _parse_node(line, states, depths)
            nodes.append(entries)
            depths.append(depth)
    ends_with_root = bool(nodes) and depths[-1] == settings["num_neighbors"] + 1
    if not ends_with_root or len(nodes) != settings.get("num_nodes", len(nodes)):
        raise TcaError(f"line {lines[-1][0] if lines else 1}: the tree is cut short; its last node must be the root")
    # tca's trees read eight neighbours, the corners first. A tree of four gets nodes on top that ignore the corners.
    for _ in range(MOORE_NEIGHBOURS - settings["num_neighbors"]):
        root = len(nodes) - 1
        nodes.append([root] * states)
    return Branches(np.array(nodes, np.uint32), np.array([len(nodes) - 1], np.uint32))


def _parse_node(line: str, states: int, earlier_depths: list[int]) -> tuple[int, list[int]]:
    """Return the depth and the entries of a node of a @TREE, given the depth of each node before it."""
    if not re.fullmatch(rf"[1-9](?:\s+\d{{1,9}}){{{states}}}", line, re.ASCII):
        raise TcaError(f"{excerpt(line)} is not a depth and {states} entries")
    depth, *entries = map(int, line.split())
    if depth == 1:
        is_valid = max(entries) < states
    else:
        is_valid = all(child < len(earlier_depths) and earlier_depths[child] == depth - 1 for child in entries)
    if not is_valid:
        raise TcaError("an entry must be a state at depth 1, and otherwise an earlier node of the depth below")
    return depth, entries


def _parse_colours(lines: NumberedLines, states: int) -> dict[int, int]:
    """Return the colour of each state that has one, as 0xRRGGBB. A line that cannot be read is skipped, as in Golly."""
    colours: dict[int, int] = {}
    for _, line in lines:
        before_remark = END_OF_NUMBERS.split(line[:MAX_COLOUR_LINE_LENGTH], maxsplit=1)[0]
        numbers = [min(int(number), 255) for number in re.findall(r"\d+", before_remark)]
        if len(numbers) == 6:
            blend = np.linspace(numbers[:3], numbers[3:], states - 1).round().astype(np.uint8)
            colours |= {state: int.from_bytes(rgb.tobytes()) for state, rgb in enumerate(blend, 1)}
        elif len(numbers) >= 4:
            state, *red_green_blue = numbers[:4]
            if state < states:
                colours[state] = int.from_bytes(bytes(red_green_blue))
    return colours


def _parse_state_names(text: str) -> dict[int, str]:
    lines = STATE_NAME_LINE.findall("".join(NAMES_SECTION.findall(text)))
    return {int(state): printable(name.strip()[:MAX_STATE_NAME_LENGTH]) for state, name in lines}
