"""Where a pattern's labels go in a picture of it."""

from typing import NamedTuple

import numpy as np

from tca.render.picture import Picture
from tca.render.viewport import Viewport
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region
from tca.sim.world import Size, World

INK = 0xFFD58A


class Words(NamedTuple):
    column: int
    row: int
    text: str
    width: int
    """In columns."""

    @property
    def box(self) -> Region:
        return Region.box(self.column, self.row, self.width, 1)


def words_for(world: World, port: Viewport, character: Size) -> list[Words]:
    """`character` is in pixels. A label that would run into an earlier one is left out."""
    if not (isinstance(world, PatternWorld) and world.labels):
        return []
    from rich.cells import cell_len, set_cell_size

    columns, rows = (pixels // each for pixels, each in zip(port.size, character, strict=True))
    is_taken = np.zeros((rows, columns), bool)
    words = []
    for label in world.labels:
        x, y = (at + side // 2 for at, side in zip(port.pixel_at(label.x, label.y), port.cell, strict=True))
        if not (0 <= x < port.size.width and 0 <= y < port.size.height):
            continue
        width = min(columns, max(map(cell_len, label.lines)))
        lines = label.lines[:rows]
        left = min(max(0, round(x / character.width - width / 2)), columns - width)
        top = min(max(0, y // character.height - (len(lines) - 1) // 2), rows - len(lines))
        if not is_taken[top : top + len(lines), left : left + width].any():
            is_taken[top : top + len(lines), max(0, left - 1) : left + width + 1] = True
            for row, line in enumerate(lines, top):
                text = set_cell_size(line, min(width, cell_len(line)))
                words += [Words(left + (width - cell_len(text)) // 2, row, text, cell_len(text))] if text else []
    return words


def with_words(picture: Picture, words: list[Words], character: Size) -> Picture:
    """For an image that is printed, and so cannot have text laid over it."""
    if not words:
        return picture
    from PIL import Image, ImageDraw, ImageFont

    font = ImageFont.load_default(max(8, 0.75 * character.height))
    mask = Image.new("1", picture.size)
    for column, row, text, width in words:
        middle = (column + width / 2) * character.width, (row + 0.5) * character.height
        ImageDraw.Draw(mask).text(middle, text, 1, font, "mm")
    return picture._replace(pixels=np.where(np.asarray(mask), np.uint32(INK), picture.pixels))
