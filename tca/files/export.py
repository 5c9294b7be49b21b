"""Saves worlds as files.

`save` looks up the ending of the path in `WRITERS`. A writer is a function that takes an `Export` and an open binary
file. The formats of patterns get theirs from `_PATTERN_FORMATS`. `tca/formats/__init__.py` says how to add a format.
Pillow is imported only by the writers that need it.

An *experiment* is a .tca file, which holds each of the lab's worlds with its history. A *film* is an animated .gif or
.webp. A *series* is a .csv file of one measurement for each generation.
"""

import gzip
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeAlias

import numpy as np

from tca.errors import TcaError, errors_located_at, excerpt, printable
from tca.experiment.series import statistic_name, step_and_measure
from tca.experiment.simulation import Simulation
from tca.formats import meshes
from tca.formats.document import MAX_TEXT_BYTES
from tca.formats.experiment import writer as experiment
from tca.formats.patterns import macrocell, plaintext, rle
from tca.formats.patterns.golly import golly_warning
from tca.render.camera import Camera
from tca.render.colour import unpack
from tca.render.films import Film
from tca.render.picture import Picture
from tca.render.stills import ImageSize, framed_to_cells, zoomed_to_fit
from tca.render.views import drawing_of
from tca.render.views.solid import voxels_of
from tca.render.views.surface import surface_of
from tca.settings.atomic import unused_path, write_atomically
from tca.sim.arrays import Array
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.world import PatternWorld
from tca.sim.parameters import Settings
from tca.sim.protocols import Discrete
from tca.sim.recipe import DEFAULT_SIZE
from tca.sim.world import World

if TYPE_CHECKING:
    from PIL import Image

MAX_CSV_ROWS = 10**7

# The limits of the two formats for films, and the units in which they count a frame's duration.
MAX_GIF_SIDE_PIXELS = 65_535
MAX_WEBP_SIDE_PIXELS = 16_383
GIF_TICK_MS = 10
WEBP_TICK_MS = 1

WEBP_METHOD = 2
"""WebP's effort, from 0 for the quickest to 6 for the smallest file."""
WEBP_FOR_DISCRETE_CELLS = {"lossless": True, "quality": 20}
"""Discrete cells must stay crisp. Without loss, "quality" is only the effort that goes into compressing."""
WEBP_FOR_CONTINUOUS_CELLS = {"quality": 90}

GZIP_LEVEL = 6
"""gzip's own default, which is far quicker than Python's 9."""
LINES_PER_WRITE = 1000

# A name that tca makes up for a file has only the start of the world's title.
MAX_NAME_WORDS = 5
MAX_NAME_CHARACTERS = 60

THUMBNAIL_PIXELS_PER_CELL = 8
MAX_THUMBNAIL_PIXELS = 400_000
"""A thumbnail is made smaller to stay within this area, since a notebook stores every one that it shows."""


@dataclass(frozen=True)
class Export:
    """The worlds to be saved, and the choices of how. Each format uses the choices that apply to it."""

    simulations: Sequence[Simulation]
    lab: Settings = field(default_factory=dict)
    """The state of the lab, such as which pane has the focus, which is saved in an experiment."""
    with_cells: bool = True
    """True if an experiment is to hold the present cells, as well as the history that led to them."""
    is_private: bool = False
    """True if the file is for tca's own folders, and so may tell where the user's rule files are."""
    image_size: ImageSize = field(default_factory=ImageSize)
    film: Film = field(default_factory=Film)
    has_shown_quantity: bool = False
    """True if an array or a series holds the quantity that pictures show, and not the rule's first quantity.

    A quantity is something that can be shown of each cell, such as its intensity or its velocity. This is set when the
    user has named one.
    """

    @property
    def quantity(self) -> int:
        """The index of the quantity that an array or a series holds."""
        recipe = self.world.recipe
        if not self.has_shown_quantity:
            return 0
        return recipe.rule.quantities.index(Camera.of(recipe).quantity)

    @property
    def worlds(self) -> list[World]:
        return [simulation.world for simulation in self.simulations]

    @property
    def world(self) -> World:
        """The only world, for a format that holds just one. It is an error if there are more."""
        if len(self.worlds) > 1:
            raise TcaError(f"this format holds one world, not {len(self.worlds)}; choose one with --pane")
        return self.worlds[0]


Writer: TypeAlias = Callable[[Export, BinaryIO], None]


def pillow_image(picture: Picture) -> "Image.Image":
    from PIL import Image

    return Image.fromarray(np.ascontiguousarray(unpack(picture.pixels)))


