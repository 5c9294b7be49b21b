"""Reads Capow's .CA and .CAS files, version 8. A .CA file holds one automaton, and a .CAS file up to nine.

    "CA"
    the number of automata
    for each automaton:
        its settings            see `_read_settings`
        its cells, if saved     a list for the present generation, and one for the generation before
    the state of the lab        only in a .CAS file; see `_read_lab`

Capow is Rudy Rucker's program for continuous cellular automata. An *analog* automaton has floats in its cells, and a
*digital* one has states. A *line* is a 1D automaton, and a *plane* a 2D one. A *user rule* is one from a DLL.

Numbers are little-endian, and of 32 bits. A list is a count and then its items. The whole file may be compressed.
"""

import struct
from dataclasses import replace
from typing import Any

import numpy as np

from tca.errors import TcaError, errors_located_at
from tca.formats.capow import szdd
from tca.formats.capow.counterparts import CapowSettings, make_recipe
from tca.formats.document import Document
from tca.sim.arrays import Array
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe
from tca.sim.saved import SavedGrid
from tca.sim.world import Size

VERSION = 8
MAX_AUTOMATA = 9
MAX_UNPACKED_BYTES = 64 * 2**20
"""Well over what nine of the largest grids that Capow saves would take."""
MAX_SIDE = 16_384
MAX_ANCHOR_COLOURS = 512
FIRST_ANALOG_TYPE = 12
"""The types below this are digital, and have a lookup table."""
USER_RULE_TYPE = 16
BREEDING_METHODS = {0: "zap", 1: "clone", 2: "breed"}
MAX_MUTATION_STRENGTH = 0.9
MIN_BREEDING_CYCLE = 50
MAX_BREEDING_CYCLE = 10_000
ROW_LENGTH_OF_BUFFER = {10_800: 120, 60_000: 300, 125_000: 500, 180_000: 600}
"""The width of a saved plane's rows, by its number of cells.

Each build of Capow has a buffer of a fixed size, and saves the whole of it, however little is in use.
"""

PLANE_CELL = np.dtype([("value_count", "<i4"), ("values", "<f4", 2)])
LINE_CELL = np.dtype(
    [
        ("unused", "<u4"),
        ("value_count", "<i4"),
        ("values", "<f4", 2),
        ("velocity", "<f4"),
        ("factor_count", "<i4"),
        ("factors", "<f4", 3),
    ]
)


class ByteReader:
    """Reads numbers and lists from a file's bytes, one after another."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._offset = 0

    @property
    def is_at_end(self) -> bool:
        return self._offset == len(self._data)

    def read_bytes(self, length: int) -> memoryview:
        if length < 0:
            raise TcaError(f"the file is damaged: a list before byte {self._offset:,} has a negative length")
        if self._offset + length > len(self._data):
            raise TcaError(f"the file is cut short: it ends at byte {len(self._data):,}, in the middle of its data")
        start = self._offset
        self._offset += length
        return memoryview(self._data)[start : self._offset]

    def skip(self, *field_names: str) -> None:
        """Pass over fields of 32 bits that tca has no use for. Their names are only for the reader of the code."""
        self.read_bytes(4 * len(field_names))

    def read_int(self) -> int:
        return int.from_bytes(self.read_bytes(4), "little", signed=True)

    def read_ints(self, *names: str) -> dict[str, int]:
        return {name: self.read_int() for name in names}

    def read_floats(self, *names: str) -> dict[str, float]:
        return {name: struct.unpack("<f", self.read_bytes(4))[0] for name in names}

    def read_list(self, dtype: Any) -> Array:
        count = self.read_int()
        return np.frombuffer(self.read_bytes(count * np.dtype(dtype).itemsize), dtype)


def read(data: bytes, resolver: object = None) -> Document:
    """Read a Capow file. The resolver is not needed, since all of Capow's rules are built in."""
    if data.startswith(b"SZDD"):
        data = szdd.unpack(data, MAX_UNPACKED_BYTES)
    reader = ByteReader(data)
    signature = bytes(reader.read_bytes(2))
    count = reader.read_int()
    if signature != b"CA" or not 1 <= count <= MAX_AUTOMATA:
        raise TcaError("this is not a Capow file of version 8")
    recipes = []
    for number in range(1, count + 1):
        with errors_located_at(f"automaton {number} of {count}" if count > 1 else "Capow file"):
            recipes.append(_read_automaton(reader).with_settings_as_defaults())
    if count == 1 and reader.is_at_end:
        return Document("Capow CA", tuple(recipes))
    return Document("Capow CAS", tuple(recipes), _read_lab(reader))


def _read_lab(reader: ByteReader) -> dict[str, Any]:
    """Read the end of a .CAS file, which has the focus and the settings for breeding.

    Breeding replaces the automata that score worst, every `cycle` steps. In Capow's words, to *zap* one is to give it a
    random rule, and a *stripe* is one that has died out or merely repeats.
    """
    saved: dict[str, Any] = reader.read_ints("zoomed")
    saved |= reader.read_floats("strength")
    reader.skip("tiles_per_side")
    saved |= reader.read_ints("mutate", "breeding", "cycle")
    reader.skip("steps_into_cycle")
    saved |= reader.read_ints("method")
    reader.skip("unused", "unused", "unused", "unused")
    saved |= reader.read_ints("stripe_zap", "stripe_reseed")
    reader.skip("window_top", "window_bottom", "window_right", "window_left")
    saved |= reader.read_ints("focus")
    breeding = {
        "mutate": bool(saved["mutate"]),
        "breeding": bool(saved["breeding"]) and saved["method"] in BREEDING_METHODS,
        "stripe_zap": bool(saved["stripe_zap"]),
        "stripe_reseed": bool(saved["stripe_reseed"]),
        "strength": min(MAX_MUTATION_STRENGTH, max(0, saved["strength"])),
        "cycle": min(max(saved["cycle"], MIN_BREEDING_CYCLE), MAX_BREEDING_CYCLE),
        "method": BREEDING_METHODS.get(saved["method"], "zap"),
    }
    return {"focus": saved["focus"], "zoomed": bool(saved["zoomed"]), "breeding": breeding}


