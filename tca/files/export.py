"""Saves worlds as files. The extension picks the format."""

import gzip
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeAlias

import numpy as np

from tca.errors import TcaError, excerpt, located, printable
from tca.experiment.series import measure_of, series_ahead
from tca.experiment.simulation import Simulation
from tca.formats import meshes
from tca.formats.document import LARGEST_TEXT
from tca.formats.experiment import writer as experiment
from tca.formats.patterns import macrocell, plaintext, rle
from tca.formats.patterns.golly import beyond_golly
from tca.render.camera import Camera
from tca.render.colour import unpack
from tca.render.films import Film
from tca.render.picture import Picture
from tca.render.stills import ImageSize, framed, whole
from tca.render.views import drawing_of
from tca.render.views.solid import voxels_of
from tca.render.views.surface import surface_of
from tca.settings.atomic import unused_path, writing
from tca.sim.arrays import Array
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.world import PatternWorld
from tca.sim.parameters import Settings
from tca.sim.protocols import Discrete
from tca.sim.recipe import SMALLEST
from tca.sim.world import World

if TYPE_CHECKING:
    from PIL import Image


MOST_ROWS = 10**7


@dataclass(frozen=True)
class Export:
    simulations: Sequence[Simulation]
    lab: Settings = field(default_factory=dict)
    with_cells: bool = True
    is_private: bool = False
    """Whether it is for tca's own folders, and so may tell where the user's rule files are."""
    image_size: ImageSize = field(default_factory=ImageSize)
    film: Film = field(default_factory=Film)
    has_shown_quantity: bool = False
    """Whether an array or a series is of the quantity that pictures show, as it is if the user has named one."""

    @property
    def quantity(self) -> int:
        """For an array or a series."""
        recipe = self.world.recipe
        return recipe.rule.quantities.index(Camera.of(recipe).quantity) if self.has_shown_quantity else 0

    @property
    def worlds(self) -> list[World]:
        return [simulation.world for simulation in self.simulations]

    @property
    def world(self) -> World:
        """For formats that hold only one."""
        if len(self.worlds) > 1:
            raise TcaError(f"this format holds one world, not {len(self.worlds)}; choose one with --pane")
        return self.worlds[0]


Writer: TypeAlias = Callable[[Export, BinaryIO], None]


def pillow_image(picture: Picture) -> "Image.Image":
    from PIL import Image

    return Image.fromarray(np.ascontiguousarray(unpack(picture.pixels)))


def image_of(worlds: Sequence[World], size: ImageSize) -> "Image.Image":
    return pillow_image(size.picture(list(map(framed, worlds))))


def _durations(frames: int, fps: int, unit: int) -> list[int]:
    """In milliseconds. A format counts in whole units of them, so the frames take turns at rounding up."""
    return (np.diff(np.rint(np.arange(frames + 1) * 1000 / fps / unit)) * unit).astype(int).tolist()  # type: ignore[no-any-return]


def _frames(export: Export, longest_side: int) -> Iterator["Image.Image"]:
    for picture in export.film.pictures(export.simulations, export.image_size):
        if max(picture.size) > longest_side:
            raise TcaError(f"a film in this format has at most {longest_side:,} pixels along a side")
        yield pillow_image(picture)


def _gif(export: Export, file: BinaryIO) -> None:
    from PIL import Image

    first, *rest = (frame.quantize(method=Image.Quantize.FASTOCTREE) for frame in _frames(export, 65_535))
    durations = _durations(len(rest) + 1, export.film.fps, 10)
    first.save(file, "GIF", save_all=True, append_images=rest, loop=0, duration=durations)


def _webp(export: Export, file: BinaryIO) -> None:
    first, *rest = _frames(export, 16_383)
    durations = _durations(len(rest) + 1, export.film.fps, 1)
    is_crisp = isinstance(export.worlds[0], Discrete)
    options = {"lossless": True, "quality": 20} if is_crisp else {"quality": 90}
    first.save(file, "WEBP", save_all=True, append_images=rest, loop=0, duration=durations, method=2, **options)


def _json(export: Export, file: BinaryIO) -> None:
    from tca.formats import lenia

    file.write(lenia.write(export.world).encode())


def _mesh(write: Callable[[BinaryIO, Array, Array, Array], None]) -> Writer:
    def writer(export: Export, file: BinaryIO) -> None:
        world = framed(export.world)
        if world.recipe.rule.ndim == 1:
            raise TcaError("a surface needs two or more dimensions")
        drawing, _ = drawing_of(world, SMALLEST, {**export.world.recipe.look, "flying": False})
        mesh = voxels_of(drawing) if world.recipe.rule.ndim > 2 else surface_of(drawing)[0]
        write(file, mesh.points, unpack(mesh.colours), mesh.shapes)

    return writer


