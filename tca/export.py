"""Saves worlds as files. The extension picks the format."""

import gzip
import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeAlias

import numpy as np

from tca.files import writing
from tca.formats import experiment, macrocell, meshes, plaintext, rle, snapshot
from tca.render.colour import unpack
from tca.render.look import look_of
from tca.render.photos import Film, Lens, framed
from tca.render.picture import Picture
from tca.render.views.solid import voxels_of
from tca.render.views.surface import surface_of
from tca.sim.arrays import Array
from tca.sim.cells.pattern import Pattern
from tca.sim.cells.rule import CellRule
from tca.sim.cells.world import Cells
from tca.sim.errors import TcaError, excerpt, located, printable
from tca.sim.parameters import Settings
from tca.sim.world import World

if TYPE_CHECKING:
    from PIL import Image

MOST_CARRIED = 2 * 2**20
"""Bytes of a world whose cells go into its picture along with its recipe."""


@dataclass(frozen=True)
class Export:
    worlds: Sequence[World]
    lab: Settings = field(default_factory=dict)
    with_cells: bool = True
    packs: bool = True
    lens: Lens = field(default_factory=Lens)
    film: Film = field(default_factory=Film)

    @property
    def world(self) -> World:
        """For formats that hold only one."""
        if len(self.worlds) > 1:
            raise TcaError(f"this format holds one world, not {len(self.worlds)}; choose one with --pane")
        return self.worlds[0]


Writer: TypeAlias = Callable[[Export, BinaryIO], None]


def _image(picture: Picture) -> "Image.Image":
    from PIL import Image

    return Image.fromarray(np.ascontiguousarray(unpack(picture.pixels)))


def _gif(export: Export, file: BinaryIO) -> None:
    from PIL import Image

    pictures = export.film.shoot(export.worlds, export.lens)
    first, *rest = (_image(picture).quantize(method=Image.Quantize.FASTOCTREE) for picture in pictures)
    first.save(file, "GIF", save_all=True, append_images=rest, loop=0, duration=max(20, 1000 // export.film.fps))


def _mesh(write: Callable[[BinaryIO, Array, Array, Array], None]) -> Writer:
    def writer(export: Export, file: BinaryIO) -> None:
        world, look = framed(export.world), look_of(export.world.recipe)
        if world.recipe.rule.ndim == 1:
            raise TcaError("a surface needs two or more dimensions")
        mesh = (
            voxels_of(world, look)
            if isinstance(world, Cells) and world.rule.ndim > 2
            else surface_of(world, look | {"flying": False})[0]
        )
        write(file, mesh.points, unpack(mesh.colours), mesh.shapes)

    return writer


def _rides_along(world: World) -> bool:
    return world.recipe.origin is not None or world.nbytes < MOST_CARRIED


def _png(export: Export, file: BinaryIO) -> None:
    from PIL import PngImagePlugin

    image = _image(export.lens.picture(list(map(framed, export.worlds))))
    carried, chunks = io.BytesIO(), PngImagePlugin.PngInfo()
    experiment.write(carried, export.worlds, export.lab, _rides_along)
    chunks.add(snapshot.CHUNK, carried.getvalue())
    image.save(file, "PNG", pnginfo=chunks)


def _npy(export: Export, file: BinaryIO) -> None:
    np.save(file, export.world.cells(), allow_pickle=False)


def _tca(export: Export, file: BinaryIO) -> None:
    experiment.write(file, export.worlds, export.lab, lambda world: export.with_cells, export.packs)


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
    ".gif": _gif,
    ".wrl": _mesh(meshes.write_vrml),
    ".ply": _mesh(meshes.write_ply),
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
