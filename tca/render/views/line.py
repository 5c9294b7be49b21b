"""The views of a one-dimensional world."""

import math
from typing import cast

import numpy as np

from tca.render.camera import Camera
from tca.render.colour import mix
from tca.render.picture import Drawing, Picture
from tca.render.shades import Shader, centred
from tca.render.viewport import Viewport, viewport
from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.sim.protocols import Spacetime
from tca.sim.world import Size, World

MARKER = 0x3DDC84


class Line:
    """The parts that the views are built from."""

    def __init__(self, drawing: Drawing) -> None:
        self.world = cast(Spacetime, drawing.world)
        self.camera = drawing.camera
        self.width, self.height = drawing.size
        self.shader, self.port = Shader(drawing), viewport(self.world, self.camera, drawing.size, drawing.medium)
        self.scale = float(self.port.across)

    def rows(self, count: int, newest: int = 0) -> Array:
        """Up to `count` rows, the last of them `newest` steps ago."""
        box = Region.box(self.port.x, 1 - newest - count, self.port.box.width, count) & self.world.extent
        values = self.world.window(box, self.shader.quantity)
        if self.camera.cells == "all" or box.width < 2:
            return values
        first = (box.x + (self.camera.cells == "odd")) % 2
        return values[:, first::2].take(np.arange(box.width) // 2, axis=1, mode="clip")

    def present(self) -> Array:
        return np.asarray(self.shader.resized(self.rows(1), self.scale, 1, Size(self.width, 1))[0])

    def history(self, height: int, is_oldest: bool = False) -> tuple[Array, int]:
        """The latest rows, or the oldest that are kept, newest last, and the number of rows drawn since the start."""
        # Time is squeezed as much as space is, by whole steps so that rows do not shimmer as they move.
        stride = max(1, min(round(self.scale), self.world.memory // height))
        repeat = max(1, round(1 / self.scale))
        count = math.ceil(height / repeat)
        newest = self.world.generation % stride
        skipped = max(0, (self.world.extent.height - 1 - newest) // stride + 1 - count) if is_oldest else 0
        values = self.rows(count * stride, min(newest + skipped * stride, self.world.extent.height - 1))
        values = np.pad(values, ((-len(values) % stride, 0), (0, 0)), "edge")
        pixels = self.shader.pixels(values, self.scale, stride, Size(self.width, height)).repeat(repeat, axis=0)
        pixels = pixels[:height] if is_oldest else pixels[-height:]
        drawn = (self.world.generation // stride + 1) * repeat
        return centred(pixels, Size(self.width, len(pixels)), self.shader.backdrop), drawn

    def scroll(self, height: int) -> Array:
        pixels, _ = self.history(height)
        return np.vstack([self.blank(height - len(pixels)), pixels])

    def blank(self, height: int) -> Array:
        return np.full((height, self.width), self.shader.backdrop, np.uint32)

    def plot(self, values: Array, height: int) -> Array:
        """A curve with soft edges, over a dim fill down to the floor."""
        radius = max(0.5, height / 120)
        level = radius + (1 - self.shader.fraction(values)) * max(0, height - 2 * radius)
        padded = np.concatenate([level[:1], level, level[-1:]])
        joints = (padded[:-1] + padded[1:]) / 2
        top = np.minimum(level, np.minimum(joints[:-1], joints[1:])) - radius
        bottom = np.maximum(level, np.maximum(joints[:-1], joints[1:])) + radius
        y = np.arange(height)[:, None]
        curve = np.clip(np.minimum(bottom, y + 1) - np.maximum(top, y), 0, 1)
        colours = self.shader.colours(values)
        fill = mix(np.asarray(np.uint32(self.shader.backdrop)), colours, np.where(y >= level, 0.3, 0))
        pixels = mix(fill, mix(colours, 0xFFFFFF, 0.45), curve**0.7)
        return centred(pixels, Size(self.width, height), self.shader.backdrop)

    def picture(self, *parts: Array) -> Picture:
        return Picture(np.vstack(parts), self.shader.ground)


def scroll(drawing: Drawing) -> Picture:
    """New rows arrive at the bottom."""
    line = Line(drawing)
    return line.picture(line.scroll(line.height))


def cycle_down(drawing: Drawing) -> Picture:
    """New rows sweep down the picture, over the old ones."""
    line = Line(drawing)
    pixels, drawn = line.history(line.height)
    canvas = line.blank(line.height)
    canvas[np.arange(drawn - len(pixels), drawn) % line.height] = pixels
    return line.picture(canvas)


def top(drawing: Drawing) -> Picture:
    """As in a textbook: the first row at the top. It scrolls only once that row is no longer kept."""
    line = Line(drawing)
    pixels, _ = line.history(line.height, is_oldest=True)
    return line.picture(pixels, line.blank(line.height - len(pixels)))


def wire(drawing: Drawing) -> Picture:
    """The present row, as a thick line."""
    line = Line(drawing)
    row = line.shader.colours(line.present())
    return line.picture(centred(np.tile(row, (max(1, line.height // 4), 1)), drawing.size, line.shader.backdrop))


def graph(drawing: Drawing) -> Picture:
    """The present row, as a curve."""
    line = Line(drawing)
    return line.picture(line.plot(line.present(), line.height))


def split(drawing: Drawing) -> Picture:
    """The history above, and the present row as a curve below."""
    line = Line(drawing)
    lower = int(0.3 * drawing.size.height + 0.5)
    return line.picture(line.scroll(line.height - lower), line.plot(line.present(), lower))


def watched_cell(world: World, camera: Camera, port: Viewport) -> int:
    return min(max(port.cell_at(int(camera.sample * (port.size.width - 1)), 0)[0], 0), world.extent.width - 1)


def point(drawing: Drawing) -> Picture:
    """The present row above, and one of its cells through time below."""
    line = Line(drawing)
    lower = drawing.size.height // 2
    above = line.plot(line.present(), line.height - lower)
    column = int(line.camera.sample * (line.width - 1))
    above[:, column] = MARKER
    x = watched_cell(line.world, line.camera, line.port)
    ago = (np.arange(line.width)[::-1] / line.camera.time_scale).astype(int)
    ago = ago[ago < line.world.extent.height]
    series = line.world.window(Region.box(x, -int(ago[0]), 1, int(ago[0]) + 1), line.shader.quantity)[-1 - ago, 0]
    return line.picture(above, line.plot(series, lower))
