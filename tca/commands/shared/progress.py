"""A progress bar on stderr, for work that turns out to be long."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from time import monotonic

QUIET_SECONDS = 0.7


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[..., None]]:
    """Gives a function to call with the share that is done, and perhaps with a new label."""
    started = monotonic()

    @cache
    def updater() -> Callable[..., None]:
        from rich.console import Console
        from rich.progress import Progress

        from tca.terminal.depth import Depth
        from tca.terminal.detection import depth_from

        class Quiet(Console):
            def show_cursor(self, show: bool = True) -> bool:
                return False  # Rich would hide it, and a signal could then leave it hidden.

        # Left to itself, Rich trusts COLORTERM even on the Linux console.
        console = Quiet(stderr=True, color_system=None if depth_from(os.environ) == Depth.MONO else "standard")
        bar = stack.enter_context(Progress(console=console, transient=True, redirect_stdout=False))
        task = bar.add_task(label, total=1)
        return lambda share, text=label: bar.update(task, completed=share, description=text)

    with ExitStack() as stack:
        yield lambda *news: updater()(*news) if sys.stderr.isatty() and monotonic() - started > QUIET_SECONDS else None
