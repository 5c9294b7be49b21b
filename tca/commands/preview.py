"""`tca preview`: one fitted frame and a caption, for people and for file managers."""

import os
import shutil
import signal
import sys
import time
from argparse import ArgumentParser, Namespace
from typing import Self

from tca.commands.options import (
    ABOUT_COLOURS,
    ABOUT_FPS,
    add_flag,
    add_pane,
    add_recipe,
    add_size,
    add_steps,
    add_value,
    choices_of,
)
from tca.commands.panes import Panes
from tca.commands.progress import progress_bar
from tca.errors import TcaError, printable
from tca.experiment.playback import Playback, StepTimer
from tca.experiment.simulation import Simulation
from tca.render.facts import facts_of
from tca.render.picture import Past
from tca.render.views import draw
from tca.sim.discrete.pattern import is_endless
from tca.sim.parameters import Choice, Integer, Real
from tca.sim.recipe import Recipe, world_size
from tca.sim.world import Size, World
from tca.terminal.depth import DEPTHS, Depth
from tca.terminal.detection import chosen_depth, depth_from
from tca.terminal.encoder import Encoder
from tca.terminal.encoders import encoder_for
from tca.user.choices import Choices

LARGEST = Size(2000, 1000)


def _room(size: Size | int | None) -> Size:
    """Columns and rows of text."""
    columns, rows = shutil.get_terminal_size()
    fzf = [os.environ.get(f"FZF_PREVIEW_{name}", "") for name in ("COLUMNS", "LINES")]
    usual = Size(*map(int, fzf)) if all(map(str.isdecimal, fzf)) else Size(columns, rows - sys.stdout.isatty())
    room = Choices(size=size).size_or(Size(max(1, usual.width), max(1, usual.height)))
    if room.width > LARGEST.width or room.height > LARGEST.height:
        raise TcaError(f"--size: a preview has at most {LARGEST.width} columns and {LARGEST.height} rows")
    return room


def _depth(choice: str | None) -> Depth:
    if choice:
        return chosen_depth(choice)
    if sys.stdout.isatty():
        return depth_from(os.environ)
    # A pipe leads to a file manager, which wants colour and may garble truecolor.
    return Depth.MONO if os.environ.get("NO_COLOR") else Depth.INDEXED


def _caption(world: World, recipe: Recipe, width: int) -> str:
    rule = recipe.rule
    parts = [
        recipe.title,
        *([rule.title] if rule.title != recipe.title else []),
        *facts_of(world),
        *(["cannot be run"] if rule.fault else []),
    ]
    # The name is shortened first, since whoever asked for the file knows it already.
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


def _rows(world: World, room: Size, encoder: Encoder, past: Past, clock: float | None) -> tuple[list[str], Past]:
    """A still picture has no `clock`."""
    caption, size = _caption(world, world.recipe, room.width), encoder.pixels(room.width, room.height - 1)
    if not size.height:
        return [caption], past
    picture = draw(world, size, {**world.recipe.look, "follow": is_endless(world)}, past, clock or 0)
    return [*encoder.rows(encoder.codes(picture), compiled=clock is not None), caption], picture.past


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


def _play(simulation: Simulation, encoder: Encoder, fps: int, size: Size | int | None, seconds: float) -> None:
    from tca.terminal.scheduler import FrameScheduler

    scheduler = FrameScheduler(encoder, fps)
    timer, past, began = StepTimer(), Past(), time.monotonic()
    with _Playing() as screen:
        while scheduler.begin(now := time.monotonic(), print):
            rows, past = _rows(simulation.world, _room(size), scheduler.encoder, past, now - began)
            screen.show(rows)
            if now + 1 / scheduler.fps > began + seconds or simulation.world.recipe.rule.fault:
                break
            time.sleep(scheduler.seconds_to_wait(time.monotonic()))
            timer.advance([simulation], simulation.world.recipe, 0.5 / scheduler.fps)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?")
    add_recipe(parser)
    add_size(parser, "columns and rows of text")
    add_steps(parser)
    add_value(parser, "--colors", "DEPTH", Choice("", tuple(DEPTHS)), ABOUT_COLOURS)
    add_pane(parser)
    add_flag(parser, "--play", "animate it in place, until Ctrl-C")
    add_value(parser, "--fps", "N", Integer(15, 1, 60), ABOUT_FPS, default=15)
    add_value(parser, "--duration", "S", Real(1e9, 0, 1e9), "seconds until it exits", default=1e9)


def main(options: Namespace) -> None:
    room, encoder = _room(options.size), encoder_for(_depth(options.colors))
    if not options.file and options.rule is None and options.preset is None:
        raise TcaError("there is nothing to preview: name a file, a --rule or a --preset")
    choices = choices_of(options, pane=options.pane)
    world = Panes.of(options.file or None, choices, world_size(encoder.pixels(*room)), fits=True).worlds[0]
    recipe, steps = world.simulation.world.recipe, options.steps or 0
    if options.steps is None and not (recipe.origin or world.generation):
        steps = Playback.of(recipe).head_start
    with progress_bar("Running") as show:
        world.step(0 if recipe.rule.fault else steps, show)
    if options.play:
        _play(world.simulation, encoder, options.fps, options.size, options.duration)
    else:
        print("\n".join(_rows(world.simulation.world, room, encoder, Past(), None)[0]))
