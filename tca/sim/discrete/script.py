"""Reads LifeViewer's scripts, which stand between [[ and ]] in a pattern's comments. Only their labels are used.

A label is written `LABEL x y zoom "text"`, and its x and y count from the corner of the pattern.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tca.errors import printable

# The quantifiers are possessive, so that a long comment cannot make these backtrack.
_QUOTED_TEXT = r'(?:[^"\\\n]|\\.)*+'
_NUMBER = r"[-+]?[0-9]{1,15}(?:\.[0-9]{0,15})?"
SCRIPT = re.compile(
    rf"""
    (?<!\S) \[\[ (?=\s)                             # [[ as a word by itself.
    (?: "{_QUOTED_TEXT}" | (?!\]\]). | \n )*+       # Anything up to a ]] that is not in quotes.
    (?: \]\] | \Z )                                 # A script that is never closed runs to the end.
    """,
    re.VERBOSE,
)
LABEL = re.compile(
    rf"""
    (?<!\S) LABEL \s+ (?P<x>{_NUMBER}) \s+ (?P<y>{_NUMBER})
    (?P<rest>
        \s+ [-+0-9./]+                              # The zoom, which is ignored.
        \s+ (?:FIXED\s+)? "(?P<text>{_QUOTED_TEXT})"
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)

# Limits that keep a file's labels quick to draw.
MAX_LABELS = 5000
MAX_LINES_PER_LABEL = 8
MAX_LINE_LENGTH = 120

MAX_MOVABLE_COORDINATE = 10**14
"""Labels are not moved with a pattern that is farther out than this, since they have only 15 digits."""
WRITTEN_ZOOM = 4
"""The zoom that is given to a new label. LifeViewer shows a label at its usual size at this zoom."""
_SCRIPT_MARK = "\0"
"""What stands for a script while it is being removed, to show which lines had one."""


class Label(NamedTuple):
    """Some lines of text that are drawn over a pattern, with their middle at the cell (x, y)."""

    x: int
    y: int
    lines: tuple[str, ...]

    def as_script(self) -> str:
        """Write this label as a whole script, for a line of comment."""
        escaped_lines = [re.sub(r'["\\]', r"\\\g<0>", line) for line in self.lines]
        text = "\\n".join(escaped_lines)
        return f'[[ LABEL {self.x} {self.y} {WRITTEN_ZOOM} "{text}" ]]'


def prose_of(comments: Sequence[str]) -> tuple[str, ...]:
    """Return the comments without their scripts, and without the lines that held nothing else."""
    text = "\n".join(comments)
    if "[[" not in text:
        return tuple(comments)
    prose = []
    for line in SCRIPT.sub(_SCRIPT_MARK, text).split("\n"):
        is_only_script = _SCRIPT_MARK in line and not line.strip(_SCRIPT_MARK + " \t")
        if not is_only_script:
            prose.append(line.replace(_SCRIPT_MARK, "").rstrip())
    return tuple(prose)


def labels_in(comments: Sequence[str], corner: tuple[int, ...]) -> list[Label]:
    """Find the labels in the comments of a pattern whose corner is at `corner`, and give them absolute places."""
    scripts = "\n".join(SCRIPT.findall("\n".join(comments)))
    labels: list[Label] = []
    for match in LABEL.finditer(scripts):
        if len(labels) == MAX_LABELS:
            break
        x = corner[0] + round(float(match["x"]))
        y = corner[1] + round(float(match["y"]))
        labels.append(Label(x, y, _parse_lines(match["text"])))
    return labels


def _parse_lines(quoted_text: str) -> tuple[str, ...]:
    text = re.sub(r"\\(.)", lambda escape: "\n" if escape[1] == "n" else escape[1], quoted_text)
    return tuple(printable(line.strip()[:MAX_LINE_LENGTH]) for line in text.split("\n")[:MAX_LINES_PER_LABEL])


def with_variables_filled(label: Label, values: Mapping[str, str]) -> Label:
    """Replace variables such as #N in a label. `values` has the text for each character that may follow a #."""
    if not any("#" in line for line in label.lines):
        return label

    def fill_line(line: str) -> str:
        filled = re.sub("#(.)", lambda variable: values.get(variable[1], variable[0]), line)
        return printable(filled[:MAX_LINE_LENGTH])

    return label._replace(lines=tuple(map(fill_line, label.lines)))


def with_corner_moved(comments: Sequence[str], old: tuple[int, ...], new: tuple[int, ...]) -> tuple[str, ...]:
    """Rewrite a pattern's comments for a corner that has moved from `old` to `new`, so that its labels stay put."""
    text = "\n".join(comments)
    if old == new or len(old) != 2 or "[[" not in text or max(map(abs, old + new)) > MAX_MOVABLE_COORDINATE:
        return tuple(comments)

    def move_label(label: re.Match[str]) -> str:
        x = float(label["x"]) + old[0] - new[0]
        y = float(label["y"]) + old[1] - new[1]
        return f"LABEL {x:.15g} {y:.15g}{label['rest']}"

    def move_labels(script: re.Match[str]) -> str:
        return LABEL.sub(move_label, script[0])

    return tuple(SCRIPT.sub(move_labels, text).split("\n"))
