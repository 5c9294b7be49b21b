"""Where batches are run: in this process, in one process for each core, or on a Dask cluster."""

import logging
import multiprocessing
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stderr, suppress
from dataclasses import dataclass
from itertools import islice
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from tca.errors import TcaError, excerpt, printable
from tca.interrupts import ctrl_c_kept_from_children
from tca.sim.jit.cores import cores

T = TypeVar("T")
CONNECT_SECONDS, WORKER_SECONDS = 5, 30


@dataclass(frozen=True)
class Workers:
    start: Callable[[Callable[[], Any]], Callable[[], Any]]
    """Takes a function that can be pickled, and gives one that waits for its result."""
    count: Callable[[], int]

    def results(self, works: Iterator[Callable[[], T]]) -> Iterator[T]:
        """In order. Only a few are under way at a time."""
        waiting = deque[Callable[[], T]]()
        while True:
            waiting.extend(map(self.start, islice(works, max(0, 3 * max(1, self.count()) - len(waiting)))))
            if not waiting:
                return
            yield waiting.popleft()()


def workers_for(jobs: int | None = None, scheduler: str | None = None) -> AbstractContextManager[Workers]:
    """Leaving the block abandons any work that is not finished."""
    if scheduler is not None:
        return _cluster(scheduler)
    count = min(jobs or cores(), cores())
    return _processes(count) if count > 1 else nullcontext(Workers(lambda work: work, lambda: 1))


@contextmanager
def _processes(count: int) -> Iterator[Workers]:
    context = multiprocessing.get_context("spawn")  # A fork would copy locks that other threads hold.
    # If this process is ended abruptly, multiprocessing tidies up after it, and would say so on the terminal.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    receiver, sender = context.Pipe(duplex=False)
    with redirect_stderr(sys.__stderr__):  # The lab's stand-in for it is not a file, and multiprocessing needs one.
        pool = ProcessPoolExecutor(count, context, _serve_until_closed, (receiver,))

    def start(work: Callable[[], Any]) -> Callable[[], Any]:
        with ctrl_c_kept_from_children():  # So that Ctrl-C reaches only this process.
            return pool.submit(work).result

    try:
        yield Workers(start, lambda: count)
    except BrokenExecutor:
        raise TcaError("a worker process was killed, perhaps for lack of memory") from None
    finally:
        sender.close()
        pool.shutdown()
        receiver.close()


def _serve_until_closed(receiver: Connection) -> None:
    """The other end closes when the work is over, and also if its process is killed."""

    def watch() -> None:
        with suppress(EOFError):
            receiver.recv()
        os._exit(0)

    os.nice(5)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        import distributed
    except ImportError:
        raise TcaError("--scheduler needs Dask; install tca with its extra, as in pip install '.[cluster]'") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    place = f"the Dask scheduler at {excerpt(address)}"
    try:
        client = distributed.Client(address or "?", timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TcaError(f"cannot reach {place}: {printable(str(error))}") from None

    def count() -> int:
        return int(sum(client.nthreads().values()))

    def start(work: Callable[[], Any]) -> Callable[[], Any]:
        future = client.submit(work, pure=False)

        def result() -> Any:
            while True:
                with suppress(TimeoutError):
                    return future.result(WORKER_SECONDS)
                if not count():
                    raise TcaError(f"{place} has no workers; start some with `dask worker {printable(address)}`")

        return result

    try:
        yield Workers(start, count)
    except (CancelledError, OSError, distributed.KilledWorker) as error:
        raise TcaError(f"the work on {place} failed: {printable(str(error))}") from None
    finally:
        client.close(CONNECT_SECONDS)
