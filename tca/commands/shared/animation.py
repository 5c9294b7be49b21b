"""`tca preview --play`: animates a world in place, below the prompt."""

import os
import select
import signal
import sys
import termios
from collections.abc import Callable
from contextlib import ExitStack, suppress
from time import monotonic, sleep
from typing import Self

from tca.commands.shared.frames import caption, picture_of
from tca.experiment.playback import StepTimer
from tca.experiment.simulation import Simulation
from tca.render.picture import Past
from tca.sim.world import Size
from tca.terminal.charset import encoded
from tca.terminal.detection import can_ask, key_by_key
from tca.terminal.encoder import Encoder
from tca.terminal.pacer import Pacer
from tca.terminal.replies import ReplyFilter
from tca.terminal.scheduler import FrameScheduler

MAX_DRAIN_SECONDS = 3
"""How long it waits at the end for replies that would otherwise land in the shell."""


class _Screen:
    """Draws frames in place with the cursor hidden, hears the terminal's replies, and restores it at the end."""

    def __init__(self, pacer: Pacer) -> None:
        self._pacer = pacer
        self._is_terminal = sys.stdout.isatty()
        self._replies = ReplyFilter()
        self._keyboard: int | None = None
        self._restoring = ExitStack()
        self._rows_drawn = 0
        self._is_resized = False
        self._must_suspend = False
        self._may_raise = False
        self.is_interrupted = False

    def _interrupt(self, *_: object) -> None:
        """Half an image would leave the terminal waiting for the rest, so a frame is always finished."""
        self.is_interrupted = True
        if self._may_raise:
            self._may_raise = False
            raise KeyboardInterrupt

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
            signal.signal(number, self._interrupt)
        self._must_suspend = False
        signal.signal(signal.SIGWINCH, lambda *_: setattr(self, "_is_resized", True))
        if signal.getsignal(signal.SIGTSTP) != signal.SIG_IGN:
            signal.signal(signal.SIGTSTP, lambda *_: setattr(self, "_must_suspend", True))
        self._keyboard = self._restoring.enter_context(key_by_key()) if can_ask() else None
        if self._keyboard is not None:
            self.write(self._pacer.opening(monotonic()))
        return self

    def __exit__(self, *_: object) -> None:
        self._may_raise = False
        self._rows_drawn = 0
        with suppress(termios.error), self._restoring:  # The terminal may have gone.
            if self._is_terminal:
                print("\x1b[m\x1b[?25h", flush=True)
            deadline = monotonic() + MAX_DRAIN_SECONDS
            while self._keyboard is not None and self._pacer.expects_replies(monotonic()) and monotonic() < deadline:
                self.wait(0.05)

    def write(self, text: str) -> None:
        self._may_raise = False
        print(text, end="", flush=True)
        self._may_raise = True

    def wait(self, seconds: float) -> None:
        """Until the terminal replies, or the time is up."""
        if self._keyboard is None:
            sleep(seconds)
        elif select.select([self._keyboard], [], [], seconds)[0]:
            data = b""
            with suppress(OSError):
                data = os.read(self._keyboard, 4096)
            if not data:
                self._keyboard = None
                self.is_interrupted = True
            for _ in range(self._replies.feed(data)[1]):
                self._pacer.answered(monotonic())

    def suspend_if_asked(self) -> None:
        if self._must_suspend:
            self.__exit__()
            signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            os.kill(os.getpid(), signal.SIGTSTP)
            self.__enter__()

    def show(self, frame: str, rows: int, probe: str) -> None:
        if not self._rows_drawn:
            start = "\x1b[?25l" if self._is_terminal else ""
        elif self._is_resized or not self._is_terminal:
            # A resize may have wrapped the old rows. A previewer has no cursor, but starts afresh at each clearing.
            start = "\x1b[2J\x1b[H"
        else:
            start = f"\r\x1b[{self._rows_drawn - 1}A" if self._rows_drawn > 1 else "\r"
        self._rows_drawn = rows
        self._is_resized = False
        self.write(
            start + frame + ("\x1b[K" if self._is_terminal else "\n") + (probe if self._keyboard is not None else "")
        )


def play(
    simulation: Simulation, layout: Callable[[], tuple[Encoder, Size]], fps: int, seconds: float, late_replies: int = 0
) -> None:
    """`layout` gives the best encoder, and the columns and rows of the picture, for the terminal as it now is."""
    scheduler = FrameScheduler(layout()[0], fps, Pacer(late_replies=late_replies))
    timer = StepTimer()
    past = Past()
    began = monotonic()
    shown: Encoder | None = None

    def frame_that_fits(room: Size, now: float) -> tuple[str, Encoder]:
        nonlocal past
        while True:
            encoder, lines = scheduler.encoder, []
            if room.height:
                picture = picture_of(simulation.world, room, encoder, past, now - began)
                past = picture.past
                lines = [encoder.printed(encoder.codes(picture), is_moving=True)]
            frame = "\n".join([*lines, caption(simulation.world, room.width)])
            if scheduler.accept(len(encoded(frame)), now):
                return frame, encoder

    with _Screen(scheduler.pacer) as screen:
        while not screen.is_interrupted:
            screen.suspend_if_asked()
            now = monotonic()
            if shown and now > began + seconds:
                break
            if (wait := scheduler.seconds_to_wait(now)) > 0:
                screen.wait(min(wait, 0.1))
            elif scheduler.begin(now, screen.write):
                if shown:
                    timer.advance([simulation], simulation.world.recipe, 0.5 / scheduler.fps)
                best, room = layout()
                scheduler.change_to(best)
                frame, encoder = frame_that_fits(room, now)
                erase = shown.erase if shown and shown.name != encoder.name else ""
                shown = encoder
                screen.show(erase + frame, room.height + 1, scheduler.sent(len(encoded(frame)), monotonic()))
                if now + 1 / scheduler.fps > began + seconds or simulation.world.recipe.rule.fault:
                    break
    if screen.is_interrupted:
        raise KeyboardInterrupt
