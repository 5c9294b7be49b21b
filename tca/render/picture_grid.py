"""Lays several pictures out as a grid."""

import math
from collections.abc import Sequence
from itertools import pairwise

from tca.render.colour import BACKDROP
from tca.render.picture import Picture
from tca.sim.geometry.region import Region
from tca.sim.world import Size


def grid_shape(count: int) -> tuple[int, int]:
    """Choose the columns and rows of a nearly square grid with room for so many pictures."""
    columns = math.ceil(math.sqrt(count))
    return columns, math.ceil(count / columns)


def _divide(length: int, parts: int, gap: int) -> list[tuple[int, int]]:
    """Cut a length into nearly equal parts with gaps between them, and give the start and the length of each."""
    starts = [(length + gap) * part // parts for part in range(parts + 1)]
    return [(start, max(0, following - start - gap)) for start, following in pairwise(starts)]


def grid_boxes(count: int, size: Size, gap: int) -> list[Region]:
    """Share out a size among so many boxes, row by row. In a tiny size, some are empty."""
    columns, rows = grid_shape(count)
    boxes = []
    for y, height in _divide(size.height, rows, gap):
        for x, width in _divide(size.width, columns, gap):
            boxes.append(Region.box(x, y, width, height))
    return boxes[:count]


def paste_pictures(pictures: Sequence[tuple[Region, Picture]], size: Size) -> Picture:
    """Paste pictures into their boxes, on a backdrop of the given size."""
    if len(pictures) == 1:
        _, only = pictures[0]
        if only.size == size:
            return only
    canvas = Picture.filled(size, BACKDROP).pixels
    for box, picture in pictures:
        canvas[box.y : box.y + box.height, box.x : box.x + box.width] = picture.pixels
    return Picture(canvas)
