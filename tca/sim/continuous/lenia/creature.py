"""The cells of a creature: as Chan spells them, scaled, turned, and laid on a torus."""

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

WIDEST = 1024
SPELLINGS = [".", *(f"{prefix}{chr(65 + i)}".strip() for prefix in " pqrstuvwxy" for i in range(24))][:256]
LEVELS = {"b": 0, "o": 255} | {spelling: level for level, spelling in enumerate(SPELLINGS)}
RUN = re.compile(r"(\d{0,9})([p-y]?[A-X]|.)")


def _rows(text: str) -> list[list[int]]:
    rows: list[list[int]] = [[]]
    for digits, symbol in RUN.findall("".join(text.partition("!")[0].split())):
        count = int(digits or 1)
        if symbol in "%#":
            raise TcaError("this creature has more than two dimensions, and tca runs Lenia in two")
        if symbol != "$" and symbol not in LEVELS:
            raise TcaError(f"{excerpt(symbol)} is not a cell")
        if count + len(rows if symbol == "$" else rows[-1]) > WIDEST:
            raise TcaError(f"the creature is past the limit of {WIDEST:,} cells a side")
        if symbol == "$":
            rows += [[] for _ in range(count)]
        else:
            rows[-1] += [LEVELS[symbol]] * count
    return rows


def _spelled(levels: Array) -> str:
    def run(level: int, count: int) -> str:
        return f"{count if count > 1 else ''}{SPELLINGS[level]}"

    return "$".join("".join(run(level, len(list(same))) for level, same in groupby(row)) for row in levels) + "!"


def middle_of(cells: Array) -> tuple[int, int]:
    """The x and y of the centre of mass, on a torus. Each axis is taken as a circle."""

    def along(masses: Array) -> int:
        turn = np.angle(masses @ np.exp(2j * np.pi * np.arange(len(masses)) / len(masses))) / (2 * np.pi)
        return int(round(turn * len(masses)) % len(masses))

    return (along(cells.sum(axis=(0, 1))), along(cells.sum(axis=(0, 2)))) if cells.any() else (0, 0)


def _used(torus: Array) -> tuple[Array, Array]:
    """The rows and the columns of the smallest box that holds all that lives. It may lie across an edge."""

    def along(is_used: Array) -> Array:
        used = np.flatnonzero(is_used) if is_used.any() else np.zeros(1, int)
        gaps = np.diff(used, prepend=used[-1] - len(is_used))
        return np.asarray((used[gaps.argmax()] + np.arange(len(is_used) + 1 - gaps.max())) % len(is_used))

    return along(torus.max(axis=(0, 2)) > 0), along(torus.max(axis=(0, 1)) > 0)


@dataclass(frozen=True, eq=False)
class Creature(Origin):
    cells: Array
    """Indexed [channel, y, x]."""
    radius: float
    """That of the kernels for which the cells are the right size."""
    comments: tuple[str, ...] = ()

    @classmethod
    def parse(cls, texts: list[str] | tuple[str, ...], radius: float) -> Self:
        channels = list(map(_rows, texts))
        width = max(len(row) for rows in channels for row in rows)
        cells = np.zeros((len(channels), max(map(len, channels)), max(1, width)), np.float32)
        for plane, rows in zip(cells, channels, strict=True):
            for target, row in zip(plane, rows, strict=False):
                target[: len(row)] = row
        return cls(cells / 255, radius)

    @classmethod
    def cut_from(cls, torus: Array, radius: float) -> Self:
        """All that lives on a torus, in the smallest box that holds it."""
        rows, columns = _used(torus)
        return cls(torus[:, rows[:, None], columns], radius)

    def room_under(self, values: Settings) -> Size:
        """A world as wide as a terminal is, with room to roam, and with sides that transform quickly."""
        side = (max(self.cells.shape[1:]) / self.radius + 2.5) * values["radius"]
        return Size(*(16 * math.ceil(length / 16) for length in (1.75 * side, side)))

    @property
    def texts(self) -> tuple[str, ...]:
        if max(self.cells.shape) > WIDEST:
            raise TcaError(f"the cells are past a creature's limit of {WIDEST:,} a side; use .tca")
        return tuple(map(_spelled, np.rint(255 * self.cells).astype(int).tolist()))

    def suits(self, rule: Rule) -> bool:
        return rule.makes(Roaming) and len(channels_of(rule)) == len(self.cells)

    def fitted(self, radius: float, degrees: float = 0) -> Array:
        """Its cells, scaled for another radius and turned."""
        if (radius, degrees) == (self.radius, 0):
            return self.cells
        from PIL import Image

        size = [max(1, round(side * radius / self.radius)) for side in self.cells.shape[:0:-1]]
        if max(size) > 4 * WIDEST:
            raise TcaError(f"at a radius of {radius:g} the cells would pass the limit of {4 * WIDEST:,} a side")
        smooth = Image.Resampling.BICUBIC
        images = (Image.fromarray(plane).resize((size[0], size[1]), smooth) for plane in self.cells)
        return np.asarray(np.clip([np.asarray(image.rotate(degrees, smooth, expand=True)) for image in images], 0, 1))


def lay(cells: Array, torus: Array, x: int, y: int) -> None:
    """Put cells on a torus, with their middle at a place. The higher of two values stays."""
    places = zip(cells.shape[1:], torus.shape[1:], (y, x), strict=True)
    rows, columns = np.ix_(*((np.arange(length) + at - length // 2) % side for length, side, at in places))
    for plane, added in zip(torus, cells, strict=True):
        np.maximum.at(plane, (rows, columns), added)


def rescaled(torus: Array, old_radius: float, radius: float) -> Array:
    """Each creature is scaled where it is. Of one that outgrows the torus, only the middle is kept."""
    from scipy import ndimage

    rows, columns = _used(torus)
    new = np.zeros_like(torus)
    cells = torus[:, rows[:, None], columns]
    labels, _ = ndimage.label(ndimage.maximum_filter(cells.any(axis=0), math.ceil(old_radius / 3)))
    for label, (down, across) in enumerate(ndimage.find_objects(labels), 1):
        scaled = Creature(cells[:, down, across] * (labels[down, across] == label), old_radius).fitted(radius)
        top, left = (max(0, length - side) // 2 for length, side in zip(scaled.shape[1:], new.shape[1:], strict=True))
        x, y = columns[(across.start + across.stop) // 2], rows[(down.start + down.stop) // 2]
        lay(scaled[:, top : top + new.shape[1], left : left + new.shape[2]], new, x, y)
    return new


@cache
def own_creatures() -> dict[str, dict[str, Any]]:
    """The entries of the built-in catalogue, by code."""
    path = Path(__file__).parents[3] / "library" / "creatures.json"
    return {entry["code"]: entry for entry in json.loads(path.read_text(encoding="utf-8"))}
