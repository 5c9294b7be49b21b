"""Everything that depends on how Textual works inside. pyproject.toml bounds its version for this file.

There are three things: a strip that holds pixels, a driver that shares the terminal with the frame pacer, and some
functions that use Textual's private attributes. A *strip* is Textual's name for one row of a widget, and the *pacer*
keeps frames from queueing on a slow link to the terminal.
"""

import codecs
import os
import select
import signal
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import pairwise
from time import monotonic
from typing import Any, cast

from rich.console import Console
from rich.segment import Segment
from rich.text import Text
from textual import events
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver
from textual.screen import Screen
from textual.strip import Strip
from textual.widgets._toast import Toast
from textual.worker import WorkerFailed

from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.terminal.charset import encode_for_terminal
from tca.terminal.encoder import Encoder
from tca.terminal.layouts import asking_for_base_keys, with_latin_shortcuts
from tca.terminal.replies import ReplyFilter
from tca.terminal.scheduler import FrameScheduler

STDOUT = 1
ESCAPE = b"\x1b"
LEAVE_ALTERNATE_SCREEN = "\x1b[?1049l"
CLEAR_SCREEN = "\x1b[m\x1b[2J\x1b[H"
"""The escapes that reset the colours, erase everything, and move the cursor to the top left."""

READ_BYTES = 65_536
POLL_SECONDS = 0.05
"""The input thread waits this long for input before it checks whether the lab is closing."""
ESCAPE_KEY_SECONDS = 0.02
"""An escape that nothing follows within this time is taken to be the key, rather than the start of a sequence."""
UNFINISHED_SEQUENCE_SECONDS = 1
"""Any longer start of a sequence is held back for this long, in case the link has split it."""


class PixelStrip(Strip):
    """A row of a picture that is already encoded.

    The compositor only ever cuts a widget's strips and renders them, so this does just that, and skips
    the caches that make a `Strip` slow to build. Anything else that asks, such as the mouse, sees blanks.
    """

    __slots__ = ("_codes", "_encoder", "_text")

    def __init__(self, codes: Array, encoder: Encoder, text: str | None = None) -> None:
        """Hold the codes of one row of characters. `text` is what they encode to, if that is known already."""
        self._codes = codes
        self._encoder = encoder
        self._text = text
        self._cell_length = codes.shape[1] // encoder.pixels_per_character.width

    def __getattr__(self, name: str) -> object:
        # `Strip.__init__` never ran, so whatever it would have set is taken from a blank strip of the same length.
        return getattr(Strip([Segment(" " * self.cell_length)], self.cell_length), name)

    def crop(self, start: int, end: int | None = None) -> Strip:
        if end is None:
            end = self.cell_length
        if start <= 0 and end >= self.cell_length:
            return self
        start = max(0, start)
        return PixelStrip(self._encoder.area(self._codes, Region.box(start, 0, end - start, 1)), self._encoder)

    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        ends = [cut for cut in cuts if cut <= self.cell_length]
        return [self.crop(start, end) for start, end in pairwise([0, *ends])]

    def render(self, console: Console) -> str:
        if self._text is None:
            (self._text,) = self._encoder.rows(self._codes)
        return self._text


class _TerminalFile:
    """The terminal, as a file that stays quiet once the terminal has gone."""

    def write(self, text: str) -> None:
        unwritten = memoryview(encode_for_terminal(text))
        with suppress(OSError):
            while unwritten:
                bytes_written = os.write(STDOUT, unwritten)
                unwritten = unwritten[bytes_written:]

    def flush(self) -> None:
        pass


