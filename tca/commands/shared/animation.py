"""`tca preview --play`: animates a world in place, below the prompt.

An *encoder* turns a picture into text for the terminal. Each frame ends with a *probe*, a question that the terminal
answers once it has drawn the frame. The *pacer* uses those replies to keep frames from queueing on a slow link.
"""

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
from tca.terminal.charset import encode_for_terminal
from tca.terminal.detection import can_ask, key_by_key
from tca.terminal.encoder import Encoder
from tca.terminal.pacer import Pacer
from tca.terminal.replies import ReplyFilter
from tca.terminal.scheduler import FrameScheduler

MAX_DRAIN_SECONDS = 3
"""The longest wait at the end for the terminal's replies, which would otherwise land in the shell."""
DRAIN_POLL_SECONDS = 0.05
MAX_WAIT_SECONDS = 0.1
"""The longest sleep between frames, so that a signal is soon acted on."""
STEPPING_SHARE = 0.5
"""The share of a frame's time that may be spent on stepping the world."""
READ_BYTES = 4096

HIDE_CURSOR = "\x1b[?25l"
SHOW_CURSOR = "\x1b[?25h"
RESET_COLOURS = "\x1b[m"
CLEAR_SCREEN = "\x1b[2J\x1b[H"
CLEAR_REST_OF_LINE = "\x1b[K"


class _Screen:
    """The terminal while it is animated, as a context manager that restores it at the end.

    It draws frames in place with the cursor hidden, and passes the terminal's replies to the pacer.
    """

    def __init__(self, pacer: Pacer) -> None:
        self._pacer = pacer
        self._is_terminal = sys.stdout.isatty()
        self._replies = ReplyFilter()
        self._keyboard: int | None = None
        """The file descriptor on which replies arrive, or None if the terminal cannot be heard."""
        self._restoring = ExitStack()
        self._rows_drawn = 0
        self._is_resized = False
        self._must_suspend = False
        self._may_raise = False
        """True between writes, when a signal may end the animation at once."""
        self.is_interrupted = False

    def _note_resize(self, *_: object) -> None:
        self._is_resized = True

    def _note_suspend(self, *_: object) -> None:
        self._must_suspend = True

    def _interrupt(self, *_: object) -> None:
        """End the animation, but not in mid-frame: half an image would leave the terminal waiting for the rest."""
        self.is_interrupted = True
        if self._may_raise:
            self._may_raise = False
            raise KeyboardInterrupt

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
            signal.signal(number, self._interrupt)
        self._must_suspend = False
        signal.signal(signal.SIGWINCH, self._note_resize)
        if signal.getsignal(signal.SIGTSTP) != signal.SIG_IGN:
            signal.signal(signal.SIGTSTP, self._note_suspend)
        self._keyboard = self._restoring.enter_context(key_by_key()) if can_ask() else None
        if self._keyboard is not None:
            self.write(self._pacer.begin_session(monotonic()))
        return self

    def __exit__(self, *_: object) -> None:
        self._may_raise = False
        self._rows_drawn = 0
        with suppress(termios.error), self._restoring:  # The terminal may have gone.
            if self._is_terminal:
                print(RESET_COLOURS + SHOW_CURSOR, flush=True)
            deadline = monotonic() + MAX_DRAIN_SECONDS
            while self._keyboard is not None and self._pacer.expects_replies(monotonic()) and monotonic() < deadline:
                self.wait(DRAIN_POLL_SECONDS)

    def write(self, text: str) -> None:
        self._may_raise = False
        print(text, end="", flush=True)
        self._may_raise = True

    def wait(self, seconds: float) -> None:
        """Wait until the terminal replies, or the time is up."""
        if self._keyboard is None:
            sleep(seconds)
        elif select.select([self._keyboard], [], [], seconds)[0]:
            data = b""
            with suppress(OSError):
                data = os.read(self._keyboard, READ_BYTES)
            if not data:  # The terminal has gone.
                self._keyboard = None
                self.is_interrupted = True
            _, reply_count = self._replies.feed(data)
            for _ in range(reply_count):
                self._pacer.record_reply(monotonic())

    def suspend_if_asked(self) -> None:
        """After Ctrl-Z, restore the terminal and stop the process. This returns when the shell resumes it."""
        if self._must_suspend:
            self.__exit__()
            signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            os.kill(os.getpid(), signal.SIGTSTP)
            self.__enter__()

    def show(self, frame: str, rows: int, probe: str) -> None:
        """Draw a frame over the last one. `probe` asks the terminal for a reply, which shows that it has kept up."""
        text = self._move_to_start() + frame
        text += CLEAR_REST_OF_LINE if self._is_terminal else "\n"
        if self._keyboard is not None:
            text += probe
        self._rows_drawn = rows
        self._is_resized = False
        self.write(text)

    def _move_to_start(self) -> str:
        """Return the control codes that put the cursor where the next frame begins."""
        if not self._rows_drawn:
            return HIDE_CURSOR if self._is_terminal else ""
        if self._is_resized or not self._is_terminal:
            # A resize may have wrapped the old rows. A pipe to a previewer has no cursor to move, but the
            # previewer starts afresh whenever the screen is cleared.
            return CLEAR_SCREEN
        rows_up = self._rows_drawn - 1
        return f"\r\x1b[{rows_up}A" if rows_up else "\r"


