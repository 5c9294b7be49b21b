"""Holds Ctrl-C back from work that must not be cut in half."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def ctrl_c_deferred() -> Iterator[None]:
    """It takes effect after the block. A process that is started in the block never gets it."""
    usual = signal.getsignal(signal.SIGINT)
    caught = []
    # The mask alone is not enough: another thread may take the signal, and Python then handles it in the main one.
    catches = callable(usual) and threading.current_thread() is threading.main_thread()
    if catches:
        signal.signal(signal.SIGINT, lambda *details: caught.append(details))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        if catches:
            signal.signal(signal.SIGINT, usual)
    if caught:
        signal.raise_signal(signal.SIGINT)
