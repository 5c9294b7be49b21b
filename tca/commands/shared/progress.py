"""A progress bar on stderr, for work that turns out to be long."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

QUIET_SECONDS, REFRESH_SECONDS = 0.7, 0.1


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[..., None]]:
    """Gives a function to call with the share that is done, and perhaps with a new label. Until then the bar pulses."""
    latest: tuple[float | None, str] = None, label
    is_done = threading.Event()

    def note(share: float, text: str = label) -> None:
        nonlocal latest
        latest = share, text

    painter = threading.Thread(target=_paint, args=(lambda: latest, is_done), daemon=True)
    if sys.stderr.isatty():
        painter.start()
    try:
        yield note
    finally:
        is_done.set()
        if painter.is_alive():
            painter.join()


def _paint(latest: Callable[[], tuple[float | None, str]], is_done: threading.Event) -> None:
    if is_done.wait(QUIET_SECONDS):
        return
    from rich.console import Console
    from rich.progress import Progress

    from tca.terminal.depth import Depth
    from tca.terminal.detection import depth_from

    class Quiet(Console):
        def show_cursor(self, show: bool = True) -> bool:
            return False  # Rich would hide it, and a signal could then leave it hidden.

    # Left to itself, Rich trusts COLORTERM even on the Linux console.
    console = Quiet(stderr=True, color_system=None if depth_from(os.environ) == Depth.MONO else "standard")
    bar = Progress(console=console, transient=True, redirect_stdout=False, auto_refresh=False)
    task = bar.add_task(latest()[1], total=None)
    with suppress(OSError), bar:  # The terminal may have gone.
        while not is_done.is_set():
            share, text = latest()
            bar.update(task, total=None if share is None else 1, completed=share, description=text, refresh=True)
            is_done.wait(REFRESH_SECONDS)


def reading(files: Sequence[str]) -> AbstractContextManager[Callable[..., None]]:
    """A bar for opening some files, unless one may be being typed."""
    return nullcontext(lambda *_: None) if "-" in files and os.isatty(0) else progress_bar("Reading")