def _read_settings(reader: ByteReader) -> CapowSettings:
    """Read an automaton's settings. A field that has the name of a parameter of the rule becomes that parameter.

    The file holds no names, so the fields must be read in just this order.
    """
    settings: CapowSettings = reader.read_ints("version", "has_cells", "type")
    if settings["version"] != VERSION:
        raise TcaError(f"it is of version {settings['version']}, and only version {VERSION} is read")
    is_analog = settings["type"] >= FIRST_ANALOG_TYPE
    if settings["type"] == USER_RULE_TYPE:
        settings["dll_path"] = reader.read_list("u1").tobytes().decode("latin-1")
        settings["user_values"] = reader.read_list("<f4").tolist()
    settings |= reader.read_ints("radius", "states")
    if not is_analog:
        settings["table"] = reader.read_list("u1")
    settings |= reader.read_ints("shown_cells", "generator", "edge")
    settings |= reader.read_floats("lambda")
    reader.skip("entropy_goal", "entropy_bonus", "stripe_penalty")
    settings |= reader.read_ints("width")
    reader.skip("unused", "measures_entropy")
    settings |= reader.read_ints("view")
    settings["anchor_colours"] = reader.read_list(("u1", 4))[:MAX_ANCHOR_COLOURS, :3]  # The fourth byte is padding.
    if is_analog:
        settings |= reader.read_floats("dx", "dt")
        settings |= reader.read_ints("bands")
        settings |= reader.read_floats("increment", "max_intensity", "max_velocity")
        settings |= reader.read_floats("friction", "spring", "amplitude", "frequency", "mass")
        reader.skip("neighbourhood_size")
        settings |= reader.read_floats("grain")
        settings |= reader.read_ints("stable_dx", "shows_second_value")
        settings |= reader.read_floats("time", "alpha", "beta", "variance", "phase")
        settings |= reader.read_ints("is_monochrome", "columns", "rows")
        reader.skip("window_x", "window_y")
    return settings


def _read_automaton(reader: ByteReader) -> Recipe:
    settings = _read_settings(reader)
    recipe = make_recipe(settings)
    is_plane = recipe.rule.ndim == 2
    size = Size(settings["columns"], settings["rows"]) if is_plane else Size(settings["width"], recipe.size.height)
    if min(size) <= 0 or max(size) > MAX_SIDE:
        raise TcaError(f"the file is damaged: it gives a size of {size.width}x{size.height}")
    if not settings["has_cells"]:
        return replace(recipe, size=size)
    if recipe.rule.makes(Discrete):
        cells = _read_digital_line(reader, size.width)
    elif is_plane:
        present = _read_plane(reader, size)
        previous = _read_plane(reader, size)
        cells = SavedGrid(2, present, previous, time=settings["time"])
    else:
        cells = _read_analog_line(reader, size.width, recipe, settings["time"])
    return replace(recipe, size=size, origin=cells)


def _read_row(reader: ByteReader, dtype: Any, width: int) -> Array:
    """Read a saved row, which may be longer than the part that is in use."""
    cells = reader.read_list(dtype)
    if len(cells) < width:
        raise TcaError(f"the file is damaged: it holds {len(cells)} cells for a width of {width}")
    return cells[:width]


def _read_digital_line(reader: ByteReader, width: int) -> SavedGrid:
    present = _read_row(reader, "u1", width)
    previous = _read_row(reader, "u1", width)
    return SavedGrid(1, present[None, None], previous[None, None])  # Indexed [channel, y, x].


def _read_analog_line(reader: ByteReader, width: int, recipe: Recipe, time: float) -> SavedGrid:
    present = _read_row(reader, LINE_CELL, width)
    previous = _read_row(reader, LINE_CELL, width)

    def channels_of(cells: Array) -> Array:
        first, second = cells["values"].T
        if "max_velocity" in recipe.values:
            second = cells["velocity"]
        return _require_finite(np.array([first, second, cells["factors"][:, 0]]))[:, None]

    # In the "diverse" rules, each cell has factors of its own for the rule's parameters.
    diversity = _require_finite(present["factors"].T.copy()) if "variance" in recipe.values else None
    return SavedGrid(1, channels_of(present), channels_of(previous), diversity, time)


def _read_plane(reader: ByteReader, size: Size) -> Array:
    """Read one generation of a 2D automaton, indexed [channel, y, x]."""
    cells = reader.read_list(PLANE_CELL)
    row_length = ROW_LENGTH_OF_BUFFER.get(len(cells), size.width)
    row_count, left_over = divmod(len(cells), row_length)
    if size.width > row_length or size.height > row_count or left_over or (cells["value_count"] != 2).any():
        raise TcaError(f"the file is damaged: its {len(cells):,} cells do not hold a {size.width}x{size.height} grid")
    values_in_use = cells["values"].reshape(-1, row_length, 2)[: size.height, : size.width]
    return _require_finite(np.moveaxis(values_in_use, -1, 0).copy())


def _require_finite(values: Array) -> Array:
    if not np.isfinite(values).all():
        raise TcaError("the file is damaged: some cells are not numbers")
    return values
