"""The lab, as a Textual application."""

import asyncio
import gc
import shutil
import signal
from collections.abc import Sequence
from contextlib import suppress

from textual import events
from textual.app import App
from textual.filter import LineFilter, NoColor

from tca.experiment.experiment import Experiment
from tca.interrupts import SIGNAL_EXIT_BASE
from tca.screens.context import Dialog
from tca.screens.internals import explain_crashes_with, paced_driver
from tca.screens.lab import Lab
from tca.screens.state.browser import BrowserState
from tca.screens.theme import THEME
from tca.settings.log import explain_error
from tca.settings.profile import Profile
from tca.sim.world import Size
from tca.terminal.depth import Depth
from tca.terminal.display import Display
from tca.terminal.pacer import Pacer
from tca.terminal.replies import ReplyFilter
from tca.terminal.scheduler import FrameScheduler

EXIT_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
"""The signals that close the lab in good order, so that the terminal is restored and the experiment is saved."""
GC_THRESHOLDS = (5000, 20, 100)
"""Thresholds that make full collections rare. One walks all of numba, and stalls the screen for 0.1 seconds."""


class LabApp(App[None], inherit_bindings=False):
    """The application round the `Lab` screen. It sets up the terminal's driver, the theme and the signals."""

    TITLE = "tca"
    ENABLE_COMMAND_PALETTE = False
    CSS = "Toast { width: 64; max-width: 90%; padding: 0 1; margin: 0 1 2 0; background: $surface; }"

    def __init__(
        self,
        experiment: Experiment,
        profile: Profile,
        browser_state: BrowserState,
        display: Display,
        dialog: Dialog | None = None,
    ) -> None:
        """Make the app. If a `dialog` is given, the lab begins with it open."""
        encoder = display.encoder(Size(*shutil.get_terminal_size()))
        replies = ReplyFilter()
        self.scheduler = FrameScheduler(encoder, profile["lab"]["fps"], Pacer(late_replies=display.late_replies))
        super().__init__(driver_class=paced_driver(self.scheduler, replies, on_reply=self._wake_frame_loop))
        self.register_theme(THEME)
        self.theme = THEME.name
        self.lab = Lab(experiment, profile, browser_state, self.scheduler, display, replies, dialog)
        explain_crashes_with(self, lambda error: f"tca: {explain_error(error)}")
        self._no_colour = NoColor()

    def _wake_frame_loop(self) -> None:
        self.lab.board.frame_loop.wake()

    def get_default_screen(self) -> Lab:
        return self.lab

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [self._no_colour] if self.scheduler.best.depth == Depth.MONO else []

    def on_load(self) -> None:
        loop = asyncio.get_running_loop()

        def exit_on_signal(number: int, frame: object) -> None:
            # This outlives the loop and then does nothing, so that a second Ctrl-C cannot cancel the last save.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(self.exit, None, SIGNAL_EXIT_BASE + number)

        for number in EXIT_SIGNALS:
            signal.signal(number, exit_on_signal)
        gc.set_threshold(*GC_THRESHOLDS)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste):
            self.lab.timers.note_input()
        await super().on_event(event)
