"""One thing that a key does. The table of them is in `actions.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from tca.screens.context import Context
from tca.screens.graphics import Graphics
from tca.screens.timers import Timers


class Controls(Context, Protocol):
    """What an action may ask of the lab, beyond what a dialog may."""

    timers: Timers
    graphics: Graphics

    def back(self) -> None: ...

    def toggle_bars(self) -> None: ...

    def leave(self) -> None: ...


@dataclass(frozen=True)
class Action:
    id: str
    group: str
    keys: str
    """Separated by spaces: characters, or Textual's names for keys. The first is the one shown."""
    label: str
    help: str
    run: Callable[[Controls], object]
    """Text that it returns is shown for a moment, in place of the footer."""
    shown: str | None = None
    """Stands for a family of keys in the help, where "" leaves this one out."""
    listed: bool = True
    """Whether the command palette offers it."""

    @property
    def shown_keys(self) -> str:
        return self.keys.partition(" ")[0] if self.shown is None else self.shown
