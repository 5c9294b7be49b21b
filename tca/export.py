"""Saves worlds as files. The extension picks the format."""

import gzip
import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, TypeAlias

import numpy as np

from tca.files import writing
from tca.formats import experiment, macrocell, plaintext, rle, snapshot
from tca.render.colour import unpack
from tca.render.look import look_of
from tca.render.picture import Picture
from tca.render.tiling import grid_shape, sheet, tiles
from tca.render.views import draw
from tca.sim.cells.pattern import Pattern
from tca.sim.cells.rule import CellRule
from tca.sim.cells.world import Cells
from tca.sim.errors import TcaError, excerpt, located, printable
from tca.sim.parameters import Integer, Settings
from tca.sim.world import Size, World

SCALE = Integer(4, 1, 32, help="Pixels along the side of each cell")
MOST_CARRIED = 2 * 2**20
"""Bytes of a world whose cells go into its picture along with its recipe."""
MOST_PIXELS = 8192 * 8192


def _natural_size(world: World) -> Size:
    """In cells. An endless pattern gets a frame of its own shape, with a margin."""
    if not world.is_endless:
        return Size(*world.extent[2:]) if isinstance(world, Cells) and world.rule.ndim == 2 else world.recipe.size
    _, _, width, height = world.occupied
    shift = (max(width, height, 1) - 1 >> 10).bit_length()
    return Size(*(max(32, (side >> shift) * 9 // 8 + 8) for side in (width, height)))


@dataclass(frozen=True)
class Export:
    worlds: Sequence[World]
    scale: int = 1
    lab: Settings = field(default_factory=dict)
    with_cells: bool = True
    packs: bool = True

    @property
    def world(self) -> World:
        """For formats that hold only one."""
        if len(self.worlds) > 1:
            raise TcaError(f"this format holds one world, not {len(self.worlds)}; choose one with --pane")
        return self.worlds[0]

    def _look(self, world: World) -> Settings:
        look = look_of(world.recipe)
        has_camera = any(look[name] for name in ("zoom", "pan_x", "pan_y"))
        return look | {"follow": True, "detail": 0} if world.is_endless and not has_camera else look

    def picture(self) -> Picture:
        columns, rows = grid_shape(len(self.worlds))
        width, height = (side * self.scale for side in _natural_size(self.worlds[0]))
        gap = 2 * self.scale
        size = Size(columns * (width + gap) - gap, rows * (height + gap) - gap)
        if size.width * size.height > MOST_PIXELS:
            raise TcaError(f"a picture of {size.width}x{size.height} is past the limit of {MOST_PIXELS:,} pixels")
        pictures = [draw(world, self._look(world), Size(width, height)) for world in self.worlds]
        return sheet(list(zip(tiles(len(pictures), size, gap), pictures, strict=True)), size)


Writer: TypeAlias = Callable[[Export, BinaryIO], None]


def _png(export: Export, file: BinaryIO) -> None:
    from PIL import Image, PngImagePlugin

    image = Image.fromarray(np.ascontiguousarray(unpack(export.picture().pixels)))
    # Cells that came from a file cannot be made again from the recipe, so those always ride along.
    keeps_cells = all(world.recipe.origin or world.nbytes < MOST_CARRIED for world in export.worlds)
    carried, chunks = io.BytesIO(), PngImagePlugin.PngInfo()
    experiment.write(carried, export.worlds, export.lab, keeps_cells)
    chunks.add(snapshot.CHUNK, carried.getvalue())
    image.save(file, "PNG", pnginfo=chunks)


def _npy(export: Export, file: BinaryIO) -> None:
    np.save(file, export.world.cells(), allow_pickle=False)


def _tca(export: Export, file: BinaryIO) -> None:
    experiment.write(file, export.worlds, export.lab, export.with_cells, export.packs)


def pattern_of(world: World) -> tuple[Pattern, CellRule]:
    """Its cells, and a rule that names their grid, so that they carry on the same anywhere."""
    if not isinstance(world, Cells):
        raise TcaError(f"a pattern file cannot hold the cells of {world.recipe.rule.name}; use .tca, .npy or .png")
    return world.pattern(), world.rule.on(world.grid if any(world.grid.size) else None)


def _text(write: Callable[[Pattern, CellRule], Iterable[str]], zipped: bool = False) -> Writer:
    def writer(export: Export, file: BinaryIO) -> None:
        data = "".join(f"{line}\n" for line in write(*pattern_of(export.world))).encode(errors="surrogateescape")
        file.write(gzip.compress(data, mtime=0) if zipped else data)

    return writer


_PATTERNS = {".rle": rle.write, ".mc": macrocell.write, ".cells": plaintext.write}
WRITERS: dict[str, Writer] = {
    ".png": _png,
    ".npy": _npy,
    ".tca": _tca,
    **{extension: _text(write) for extension, write in _PATTERNS.items()},
    **{f"{extension}.gz": _text(write, zipped=True) for extension, write in _PATTERNS.items()},
}


def writer_for(path: Path) -> Writer:
    for extension, writer in WRITERS.items():
        if path.name.casefold().endswith(extension):
            return writer
    raise TcaError(f"{excerpt(path)} does not end in a format that tca writes: {', '.join(WRITERS)}")


def save(export: Export, path: Path, overwrite: bool = False, make_folder: bool = False) -> None:
    writer = writer_for(path)
    if make_folder:
        with located(printable(str(path.parent))):
            path.parent.mkdir(parents=True, exist_ok=True)
    with writing(path, overwrite) as file:
        writer(export, file)
