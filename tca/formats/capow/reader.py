"""Reads Capow's .CA and .CAS files, version 8."""

import struct
from dataclasses import replace
from typing import Any

import numpy as np

from tca.errors import TcaError, located
from tca.formats.capow import szdd
from tca.formats.capow.counterparts import Record, recipe_of
from tca.formats.document import Document
from tca.sim.arrays import Array
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe
from tca.sim.saved import SavedGrid
from tca.sim.world import Size

LARGEST = 32 * 2**20
"""Nine of the largest grids that Capow saves fit in this."""
USER_RULE, FIRST_ANALOG, VERSION = 16, 12, 8
METHODS = dict(enumerate(("zap", "clone", "breed")))
ROW_LENGTHS = {10_800: 120, 60_000: 300, 125_000: 500, 180_000: 600}
"""A plane is saved as the build's whole buffer, whose size tells how wide its rows are."""

PLANE_CELL = np.dtype([("count", "<i4"), ("values", "<f4", 2)])
LINE_CELL = np.dtype(
    [
        ("unused", "<u4"),
        ("count", "<i4"),
        ("values", "<f4", 2),
        ("velocity", "<f4"),
        ("factor_count", "<i4"),
        ("factors", "<f4", 3),
    ]
)


class ByteReader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def take(self, length: int) -> memoryview:
        if length < 0:
            raise TcaError(f"the file is damaged: a list before byte {self.at:,} has a negative length")
        if self.at + length > len(self.data):
            raise TcaError(f"the file is cut short: it ends at byte {len(self.data):,}, in the middle of its data")
        self.at += length
        return memoryview(self.data)[self.at - length : self.at]

    def fields(self, layout: str, names: str) -> dict[str, Any]:
        numbers = struct.unpack(f"<{layout}", self.take(struct.calcsize(f"<{layout}")))
        return dict(zip(names.split(), numbers, strict=True))

    def list(self, dtype: Any) -> Array:
        count = self.fields("i", "count")["count"]
        return np.frombuffer(self.take(count * np.dtype(dtype).itemsize), dtype)


def read(data: bytes, resolver: object = None) -> Document:
    if data.startswith(b"SZDD"):
        data = szdd.unpack(data, 2 * LARGEST)
    cursor = ByteReader(data)
    magic, count = cursor.fields("2si", "magic count").values()
    if magic != b"CA" or not 1 <= count <= 9:
        raise TcaError("this is not a Capow file of version 8")
    recipes = []
    for number in range(1, count + 1):
        with located(f"automaton {number} of {count}" if count > 1 else "Capow file"):
            recipes.append(_read_recipe(cursor).as_usual())
    if count == 1 and cursor.at == len(data):
        return Document("Capow CA", tuple(recipes))
    trailer = cursor.fields(
        "if4xiii4xi16xii16xi", "zoomed strength mutate breeding cycle method stripe_zap stripe_reseed focus"
    )
    breeding = {name: bool(trailer[name]) for name in ("mutate", "breeding", "stripe_zap", "stripe_reseed")}
    breeding |= {"breeding": breeding["breeding"] and trailer["method"] in METHODS}
    numbers = {"strength": min(0.9, max(0, trailer["strength"])), "cycle": min(max(trailer["cycle"], 50), 10_000)}
    lab = {"focus": trailer["focus"], "zoomed": bool(trailer["zoomed"])}
    return Document(
        "Capow CAS",
        tuple(recipes),
        lab | {"breeding": breeding | numbers | {"method": METHODS.get(trailer["method"], "zap")}},
    )


def _read_settings(cursor: ByteReader) -> Record:
    record = cursor.fields("iii", "version has_cells type")
    if record["version"] != VERSION:
        raise TcaError(f"it is of version {record['version']}, and only version {VERSION} is read")
    if record["type"] == USER_RULE:
        record["path"] = cursor.list("u1").tobytes().decode("latin-1")
        record["user"] = cursor.list("<f4").tolist()
    record |= cursor.fields("ii", "radius states")
    if record["type"] < FIRST_ANALOG:
        record["table"] = cursor.list("u1")
    record |= cursor.fields("iii", "cells generator edge")
    record |= cursor.fields("f12x", "lambda")
    record |= cursor.fields("i8xi", "width view")
    record["anchors"] = cursor.list(("u1", 4))[:512, :3]
    if record["type"] >= FIRST_ANALOG:
        record |= cursor.fields("ffi", "dx dt bands")
        record |= cursor.fields("8f", "increment max_intensity max_velocity friction spring amplitude frequency mass")
        record |= cursor.fields("4xfii", "grain stable_dx second")
        record |= cursor.fields("5f", "time alpha beta variance phase")
        record |= cursor.fields("iii8x", "mono columns rows")
    return record


def _read_recipe(cursor: ByteReader) -> Recipe:
    record = _read_settings(cursor)
    recipe = recipe_of(record)
    is_plane = recipe.rule.ndim == 2
    size = Size(record["columns"], record["rows"]) if is_plane else Size(record["width"], recipe.size.height)
    if not (min(size) > 0 and max(size) <= 16_384):
        raise TcaError(f"the file is damaged: it gives a size of {size.width}x{size.height}")
    if not record["has_cells"]:
        return replace(recipe, size=size)
    if recipe.rule.makes(Discrete):
        present, previous = (_live(cursor.list("u1"), size.width)[None, None] for _ in range(2))
        origin = SavedGrid(1, present, previous)
    elif is_plane:
        present, previous = (_plane(cursor.list(PLANE_CELL), size) for _ in range(2))
        origin = SavedGrid(2, present, previous, time=record["time"])
    else:
        now, past = (_live(cursor.list(LINE_CELL), size.width) for _ in range(2))
        has_velocity = "max_velocity" in recipe.values
        diversity = _finite(now["factors"].T.copy()) if "variance" in recipe.values else None
        origin = SavedGrid(1, _line(now, has_velocity), _line(past, has_velocity), diversity, record["time"])
    return replace(recipe, size=size, origin=origin)


def _live(cells: Array, width: int) -> Array:
    if len(cells) < width:
        raise TcaError(f"the file is damaged: it holds {len(cells)} cells for a width of {width}")
    return cells[:width]


def _finite(values: Array) -> Array:
    if not np.isfinite(values).all():
        raise TcaError("the file is damaged: some cells are not numbers")
    return values


def _line(cells: Array, has_velocity: bool) -> Array:
    first, second = cells["values"].T
    return _finite(np.array([first, cells["velocity"] if has_velocity else second, cells["factors"][:, 0]]))[:, None]


def _plane(cells: Array, size: Size) -> Array:
    row = ROW_LENGTHS.get(len(cells), size.width)
    if size.width > row or len(cells) % row or size.height > len(cells) // row or (cells["count"] != 2).any():
        raise TcaError(f"the file is damaged: its {len(cells):,} cells do not hold a {size.width}x{size.height} grid")
    live = cells["values"].reshape(-1, row, 2)[: size.height, : size.width]
    return _finite(np.moveaxis(live, -1, 0).copy())
