"""Gets the terminal for a program that was started outside the terminal's foreground.

That happens with `tca &`, and also with `timeout 10 tca` in a script.
"""

import os
import re
import signal
import sys
import termios
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tca.interrupts import SIGNAL_EXIT_BASE

STDOUT = 1


@contextmanager
def in_foreground() -> Iterator[None]:
    """Run the code inside with this job in the terminal's foreground.

    A job that a shell has put in the background waits for `fg`. One that nothing can bring forward takes the terminal
    over, and gives it back afterwards.
    """
    try:
        foreground_group = os.tcgetpgrp(STDOUT)
    except OSError:  # The output is not this program's own terminal, so there is nothing to wait for.
        foreground_group = os.getpgrp()
    if foreground_group == os.getpgrp():
        yield
    elif _is_child_of_script(foreground_group):
        with _terminal_borrowed_from(foreground_group):
            yield
    else:
        with suppress(termios.error):
            termios.tcdrain(STDOUT)  # The system stops a job for this until it is in the foreground.
        yield


def _process_status(process: int) -> dict[str, str]:
    return dict(re.findall(r"(\w+):\s*(\w+)", Path(f"/proc/{process}/status").read_text(errors="replace")))


def _controls_jobs(process: int) -> bool:
    """Say whether a process hands the terminal from job to job. A shell that does must ignore or catch SIGTTOU."""
    status = _process_status(process)
    ignored_or_caught = int(status["SigIgn"], 16) | int(status["SigCgt"], 16)
    sigttou_bit = 1 << (signal.SIGTTOU - 1)
    return bool(ignored_or_caught & sigttou_bit)


def _is_child_of_script(foreground_group: int) -> bool:
    """Say whether this job was started by a program in the foreground that does not control jobs. Only Linux tells."""
    with suppress(OSError, KeyError):
        job_leader = os.getpgrp()
        parent = int(_process_status(job_leader)["PPid"])
        return os.getpgid(parent) == foreground_group and not _controls_jobs(parent)
    return False


@contextmanager
def _terminal_borrowed_from(group: int) -> Iterator[None]:
    signal.signal(signal.SIGTSTP, signal.SIG_IGN)  # Nothing would resume this job if it were stopped.
    # Exiting by an exception lets the terminal be given back.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(SIGNAL_EXIT_BASE + number))
    try:
        _give_terminal_to(os.getpgrp())
        yield
    finally:
        _give_terminal_to(group)


def _give_terminal_to(group: int) -> None:
    usual_handler = signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # Or the system would stop a background job for this.
    with suppress(OSError):
        os.tcsetpgrp(STDOUT, group)
    signal.signal(signal.SIGTTOU, usual_handler)
