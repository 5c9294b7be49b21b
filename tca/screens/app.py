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
from tca.screens.context import Dialog
from tca.screens.internals import on_crash, paced_driver
from tca.screens.lab import Lab
from tca.screens.state.browser import BrowserState
from tca.screens.theme import THEME
from tca.settings.log import explained
from tca.settings.profile import Profile
from tca.sim.world import Size
from tca.terminal.depth import Depth
from tca.terminal.display import Display
from tca.terminal.pacer import Pacer
from tca.terminal.replies import ReplyFilter
from tca.terminal.scheduler import FrameScheduler


class LabApp(App[None], inherit_bindings=False):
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
        encoder = display.encoder(Size(*shutil.get_terminal_size()))
        replies = ReplyFilter()
        self.scheduler = FrameScheduler(encoder, profile["lab"]["fps"], Pacer(late_replies=display.late_replies))
        super().__init__(driver_class=paced_driver(self.scheduler, replies, lambda: self.lab.board.frame_loop.wake()))
        self.register_theme(THEME)
        self.theme = THEME.name
        self.lab = Lab(experiment, profile, browser_state, self.scheduler, display, replies, dialog)
        on_crash(self, lambda error: f"tca: {explained(error)}")
        self._no_colour = NoColor()

    def get_default_screen(self) -> Lab:
        return self.lab

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [self._no_colour] if self.scheduler.best.depth == Depth.MONO else []

    def on_load(self) -> None:
        loop = asyncio.get_running_loop()

        def leave(number: int, frame: object) -> None:
            # This outlives the loop and then does nothing, so that a second Ctrl-C cannot cancel the last save.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(self.exit, None, 128 + number)

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
            signal.signal(number, leave)
        # A full collection walks all of numba, which stalls the screen for a tenth of a second.
        gc.set_threshold(5000, 20, 100)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste):
            self.lab.timers.touched()
        await super().on_event(event)
