"""`tca preview` of several files: rows of small pictures, each over its name."""

import math
import sys
from collections.abc import Sequence

from tca.commands.shared.frames import columns_in, fitted, picture_of, sharpest_text
from tca.errors import TcaError, located, printable
from tca.files.discovery import Found, everything_in
from tca.files.options import OpenOptions
from tca.render.facts import facts_of
from tca.render.picture_grid import sheet
from tca.sim.geometry.region import Region
from tca.sim.world import Size, World
from tca.terminal.encoder import Encoder
from tca.terminal.fzf import is_in_fzf

NARROWEST, GAP = 24, 2
"""In columns."""


def _world(found: Found, open_options: OpenOptions, steps: int) -> World:
    document = found.open(open_options, fits=True)
    with located(printable(found.path)):
        world = document.recipes[document.focus].create()
        world.step(0 if world.recipe.rule.fault else steps)
    return world


def _pictures(worlds: Sequence[World | None], tile: Size, encoder: Encoder, may_use_dots: bool) -> str:
    """Side by side. A file that failed leaves a gap."""
    if encoder.medium.is_image:
        step = encoder.pixels(tile.width + GAP, 0).width
        size = encoder.pixels(*tile)
        pictures = [
            (Region.box(i * step, 0, *size), picture_of(each, tile, encoder)) for i, each in enumerate(worlds) if each
        ]
        whole = encoder.pixels(len(worlds) * (tile.width + GAP) - GAP, tile.height)
        return encoder.printed(encoder.codes(sheet(pictures, whole)))

    def rows(world: World | None) -> list[str]:
        if not world:
            return [" " * tile.width] * tile.height
        own = sharpest_text(encoder, world, tile) if may_use_dots else encoder
        return own.rows(own.codes(picture_of(world, tile, own)), compiled=False)

    return "\n".join((" " * GAP).join(parts) for parts in zip(*map(rows, worlds), strict=True))


def _line(texts: Sequence[str], width: int) -> str:
    parts = (fitted(printable(text), width) for text in texts)
    return "".join(part + " " * (width + GAP - columns_in(part)) for part in parts).rstrip()


def _facts(world: World | None) -> str:
    if not world:
        return "cannot be opened"
    size, *_ = facts_of(world)
    return f"{size} · {world.recipe.rule.title}"


def print_sheet(
    paths: Sequence[str], open_options: OpenOptions, steps: int, encoder: Encoder, room: Size, may_use_dots: bool
) -> int:
    """Each row is printed as soon as it is drawn. Returns the exit status, which is 1 if any file failed."""
    files = everything_in(paths)
    faults = []
    columns = max(1, min(len(files), (room.width + GAP) // (NARROWEST + GAP), math.ceil(math.sqrt(2 * len(files)))))
    width = (room.width + GAP) // columns - GAP
    tile = Size(width, max(1, min(width // 3, room.height - 2)))
    if encoder.medium.is_image and is_in_fzf():  # An image past the end of the preview would scroll all of fzf.
        files = files[: columns * max(1, (room.height + 1) // (tile.height + 3))]
    for first in range(0, len(files), columns):
        row = files[first : first + columns]
        worlds = list[World | None]()
        for found in row:
            try:
                worlds.append(_world(found, open_options, steps))
            except TcaError as error:
                worlds.append(None)
                faults.append(str(error))
        print("\n" if first else "", _pictures(worlds, tile, encoder, may_use_dots), sep="")
        print(
            _line([found.name for found in row], width), _line(list(map(_facts, worlds)), width), sep="\n", flush=True
        )
    for fault in faults:
        print("tca:", printable(fault), file=sys.stderr)
    return 1 if faults else 0