def play(
    simulation: Simulation, layout: Callable[[], tuple[Encoder, Size]], fps: int, seconds: float, late_replies: int = 0
) -> None:
    """Animate a world for some seconds, or until a signal, which is raised as `KeyboardInterrupt`.

    `layout` gives the best encoder, and the columns and rows of the picture, for the terminal as it now is.
    `late_replies` is the number of replies that the terminal still owes to earlier questions, and that are ignored.
    """
    first_encoder, _ = layout()
    scheduler = FrameScheduler(first_encoder, fps, Pacer(late_replies=late_replies))
    timer = StepTimer()
    past = Past()
    start_time = monotonic()
    end_time = start_time + seconds
    last_encoder: Encoder | None = None  # It is None until a frame has been shown.

    def encode_frame(room: Size, now: float) -> tuple[str, Encoder]:
        """Draw and encode a frame, again with a cheaper encoder for as long as the scheduler finds it too large."""
        nonlocal past
        while True:
            encoder = scheduler.encoder
            frame = caption(simulation.world, room.width)
            if room.height:
                picture = picture_of(simulation.world, room, encoder, past, now - start_time)
                past = picture.past
                frame = encoder.printed(encoder.codes(picture), is_moving=True) + "\n" + frame
            if scheduler.accept(len(encode_for_terminal(frame)), now):
                return frame, encoder

    with _Screen(scheduler.pacer) as screen:
        while not screen.is_interrupted:
            screen.suspend_if_asked()
            now = monotonic()
            if last_encoder and now > end_time:
                break
            wait_seconds = scheduler.seconds_to_wait(now)
            if wait_seconds > 0:
                screen.wait(min(wait_seconds, MAX_WAIT_SECONDS))
                continue
            if not scheduler.begin(now, screen.write):
                continue
            if last_encoder:
                timer.advance([simulation], simulation.world.recipe, STEPPING_SHARE / scheduler.fps)
            best_encoder, room = layout()
            scheduler.change_to(best_encoder)
            frame, encoder = encode_frame(room, now)
            erase = last_encoder.erase if last_encoder and last_encoder.name != encoder.name else ""
            last_encoder = encoder
            probe = scheduler.sent(len(encode_for_terminal(frame)), monotonic())
            screen.show(erase + frame, room.height + 1, probe)
            is_last_frame = now + 1 / scheduler.fps > end_time
            if is_last_frame or simulation.world.recipe.rule.fault:
                break
    if screen.is_interrupted:
        raise KeyboardInterrupt