def image_of(worlds: Sequence[World], size: ImageSize) -> "Image.Image":
    """Draw the worlds as one image, in a grid if there are several."""
    return pillow_image(size.picture([framed_to_cells(world) for world in worlds]))


def _frame_durations_ms(frame_count: int, fps: int, tick_ms: int) -> list[int]:
    """Return how long each frame of a film lasts, in a format that counts in whole ticks.

    It is the time at which each frame starts that is rounded, so that the errors do not add up.
    """
    start_ticks = [round(frame * 1000 / fps / tick_ms) for frame in range(frame_count + 1)]
    return [(end - start) * tick_ms for start, end in pairwise(start_ticks)]


def _film_frames(export: Export, max_side_pixels: int) -> Iterator["Image.Image"]:
    for picture in export.film.pictures(export.simulations, export.image_size):
        if max(picture.size) > max_side_pixels:
            raise TcaError(f"a film in this format has at most {max_side_pixels:,} pixels along a side")
        yield pillow_image(picture)


def _write_gif(export: Export, file: BinaryIO) -> None:
    from PIL import Image

    frames = [frame.quantize(method=Image.Quantize.FASTOCTREE) for frame in _film_frames(export, MAX_GIF_SIDE_PIXELS)]
    durations = _frame_durations_ms(len(frames), export.film.fps, GIF_TICK_MS)
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], loop=0, duration=durations)


def _write_webp(export: Export, file: BinaryIO) -> None:
    frames = list(_film_frames(export, MAX_WEBP_SIDE_PIXELS))
    durations = _frame_durations_ms(len(frames), export.film.fps, WEBP_TICK_MS)
    quality = WEBP_FOR_DISCRETE_CELLS if isinstance(export.worlds[0], Discrete) else WEBP_FOR_CONTINUOUS_CELLS
    frames[0].save(
        file, "WEBP", save_all=True, append_images=frames[1:], loop=0, duration=durations, method=WEBP_METHOD, **quality
    )


def _write_lenia_json(export: Export, file: BinaryIO) -> None:
    from tca.formats import lenia

    file.write(lenia.write(export.world).encode())


def _mesh_writer(write_mesh: Callable[[BinaryIO, Array, Array, Array], None]) -> Writer:
    """Make a writer of 3D models, from a function that writes their points, colours and faces."""

    def write(export: Export, file: BinaryIO) -> None:
        world = framed_to_cells(export.world)
        if world.recipe.rule.ndim == 1:
            raise TcaError("a surface needs two or more dimensions")
        drawing, _ = drawing_of(world, DEFAULT_SIZE, {**export.world.recipe.look, "flying": False})
        mesh = voxels_of(drawing) if world.recipe.rule.ndim > 2 else surface_of(drawing)[0]
        write_mesh(file, mesh.points, unpack(mesh.colours), mesh.shapes)

    return write


def _write_png(export: Export, file: BinaryIO) -> None:
    """Write a picture that carries the whole experiment in extra chunks, so that tca can open it again."""
    from PIL import PngImagePlugin

    from tca.formats import images

    saved_experiment = io.BytesIO()
    experiment.write(saved_experiment, export.simulations, export.lab)
    saved_experiment.seek(0)
    chunks = PngImagePlugin.PngInfo()
    while part := saved_experiment.read(images.CHUNK_BYTES):
        chunks.add(images.EXPERIMENT_CHUNK_TYPE, part)
    image_of(export.worlds, export.image_size).save(file, "PNG", pnginfo=chunks)


def _write_npy(export: Export, file: BinaryIO) -> None:
    np.save(file, export.world.cells_of(export.quantity), allow_pickle=False)


def _write_csv(export: Export, file: BinaryIO) -> None:
    """Run a copy of the world on, and write one measurement, such as the population, for each generation."""
    world = export.world
    steps = export.film.steps_for(world)
    if steps >= MAX_CSV_ROWS:
        raise TcaError(f"a series has at most {MAX_CSV_ROWS:,} rows, one for each generation")
    file.write(f"generation,{statistic_name(world.recipe.rule)}\n".encode())
    rows_written = 0
    for values in step_and_measure(export.simulations[0].copy(), steps, export.quantity):
        rows = enumerate(values, start=world.generation + rows_written)
        file.write("".join(f"{generation},{value}\n" for generation, value in rows).encode())
        rows_written += len(values)
        export.film.progress(rows_written / (steps + 1))


def _write_experiment(export: Export, file: BinaryIO) -> None:
    experiment.write(file, export.simulations, export.lab, export.with_cells, export.is_private)


def pattern_and_rule_of(world: World) -> tuple[SavedPattern, CellRule]:
    """Return what a pattern file holds: the world's cells, and its rule on its grid."""
    if not isinstance(world, PatternWorld):
        raise TcaError(f"a pattern file cannot hold the cells of {world.recipe.rule.name}; use .tca, .npy or .png")
    return world.saved(), world.rule_on_grid


