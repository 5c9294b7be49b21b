"""Reads pictures. A PNG that tca saved carries its whole experiment, and any other picture gives starting cells.

After its signature, a PNG is a list of chunks:

    length of the data (4 bytes) | type (4 bytes) | data | CRC of the type and the data (4 bytes)

tca cuts the bytes of a .tca file into chunks of a private type, which other programs ignore.
"""

import io
import warnings
import zlib
from dataclasses import replace

import numpy as np
from PIL import Image, ImageChops, ImageOps, UnidentifiedImageError

from tca.errors import TcaError
from tca.formats.document import Document, cause_of
from tca.formats.experiment import reader as experiment
from tca.sim.array_start import cells_from_shades, started_from
from tca.sim.arrays import Array
from tca.sim.notations import LIFE
from tca.sim.recipe import Recipe
from tca.sim.resolver import Resolver
from tca.sim.world import Size

EXPERIMENT_CHUNK_TYPE = b"tcAx"
"""The type of the PNG chunks that hold an experiment."""
CHUNK_BYTES = 4 * 2**20
"""The most that tca puts in one chunk. libpng refuses a picture with a chunk of more than 8 MB."""
PNG_SIGNATURE_BYTES = 8
FIELD_BYTES = 4
"""The size of a chunk's length, of its type, and of its CRC."""

ALLOWED_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
"""The formats that Pillow may try. It has others, and hands some of those to outside programs."""
MAX_PIXELS = 8192 * 8192
WHITE = 255
HALF_LEVEL = 128
"""The level from which a pixel counts as light, or as opaque."""


def read(data: bytes, resolver: Resolver) -> Document:
    if embedded := _embedded_experiment(data):
        return replace(experiment.read(embedded, resolver), format="tca snapshot")
    shades = _light_on_dark(*_decode(data))

    def place(recipe: Recipe, size: Size | int | None) -> Recipe:
        if isinstance(size, int):  # Only the width is given, so keep the picture's shape.
            size = Size(size, max(1, round(size * shades.height / shades.width)))
        scaled = ImageOps.pad(shades, size.within(MAX_PIXELS), Image.Resampling.BOX) if size else shades
        cells = cells_from_shades(np.asarray(scaled, np.float32) / WHITE, recipe)
        return started_from(cells, recipe)

    life = Recipe.of(resolver.cell_rule(LIFE), edge="endless")
    return Document("image", (place(life, None),), place_cells=place)


def _embedded_experiment(data: bytes) -> bytes:
    """Join the data of tca's chunks. The result is empty for any other picture."""
    if not data.startswith(b"\x89PNG"):
        return b""
    view = memoryview(data)
    parts = []
    chunk_start = PNG_SIGNATURE_BYTES
    while chunk_start + 3 * FIELD_BYTES <= len(data):
        type_start = chunk_start + FIELD_BYTES
        data_start = type_start + FIELD_BYTES
        data_end = data_start + int.from_bytes(data[chunk_start:type_start])
        chunk_end = data_end + FIELD_BYTES
        if data[type_start:data_start] == EXPERIMENT_CHUNK_TYPE:
            if zlib.crc32(view[type_start:data_end]).to_bytes(FIELD_BYTES) != data[data_end:chunk_end]:
                raise TcaError("the recipe in this picture is damaged")
            parts.append(view[data_start:data_end])
        chunk_start = chunk_end
    return b"".join(parts)


def _decode(data: bytes) -> tuple[Image.Image, Image.Image]:
    """Return a picture's grey levels and its opacity, both the right way up."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=ALLOWED_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise TcaError(f"a picture of {image.width}x{image.height} is past the limit of {MAX_PIXELS:,} pixels")
            upright = ImageOps.exif_transpose(image)
            # Pixels that are wide integers or floats have no agreed white, and Pillow would clip them at 255.
            if upright.mode.startswith(("I", "F")):
                levels = np.nan_to_num(np.asarray(upright, np.float64)).clip(0)
                upright = Image.fromarray((levels / (levels.max() or 1) * WHITE).astype(np.uint8))
            grey, opacity = upright.convert("RGBA").convert("LA").split()
    except UnidentifiedImageError:
        raise TcaError("the picture is damaged") from None
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError) as error:
        raise TcaError(f"the picture is damaged: {cause_of(error)}") from None
    return grey, opacity


def _light_on_dark(grey: Image.Image, opacity: Image.Image) -> Image.Image:
    """Return shades in which the background is dark and the subject is light.

    The background is taken to be light, or clear, if the whole border is.
    """
    has_interior = min(grey.size) > 2
    is_on_paper = has_interior and _border_pixels(grey).min() >= HALF_LEVEL
    shades = ImageChops.multiply(ImageOps.invert(grey) if is_on_paper else grey, opacity)
    if _border_pixels(opacity).max() < HALF_LEVEL:  # The subject is cut out, so its silhouette is what matters.
        return opacity
    is_dark_on_clear = np.asarray(opacity).min() < HALF_LEVEL and np.asarray(shades).max() < HALF_LEVEL
    return opacity if is_dark_on_clear else shades


def _border_pixels(image: Image.Image) -> Array:
    pixels = np.asarray(image)
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
