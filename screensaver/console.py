"""Borrows the terminal, and gives it back as it was however the screensaver ends."""

import os
import select
import signal
import termios
import tty
from contextlib import suppress
from time import monotonic
from types import FrameType
from typing import Self

from tca.sim.world import Size
from tca.terminal.pacer import PROBE, Pacer
from tca.terminal.replies import ReplyFilter

KEYBOARD, SCREEN = 0, 1
ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[m\x1b[2J"
LEAVE = "\x18\x1b[m\x1b[2J\x1b[H\x1b[?7h\x1b[?25h\x1b[?1049l"
"""It cancels any sequence that was left half sent, and it clears, as GNU screen has no second screen to leave."""
MOUSE_ON, MOUSE_OFF = "\x1b[?1003h\x1b[?1006h", "\x1b[?1003l\x1b[?1006l"
CTRL_Z = b"\x1a"
ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)


class Console:
    def __init__(self, pacer: Pacer, is_blanker: bool = False) -> None:
        """GNU screen ends its blanker at any input, a reply included, and drops the last of its output."""
        self.pacer = pacer
        self.is_over = self.is_gone = False
        self.ended_by = 0
        """The signal, if it was one."""
        self.is_blank = True
        """Set whenever what was drawn may have been lost."""
        self.erase = ""
        """Removes the images that have been drawn."""
        self._may_cut = True
        self._asks = not is_blanker
        self._unsent = memoryview(b"")
        self._input = ReplyFilter()
        self._wakeup, self._alarm = os.pipe()
        self._must_suspend = False
        # tmux starts its lock command with Ctrl-Z ignored. It is then just another key.
        self._can_suspend = signal.getsignal(signal.SIGTSTP) != signal.SIG_IGN

    @property
    def size(self) -> Size:
        """Columns and rows."""
        with suppress(OSError):
            columns, rows = os.get_terminal_size(SCREEN)
            return Size(min(columns or 80, 2000), min(rows or 24, 1000))
        return Size(1, 1)

    @property
    def is_sending(self) -> bool:
        return len(self._unsent) > 0

    def __enter__(self) -> Self:
        os.set_blocking(self._alarm, False)
        signal.set_wakeup_fd(self._alarm)
        for number in (*ENDING_SIGNALS, signal.SIGWINCH, *([signal.SIGTSTP] if self._can_suspend else [])):
            signal.signal(number, self._on_signal)
        self._take()
        return self

    def __exit__(self, *_: object) -> None:
        self._give_back()

    def _on_signal(self, number: int, _: FrameType | None) -> None:
        self.is_blank |= number == signal.SIGWINCH
        self._must_suspend |= number == signal.SIGTSTP
        if number in ENDING_SIGNALS:
            self.is_over = True
            self.ended_by = number

    def _take(self) -> None:
        self._settings = termios.tcgetattr(KEYBOARD)
        tty.setraw(KEYBOARD, termios.TCSANOW)
        os.set_blocking(SCREEN, False)
        self.is_blank = True
        self.write((ENTER + MOUSE_ON + self.pacer.opening(monotonic()) if self._asks else ENTER).encode())

    def _give_back(self) -> None:
        probes = ""
        if (
            self._may_cut
        ):  # Drop the rest of a frame but keep its probe, so that every reply that is expected does come.
            probes = PROBE if self._unsent[-1:] == PROBE[-1:].encode() else ""
            self._unsent = memoryview(b"")
        # The reply to one last probe comes after the rest of the key, and after any movement of the mouse.
        self.write(
            (
                self.erase + (LEAVE + MOUSE_OFF if self._asks else LEAVE) + probes + self.pacer.sent(0, monotonic())
            ).encode()
        )
        deadline = monotonic() + 3
        while not self.is_gone and monotonic() < deadline:
            expecting = self.is_sending or self.pacer.expects_replies(monotonic())
            if not self._exchange(0.05 if expecting or not self.pacer.answers else 0) and not expecting:
                break
        with suppress(OSError, termios.error):
            os.set_blocking(SCREEN, True)
            termios.tcflush(KEYBOARD, termios.TCIFLUSH)
            termios.tcsetattr(KEYBOARD, termios.TCSANOW, self._settings)

    def write(self, data: bytes, is_image: bool = False) -> None:
        """An image is always sent to its end. A terminal may take all that follows half of one for the rest of it."""
        self._may_cut = not (is_image or self.erase)
        self._unsent = memoryview(bytes(self._unsent) + data)
        self._send()

    def wait(self, seconds: float) -> None:
        """Until something happens, or the time is up."""
        self._exchange(max(0, seconds))
        # An escape is the start of a reply only if the rest follows at once.
        if self._input.held and not self._exchange(0.05):
            self.is_over |= not self.pacer.unanswered or self._input.held == b"\x1b"
        if self._must_suspend and not self.is_over:
            self._give_back()
            signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            os.kill(0, signal.SIGTSTP)
            signal.signal(signal.SIGTSTP, self._on_signal)
            self._must_suspend = self.is_over = False
            self._take()

    def _exchange(self, timeout: float) -> bool:
        outputs = [SCREEN] if self.is_sending else []
        readable, writable, _ = select.select([KEYBOARD, self._wakeup], outputs, [], timeout)
        if self._wakeup in readable:
            os.read(self._wakeup, 4096)
        if KEYBOARD in readable:
            self._receive()
        if writable:
            self._send()
        return bool(readable or writable)

    def _send(self) -> None:
        try:
            self._unsent = self._unsent[os.write(SCREEN, self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self.is_over = self.is_gone = True

    def _receive(self) -> None:
        try:
            data = os.read(KEYBOARD, 4096)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        keys, replies = self._input.feed(data)
        for _ in range(replies):
            self.pacer.answered(monotonic())
        if keys == CTRL_Z and self._can_suspend:
            self._must_suspend = True
        elif keys or not data:
            self.is_over = True
            self.is_gone = not data
