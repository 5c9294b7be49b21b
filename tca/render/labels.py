"""Places the labels that a pattern file has, as text over a picture of the pattern."""

# Some imports are inside functions, so that commands which do not need them start sooner.

from typing import NamedTuple

import numpy as np

from tca.render.picture import Picture
from tca.render.viewport import Viewport
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region
from tca.sim.world import Size, World

LABEL_COLOUR = 0xFFD58A
FONT_SHARE = 0.75
"""The size of the font in an image, as a share of a character's height."""
MIN_FONT_PIXELS = 8


class LabelLine(NamedTuple):
    """One line of a label, at the terminal's column and row where it begins."""

    column: int
    row: int
    text: str
    width: int
    """The columns that the text takes up. Some characters take two."""

    @property
    def box(self) -> Region:
        return Region.box(self.column, self.row, self.width, 1)


def lay_out_labels(world: World, port: Viewport, character: Size) -> list[LabelLine]:
    """Lay out the labels that are in view, each centred on its cell. One that would run into another is left out.

    `character` is the size of one of the terminal's characters, in the picture's pixels.
    """
    if not (isinstance(world, PatternWorld) and world.labels):
        return []
    from rich.cells import cell_len, set_cell_size

    columns = port.size.width // character.width
    rows = port.size.height // character.height
    is_taken = np.zeros((rows, columns), bool)
    words = []
    for label in world.labels:
        x, y = port.pixel_at(label.x, label.y)
        x += port.cell.width // 2
        y += port.cell.height // 2
        if not (0 <= x < port.size.width and 0 <= y < port.size.height):
            continue
        width = min(columns, max(map(cell_len, label.lines)))
        lines = label.lines[:rows]
        height = len(lines)
        left = min(max(0, round(x / character.width - width / 2)), columns - width)
        top = min(max(0, y // character.height - (height - 1) // 2), rows - height)
        if is_taken[top : top + height, left : left + width].any():
            continue
        is_taken[top : top + height, max(0, left - 1) : left + width + 1] = True  # With a space on each side.
        for row, line in enumerate(lines, top):
            text = set_cell_size(line, min(width, cell_len(line)))
            if text:
                words.append(LabelLine(left + (width - cell_len(text)) // 2, row, text, cell_len(text)))
    return words


def draw_labels(picture: Picture, words: list[LabelLine], character: Size) -> Picture:
    """Draw labels into the pixels, for an image that is printed and so cannot have text laid over it."""
    if not words:
        return picture
    from PIL import Image, ImageDraw, ImageFont

    font = ImageFont.load_default(max(MIN_FONT_PIXELS, FONT_SHARE * character.height))
    mask = Image.new("1", picture.size)
    for column, row, text, width in words:
        middle = (column + width / 2) * character.width, (row + 0.5) * character.height
        ImageDraw.Draw(mask).text(middle, text, fill=1, font=font, anchor="mm")
    return picture._replace(pixels=np.where(np.asarray(mask), np.uint32(LABEL_COLOUR), picture.pixels))
