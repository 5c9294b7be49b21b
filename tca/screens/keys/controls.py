"""What an action may ask of the lab, beyond what a dialog may."""

from typing import Protocol

from tca.screens.background.timers import Timers
from tca.screens.context import Context
from tca.screens.graphics import Graphics


class Controls(Context, Protocol):
    timers: Timers
    graphics: Graphics

    def back(self) -> None: ...

    def toggle_bars(self) -> None: ...

    def leave(self) -> None: ...
