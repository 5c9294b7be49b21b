"""What an action may ask of the lab, beyond what a dialog may."""

from typing import Protocol

from tca.screens.background.timers import Timers
from tca.screens.context import Context
from tca.screens.graphics import Graphics


class Controls(Context, Protocol):
    """The lab, as its own actions see it. `Lab` implements this."""

    timers: Timers
    graphics: Graphics

    def back(self) -> None:
        """Close the dialog that is in front, or if there is none, show all the panes again."""

    def toggle_bars(self) -> None:
        """Hide or show the status bar and the footer."""

    def leave(self) -> None:
        """Quit. If a file is being saved, only warn of that, and quit when asked again."""
