"""The cells of a creature: reading and writing them as Chan spells them, scaling them, and laying them on a torus.

Bert Chan is Lenia's author, and his spelling is like RLE. A cell is one of 256 levels, written `.` for 0, then `A` to
`X`, then `pA` to `pX`, `qA` and so on. A number before a symbol repeats it, `$` ends a row, and `!` ends the creature.

A *kernel* here is the weights of a cell's neighbourhood. A creature lives only if its size suits the kernel's radius.
"""

import json
import math
import re
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, Self

import numpy as np

from tca.errors import TcaError, excerpt
from tca.sim.arrays import Array
from tca.sim.continuous.rule import channels_of
from tca.sim.parameters import Settings
from tca.sim.protocols import Roaming
from tca.sim.recipe import Origin
from tca.sim.rule import Rule
from tca.sim.world import Size

MAX_SIDE = 1024
"""The most cells along a side of a creature in a file."""
MAX_SCALED_SIDE = 4 * MAX_SIDE
MAX_LEVEL = 255
PREFIXES = ("", *"pqrstuvwxy")
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWX"
SPELLINGS = [".", *(prefix + letter for prefix in PREFIXES for letter in LETTERS)][: MAX_LEVEL + 1]
"""The symbol for each level."""
LEVELS = {"b": 0, "o": MAX_LEVEL} | {spelling: level for level, spelling in enumerate(SPELLINGS)}
"""The level of each symbol. Life's two symbols are understood too."""
RUN = re.compile(r"(\d{0,9})([p-y]?[A-X]|.)")
"""Matches a count, which may be empty, and a symbol."""
ROAMING_RADII = 2.5
"""A creature's world is taller than the creature's longer side by this many of its kernel's radii."""
ROOM_ASPECT = 1.75
"""The width of a creature's world over its height, which is about that of a terminal."""
QUICK_SIDE_FACTOR = 16
"""Fourier transforms are quick on sides that are multiples of this."""
SAME_CREATURE_GAP = 3
"""Cells are taken as parts of one creature if they are nearer than about the kernel's radius over this."""


def _parse_rows(text: str) -> list[list[int]]:
    """Read one channel of a creature, as rows of levels that may differ in length."""
    body, _, _ = text.partition("!")
    rows: list[list[int]] = [[]]
    for digits, symbol in RUN.findall("".join(body.split())):
        count = int(digits or 1)
        if symbol in "%#":
            raise TcaError("this creature has more than two dimensions, and tca runs Lenia in two")
        if symbol != "$" and symbol not in LEVELS:
            raise TcaError(f"{excerpt(symbol)} is not a cell")
        length_so_far = len(rows) if symbol == "$" else len(rows[-1])
        if length_so_far + count > MAX_SIDE:
            raise TcaError(f"the creature is past the limit of {MAX_SIDE:,} cells a side")
        if symbol == "$":
            rows += [[] for _ in range(count)]
        else:
            rows[-1] += [LEVELS[symbol]] * count
    return rows


def _spell_rows(rows: list[list[int]]) -> str:
    return "$".join(map(_spell_row, rows)) + "!"


def _spell_row(levels: list[int]) -> str:
    runs = []
    for level, equal_cells in groupby(levels):
        count = len(list(equal_cells))
        runs.append(f"{count}{SPELLINGS[level]}" if count > 1 else SPELLINGS[level])
    return "".join(runs)


def centre_of_mass(torus: Array) -> tuple[int, int]:
    """Find the x and y of the centre of mass of cells that are indexed [channel, y, x], and that wrap round."""
    if not torus.any():
        return 0, 0
    return _circular_mean(torus.sum(axis=(0, 1))), _circular_mean(torus.sum(axis=(0, 2)))


def _circular_mean(masses: Array) -> int:
    """Find the mean place of masses that are spaced evenly round a circle."""
    length = len(masses)
    points_on_circle = np.exp(2j * np.pi * np.arange(length) / length)
    turns = np.angle(masses @ points_on_circle) / (2 * np.pi)
    return int(round(turns * length) % length)


def _occupied_box(torus: Array) -> tuple[Array, Array]:
    """List the rows and the columns of the smallest box that holds all that lives. It may lie across an edge."""
    return _occupied_arc(torus.max(axis=(0, 2)) > 0), _occupied_arc(torus.max(axis=(0, 1)) > 0)


def _occupied_arc(is_occupied: Array) -> Array:
    """List the places on a circle that are left when its longest empty stretch is cut out."""
    length = len(is_occupied)
    occupied = np.flatnonzero(is_occupied) if is_occupied.any() else np.zeros(1, int)
    steps_from_previous = np.diff(occupied, prepend=occupied[-1] - length)
    first = occupied[steps_from_previous.argmax()]
    longest_gap = steps_from_previous.max() - 1
    return np.asarray((first + np.arange(length - longest_gap)) % length)


