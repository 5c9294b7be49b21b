"""Borrows the terminal, and gives it back as it was however the screensaver ends.

Nothing here blocks on a slow terminal. Output is queued and sent as the terminal takes it, so a key always ends the
screensaver at once. Input is a mixture of the user's keys and the terminal's replies to *probes*, which
are the requests for the cursor's position by which `tca.terminal.pacer` times the link.
"""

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

STDIN = 0
STDOUT = 1
READ_BYTES = 4096
SIZE_IF_UNKNOWN = Size(80, 24)
"""The columns and rows that are assumed for a terminal that reports none."""
MAX_SIZE = Size(2000, 1000)
"""The most columns and rows that are used, whatever the terminal reports."""
QUIET_SECONDS = 0.05
"""After so long without input, the rest of a key or of a reply is taken not to be coming."""
MAX_LEAVING_SECONDS = 3
"""The longest wait for the terminal to take the last output and to answer the last probe."""

ESCAPE = b"\x1b"
CTRL_Z = b"\x1a"
CANCEL_SEQUENCE = "\x18"
ALTERNATE_SCREEN_ON = "\x1b[?1049h"
ALTERNATE_SCREEN_OFF = "\x1b[?1049l"
HIDE_CURSOR = "\x1b[?25l"
SHOW_CURSOR = "\x1b[?25h"
WRAPPING_OFF = "\x1b[?7l"
WRAPPING_ON = "\x1b[?7h"
CLEAR_IN_DEFAULT_COLOURS = "\x1b[m\x1b[2J"
CURSOR_HOME = "\x1b[H"
MOUSE_ON = "\x1b[?1003h\x1b[?1006h"
"""Asks for a report of every movement of the mouse, so that one ends the screensaver as a key does."""
MOUSE_OFF = "\x1b[?1003l\x1b[?1006l"
ENTER = ALTERNATE_SCREEN_ON + HIDE_CURSOR + WRAPPING_OFF + CLEAR_IN_DEFAULT_COLOURS
LEAVE = CANCEL_SEQUENCE + CLEAR_IN_DEFAULT_COLOURS + CURSOR_HOME + WRAPPING_ON + SHOW_CURSOR + ALTERNATE_SCREEN_OFF
"""Undoes `ENTER`. It first cancels any half-sent sequence, and clears, as GNU screen has no second screen to leave."""
ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)


