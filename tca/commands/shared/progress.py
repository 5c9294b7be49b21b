"""A progress bar on stderr, for work that turns out to be long."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

QUIET_SECONDS = 0.7
"""Work that ends sooner than this never shows a bar, nor pays for importing Rich."""
REFRESH_SECONDS = 0.1


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[..., None]]:
    """Show a progress bar during a `with` block, if stderr is a terminal.

    The block gets a function to call with the share that is done, and perhaps with a new label. Until the first call,
    the bar pulses. A thread paints it, so those calls cost almost nothing.
    """
    latest: tuple[float | None, str] = (None, label)
    is_done = threading.Event()

    def show_progress(share: float, text: str = label) -> None:
        nonlocal latest
        latest = (share, text)

    painter = threading.Thread(target=_paint, args=(lambda: latest, is_done), daemon=True)
    if sys.stderr.isatty():
        painter.start()
    try:
        yield show_progress
    finally:
        is_done.set()
        if painter.is_alive():
            painter.join()


def _paint(latest: Callable[[], tuple[float | None, str]], is_done: threading.Event) -> None:
    """Keep painting the share and the label that `latest` gives, until the work is done."""
    if is_done.wait(QUIET_SECONDS):
        return
    from rich.console import Console
    from rich.progress import Progress

    from tca.terminal.depth import Depth
    from tca.terminal.detection import depth_from

    class ConsoleWithCursor(Console):
        def show_cursor(self, show: bool = True) -> bool:
            return False  # Rich would hide it, and a signal could then leave it hidden.

    # Left to itself, Rich trusts COLORTERM even on the Linux console.
    console = ConsoleWithCursor(stderr=True, color_system=None if depth_from(os.environ) == Depth.MONO else "standard")
    bar = Progress(console=console, transient=True, redirect_stdout=False, auto_refresh=False)
    _, label = latest()
    task = bar.add_task(label, total=None)
    with suppress(OSError), bar:  # The terminal may have gone.
        while not is_done.is_set():
            share, text = latest()
            bar.update(task, total=None if share is None else 1, completed=share, description=text, refresh=True)
            is_done.wait(REFRESH_SECONDS)


def reading(files: Sequence[str]) -> AbstractContextManager[Callable[..., None]]:
    """Show a progress bar while files are opened, unless the user may be typing one of them into the terminal."""
    if "-" in files and os.isatty(0):
        return nullcontext(lambda *_: None)
    return progress_bar("Reading")
