"""Lays several pictures out as a grid."""

import math
from collections.abc import Sequence

from tca.render.colour import BACKDROP
from tca.render.picture import Picture
from tca.sim.geometry.region import Region
from tca.sim.world import Size


def grid_shape(count: int) -> tuple[int, int]:
    """Columns and rows."""
    columns = math.ceil(math.sqrt(count))
    return columns, math.ceil(count / columns)


def tiles(count: int, size: Size, gap: int) -> list[Region]:
    """Boxes that share out `size`, row by row. In a tiny size some are empty."""

    def cuts(length: int, parts: int) -> list[tuple[int, int]]:
        starts = [(length + gap) * part // parts for part in range(parts + 1)]
        return [(starts[part], max(0, starts[part + 1] - starts[part] - gap)) for part in range(parts)]

    columns, rows = grid_shape(count)
    boxes = [Region.box(x, y, w, h) for y, h in cuts(size.height, rows) for x, w in cuts(size.width, columns)]
    return boxes[:count]


def sheet(pictures: Sequence[tuple[Region, Picture]], size: Size) -> Picture:
    if len(pictures) == 1 and pictures[0][1].size == size:
        return pictures[0][1]
    canvas = Picture.filled(size, BACKDROP).pixels
    for ((x, y), (width, height)), picture in pictures:
        canvas[y : y + height, x : x + width] = picture.pixels
    return Picture(canvas)
