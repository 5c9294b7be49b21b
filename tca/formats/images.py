"""Pictures. A PNG that tca saved carries its experiment in private chunks, and any other picture is a start."""

import io
import warnings
import zlib
from dataclasses import replace

import numpy as np
from PIL import Image, ImageChops, ImageOps, UnidentifiedImageError

from tca.errors import TcaError, printable
from tca.formats.document import Document
from tca.formats.experiment import reader as experiment
from tca.sim.array_start import cells_from_shades, started_from
from tca.sim.arrays import Array
from tca.sim.notations import LIFE
from tca.sim.recipe import Recipe
from tca.sim.resolver import Resolver
from tca.sim.world import Size

CHUNK = b"tcAx"
CHUNK_BYTES = 4 * 2**20
"""libpng refuses a picture with a chunk of more than 8 MB."""


FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
"""Pillow has others, and hands some of them to outside programs."""
MOST_PIXELS = 8192 * 8192


def read(data: bytes, resolver: Resolver) -> Document:
    if carried := _carried(data):
        return replace(experiment.read(carried, resolver), format="tca snapshot")
    shades = _shades(data)

    def place(recipe: Recipe, size: Size | int | None) -> Recipe:
        size = Size(size, max(1, round(size * shades.height / shades.width))) if isinstance(size, int) else size
        scaled = ImageOps.pad(shades, size.within(MOST_PIXELS), Image.Resampling.BOX) if size else shades
        return started_from(cells_from_shades(np.asarray(scaled, np.float32) / 255, recipe), recipe)

    return Document("image", (place(Recipe.of(resolver.cell_rule(LIFE), edge="endless"), None),), place=place)


def _carried(data: bytes) -> bytes:
    at = 8
    view = memoryview(data)
    parts = []
    while data.startswith(b"\x89PNG") and at + 12 <= len(data):
        end = at + 8 + int.from_bytes(data[at : at + 4])
        if data[at + 4 : at + 8] == CHUNK:
            if zlib.crc32(view[at + 4 : end]).to_bytes(4) != data[end : end + 4]:
                raise TcaError("the recipe in this picture is damaged")
            parts.append(view[at + 8 : end])
        at = end + 4
    return b"".join(parts)


def _shades(data: bytes) -> Image.Image:
    """Grey, with the background dark. A background is clear or light if the whole border is."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise TcaError(f"a picture of {image.width}x{image.height} is past the limit of {MOST_PIXELS:,} pixels")
            upright = ImageOps.exif_transpose(image)
            if upright.mode[0] in "IF":  # These have no agreed white, and Pillow would clip them at 255.
                levels = np.nan_to_num(np.asarray(upright, np.float64)).clip(0)
                upright = Image.fromarray((levels / (levels.max() or 1) * 255).astype(np.uint8))
            grey, alpha = upright.convert("RGBA").convert("LA").split()
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError) as error:
        cause = "" if isinstance(error, UnidentifiedImageError) else f": {printable(str(error))[:120]}"
        raise TcaError(f"the picture is damaged{cause}") from None
    is_on_paper = _border(grey).min() >= 128 and min(grey.size) > 2
    shades = ImageChops.multiply(ImageOps.invert(grey) if is_on_paper else grey, alpha)
    is_cut_out = _border(alpha).max() < 128 or (np.asarray(alpha).min() < 128 and np.asarray(shades).max() < 128)
    return alpha if is_cut_out else shades


def _border(image: Image.Image) -> Array:
    pixels = np.asarray(image)
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
