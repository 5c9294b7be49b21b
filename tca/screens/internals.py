"""Everything that depends on how Textual works inside. pyproject.toml bounds its version for this file."""

import codecs
import os
import select
import signal
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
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
from tca.terminal.charset import encoded
from tca.terminal.encoder import Encoder
from tca.terminal.layouts import asking_for_places, with_latin_shortcuts
from tca.terminal.replies import ReplyFilter
from tca.terminal.scheduler import FrameScheduler


class PixelStrip(Strip):
    """A row of a picture that is already encoded.

    The compositor only ever cuts a widget's strips and renders them, so this does just that, and skips
    the caches that make a `Strip` slow to build. Anything else that asks, such as the mouse, sees blanks.
    """

    __slots__ = ("_codes", "_encoder", "_text")

    def __init__(self, codes: Array, encoder: Encoder, text: str | None = None) -> None:
        self._codes = codes
        self._encoder = encoder
        self._text = text
        self._cell_length = codes.shape[1] // encoder.cell.width

    def __getattr__(self, name: str) -> object:
        return getattr(Strip([Segment(" " * self.cell_length)], self.cell_length), name)

    def crop(self, start: int, end: int | None = None) -> Strip:
        if start <= 0 and (end is None or end >= self.cell_length):
            return self
        start, end = max(0, start), self.cell_length if end is None else end
        return PixelStrip(self._encoder.area(self._codes, Region.box(start, 0, end - start, 1)), self._encoder)

    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        ends = [cut for cut in cuts if cut <= self.cell_length]
        return [self.crop(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    def render(self, console: Console) -> str:
        if self._text is None:
            (self._text,) = self._encoder.rows(self._codes)
        return self._text


class _Terminal:
    """The terminal, as a file that stays quiet once the terminal has gone."""

    def write(self, text: str) -> None:
        data = memoryview(encoded(text))
        with suppress(OSError):
            while data:
                data = data[os.write(1, data) :]

    def flush(self) -> None:
        pass


def paced_driver(scheduler: FrameScheduler, replies: ReplyFilter, on_reply: Callable[[], None]) -> type[LinuxDriver]:
    pacer = scheduler.pacer
    can_suspend = signal.getsignal(signal.SIGTSTP) != signal.SIG_IGN

    class Driver(LinuxDriver):
        """Hands the terminal's replies to the pacer, and waits for the last of them before letting go."""

        _is_stopped = False

        def start_application_mode(self) -> None:
            self._file = _Terminal()  # type: ignore[assignment]
            super().start_application_mode()  # type: ignore[no-untyped-call]
            if self._writer_thread:
                self.write(pacer.opening(monotonic()))

        def write(self, data: str) -> None:
            data = asking_for_places(data)
            # GNU screen has no second screen to leave, so the last frame would stay behind.
            super().write(f"{scheduler.best.erase}\x1b[m\x1b[2J\x1b[H{data}" if data == "\x1b[?1049l" else data)

        def _sigtstp_application(self, *details: object) -> None:
            if can_suspend:
                self._is_stopped = True
                super()._sigtstp_application(*details)

        def _sigcont_application(self, *details: object) -> None:
            # `timeout` sends this signal along with the one that ends the program, which must not start it again.
            if self._is_stopped:
                super()._sigcont_application(*details)
                # Resumed in the background, it has stopped again.
                self._is_stopped = not (self._key_thread and self._key_thread.is_alive())

        def disable_input(self) -> None:
            if self._key_thread and self._key_thread.is_alive():
                pacer.drain()
            super().disable_input()

        def run_input_thread(self) -> None:
            # Textual's own loop spins when the terminal goes away, and fails on bytes that are not UTF-8.
            parser = XTermParser()
            decode = codecs.getincrementaldecoder("utf-8")("replace").decode
            heard_at = 0.0
            while not self.exit_event.is_set():
                keys = b""
                reports = 0
                if select.select([self.fileno], [], [], 0.02 if replies.held else 0.05)[0]:
                    data = b""
                    with suppress(OSError):
                        data = os.read(self.fileno, 65536)
                    if not data:
                        pacer.forget()
                        os.kill(os.getpid(), signal.SIGHUP)
                        return
                    keys, reports = replies.feed(data)
                    heard_at = monotonic()
                elif replies.held == b"\x1b" or monotonic() - heard_at > 1:  # A lone escape is most likely the key.
                    keys = replies.flush()
                text = with_latin_shortcuts(decode(keys))
                for message in (*(parser.feed(text) if text else ()), *parser.tick()):
                    if isinstance(message, events.CursorPosition):
                        reports += 1
                    else:
                        self.process_message(message)
                for _ in range(reports):
                    pacer.answered(monotonic())
                    on_reply()

    return Driver


def write(app: App[Any], text: str) -> None:
    """Straight to the terminal, as one update."""
    if app._driver and not app.is_headless:
        app._begin_update()
        app._driver.write(text)
        app._end_update()


def is_backed_up(app: App[Any]) -> bool:
    """Whether output is waiting for the terminal to read."""
    writer = getattr(app._driver, "_writer_thread", None)
    return writer is not None and not writer._queue.empty()


def is_laid_out(screen: Screen[Any]) -> bool:
    """Whether every widget is where its region says."""
    return not screen._layout_required


def overlays(screen: Screen[Any]) -> list[Region]:
    """The notifications and menus that lie over the panes."""
    widgets = screen._compositor.visible_widgets
    return [Region.box(*widget.region) for widget in widgets if isinstance(widget, Toast) or widget.layer == "menu"]


def on_crash(app: App[Any], explain: Callable[[BaseException], str]) -> None:
    """Have an error that ends the app leave one line in the terminal, rather than a traceback."""

    def leave() -> None:
        error = cast(Exception, app._exception)
        app.panic(Text(explain(error.error if isinstance(error, WorkerFailed) else error)))

    app._fatal_error = leave  # type: ignore[method-assign]
