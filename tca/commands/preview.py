"""`tca preview`: one fitted frame and a caption, for people and for file managers."""

import os
import shutil
import signal
import sys
import time
from argparse import Namespace
from dataclasses import replace

from tca.commands.options import checked, from_file, generated, seed_of, size_of
from tca.commands.progress import advance
from tca.render.depth import DEPTHS, Depth
from tca.render.facts import facts_of
from tca.render.halfblocks import encode
from tca.render.look import look_of
from tca.render.pacing import Quality
from tca.render.views import draw
from tca.sim.errors import TcaError, printable
from tca.sim.pace import Metronome, pace_of
from tca.sim.parameters import Choice, Integer, Real
from tca.sim.recipe import Recipe, world_size
from tca.sim.world import Size, World
from tca.terminal import depth_from

LARGEST = Size(2000, 1000)


def _room(options: Namespace) -> Size:
    """Columns and rows of text."""
    columns, rows = shutil.get_terminal_size()
    fzf = [os.environ.get(f"FZF_PREVIEW_{name}", "") for name in ("COLUMNS", "LINES")]
    usual = Size(*map(int, fzf)) if all(map(str.isdecimal, fzf)) else Size(columns, rows - sys.stdout.isatty())
    room = size_of(options, Size(max(1, usual.width), max(1, usual.height)))
    if room.width > LARGEST.width or room.height > LARGEST.height:
        raise TcaError(f"--size: a preview has at most {LARGEST.width} columns and {LARGEST.height} rows")
    return room


def _depth(options: Namespace) -> Depth:
    if choice := checked(options, "colors", Choice("", tuple(DEPTHS))):
        return DEPTHS[choice]
    if sys.stdout.isatty():
        return depth_from(os.environ)
    # A pipe leads to a file manager, which wants colour and may garble truecolor.
    return Depth.MONO if os.environ.get("NO_COLOR") else Depth.INDEXED


def _caption(world: World, recipe: Recipe, width: int) -> str:
    rule = recipe.rule
    parts = [
        recipe.title,
        *[rule.title] * (rule.title != recipe.title),
        *facts_of(world),
        *["cannot be run"] * bool(rule.fault),
    ]
    # The name gives way first, since whoever asked for the file knows it.
    rest = "".join(f" · {part if len(part) < 32 else part[:30] + '…'}" for part in parts[1:])
    return _fitted(_fitted(printable(parts[0]), max(12, width - len(rest))) + rest, width)


def _fitted(text: str, width: int) -> str:
    def cells(part: str) -> int:
        return len(part) if part.isascii() else sum(2 if ord(char) > 0x2E7F else 1 for char in part)

    if cells(text) <= width:
        return text
    text = text[:width]
    while text and cells(text) >= width:
        text = text[:-1]
    return f"{text}…"


def _frame(world: World, recipe: Recipe, room: Size, depth: Depth, compiled: bool) -> list[str]:
    look = look_of(recipe) | {"follow": world.is_endless, "clock": time.monotonic() * compiled}
    size = Size(room.width, 2 * (room.height - 1))
    rows = encode(Quality(depth).codes(draw(world, look, size)), depth, compiled=compiled) if size.height else []
    return [*rows, _caption(world, recipe, room.width)]


def _play(world: World, recipe: Recipe, room: Size, depth: Depth, options: Namespace) -> None:
    fps, seconds = checked(options, "fps", Integer(15, 1, 60)), checked(options, "duration", Real(1e9, 0, 1e9))
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    # A previewer cannot move the cursor, but starts afresh at each clearing of the screen.
    rewind = f"\r\x1b[{room.height - 1}A" if sys.stdout.isatty() else "\x1b[2J\x1b[H"
    hide, show = ("\x1b[?25l", "\x1b[m\x1b[?25h") if sys.stdout.isatty() else ("", "")
    metronome, end, start = Metronome(), time.monotonic() + seconds, hide
    try:
        while True:
            due = time.monotonic() + 1 / fps
            print(
                start + "\n".join(_frame(world, recipe, room, depth, compiled=True)),
                end="\x1b[K" if show else "\n",
                flush=True,
            )
            if due > end or recipe.rule.fault:
                break
            time.sleep(max(0, due - time.monotonic()))
            metronome.advance([world], recipe, 0.5 / fps)
            start = rewind if room.height > 1 else "\r"
    finally:
        print(show, end="\n" * bool(show), flush=True)


def main(options: Namespace) -> None:
    room, depth, seed = _room(options), _depth(options), seed_of(options)
    steps = checked(options, "steps", Integer(0, 0, 10**60))
    sizeless = Namespace(**vars(options) | {"size": None})
    recipe = (
        from_file(options.file, sizeless, seed).recipes[0]
        if options.file
        else generated(sizeless, seed, world_size(*room))
    )
    if recipe is None:
        raise TcaError("there is nothing to preview: name a file, a --rule or a --preset")
    world = recipe.create()
    if options.steps is None and not recipe.origin:
        steps = pace_of(recipe, "head_start")
    advance(world, 0 if recipe.rule.fault else steps)
    if recipe.origin and recipe.rule.ndim == 2 and "detail" not in str(options.set):
        recipe = replace(recipe.with_look(detail=0))
    if options.play:
        _play(world, recipe, room, depth, options)
    else:
        print("\n".join(_frame(world, recipe, room, depth, compiled=False)))