def _pattern_writer(lines_of: Callable[[SavedPattern, CellRule], Iterable[str]], gzipped: bool = False) -> Writer:
    """Make a writer of pattern files, from a function that gives their lines."""

    def write(export: Export, file: BinaryIO) -> None:
        lines = iter(lines_of(*pattern_and_rule_of(export.world)))
        bytes_written = 0
        # With no name and no time in its header, the same pattern always gives the same bytes.
        with gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0) if gzipped else nullcontext(file) as target:
            while batch := "".join(f"{line}\n" for line in islice(lines, LINES_PER_WRITE)):
                bytes_written += target.write(batch.encode(errors="surrogateescape"))
                if bytes_written > MAX_TEXT_BYTES:
                    raise TcaError(f"the pattern would pass the limit of {MAX_TEXT_BYTES >> 20} MB of text; use .tca")

    return write


def print_rle(export: Export) -> None:
    """Write RLE to standard output. That may be a terminal, so the only control characters left in it are tabs."""

    def printable_lines(pattern: SavedPattern, rule: CellRule) -> Iterator[str]:
        for line in rle.write(pattern, rule):
            yield "\t".join(map(printable, line.split("\t")))

    write = _pattern_writer(printable_lines)
    write(export, sys.stdout.buffer)


_PATTERN_FORMATS = {".rle": rle.write, ".mc": macrocell.write, ".cells": plaintext.write}
WRITERS: dict[str, Writer] = {
    ".png": _write_png,
    ".gif": _write_gif,
    ".webp": _write_webp,
    ".json": _write_lenia_json,
    ".wrl": _mesh_writer(meshes.write_vrml),
    ".ply": _mesh_writer(meshes.write_ply),
    ".npy": _write_npy,
    ".csv": _write_csv,
    ".tca": _write_experiment,
    **{extension: _pattern_writer(lines_of) for extension, lines_of in _PATTERN_FORMATS.items()},
    **{f"{extension}.gz": _pattern_writer(lines_of, gzipped=True) for extension, lines_of in _PATTERN_FORMATS.items()},
}


def writer_for(path: Path) -> Writer:
    """Return the writer for the ending of a path, or raise if tca writes no such format."""
    for extension, writer in WRITERS.items():
        if path.name.casefold().endswith(extension):
            return writer
    raise TcaError(f"{excerpt(path)} does not end in a format that tca writes: {', '.join(WRITERS)}")


def save(export: Export, path: Path, overwrite: bool = False, make_folder: bool = False) -> None:
    """Write a file in the format that its ending names."""
    writer = writer_for(path)
    if make_folder:
        with errors_located_at(printable(str(path.parent))):
            path.parent.mkdir(parents=True, exist_ok=True)
    with write_atomically(path, overwrite) as file:
        writer(export, file)


def words_for_name(title: str) -> list[str]:
    """Return the first few words of a world's title, in a form that is safe in the name of a file."""
    return re.findall(r"[a-z0-9]+", title.casefold())[:MAX_NAME_WORDS]


def save_numbered(export: Export, folder: Path, suffix: str, make_folder: bool = False) -> Path:
    """Save under a name that is not yet used, made from the world's title and a number, and return the path."""
    words = words_for_name(export.world.recipe.title) if len(export.worlds) == 1 else ["grid"]
    stem = "-".join(["tca", *words])[:MAX_NAME_CHARACTERS]
    while True:
        path = unused_path(folder, stem, suffix)
        try:
            save(export, path, make_folder=make_folder)
        except TcaError as error:
            another_lab_took_the_name = isinstance(error.__cause__, FileExistsError) and os.path.lexists(path)
            if not another_lab_took_the_name:
                raise
        else:
            return path


def compatibility_warning(export: Export, path: Path) -> str:
    """Return a warning if a pattern file that was written is beyond what Golly can read, or else ""."""
    extension = Path(path.name.casefold().removesuffix(".gz")).suffix
    if extension not in _PATTERN_FORMATS:
        return ""
    pattern, rule = pattern_and_rule_of(export.world)
    return golly_warning(pattern, rule, extension)


def thumbnail_png(world: World) -> bytes:
    """Return a small picture of the whole world, for a notebook to show."""
    worlds = [zoomed_to_fit(world)]
    size = ImageSize(THUMBNAIL_PIXELS_PER_CELL).limited_to(MAX_THUMBNAIL_PIXELS, worlds)
    png = io.BytesIO()
    image_of(worlds, size).save(png, "PNG")
    return png.getvalue()