def _png(export: Export, file: BinaryIO) -> None:
    from PIL import PngImagePlugin

    from tca.formats import images

    carried, chunks = io.BytesIO(), PngImagePlugin.PngInfo()
    experiment.write(carried, export.simulations, export.lab)
    carried.seek(0)
    while part := carried.read(images.CHUNK_BYTES):
        chunks.add(images.CHUNK, part)
    image_of(export.worlds, export.image_size).save(file, "PNG", pnginfo=chunks)


def _npy(export: Export, file: BinaryIO) -> None:
    np.save(file, export.world.cells_of(export.quantity), allow_pickle=False)


def _csv(export: Export, file: BinaryIO) -> None:
    world = export.world
    steps = export.film.steps_for(export.world)
    if steps >= MOST_ROWS:
        raise TcaError(f"a series has at most {MOST_ROWS:,} rows, one for each generation")
    file.write(f"generation,{measure_of(world.recipe.rule)}\n".encode())
    done = 0
    for values in series_ahead(export.simulations[0].copy(), steps, export.quantity):
        file.write("".join(f"{at},{value}\n" for at, value in enumerate(values, world.generation + done)).encode())
        done += len(values)
        export.film.progress(done / (steps + 1))


def _tca(export: Export, file: BinaryIO) -> None:
    experiment.write(file, export.simulations, export.lab, export.with_cells, export.is_private)


def pattern_of(world: World) -> tuple[SavedPattern, CellRule]:
    """Its cells, and its rule on its grid."""
    if not isinstance(world, PatternWorld):
        raise TcaError(f"a pattern file cannot hold the cells of {world.recipe.rule.name}; use .tca, .npy or .png")
    return world.saved(), world.rule_on_grid


def _text(write: Callable[[SavedPattern, CellRule], Iterable[str]], zipped: bool = False) -> Writer:
    def writer(export: Export, file: BinaryIO) -> None:
        lines = iter(write(*pattern_of(export.world)))
        length = 0
        with gzip.GzipFile("", "wb", 6, file, mtime=0) if zipped else nullcontext(file) as target:
            while batch := "".join(f"{line}\n" for line in islice(lines, 1000)):
                length += target.write(batch.encode(errors="surrogateescape"))
                if length > LARGEST_TEXT:
                    raise TcaError(f"the pattern would pass the limit of {LARGEST_TEXT >> 20} MB of text; use .tca")

    return writer


def print_rle(export: Export) -> None:
    """To standard output, which may lead to a terminal."""

    def lines(pattern: SavedPattern, rule: CellRule) -> Iterator[str]:
        return ("\t".join(map(printable, line.split("\t"))) for line in rle.write(pattern, rule))

    _text(lines)(export, sys.stdout.buffer)


_PATTERNS = {".rle": rle.write, ".mc": macrocell.write, ".cells": plaintext.write}
WRITERS: dict[str, Writer] = {
    ".png": _png,
    ".gif": _gif,
    ".webp": _webp,
    ".json": _json,
    ".wrl": _mesh(meshes.write_vrml),
    ".ply": _mesh(meshes.write_ply),
    ".npy": _npy,
    ".csv": _csv,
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


def save_numbered(export: Export, folder: Path, suffix: str, make_folder: bool = False) -> Path:
    """Under a new name, which tells what it holds."""
    words = re.findall(r"[a-z0-9]+", export.world.recipe.title.casefold()) if len(export.worlds) == 1 else ["grid"]
    while True:
        path = unused_path(folder, "-".join(["tca", *words[:5]])[:60], suffix)
        try:
            save(export, path, make_folder=make_folder)
        except TcaError as error:
            if not isinstance(error.__cause__, FileExistsError) or not os.path.lexists(path):
                raise
        else:  # Otherwise another lab has just taken the name.
            return path


def caveat(export: Export, path: Path) -> str:
    """What the user should know about a file that was written."""
    extension = Path(path.name.casefold().removesuffix(".gz")).suffix
    return beyond_golly(*pattern_of(export.world), extension) if extension in _PATTERNS else ""


def thumbnail_png(world: World) -> bytes:
    """For a notebook."""
    worlds = [whole(world)]
    png = io.BytesIO()
    image_of(worlds, ImageSize(8).within(400_000, worlds)).save(png, "PNG")
    return png.getvalue()
