"""LifeViewer's scripts, which stand between [[ and ]] in a pattern's comments. Only their labels are used."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tca.errors import printable

SCRIPT = re.compile(r'(?<!\S)\[\[(?=\s)(?:"(?:[^"\\\n]|\\.)*+"|(?!\]\]).|\n)*+(?:\]\]|\Z)')
_NUMBER = r"[-+]?[0-9]{1,15}(?:\.[0-9]{0,15})?"
LABEL = re.compile(
    rf'(?i)(?<!\S)LABEL\s+({_NUMBER})\s+({_NUMBER})(\s+[-+0-9./]+\s+(?:FIXED\s+)?"((?:[^"\\\n]|\\.)*+)")'
)
MOST_LABELS, LONGEST_LINE, MOST_LINES = 5000, 120, 8


class Label(NamedTuple):
    x: int
    y: int
    """The cell under its middle."""
    lines: tuple[str, ...]

    def as_script(self) -> str:
        text = "\\n".join(re.sub(r'["\\]', r"\\\g<0>", line) for line in self.lines)
        return f'[[ LABEL {self.x} {self.y} 4 "{text}" ]]'


def prose_of(comments: Sequence[str]) -> tuple[str, ...]:
    """Without the script, and without the lines that held nothing else."""
    text = "\n".join(comments)
    if "[[" not in text:
        return tuple(comments)
    lines = SCRIPT.sub("\0", text).split("\n")
    return tuple(line.replace("\0", "").rstrip() for line in lines if "\0" not in line or line.strip("\0 \t"))


def labels_in(comments: Sequence[str], corner: tuple[int, ...]) -> list[Label]:
    """A script counts from the `corner` of its pattern."""
    found = LABEL.findall("\n".join(SCRIPT.findall("\n".join(comments))))[:MOST_LABELS]
    return [Label(corner[0] + round(float(x)), corner[1] + round(float(y)), _lines(text)) for x, y, _, text in found]


def _lines(quoted: str) -> tuple[str, ...]:
    text = re.sub(r"\\(.)", lambda escape: "\n" if escape[1] == "n" else escape[1], quoted)
    return tuple(printable(line.strip()[:LONGEST_LINE]) for line in text.split("\n")[:MOST_LINES])


def with_variables_filled(label: Label, values: Mapping[str, str]) -> Label:
    """`values` has the text for each letter that may follow a #."""

    def filled(line: str) -> str:
        return printable(re.sub("#(.)", lambda found: values.get(found[1], found[0]), line)[:LONGEST_LINE])

    return label._replace(lines=tuple(map(filled, label.lines))) if any("#" in line for line in label.lines) else label


def with_corner_moved(comments: Sequence[str], old: tuple[int, ...], new: tuple[int, ...]) -> tuple[str, ...]:
    """So that the labels stay where they were."""

    def moved(label: re.Match[str]) -> str:
        x, y = (float(label[1 + axis]) + old[axis] - new[axis] for axis in (0, 1))
        return f"LABEL {x:.15g} {y:.15g}{label[3]}"

    text = "\n".join(comments)
    if old == new or len(old) != 2 or "[[" not in text or max(map(abs, old + new)) > 10**14:
        return tuple(comments)
    return tuple(SCRIPT.sub(lambda script: LABEL.sub(moved, script[0]), text).split("\n"))
