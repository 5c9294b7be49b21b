"""Reads back what the encoders send, by other means: sixel2png, Pillow, and the names of Unicode's characters."""

import base64
import re
import subprocess
import unicodedata
import zlib
from pathlib import Path

import numpy as np
import pyte
from PIL import Image

from tests.pseudo_terminal import pixels_of

SIXEL_IMAGE = re.compile(rb"\x1bP[\d;]*q.*?\x1b\\", re.DOTALL)
KITTY_CHUNK = re.compile(rb"\x1b_G([^;\x1b]*);([^\x1b]*)\x1b\\")
OLDER_BLOCKS = {" ": "", "▌": "135", "▐": "246", "█": "123456"}


def _numbers(image):
    return np.array(image.convert("RGB"), int) @ [1 << 16, 1 << 8, 1]


def from_sixel(data):
    (image,) = SIXEL_IMAGE.findall(data)
    Path("image.six").write_bytes(image)
    subprocess.run(["sixel2png", "-i", "image.six", "-o", "image.png"], check=True)
    with Image.open("image.png") as decoded:
        return _numbers(decoded)


def from_kitty(data):
    """The pixels of one image, and the keys of its first chunk."""
    chunks = [(dict(pair.split(b"=") for pair in keys.split(b",")), part) for keys, part in KITTY_CHUNK.findall(data)]
    assert [keys[b"m"] for keys, _ in chunks] == [b"1"] * (len(chunks) - 1) + [b"0"]
    assert all(len(part) <= 4096 and keys[b"q"] == b"2" for keys, part in chunks)
    keys, data = chunks[0][0], zlib.decompress(base64.b64decode(b"".join(part for _, part in chunks)))
    assert (keys[b"f"], keys[b"o"]) == (b"24", b"z")
    return _numbers(Image.frombytes("RGB", (int(keys[b"s"]), int(keys[b"v"])), data)), keys


def inked(character, rows):
    """Which of its pixels a sextant or a character of braille draws."""
    digits = OLDER_BLOCKS.get(character, unicodedata.name(character).rpartition("-")[2])
    order = [[1, 2], [3, 4], [5, 6]] if rows == 3 else [[1, 4], [2, 5], [3, 6], [7, 8]]
    return np.isin(order, [int(digit) for digit in digits])


def from_mosaic(screen, rows):
    def pixels(cell):
        ink, paper = (int(name, 16) if re.fullmatch("[0-9a-f]{6}", name) else -1 for name in (cell.fg, cell.bg))
        return np.where(inked(cell.data, rows), ink, paper)

    return np.block([[pixels(screen.buffer[y][x]) for x in range(screen.columns)] for y in range(screen.lines)])


def painted(graphics, data, screen):
    """The pixels of the screen after an update that fills it."""
    if graphics in ("sixel", "kitty"):
        return from_sixel(data) if graphics == "sixel" else from_kitty(data)[0]
    pyte.ByteStream(screen).feed(data)
    if graphics == "blocks":
        return pixels_of(screen, 0, 0, screen.columns, screen.lines)
    return from_mosaic(screen, 3 if graphics == "sextants" else 4)
