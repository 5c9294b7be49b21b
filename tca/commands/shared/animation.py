"""`tca preview --play`: animates a world in place, below the prompt."""

import os
import signal
import sys
import time
from collections.abc import Callable
from typing import Self

from tca.commands.shared.frames import caption, picture_of
from tca.experiment.playback import StepTimer
from tca.experiment.simulation import Simulation
from tca.render.picture import Past
from tca.sim.world import Size
from tca.terminal.encoder import Encoder
from tca.terminal.scheduler import FrameScheduler


class _Playing:
    """Keeps the cursor hidden while frames are drawn in place, and gives it back however that stops."""

    def __init__(self) -> None:
        self._is_terminal = sys.stdout.isatty()
        self._rows_drawn = 0
        self.is_interrupted = self._is_printing = False

    def _interrupt(self, *_: object) -> None:
        """Half an image would leave the terminal waiting for the rest, so a frame is always finished."""
        self.is_interrupted = True
        if not self._is_printing:
            raise KeyboardInterrupt

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
            signal.signal(number, self._interrupt)
        self._is_resized = self._must_suspend = False
        signal.signal(signal.SIGWINCH, lambda *_: setattr(self, "_is_resized", True))
        if signal.getsignal(signal.SIGTSTP) != signal.SIG_IGN:
            signal.signal(signal.SIGTSTP, lambda *_: setattr(self, "_must_suspend", True))
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_terminal:
            print("\x1b[m\x1b[?25h", flush=True)
        self._rows_drawn = 0

    def show(self, text: str, rows: int) -> None:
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
        self._rows_drawn = rows
        self._is_resized = False
        self._is_printing = True
        print(start + text, end="\x1b[K" if self._is_terminal else "\n", flush=True)
        self._is_printing = False


def play(simulation: Simulation, layout: Callable[[], tuple[Encoder, Size]], fps: int, seconds: float) -> None:
    """`layout` gives the encoder, and the columns and rows of the picture, for the terminal as it now is."""
    scheduler = FrameScheduler(layout()[0], fps)
    timer = StepTimer()
    past = Past()
    began = time.monotonic()
    with _Playing() as screen:
        while scheduler.begin(now := time.monotonic(), print):
            encoder, room = layout()
            world = simulation.world
            lines = []
            if room.height:
                picture = picture_of(world, room, encoder, past, now - began)
                past = picture.past
                lines = [encoder.printed(encoder.codes(picture), is_moving=True)]
            screen.show("\n".join([*lines, caption(world, room.width)]), room.height + 1)
            if screen.is_interrupted or now + 1 / scheduler.fps > began + seconds or world.recipe.rule.fault:
                break
            time.sleep(scheduler.seconds_to_wait(time.monotonic()))
            timer.advance([simulation], world.recipe, 0.5 / scheduler.fps)
    if screen.is_interrupted:
        raise KeyboardInterrupt
