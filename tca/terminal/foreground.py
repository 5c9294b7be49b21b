"""Gets the terminal for a program that was started outside its foreground, as `timeout` in a script starts one."""

import os
import re
import signal
import sys
import termios
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SCREEN = 1


@contextmanager
def in_foreground() -> Iterator[None]:
    """A job that a shell has put in the background waits for `fg`. One that nothing can bring forward takes over."""
    owner = os.getpgrp()
    with suppress(OSError):  # The output is not this program's own terminal.
        owner = os.tcgetpgrp(SCREEN)
    if owner == os.getpgrp():
        yield
    elif _is_child_of_script(owner):
        with _borrowed_from(owner):
            yield
    else:
        with suppress(termios.error):
            termios.tcdrain(SCREEN)  # The system stops a job for this until it is in the foreground.
        yield


def _is_child_of_script(foreground: int) -> bool:
    """Whether this job was started by a program in the foreground that does not control jobs. Only Linux tells."""

    def status(process: int) -> dict[str, str]:
        return dict(re.findall(r"(\w+):\s*(\w+)", Path(f"/proc/{process}/status").read_text(errors="replace")))

    with suppress(OSError, KeyError):
        parent = int(status(os.getpgrp())["PPid"])
        signals = status(parent)
        # A shell that hands the terminal from job to job must keep this signal from stopping it.
        controls_jobs = (int(signals["SigIgn"], 16) | int(signals["SigCgt"], 16)) >> signal.SIGTTOU - 1 & 1
        return os.getpgid(parent) == foreground and not controls_jobs
    return False


@contextmanager
def _borrowed_from(owner: int) -> Iterator[None]:
    signal.signal(signal.SIGTSTP, signal.SIG_IGN)  # Nothing would resume it.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))  # So that it is given back.
    try:
        _hand_over(os.getpgrp())
        yield
    finally:
        _hand_over(owner)


def _hand_over(group: int) -> None:
    usual = signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    with suppress(OSError):
        os.tcsetpgrp(SCREEN, group)
    signal.signal(signal.SIGTTOU, usual)