class Console:
    """The terminal while the screensaver has it. Use it in a `with` statement.

    A *blanker* is the program that GNU screen runs when it is idle. If `is_blanker`, the terminal is asked nothing and
    its mouse is left alone. GNU screen ends its blanker at any input, even a reply, and drops the last of its output.
    """

    def __init__(self, pacer: Pacer, is_blanker: bool = False) -> None:
        self.pacer = pacer
        self.is_over = False
        """Whether the screensaver should end."""
        self.is_gone = False
        """Whether the terminal has hung up, so that nothing more can be written."""
        self.ending_signal = 0
        """The number of the signal that ended the screensaver, or 0 if none did."""
        self.needs_repaint = True
        """Whether what was drawn may have been lost. The player clears this when it repaints."""
        self.erase_images = ""
        """The escape sequence that removes the images that have been drawn."""
        self._is_blanker = is_blanker
        self._unsent = memoryview(b"")
        self._may_drop_unsent = True
        self._input = ReplyFilter()
        # Python writes to this pipe when a signal comes, which wakes `select`.
        self._signal_reader, self._signal_writer = os.pipe()
        self._must_suspend = False
        # tmux starts its lock command with Ctrl-Z ignored. It is then just another key.
        self._can_suspend = signal.getsignal(signal.SIGTSTP) != signal.SIG_IGN

    @property
    def size(self) -> Size:
        """The terminal's columns and rows."""
        try:
            columns, rows = os.get_terminal_size(STDOUT)
        except OSError:
            return Size(1, 1)
        width = min(columns or SIZE_IF_UNKNOWN.width, MAX_SIZE.width)
        height = min(rows or SIZE_IF_UNKNOWN.height, MAX_SIZE.height)
        return Size(width, height)

    @property
    def is_sending(self) -> bool:
        """Whether some output is still waiting for the terminal to take it."""
        return len(self._unsent) > 0

    def __enter__(self) -> Self:
        os.set_blocking(self._signal_writer, False)
        signal.set_wakeup_fd(self._signal_writer)
        for number in (*ENDING_SIGNALS, signal.SIGWINCH):
            signal.signal(number, self._on_signal)
        if self._can_suspend:
            signal.signal(signal.SIGTSTP, self._on_signal)
        self._take_terminal()
        return self

    def __exit__(self, *_: object) -> None:
        self._give_back_terminal()

    def write(self, data: bytes, is_image: bool = False) -> None:
        """Queue some output, and send as much as the terminal will take now.

        An image is always sent to its end, even on leaving. After half of one, a terminal may take all that follows
        for the other half.
        """
        self._may_drop_unsent = not (is_image or self.erase_images)
        self._unsent = memoryview(bytes(self._unsent) + data)
        self._send()

    def wait(self, seconds: float) -> None:
        """Wait until there is input, a signal or room for output, or until the time is up, and deal with it."""
        self._exchange(max(0, seconds))
        # Some input is held back while it might be the start of a reply. If the rest does not follow at once, it was a
        # key, unless a reply is due and more than a bare escape has come.
        if self._input.held and not self._exchange(QUIET_SECONDS):
            was_a_key = not self.pacer.unanswered or self._input.held == ESCAPE
            self.is_over = self.is_over or was_a_key
        if self._must_suspend and not self.is_over:
            self._suspend()

    def _on_signal(self, number: int, _: FrameType | None) -> None:
        if number == signal.SIGWINCH:
            self.needs_repaint = True
        elif number == signal.SIGTSTP:
            self._must_suspend = True
        elif number in ENDING_SIGNALS:
            self.is_over = True
            self.ending_signal = number

    def _suspend(self) -> None:
        """Stop as Ctrl-Z stops any job, and take the terminal again when the shell resumes it."""
        self._give_back_terminal()
        signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        os.kill(0, signal.SIGTSTP)  # This stops the whole process group, and returns on resuming.
        signal.signal(signal.SIGTSTP, self._on_signal)
        self._must_suspend = False
        self.is_over = False
        self._take_terminal()

    def _take_terminal(self) -> None:
        self._saved_modes = termios.tcgetattr(STDIN)
        tty.setraw(STDIN, termios.TCSANOW)
        os.set_blocking(STDOUT, False)
        self.needs_repaint = True
        opening = ENTER if self._is_blanker else ENTER + MOUSE_ON + self.pacer.begin_session(monotonic())
        self.write(opening.encode())

    def _give_back_terminal(self) -> None:
        dropped_probe = self._drop_rest_of_frame()
        leaving = LEAVE if self._is_blanker else LEAVE + MOUSE_OFF
        # The reply to one last probe comes after the rest of the key, and after any movement of the mouse.
        last_probe = self.pacer.record_update(0, monotonic())
        self.write((self.erase_images + leaving + dropped_probe + last_probe).encode())
        self._drain()
        with suppress(OSError, termios.error):
            os.set_blocking(STDOUT, True)
            termios.tcflush(STDIN, termios.TCIFLUSH)
            termios.tcsetattr(STDIN, termios.TCSANOW, self._saved_modes)

    def _drop_rest_of_frame(self) -> str:
        """Drop the unsent output, if that is safe. Return any probe that ended it, since its reply is expected."""
        if not self._may_drop_unsent:
            return ""
        # Only the last byte is compared, since the rest of the probe may have been sent already.
        ends_with_probe = self._unsent[-1:] == PROBE[-1:].encode()
        self._unsent = memoryview(b"")
        return PROBE if ends_with_probe else ""

    def _drain(self) -> None:
        """Send the last output and read the last input, so that none of that reaches the shell."""
        deadline = monotonic() + MAX_LEAVING_SECONDS
        while not self.is_gone and monotonic() < deadline:
            expects_more = self.is_sending or self.pacer.expects_replies(monotonic())
            # With a terminal that never answers, only a silence shows that the input has ended.
            timeout = QUIET_SECONDS if expects_more or not self.pacer.has_replied else 0
            was_active = self._exchange(timeout)
            if not was_active and not expects_more:
                return

    def _exchange(self, timeout: float) -> bool:
        """Read and write whatever can be, waiting up to `timeout` seconds. Return whether anything happened."""
        outputs = [STDOUT] if self.is_sending else []
        readable, writable, _ = select.select([STDIN, self._signal_reader], outputs, [], timeout)
        if self._signal_reader in readable:
            os.read(self._signal_reader, READ_BYTES)
        if STDIN in readable:
            self._receive()
        if writable:
            self._send()
        return bool(readable or writable)

    def _send(self) -> None:
        try:
            sent_count = os.write(STDOUT, self._unsent)
        except BlockingIOError:
            return
        except OSError:
            self.is_over = True
            self.is_gone = True
            return
        self._unsent = self._unsent[sent_count:]

    def _receive(self) -> None:
        try:
            data = os.read(STDIN, READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        has_hung_up = not data
        keys, reply_count = self._input.feed(data)
        for _ in range(reply_count):
            self.pacer.record_reply(monotonic())
        if keys == CTRL_Z and self._can_suspend:
            self._must_suspend = True
        elif keys or has_hung_up:
            self.is_over = True
            self.is_gone = has_hung_up
