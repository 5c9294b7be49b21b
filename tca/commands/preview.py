"""`tca preview`: one fitted frame and a caption, for people and for file managers."""

import os
import shutil
import signal
import sys
import time
from argparse import Namespace
from typing import Self

from tca.commands.options import checked, from_file, generated, seed_of, size_of
from tca.commands.progress import advance
from tca.experiment.pace import Metronome, pace_of
from tca.experiment.simulation import Simulation
from tca.formats.document import Document
from tca.render.depth import DEPTHS, Depth
from tca.render.facts import facts_of
from tca.render.halfblocks import encode
from tca.render.look import look_of
from tca.render.pacing import Quality
from tca.render.views import draw
from tca.sim.errors import TcaError, printable
from tca.sim.parameters import Choice, Integer, Real
from tca.sim.recipe import Recipe, world_size
from tca.sim.world import Size, World
from tca.terminal import chosen_depth, depth_from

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
        return chosen_depth(choice)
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


class _Playing:
    """Keeps the cursor hidden while frames are drawn in place, and gives it back however that stops."""

    def __init__(self) -> None:
        self._is_terminal = sys.stdout.isatty()
        self._rows_drawn = 0

    def __enter__(self) -> Self:
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
            signal.signal(number, signal.default_int_handler)
        self._is_resized = self._must_suspend = False
        signal.signal(signal.SIGWINCH, lambda *_: setattr(self, "_is_resized", True))
        if signal.getsignal(signal.SIGTSTP) != signal.SIG_IGN:
            signal.signal(signal.SIGTSTP, lambda *_: setattr(self, "_must_suspend", True))
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_terminal:
            print("\x1b[m\x1b[?25h", flush=True)
        self._rows_drawn = 0

    def show(self, rows: list[str]) -> None:
        if self._must_suspend:
            self.__exit__()
            signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            os.kill(os.getpid(), signal.SIGTSTP)
            self.__enter__()
        if not self._rows_drawn:
            start = "\x1b[?25l" if self._is_terminal else ""
        elif self._is_resized or not self._is_terminal:
            # A resize may have wrapped the old rows. A previewer has no cursor, but starts afresh at each clearing.
            start = "\x1b[2J\x1b[H"
        else:
            start = f"\r\x1b[{self._rows_drawn - 1}A" if self._rows_drawn > 1 else "\r"
        self._rows_drawn, self._is_resized = len(rows), False
        print(start + "\n".join(rows), end="\x1b[K" if self._is_terminal else "\n", flush=True)


def _play(simulation: Simulation, recipe: Recipe, depth: Depth, options: Namespace) -> None:
    fps, seconds = checked(options, "fps", Integer(15, 1, 60)), checked(options, "duration", Real(1e9, 0, 1e9))
    metronome, end = Metronome(), time.monotonic() + seconds
    with _Playing() as screen:
        while True:
            due = time.monotonic() + 1 / fps
            screen.show(_frame(simulation.world, recipe, _room(options), depth, compiled=True))
            if due > end or recipe.rule.fault:
                break
            time.sleep(max(0, due - time.monotonic()))
            metronome.advance([simulation], recipe, 0.5 / fps)


def main(options: Namespace) -> None:
    room, depth, seed = _room(options), _depth(options), seed_of(options)
    steps = checked(options, "steps", Integer(0, 0, 10**60))
    sizeless = Namespace(**vars(options) | {"size": None})
    if options.file:
        document = from_file(options.file, sizeless, seed, fits=True)
    elif recipe := generated(sizeless, seed, world_size(*room)):
        document = Document("", (recipe,))
    else:
        raise TcaError("there is nothing to preview: name a file, a --rule or a --preset")
    recipe, simulation = document.recipes[0], Simulation(document.histories[0])
    if simulation.refusal:
        raise simulation.refusal.error
    if options.steps is None and not recipe.origin:
        steps = pace_of(recipe, "head_start")
    advance(simulation, 0 if recipe.rule.fault else steps)
    if options.play:
        _play(simulation, recipe, depth, options)
    else:
        print("\n".join(_frame(simulation.world, recipe, room, depth, compiled=False)))
