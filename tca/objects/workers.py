"""Where batches are run: in this process, in one process for each core, or on a Dask cluster."""

# Some imports are inside functions, so that commands which do not need them start sooner.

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
CONNECT_SECONDS = 5
"""The time that a Dask scheduler is given to answer."""
WORKER_CHECK_SECONDS = 30
"""The wait for a result after which a cluster is checked for having any workers."""
TASKS_PER_WORKER = 3
"""The tasks that are queued for each worker: enough to keep it busy while results are taken in order."""
WORKER_NICENESS = 5
"""The drop in a worker's priority, which keeps the lab and the desktop responsive."""


@dataclass(frozen=True)
class Workers:
    """Somewhere to run tasks. A task is a function of no arguments that can be pickled."""

    start: Callable[[Callable[[], Any]], Callable[[], Any]]
    """A function that starts a task, and returns another function that waits for the task's result."""
    count: Callable[[], int]
    """A function that says how many tasks can run at once, which on a cluster may change."""

    def results(self, tasks: Iterator[Callable[[], T]]) -> Iterator[T]:
        """Run tasks, and yield their results in order. Only a few for each worker are under way at a time."""
        under_way = deque[Callable[[], T]]()
        while True:
            room = TASKS_PER_WORKER * max(1, self.count()) - len(under_way)
            for task in islice(tasks, max(0, room)):
                under_way.append(self.start(task))
            if not under_way:
                return
            wait_for_result = under_way.popleft()
            yield wait_for_result()


IN_THIS_PROCESS = Workers(start=lambda task: task, count=lambda: 1)
"""The workers that run each task in the caller, when its result is asked for."""


def workers_for(jobs: int | None = None, scheduler: str | None = None) -> AbstractContextManager[Workers]:
    """Return a context manager for workers: those of a Dask `scheduler`, or else `jobs` local cores, or all of them.

    Leaving its block abandons any work that is not finished.
    """
    if scheduler is not None:
        return _dask_cluster(scheduler)
    count = min(jobs or cores(), cores())
    return _process_pool(count) if count > 1 else nullcontext(IN_THIS_PROCESS)


@contextmanager
def _process_pool(count: int) -> Iterator[Workers]:
    context = multiprocessing.get_context("spawn")  # A fork would copy locks that other threads hold.
    # If this process is ended abruptly, multiprocessing tidies up after it, and would say so on the terminal.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    receiver, sender = context.Pipe(duplex=False)  # Nothing is sent. Closing it is what ends the workers.
    with redirect_stderr(sys.__stderr__):  # The lab's stand-in for it is not a file, and multiprocessing needs one.
        pool = ProcessPoolExecutor(count, context, initializer=_set_up_worker, initargs=(receiver,))

    def start(task: Callable[[], Any]) -> Callable[[], Any]:
        with ctrl_c_kept_from_children():  # Submitting may start a worker, and Ctrl-C must not reach that.
            return pool.submit(task).result

    try:
        yield Workers(start, lambda: count)
    except BrokenExecutor:
        raise TcaError("a worker process was killed, perhaps for lack of memory") from None
    finally:
        sender.close()
        pool.shutdown()
        receiver.close()


def _set_up_worker(receiver: Connection) -> None:
    """Lower this worker's priority, and have it exit as soon as the other end of a pipe is closed.

    That happens when the work is over, and also if the parent process is killed.
    """

    def exit_when_closed() -> None:
        with suppress(EOFError):
            receiver.recv()
        os._exit(0)

    os.nice(WORKER_NICENESS)
    threading.Thread(target=exit_when_closed, daemon=True).start()


@contextmanager
def _dask_cluster(address: str) -> Iterator[Workers]:
    try:
        import distributed
    except ImportError:
        raise TcaError("--scheduler needs Dask; install tca with its extra, as in pip install '.[cluster]'") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    place = f"the Dask scheduler at {excerpt(address)}"
    try:
        # An empty address is replaced by one that Dask is sure to refuse.
        client = distributed.Client(address or "?", timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TcaError(f"cannot reach {place}: {printable(str(error))}") from None

    def count() -> int:
        return int(sum(client.nthreads().values()))

    def start(task: Callable[[], Any]) -> Callable[[], Any]:
        future = client.submit(task, pure=False)

        def wait_for_result() -> Any:
            while True:
                with suppress(TimeoutError):
                    return future.result(WORKER_CHECK_SECONDS)
                if not count():
                    raise TcaError(f"{place} has no workers; start some with `dask worker {printable(address)}`")

        return wait_for_result

    try:
        yield Workers(start, count)
    except (CancelledError, OSError, distributed.KilledWorker) as error:
        raise TcaError(f"the work on {place} failed: {printable(str(error))}") from None
    finally:
        client.close(CONNECT_SECONDS)
