"""Holds Ctrl-C back from work that must not be cut in half."""

# `signal` wraps this module in enums, which cost more than a step of a small pattern does.
import _signal  # type: ignore[import-not-found]
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class CtrlCDeferred:
    """In a `with` block. It takes effect after the block."""

    def __enter__(self) -> None:
        self._usual = _signal.getsignal(_signal.SIGINT)
        self._catches = callable(self._usual) and threading.current_thread() is threading.main_thread()
        self._has_caught = False
        if self._catches:
            _signal.signal(_signal.SIGINT, self._catch)

    def _catch(self, *details: object) -> None:
        self._has_caught = True

    def __exit__(self, error: object, *details: object) -> None:
        if self._catches:
            _signal.signal(_signal.SIGINT, self._usual)
        if self._has_caught and not error:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def ctrl_c_kept_from_children() -> Iterator[None]:
    """It is deferred here, and a process that is started in the block never gets it."""
    with CtrlCDeferred():  # The mask alone is not enough, since another thread may take the signal.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
