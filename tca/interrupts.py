"""Holds Ctrl-C back from work that must not be cut in half, and gives the exit status for a signal."""

# `signal` wraps this module in enums, which cost more than a step of a small pattern does.
import _signal  # type: ignore[import-not-found]
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

SIGNAL_EXIT_BASE = 128
"""By the shell's convention, a program that a signal ends has this exit status plus the signal's number."""


class CtrlCDeferred:
    """A context manager that delays the effect of Ctrl-C until its block has ended."""

    def __enter__(self) -> None:
        self._usual_handler = _signal.getsignal(_signal.SIGINT)
        # Python lets only the main thread set a handler. If the signal is ignored, there is nothing to defer.
        self._is_catching = callable(self._usual_handler) and threading.current_thread() is threading.main_thread()
        self._has_caught = False
        if self._is_catching:
            _signal.signal(_signal.SIGINT, self._catch)

    def _catch(self, *details: object) -> None:
        self._has_caught = True

    def __exit__(self, error: object, *details: object) -> None:
        if self._is_catching:
            _signal.signal(_signal.SIGINT, self._usual_handler)
        if self._has_caught and not error:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def ctrl_c_kept_from_children() -> Iterator[None]:
    """Defer Ctrl-C in this process, and block it for good in any process that is started in the block."""
    with CtrlCDeferred():  # The mask alone is not enough, since another thread may take the signal.
        usual_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual_mask)
