"""The peer of the lab's drawing: the same lab, with each pane drawn by Textual's plain `render_line`."""

from itertools import groupby

from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.widget import Widget

from tca import cli
from tca.screens import frame
from tca.screens.tile import Tile


def render_line(tile, y):
    y -= tile.size.height - tile.picture_size.height // 2
    if not tile.frame or not 0 <= y < len(tile.frame.strips):
        return Strip.blank(tile.size.width)
    runs = groupby(zip(*tile.frame.strips[y].tolist(), strict=True))
    return Strip(
        Segment("▀" * len(list(run)), Style.from_color(*(Color.from_rgb(*pixel.to_bytes(3)) for pixel in pixels)))
        for pixels, run in runs
    )


if __name__ == "__main__":
    frame.encode = lambda codes, depth: [""] * (len(codes) // 2)
    frame.PixelStrip = lambda codes, depth, text: codes
    Tile.render_lines, Tile.render_line = Widget.render_lines, render_line
    cli.main()
