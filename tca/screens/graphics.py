"""Changes how the lab draws its pictures while it runs."""

import os
from time import monotonic

from textual.timer import Timer

from tca.screens import internals
from tca.screens.context import Context
from tca.sim.world import Size
from tca.terminal.abilities import ATTRIBUTES, questions
from tca.terminal.detection import PATIENCE, chosen_depth
from tca.terminal.display import Display
from tca.terminal.replies import ReplyFilter


class Graphics:
    def __init__(self, lab: Context, display: Display, replies: ReplyFilter) -> None:
        self._lab = lab
        self._display = display
        self._replies = replies
        self._sharp = "auto" if display.graphics == "blocks" else display.graphics
        self._timer: Timer | None = None

    def follow(self) -> None:
        """Bring the encoder into line with the profile, and with the size of the screen."""
        lab = self._lab
        display = self._display
        display.depth = chosen_depth(lab.profile["lab"]["colors"])
        display.graphics = lab.profile["lab"]["graphics"]
        if display.needs_replies:
            self._ask()
        else:
            lab.board.scheduler.change_to(display.encoder(Size(*lab.app.size)))

    def toggle(self) -> str:
        """Between half blocks and sharp pictures, until the lab ends."""
        is_sharp = self._lab.board.scheduler.best.name != "half blocks"
        self._sharp = self._display.graphics if is_sharp else self._sharp
        self._lab.profile.override("lab", graphics="blocks" if is_sharp else self._sharp)
        self.follow()
        return "Asking the terminal…" if self._timer else self._outcome()

    def _outcome(self) -> str:
        name = self._lab.board.scheduler.best.name
        if name == "half blocks" and self._display.graphics != "blocks":
            return "This terminal has no images or sextants. For braille, see graphics under v"
        return f"Drawing with {name}"

    def _ask(self) -> None:
        lab = self._lab
        deadline = monotonic() + PATIENCE

        def look_for_replies() -> None:
            if self._timer and (ATTRIBUTES.search(self._replies.heard) or monotonic() > deadline):
                self._timer.stop()
                self._timer, self._display.replies = None, self._replies.heard
                self.follow()
                lab.follow(self._outcome())

        if not self._timer:
            internals.write(lab.app, f"\x1b[H{questions(os.environ)}{lab.board.scheduler.sent(0, monotonic())}")
            lab.app.refresh()  # The questions erase the top line.
            self._timer = lab.board.set_interval(0.02, look_for_replies)
