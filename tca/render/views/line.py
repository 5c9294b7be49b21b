"""The views of a one-dimensional world, which show its history as rows, its present as a curve, or both.

Such a world remembers its latest rows, and its y is time: 0 is now, and -1 is a step ago. A row's *age* is how many
steps ago it was the present.
"""

import math
from typing import cast

import numpy as np

from tca.render.camera import Camera
from tca.render.colour import MARKER_COLOUR, WHITE, mix
from tca.render.picture import Drawing, Picture
from tca.render.shades import Shader, centre
from tca.render.viewport import Viewport, viewport
from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.sim.protocols import Spacetime
from tca.sim.world import Size, World

SPLIT_GRAPH_SHARE = 0.3
"""The share of the split view's height that its graph takes."""
WIRE_SHARE = 0.25
"""The thickness of the wire view's line, as a share of the picture's height."""
GRAPH_ROWS_PER_RADIUS = 120
"""A graph's curve reaches one pixel above and below its middle for every so many rows of the graph."""
FILL_TINT = 0.3
"""How much of a value's colour the area under the curve has."""
CURVE_TINT = 0.45
"""How much white is mixed into the curve."""
COVERAGE_GAMMA = 0.7
"""A pixel that the curve partly covers is brightened by this power, so that a thin curve does not look dim."""


