"""The peer of the lab's drawing: the same lab, with each pane drawn by Textual's plain `render_line`."""

from functools import cache
from itertools import groupby

from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.widget import Widget

from tca import cli
from tca.screens import internals
from tca.screens.board.tile import Tile
from tca.terminal.encoder import Encoder


@cache
def style(top, bottom):
    return Style.from_color(Color.from_rgb(*top.to_bytes(3)), Color.from_rgb(*bottom.to_bytes(3)))


def render_line(tile, y):
    y -= tile.size.height - tile.picture_size.height // 2
    if not tile.frame or not 0 <= y < len(tile.frame.codes) // 2:
        return Strip.blank(tile.size.width)
    runs = groupby(zip(*tile.frame.codes[2 * y : 2 * y + 2].tolist(), strict=True))
    return Strip([Segment("▀" * len(list(run)), style(*pixels)) for pixels, run in runs], tile.size.width)


if __name__ == "__main__":
    Encoder.update = lambda *arguments: [" "]
    internals.is_laid_out = lambda screen: False
    Tile.render_lines, Tile.render_line = Widget.render_lines, render_line
    cli.main()
