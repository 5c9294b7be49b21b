"""Changes how the lab draws its pictures while it runs.

An *encoder* turns pixels into what the terminal is sent. The plainest uses *half blocks*, with two pixels to a
character. *Sharp* pictures use anything finer, such as images, sextants or braille.
"""

import os
from time import monotonic

from textual.timer import Timer

from tca.screens import internals
from tca.screens.context import Context
from tca.sim.world import Size
from tca.terminal.abilities import ATTRIBUTES_REPLY, questions
from tca.terminal.detection import REPLY_TIMEOUT_SECONDS, chosen_depth
from tca.terminal.display import Display
from tca.terminal.replies import ReplyFilter

CURSOR_TO_TOP_LEFT = "\x1b[H"
REPLY_POLL_SECONDS = 0.02


class Graphics:
    """Gives the frame scheduler the encoder that the profile asks for, first asking the terminal what it can do."""

    def __init__(self, lab: Context, display: Display, replies: ReplyFilter) -> None:
        self._lab = lab
        self._display = display
        self._replies = replies
        self._sharp_graphics = "auto" if display.graphics == "blocks" else display.graphics
        """The value of the graphics setting to which `toggle` returns from half blocks."""
        self._reply_timer: Timer | None = None
        """The timer that looks for the terminal's replies, while they are awaited."""

    def choose_encoder(self) -> None:
        """Bring the encoder into line with the profile and the size of the screen, now or when the terminal replies."""
        lab = self._lab
        display = self._display
        display.depth = chosen_depth(lab.profile["lab"]["colors"])
        display.graphics = lab.profile["lab"]["graphics"]
        if display.needs_replies:
            self._ask_terminal()
        else:
            lab.board.scheduler.change_to(display.encoder(Size(*lab.app.size)))

    def toggle(self) -> str:
        """Change between half blocks and sharp pictures, without saving that in the profile. Return a message."""
        if self._lab.board.scheduler.best.name == "half blocks":
            graphics = self._sharp_graphics
        else:
            self._sharp_graphics = self._display.graphics
            graphics = "blocks"
        self._lab.profile.override("lab", graphics=graphics)
        self.choose_encoder()
        return "Asking the terminal…" if self._reply_timer else self._describe_encoder()

    def _describe_encoder(self) -> str:
        name = self._lab.board.scheduler.best.name
        if name == "half blocks" and self._display.graphics != "blocks":
            return "This terminal has no images or sextants. For braille, see graphics under v"
        return f"Drawing with {name}"

    def _ask_terminal(self) -> None:
        """Ask what the terminal can do, and choose the encoder again once it has replied, or has taken too long."""
        if self._reply_timer:
            return
        lab = self._lab
        deadline = monotonic() + REPLY_TIMEOUT_SECONDS

        def look_for_replies() -> None:
            has_replied = ATTRIBUTES_REPLY.search(self._replies.heard)  # Every terminal answers this question.
            if self._reply_timer and (has_replied or monotonic() > deadline):
                self._reply_timer.stop()
                self._reply_timer = None
                self._display.replies = self._replies.heard
                self.choose_encoder()
                lab.update_screen(self._describe_encoder())

        # Like a frame, this write ends by asking where the cursor is. The pacer times the link by the answer.
        pacers_question = lab.board.scheduler.sent(0, monotonic())
        internals.write(lab.app, CURSOR_TO_TOP_LEFT + questions(os.environ) + pacers_question)
        lab.app.refresh()  # The questions erase the top line.
        self._reply_timer = lab.board.set_interval(REPLY_POLL_SECONDS, look_for_replies)
