"""Saves worlds as files. The extension picks the format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import numpy as np

from tca.files import writing
from tca.formats import experiment
from tca.render.colour import unpack
from tca.render.look import look_of
from tca.render.picture import Picture
from tca.render.tiling import grid_shape, sheet, tiles
from tca.render.views import draw
from tca.sim.errors import TcaError, excerpt, located, printable
from tca.sim.parameters import Integer, Settings
from tca.sim.world import Size, World

SCALE = Integer(4, 1, 32, help="Pixels along the side of each cell")
MOST_PIXELS = 8192 * 8192


@dataclass(frozen=True)
class Export:
    worlds: Sequence[World]
    scale: int = 1
    lab: Settings = field(default_factory=dict)
    with_cells: bool = True

    @property
    def world(self) -> World:
        """For formats that hold only one."""
        if len(self.worlds) > 1:
            raise TcaError(f"this format holds one world, not {len(self.worlds)}; choose one with --pane")
        return self.worlds[0]

    def picture(self) -> Picture:
        columns, rows = grid_shape(len(self.worlds))
        width, height = (side * self.scale for side in self.worlds[0].recipe.size)
        gap = 2 * self.scale
        size = Size(columns * (width + gap) - gap, rows * (height + gap) - gap)
        if size.width * size.height > MOST_PIXELS:
            raise TcaError(f"a picture of {size.width}x{size.height} is past the limit of {MOST_PIXELS:,} pixels")
        pictures = [draw(world, look_of(world.recipe), Size(width, height)) for world in self.worlds]
        return sheet(list(zip(tiles(len(pictures), size, gap), pictures, strict=True)), size)


def _png(export: Export, file: BinaryIO) -> None:
    from PIL import Image

    Image.fromarray(np.ascontiguousarray(unpack(export.picture().pixels))).save(file, "PNG")


def _npy(export: Export, file: BinaryIO) -> None:
    np.save(file, export.world.cells(), allow_pickle=False)


def _tca(export: Export, file: BinaryIO) -> None:
    experiment.write(file, export.worlds, export.lab, export.with_cells)


WRITERS: dict[str, Callable[[Export, BinaryIO], None]] = {".png": _png, ".npy": _npy, ".tca": _tca}


def writer_for(path: Path) -> Callable[[Export, BinaryIO], None]:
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