class LinePainter:
    """Draws the parts that the views of a 1D world are built from. Each part is as wide as the picture."""

    def __init__(self, drawing: Drawing) -> None:
        self.world = cast(Spacetime, drawing.world)
        self.camera = drawing.camera
        self.width, self.height = drawing.size
        self.shader = Shader(drawing)
        self.port = viewport(self.world, self.camera, drawing.size, drawing.medium)
        self._cells_per_pixel = float(self.port.across)

    def _read_rows(self, count: int, age_of_last: int = 0) -> Array:
        """Give the cells in view for up to `count` rows of the history, the last of them so many rows old."""
        box = Region.box(self.port.x, 1 - age_of_last - count, self.port.box.width, count) & self.world.extent
        values = self.world.window(box, self.shader.quantity)
        if self.camera.cells == "all" or box.width < 2:
            return values
        # Only the odd or the even cells are shown, and each takes the place of its neighbour too.
        parity = 1 if self.camera.cells == "odd" else 0
        chosen = values[:, (box.x + parity) % 2 :: 2]
        return chosen.take(np.arange(box.width) // 2, axis=1, mode="clip")

    def present_values(self) -> Array:
        """Give the present row's value at each column of pixels."""
        return np.asarray(self.shader.resize(self._read_rows(1), self._cells_per_pixel, 1, Size(self.width, 1))[0])

    def draw_history(self, height: int, from_oldest: bool = False) -> tuple[Array, int]:
        """Draw the latest rows, or the oldest that are kept, in up to `height` rows of pixels with the newest last.

        This also returns how many rows of pixels the whole history would take, from the start.
        """
        # Time is squeezed or stretched as much as space is, but by whole rows, so that moving rows do not shimmer.
        # A *line* is what is drawn as one: several rows in one row of pixels, or one row in several.
        rows_per_line = max(1, min(round(self._cells_per_pixel), self.world.memory // height))
        pixels_per_line = max(1, round(1 / self._cells_per_pixel))
        lines = math.ceil(height / pixels_per_line)
        oldest_age = self.world.extent.height - 1
        # Each line ends at a multiple of `rows_per_line` generations, so it holds the same rows in every picture.
        age_of_last = self.world.generation % rows_per_line
        if from_oldest:
            lines_kept = (oldest_age - age_of_last) // rows_per_line + 1
            age_of_last += max(0, lines_kept - lines) * rows_per_line
        values = self._read_rows(lines * rows_per_line, min(age_of_last, oldest_age))
        missing_from_first_line = -len(values) % rows_per_line
        values = np.pad(values, ((missing_from_first_line, 0), (0, 0)), "edge")

        pixels = self.shader.draw_values(values, self._cells_per_pixel, rows_per_line, Size(self.width, height))
        pixels = pixels.repeat(pixels_per_line, axis=0)
        pixels = pixels[:height] if from_oldest else pixels[-height:]
        total_height = (self.world.generation // rows_per_line + 1) * pixels_per_line
        return centre(pixels, Size(self.width, len(pixels)), self.shader.backdrop), total_height

    def draw_scrolling_history(self, height: int) -> Array:
        pixels, _ = self.draw_history(height)
        return np.vstack([self.draw_blank(height - len(pixels)), pixels])

    def draw_blank(self, height: int) -> Array:
        return np.full((height, self.width), self.shader.backdrop, np.uint32)

    def draw_curve(self, values: Array, height: int) -> Array:
        """Draw a value for each column as a curve with soft edges, over a dim fill down to the floor."""
        radius = max(0.5, height / GRAPH_ROWS_PER_RADIUS)
        curve_y = radius + (1 - self.shader.fraction(values)) * max(0, height - 2 * radius)
        # In each column, the curve reaches halfway to its height in the columns on either side.
        padded = np.concatenate([curve_y[:1], curve_y, curve_y[-1:]])
        halfway = (padded[:-1] + padded[1:]) / 2
        top = np.minimum(curve_y, np.minimum(halfway[:-1], halfway[1:])) - radius
        bottom = np.maximum(curve_y, np.maximum(halfway[:-1], halfway[1:])) + radius
        y = np.arange(height)[:, None]
        coverage = np.clip(np.minimum(bottom, y + 1) - np.maximum(top, y), 0, 1)

        colours = self.shader.colours(values)
        fill = mix(np.array(self.shader.backdrop, np.uint32), colours, np.where(y >= curve_y, FILL_TINT, 0))
        pixels = mix(fill, mix(colours, WHITE, CURVE_TINT), coverage**COVERAGE_GAMMA)
        return centre(pixels, Size(self.width, height), self.shader.backdrop)

    def stack(self, *parts: Array) -> Picture:
        """Make a picture of some parts, from the top down."""
        return Picture(np.vstack(parts), self.shader.ground)


def draw_scroll(drawing: Drawing) -> Picture:
    """Draw the history, with new rows arriving at the bottom."""
    painter = LinePainter(drawing)
    return painter.stack(painter.draw_scrolling_history(painter.height))


def draw_cycle_down(drawing: Drawing) -> Picture:
    """Draw the history, with new rows sweeping down the picture over the old ones."""
    painter = LinePainter(drawing)
    pixels, total_height = painter.draw_history(painter.height)
    canvas = painter.draw_blank(painter.height)
    canvas[np.arange(total_height - len(pixels), total_height) % painter.height] = pixels
    return painter.stack(canvas)


def draw_top(drawing: Drawing) -> Picture:
    """Draw the history as a textbook does, with its first row at the top. It scrolls once that is no longer kept."""
    painter = LinePainter(drawing)
    pixels, _ = painter.draw_history(painter.height, from_oldest=True)
    return painter.stack(pixels, painter.draw_blank(painter.height - len(pixels)))


def draw_wire(drawing: Drawing) -> Picture:
    """Draw the present row as a thick line."""
    painter = LinePainter(drawing)
    row = painter.shader.colours(painter.present_values())
    thickness = max(1, int(WIRE_SHARE * painter.height))
    return painter.stack(centre(np.tile(row, (thickness, 1)), drawing.size, painter.shader.backdrop))


def draw_graph(drawing: Drawing) -> Picture:
    """Draw the present row as a curve."""
    painter = LinePainter(drawing)
    return painter.stack(painter.draw_curve(painter.present_values(), painter.height))


def draw_split(drawing: Drawing) -> Picture:
    """Draw the history above, and the present row as a curve below."""
    painter = LinePainter(drawing)
    graph_height = int(SPLIT_GRAPH_SHARE * painter.height + 0.5)
    history = painter.draw_scrolling_history(painter.height - graph_height)
    return painter.stack(history, painter.draw_curve(painter.present_values(), graph_height))


def _watched_column(camera: Camera, width: int) -> int:
    return int(camera.sample * (width - 1))


def watched_cell(world: World, camera: Camera, port: Viewport) -> int:
    """Find the cell that the point view follows through time."""
    x, _ = port.cell_at(_watched_column(camera, port.size.width), 0)
    return min(max(x, 0), world.extent.width - 1)


def draw_point(drawing: Drawing) -> Picture:
    """Draw the present row as a curve above, and one of its cells through time below."""
    painter = LinePainter(drawing)
    world, camera = painter.world, painter.camera
    lower_height = painter.height // 2
    above = painter.draw_curve(painter.present_values(), painter.height - lower_height)
    above[:, _watched_column(camera, painter.width)] = MARKER_COLOUR

    ages = (np.arange(painter.width)[::-1] / camera.time_scale).astype(int)  # In rows, for each column of pixels.
    ages = ages[ages < world.extent.height]
    oldest = int(ages[0])
    x = watched_cell(world, camera, painter.port)
    column = world.window(Region.box(x, -oldest, 1, oldest + 1), painter.shader.quantity)[:, 0]
    return painter.stack(above, painter.draw_curve(column[-1 - ages], lower_height))
