"""`tca preview` of several files: rows of small pictures, each over its name."""

import math
import sys
from collections.abc import Sequence

from tca.commands.shared.frames import columns_in, cut_to_width, picture_of, sharpest_text
from tca.errors import TcaError, errors_located_at, printable
from tca.files.discovery import Openable, find_patterns_in
from tca.files.options import OpenOptions
from tca.render.facts import facts_of
from tca.render.picture_grid import paste_pictures
from tca.sim.geometry.region import Region
from tca.sim.world import Size, World
from tca.terminal.encoder import Encoder
from tca.terminal.fzf import is_in_fzf

MIN_TILE_COLUMNS = 24
GAP_COLUMNS = 2
TILE_COLUMNS_PER_ROW = 3
"""The shape of a tile. A character is about twice as tall as it is wide, so the picture is 3:2."""
CAPTION_ROWS = 2
"""A tile has its file's name under it, and then its size and rule."""


def _open_world(found: Openable, open_options: OpenOptions, steps: int) -> World:
    document = found.open(open_options, fits=True)
    with errors_located_at(printable(found.path)):
        world = document.recipes[document.focus].create()
        world.step(0 if world.recipe.rule.fault else steps)
    return world


def _row_as_image(worlds: Sequence[World | None], tile: Size, encoder: Encoder) -> str:
    """Draw worlds side by side in one image. A file that failed leaves a gap."""
    pitch_pixels = encoder.pixels(tile.width + GAP_COLUMNS, 0).width
    tile_pixels = encoder.pixels(*tile)
    pictures = [
        (Region.box(index * pitch_pixels, 0, *tile_pixels), picture_of(world, tile, encoder))
        for index, world in enumerate(worlds)
        if world
    ]
    row_pixels = encoder.pixels(len(worlds) * (tile.width + GAP_COLUMNS) - GAP_COLUMNS, tile.height)
    return encoder.printed(encoder.codes(paste_pictures(pictures, row_pixels)))


def _row_as_text(worlds: Sequence[World | None], tile: Size, encoder: Encoder, may_use_dots: bool) -> str:
    """Draw worlds side by side in characters. A file that failed leaves a gap.

    With `may_use_dots`, each world is drawn in braille if that would be sharper.
    """
    lines_by_tile = []
    for world in worlds:
        if world:
            tile_encoder = sharpest_text(encoder, world, tile) if may_use_dots else encoder
            codes = tile_encoder.codes(picture_of(world, tile, tile_encoder))
            lines_by_tile.append(tile_encoder.rows(codes, compiled=False))
        else:
            lines_by_tile.append([" " * tile.width] * tile.height)
    gap = " " * GAP_COLUMNS
    return "\n".join(gap.join(parts) for parts in zip(*lines_by_tile, strict=True))


def _caption_line(texts: Sequence[str], tile_width: int) -> str:
    """Set one text under each tile."""
    line = ""
    for text in texts:
        shown = cut_to_width(printable(text), tile_width)
        line += shown + " " * (tile_width + GAP_COLUMNS - columns_in(shown))
    return line.rstrip()


def _size_and_rule(world: World | None) -> str:
    if not world:
        return "cannot be opened"
    size, *_ = facts_of(world)
    return f"{size} · {world.recipe.rule.title}"


def _layout(file_count: int, room: Size) -> tuple[int, Size]:
    """Return the number of tiles in a row, and the columns and rows of text of one tile."""
    most_that_fit = (room.width + GAP_COLUMNS) // (MIN_TILE_COLUMNS + GAP_COLUMNS)
    twice_as_wide_as_tall = math.ceil(math.sqrt(2 * file_count))
    tiles_per_row = max(1, min(file_count, most_that_fit, twice_as_wide_as_tall))
    width = (room.width + GAP_COLUMNS) // tiles_per_row - GAP_COLUMNS
    height = max(1, min(width // TILE_COLUMNS_PER_ROW, room.height - CAPTION_ROWS))
    return tiles_per_row, Size(width, height)


def print_sheet(
    paths: Sequence[str], open_options: OpenOptions, steps: int, encoder: Encoder, room: Size, may_use_dots: bool
) -> int:
    """Print a contact sheet, each row as soon as it is drawn. Return the exit status, which is 1 if any file failed."""
    files = find_patterns_in(paths)
    tiles_per_row, tile = _layout(len(files), room)
    if encoder.medium.is_image and is_in_fzf():  # An image past the end of the preview would scroll all of fzf.
        rows_that_fit = (room.height + 1) // (tile.height + CAPTION_ROWS + 1)  # A blank line parts the rows.
        files = files[: tiles_per_row * max(1, rows_that_fit)]
    errors = []
    for first in range(0, len(files), tiles_per_row):
        row = files[first : first + tiles_per_row]
        worlds: list[World | None] = []
        for file in row:
            try:
                worlds.append(_open_world(file, open_options, steps))
            except TcaError as error:
                worlds.append(None)
                errors.append(str(error))
        if first:
            print()
        if encoder.medium.is_image:
            print(_row_as_image(worlds, tile, encoder))
        else:
            print(_row_as_text(worlds, tile, encoder, may_use_dots))
        print(_caption_line([file.name for file in row], tile.width))
        print(_caption_line([_size_and_rule(world) for world in worlds], tile.width), flush=True)
    for message in errors:
        print("tca:", printable(message), file=sys.stderr)
    return 1 if errors else 0