def paced_driver(scheduler: FrameScheduler, replies: ReplyFilter, on_reply: Callable[[], None]) -> type[LinuxDriver]:
    """Make the class of Textual's driver. Textual makes the instance itself, so these are passed in by a closure.

    After each frame the lab asks the terminal where its cursor is, and the answer shows that the frame has arrived.
    The driver gives those answers to the scheduler's pacer, and then calls `on_reply` on the input thread.
    """
    pacer = scheduler.pacer
    can_suspend = signal.getsignal(signal.SIGTSTP) != signal.SIG_IGN

    class PacedDriver(LinuxDriver):
        """Hands the terminal's replies to the pacer, and waits for the last of them before letting go."""

        _is_stopped = False

        def start_application_mode(self) -> None:
            self._file = _TerminalFile()  # type: ignore[assignment]
            super().start_application_mode()  # type: ignore[no-untyped-call]
            if self._writer_thread:
                self.write(pacer.begin_session(monotonic()))

        def write(self, data: str) -> None:
            data = asking_for_base_keys(data)
            if data == LEAVE_ALTERNATE_SCREEN:
                # GNU screen has no second screen to leave, so the last frame would stay behind.
                data = scheduler.best.erase + CLEAR_SCREEN + data
            super().write(data)

        def _is_reading_input(self) -> bool:
            return bool(self._key_thread and self._key_thread.is_alive())

        def _sigtstp_application(self, *details: object) -> None:
            if can_suspend:
                self._is_stopped = True
                super()._sigtstp_application(*details)

        def _sigcont_application(self, *details: object) -> None:
            # `timeout` sends this signal along with the one that ends the program, which must not start it again.
            if self._is_stopped:
                super()._sigcont_application(*details)
                self._is_stopped = not self._is_reading_input()  # If resumed in the background, it has stopped again.

        def disable_input(self) -> None:
            if self._is_reading_input():
                pacer.drain()  # A reply that came any later would be typed into the shell.
            super().disable_input()

        def run_input_thread(self) -> None:
            # Textual's own loop spins when the terminal goes away, and fails on bytes that are not UTF-8.
            parser = XTermParser()
            decode = codecs.getincrementaldecoder("utf-8")("replace").decode
            last_read_at = 0.0
            while not self.exit_event.is_set():
                typed = b""
                cursor_reports = 0
                timeout = ESCAPE_KEY_SECONDS if replies.held else POLL_SECONDS
                readable, _, _ = select.select([self.fileno], [], [], timeout)
                if readable:
                    data = self._read_input()
                    if not data:  # The terminal has gone.
                        pacer.forget_unanswered()
                        os.kill(os.getpid(), signal.SIGHUP)
                        return
                    typed, cursor_reports = replies.feed(data)
                    last_read_at = monotonic()
                elif replies.held == ESCAPE or monotonic() - last_read_at > UNFINISHED_SEQUENCE_SECONDS:
                    typed = replies.flush()
                cursor_reports += self._post_events(parser, with_latin_shortcuts(decode(typed)))
                for _ in range(cursor_reports):
                    pacer.record_reply(monotonic())
                    on_reply()

        def _read_input(self) -> bytes:
            try:
                return os.read(self.fileno, READ_BYTES)
            except OSError:
                return b""

        def _post_events(self, parser: XTermParser, text: str) -> int:
            """Parse input, and post its events to the app. Reports of the cursor are only counted, and returned."""
            messages = list(parser.feed(text)) if text else []
            messages += parser.tick()
            cursor_reports = 0
            for message in messages:
                if isinstance(message, events.CursorPosition):
                    cursor_reports += 1
                else:
                    self.process_message(message)
            return cursor_reports

    return PacedDriver


def write(app: App[Any], text: str) -> None:
    """Send text straight to the terminal, as one update."""
    if app._driver and not app.is_headless:
        app._begin_update()
        app._driver.write(text)
        app._end_update()


def is_backed_up(app: App[Any]) -> bool:
    """Return whether output is waiting for the terminal to read it."""
    writer = getattr(app._driver, "_writer_thread", None)
    return writer is not None and not writer._queue.empty()


def is_laid_out(screen: Screen[Any]) -> bool:
    """Return whether every widget is where its region says, with no new layout still to come."""
    return not screen._layout_required


def overlays(screen: Screen[Any]) -> list[Region]:
    """Return the regions of the notifications and menus that lie over the panes."""
    widgets = screen._compositor.visible_widgets
    return [Region.box(*widget.region) for widget in widgets if isinstance(widget, Toast) or widget.layer == "menu"]


def explain_crashes_with(app: App[Any], explain: Callable[[BaseException], str]) -> None:
    """Have an error that ends the app leave one line in the terminal, rather than a traceback."""

    def report_crash() -> None:
        error = cast(Exception, app._exception)
        cause = error.error if isinstance(error, WorkerFailed) else error
        app.panic(Text(explain(cause)))

    app._fatal_error = report_crash  # type: ignore[method-assign]
