"""A dialog that shows how far some long work has got. Closing it cancels the work."""

from concurrent.futures import CancelledError
from time import monotonic

from rich.text import Text

from tca.screens.context import Context
from tca.screens.panels.form import Form
from tca.screens.theme import DIM, PLAIN
from tca.screens.widgets.rows import GAP, Item, Row
from tca.screens.widgets.text import progress_bar, styled

SECONDS_BEFORE_ESTIMATE = 2
"""The time that is left is not shown until the work has run for this long, since an earlier guess would be wild."""
MAX_SECONDS_SHOWN = 100
"""A longer wait is given in minutes."""
COLUMNS_BESIDE_BAR = 6


class Waiting(Form):
    """A panel with a progress bar and a button to cancel. The work calls `report`, and its owner calls `finish`."""

    def __init__(self, lab: Context, title: str, activity: str) -> None:
        super().__init__(lab, title, self._progress_rows)
        self._activity = activity
        self._began_at = monotonic()
        self._share_done = 0.0
        self._is_closed = False

    def report(self, share_done: float) -> None:
        """Note the progress, from the thread that does the work. This raises once the user has cancelled."""
        if self._is_closed:
            raise CancelledError
        self._share_done = share_done
        self.lab.app.call_later(self.lab.update_screen)

    def finish(self) -> None:
        self.lab.close(self)

    def dismiss(self) -> None:
        self._is_closed = True

    def _progress_rows(self) -> list[Row]:
        return [
            styled((f" {self._activity}", PLAIN)),
            Text(" ") + progress_bar(self._share_done, self.WIDTH - COLUMNS_BESIDE_BAR, self.lab.app.console),
            styled((f" {self._share_done:.0%}", PLAIN), (self._time_left(), DIM)),
            GAP,
            Item("Cancel", "Stops the work, and saves nothing.", self.finish, note="esc"),
        ]

    def _time_left(self) -> str:
        seconds_spent = monotonic() - self._began_at
        if seconds_spent < SECONDS_BEFORE_ESTIMATE or not self._share_done:
            return ""
        seconds_left = seconds_spent * (1 - self._share_done) / self._share_done
        if seconds_left < MAX_SECONDS_SHOWN:
            return f", about {seconds_left:.0f} s left"
        return f", about {seconds_left / 60:,.0f} minutes left"