@dataclass(frozen=True, eq=False)
class Creature(Origin):
    """The cells of one of Lenia's creatures, with which a world can begin."""

    cells: Array
    """Values from 0 to 1, indexed [channel, y, x]."""
    radius: float
    """The radius of the kernels for which the cells are the right size."""
    comments: tuple[str, ...] = ()

    @classmethod
    def parse(cls, texts: list[str] | tuple[str, ...], radius: float) -> Self:
        """Read a creature from Chan's spelling of each of its channels."""
        channels = [_parse_rows(text) for text in texts]
        height = max(len(rows) for rows in channels)
        width = max(len(row) for rows in channels for row in rows)
        cells = np.zeros((len(channels), height, max(1, width)), np.float32)
        for plane, rows in zip(cells, channels, strict=True):
            for target, row in zip(plane, rows, strict=False):
                target[: len(row)] = row
        return cls(cells / MAX_LEVEL, radius)

    @classmethod
    def cut_from(cls, torus: Array, radius: float) -> Self:
        """Cut out all that lives on a torus, in the smallest box that holds it."""
        rows, columns = _occupied_box(torus)
        return cls(torus[:, rows[:, None], columns], radius)

    def room_under(self, values: Settings) -> Size:
        """Choose the size of a world that gives the creature room to roam, under a rule with these values."""
        radii = max(self.cells.shape[1:]) / self.radius + ROAMING_RADII
        height = radii * values["radius"]
        return Size(_quick_side(ROOM_ASPECT * height), _quick_side(height))

    @property
    def texts(self) -> tuple[str, ...]:
        """Each channel in Chan's spelling."""
        if max(self.cells.shape) > MAX_SIDE:
            raise TcaError(f"the cells are past a creature's limit of {MAX_SIDE:,} a side; use .tca")
        levels = np.rint(MAX_LEVEL * self.cells).astype(int)
        return tuple(_spell_rows(rows) for rows in levels.tolist())

    def suits(self, rule: Rule) -> bool:
        return rule.makes(Roaming) and len(channels_of(rule)) == len(self.cells)

    def scaled_cells(self, radius: float, degrees: float = 0) -> Array:
        """Give the cells, scaled to suit kernels of another radius, and turned by some degrees."""
        if radius == self.radius and degrees == 0:
            return self.cells
        from PIL import Image

        height, width = (max(1, round(side * radius / self.radius)) for side in self.cells.shape[1:])
        if max(width, height) > MAX_SCALED_SIDE:
            raise TcaError(f"at a radius of {radius:g} the cells would pass the limit of {MAX_SCALED_SIDE:,} a side")
        planes = []
        for plane in self.cells:
            image = Image.fromarray(plane).resize((width, height), Image.Resampling.BICUBIC)
            planes.append(np.asarray(image.rotate(degrees, Image.Resampling.BICUBIC, expand=True)))
        return np.asarray(np.clip(planes, 0, 1))


def _quick_side(length: float) -> int:
    return QUICK_SIDE_FACTOR * math.ceil(length / QUICK_SIDE_FACTOR)


def lay(cells: Array, torus: Array, x: int, y: int) -> None:
    """Put cells on a torus, with their middle at a place. Where two values meet, the higher stays."""
    _, height, width = cells.shape
    _, torus_height, torus_width = torus.shape
    rows = (y - height // 2 + np.arange(height)) % torus_height
    columns = (x - width // 2 + np.arange(width)) % torus_width
    for plane, added in zip(torus, cells, strict=True):
        np.maximum.at(plane, np.ix_(rows, columns), added)


def rescale_creatures(torus: Array, old_radius: float, new_radius: float) -> Array:
    """Make a torus on which each creature has been scaled where it stands. One that outgrows it is cropped."""
    from scipy import ndimage

    rows, columns = _occupied_box(torus)
    cells = torus[:, rows[:, None], columns]
    joined_up = ndimage.maximum_filter(cells.any(axis=0), math.ceil(old_radius / SAME_CREATURE_GAP))
    labels, _ = ndimage.label(joined_up)
    result = np.zeros_like(torus)
    _, height, width = torus.shape
    for label, (down, across) in enumerate(ndimage.find_objects(labels), 1):
        creature = Creature(cells[:, down, across] * (labels[down, across] == label), old_radius)
        scaled = creature.scaled_cells(new_radius)
        top = max(0, scaled.shape[1] - height) // 2
        left = max(0, scaled.shape[2] - width) // 2
        x = columns[(across.start + across.stop) // 2]
        y = rows[(down.start + down.stop) // 2]
        lay(scaled[:, top : top + height, left : left + width], result, x, y)
    return result


@cache
def built_in_creatures() -> dict[str, dict[str, Any]]:
    """Load the entries of the built-in catalogue, by their codes, which are the short names that `start` takes."""
    path = Path(__file__).parents[3] / "library" / "creatures.json"
    return {entry["code"]: entry for entry in json.loads(path.read_text(encoding="utf-8"))}
