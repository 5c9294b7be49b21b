"""The lab's one screen: the board, perhaps a dialog beside it, a status bar and a footer.

The docstring of `tca.screens` says how the parts fit together.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.screen import Screen
from textual.timer import Timer

from tca.errors import errors_located_at, printable
from tca.experiment.experiment import Experiment
from tca.experiment.runner import Runner, start_on_thread
from tca.files.autosave import Autosaver
from tca.screens.background.timers import Timers
from tca.screens.background.watchers import Watchers
from tca.screens.board.board import Board
from tca.screens.board.tile import Tile
from tca.screens.clipboard import paste
from tca.screens.context import Dialog
from tca.screens.dialog_stack import DialogStack
from tca.screens.faults import NOTIFICATION_SECONDS, FaultReporter
from tca.screens.graphics import Graphics
from tca.screens.keymap import Command, Keymap, format_keys
from tca.screens.keys.keyboard import Keyboard
from tca.screens.keys.lab_keys import keymap_for
from tca.screens.mouse import Mouse
from tca.screens.panels.panel import Panel
from tca.screens.state.browser import BrowserState
from tca.screens.state.cell_editor import EditorState
from tca.screens.state.hunt import Hunt
from tca.screens.status import FooterKey, footer_key_at, footer_keys, footer_line, status_line
from tca.screens.theme import KEY, PLAIN
from tca.screens.widgets.rows import Item
from tca.screens.widgets.text import Bar, styled
from tca.settings.log import explain_error
from tca.settings.profile import Profile
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe
from tca.terminal.display import Display
from tca.terminal.replies import ReplyFilter
from tca.terminal.scheduler import FrameScheduler

T = TypeVar("T")
MIN_COLUMNS_FOR_ALL_PANES = 120
"""On a narrower screen, a dialog leaves room for only the pane that it is changing."""
MIN_BOARD_COLUMNS = 9
"""The board is hidden if a dialog leaves it fewer columns than this."""
MESSAGE_SECONDS = 4
"""A message takes the place of the footer for this long."""
AUTOSAVE_DELAY_SECONDS = 10
"""The experiment is written to disk this long after a change, so that a burst of changes is written once."""


class Lab(Screen[None], inherit_bindings=False):
    """The screen that holds everything else, and through which every change to the experiment goes.

    Dialogs see it as a `Context`, and the lab's actions as `Controls`. Those protocols describe its public members.
    """

    DEFAULT_CSS = """
    Lab { overflow: hidden; }
    Lab > Horizontal { layers: base menu; }
    Lab > #status { background: $panel; }
    """
    AUTO_FOCUS = ""
    ALLOW_SELECT = False

    def __init__(
        self,
        experiment: Experiment,
        profile: Profile,
        browser_state: BrowserState,
        scheduler: FrameScheduler,
        display: Display,
        replies: ReplyFilter,
        first_dialog: Dialog | None,
    ) -> None:
        super().__init__()
        self.experiment = experiment
        self.profile = profile
        self.resolver = browser_state.open_options.resolver
        self.runner = Runner()
        self.board = Board(experiment, self.runner, scheduler, self._after_frames)
        self.autosave = Autosaver(self.runner)
        self.greeting = ""
        """Text that the status bar shows until a key is pressed."""

        # What dialogs remember between one visit and the next.
        self.browser_state = browser_state
        self.formula_drafts: dict[str, str] = {}
        self.editor_state = EditorState()
        self.hunt: Hunt | None = None
        self.symmetry = "C1"

        self._body = Horizontal(self.board)
        self._status_bar = Bar(self._click_status_bar, id="status")
        self._footer = Bar(self._click_footer)

        self.timers: Timers = Timers(self)
        self.graphics: Graphics = Graphics(self, display, replies)
        self._watchers = Watchers(self)
        self._faults = FaultReporter(self)
        self._mouse = Mouse(self)
        self._dialogs = DialogStack(self, self._body)
        self._keyboard = Keyboard(self, self._dialogs)

        self._first_dialog = first_dialog
        self._footer_keys: list[FooterKey] = []
        self._message = ""
        self._message_timer: Timer | None = None
        self._autosave_timer: Timer | None = None
        self._saves_in_progress: set[Future[Any]] = set()
        # How things stood when the screen was last updated. The simulation threads can change these by themselves.
        self._last_seen_recipe: Recipe | None = None
        self._last_seen_faults: list[Exception | None] = []

    # Starting and ending.

    def compose(self) -> ComposeResult:
        yield self._body
        yield self._status_bar
        yield self._footer

    def on_mount(self) -> None:
        self._apply_profile()
        self.app.app_resume_signal.subscribe(self, lambda _: self.refresh(layout=True))
        if self._first_dialog:
            self.perform(partial(self.open, self._first_dialog))
        else:
            self.update_screen()
        if self.profile.fault:
            self.show_error(f"{self.profile.fault}. Using the defaults; the file is left as it is.")
        if self._keyboard.fault:
            self.show_error(f"{self._keyboard.fault}. Using the usual keys.")

    def on_unmount(self) -> None:
        for panel in reversed(self._dialogs.panels):  # So that a preview is taken back before the last autosave.
            panel.dismiss()
        if self.hunt:
            self.hunt.stop()
        self.runner.close()

    def leave(self) -> None:
        if self._saves_in_progress:
            self._saves_in_progress.clear()
            self.notify("Still saving. Quit again to give that up.")
        else:
            self.app.exit()

    # Making changes.

    def perform(self, change: Callable[[], object]) -> bool:
        """Make a change that may fail, then update the screen, and return whether it succeeded."""
        try:
            outcome = change()
        except Exception as error:
            self.show_error(explain_error(error))
            self.update_screen()
            return False
        self.update_screen(outcome)
        return True

    def in_background(
        self,
        work: Callable[[], T],
        then: Callable[[T], object] = lambda result: result,
        always: Callable[[], object] = lambda: None,
        is_save: bool = False,
    ) -> None:
        """Do `work` on another thread, and afterwards `perform` `then` with its result."""
        future = start_on_thread(work)
        if is_save:
            self._saves_in_progress.add(future)

        async def finish() -> None:
            with suppress(Exception):  # `future.result` raises it again below, where `perform` will show it.
                await asyncio.wrap_future(future)
            self._saves_in_progress.discard(future)
            always()
            self.perform(lambda: then(future.result()))

        self.run_worker(finish())

    def update_profile(self, section: str, changes: Settings) -> None:
        try:
            self.profile.update(section, changes)
        finally:  # Even if the file could not be written, the changes apply to this run.
            self._apply_profile()

    def _apply_profile(self) -> None:
        self.board.scheduler.fps = self.profile["lab"]["fps"]
        self.graphics.choose_encoder()
        self.timers.apply_profile()

    # Updating the screen.

    def update_screen(self, outcome: object = None) -> None:
        """Bring the screen into line with the experiment. An `outcome` that is text is shown for a moment."""
        self._faults.report_refusals(self.panel)  # This comes first, since it may take a change back.
        self._last_seen_recipe = self.experiment.focused.run.history.recipe
        self._last_seen_faults = [pane.run.fault for pane in self.experiment.panes]
        self._schedule_autosave()

        side_panel = self._dialogs.beside_board
        self._lay_out_board(side_panel)
        self._watchers.update(dialog_shows_scores=bool(side_panel and side_panel.shows_scores))
        self._faults.report_focused_pane(self.panel)
        for panel in self._dialogs.panels:
            panel.update_contents()
        cursors = (panel.cursor for panel in reversed(self._dialogs.panels))
        self.board.frame_loop.cursor = next(filter(None, cursors), None)  # That of the frontmost panel that has one.
        self.board.frame_loop.may_use_dots = bool(side_panel and side_panel.may_use_dots)

        self._footer_keys = footer_keys(self.keymap, self.commands)
        if isinstance(outcome, str):
            self._show_message(outcome)
        self._update_bars()

    def _lay_out_board(self, side_panel: Panel | None) -> None:
        """Show as much of the board as there is room for: every visible pane, only the focused one, or nothing."""
        experiment = self.experiment
        columns = self.app.size.width
        self.board.display = not side_panel or columns - side_panel.WIDTH >= MIN_BOARD_COLUMNS
        is_about_one_pane = side_panel and not side_panel.shows_all and not experiment.change_all
        if is_about_one_pane and columns < MIN_COLUMNS_FOR_ALL_PANES:
            self.board.show_panes([experiment.focus])
        else:
            self.board.show_panes(experiment.visible)

    def _after_frames(self) -> None:
        """Update the bars for the new frames, and everything else too if a simulation thread has changed something.

        A pane's rule can change as it runs through its history, and an edit is refused only when it is tried.
        """
        panes = self.experiment.panes
        if (
            self.experiment.focused.run.history.recipe is not self._last_seen_recipe
            or any(pane.run.refusal for pane in panes)
            or [pane.run.fault for pane in panes] != self._last_seen_faults
        ):
            self.update_screen()
        self._update_bars()

    def _update_bars(self) -> None:
        width = self.app.size.width
        panel = self.panel
        if panel and (panel_status := panel.status):
            self._status_bar.show(styled((f" {panel_status}", PLAIN)))
        elif panel and panel.hides_status:
            self._status_bar.show(styled())
        else:
            frame = self.board.focused.frame
            self._status_bar.show(status_line(self.experiment, frame, self.hunt, width, self.greeting))

        if self._message:
            self._footer.show(styled((f" {self._message}", KEY)))
        else:
            self._footer.show(footer_line(self._footer_keys, width))

    def _show_message(self, message: str) -> None:
        """Show a message in place of the footer for a moment. An empty one brings the footer back."""
        self._message = message
        if self._message_timer:
            self._message_timer.stop()
            self._message_timer = None
        if message:
            self._message_timer = self.set_timer(MESSAGE_SECONDS, partial(self._show_message, ""))
        self._update_bars()

    def show_error(self, message: str) -> None:
        safe_message = "\n".join(printable(line) for line in message.split("\n"))
        self.notify(safe_message, severity="error", timeout=NOTIFICATION_SECONDS, markup=False)

    def toggle_bars(self) -> None:
        are_shown = not self._status_bar.display
        self._status_bar.display = are_shown
        self._footer.display = are_shown

    def on_resize(self) -> None:
        self.graphics.choose_encoder()
        self.update_screen()

    # Autosaving.

    def _schedule_autosave(self) -> None:
        has_unsaved_change = self.autosave.note(self.experiment)
        if has_unsaved_change and not self._autosave_timer:
            self._autosave_timer = self.set_timer(AUTOSAVE_DELAY_SECONDS, self._start_autosave)

    def _start_autosave(self) -> None:
        def save() -> None:
            with errors_located_at("the experiment could not be kept"):
                self.autosave.save()

        self._autosave_timer = None
        self.in_background(save)

    # Dialogs.

    @property
    def panel(self) -> Panel | None:
        """The panel that is in front, if any dialog is open."""
        return self._dialogs.top

    @property
    def dialog(self) -> Dialog | None:
        return self._dialogs.dialog

    def open(self, dialog: Dialog) -> None:
        self.app.clear_notifications()  # They would lie over its help.
        self._dialogs.open(dialog)
        self.update_screen()

    def close(self, panel: Panel | None = None) -> None:
        panel = panel or self.panel
        if panel:
            self._dialogs.close(panel)
        self.update_screen()

    def back(self) -> None:
        if self.panel:
            self.close()
        else:
            self.experiment.zoomed = False

    def button(self, action_id: str) -> Item:
        command = self._lab_command(action_id)
        action = command.action
        key_works_here = command.keys and self._keyboard.passes_through_dialogs(action)
        note = format_keys(command.keys[:1]) if key_works_here else "↵"
        return Item(action.label, action.help, command.run, note)

    # Keys, pastes and the mouse.

    @property
    def keymap(self) -> Keymap[Any]:
        return self.panel.keymap if self.panel else keymap_for(self.experiment)

    @property
    def commands(self) -> list[Command]:
        return self._keyboard.commands

    @property
    def lab_commands(self) -> list[Command]:
        return self._keyboard.lab_commands

    def _lab_command(self, action_id: str) -> Command:
        return next(command for command in self.lab_commands if command.action.id == action_id)

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self.press(event)

    def press(self, event: events.Key) -> None:
        self._message = ""
        self.greeting = ""
        self.perform(partial(self._keyboard.press, event))

    def on_paste(self, event: events.Paste) -> None:
        def take_text() -> str | None:
            if self.panel and self.panel.take_paste(event.text):
                return None
            return paste(self, event.text)

        self.perform(take_text)

    def on_tile_pointed(self, pointed: Tile.Pointed) -> None:
        self.perform(partial(self._mouse.handle, pointed, self.panel))

    def _click_status_bar(self, column: int) -> None:
        self.perform(self._toggle_menu)

    def _click_footer(self, column: int) -> None:
        """Run the action of the key that was clicked. A click anywhere else opens the menu."""
        clicked = None if self._message else footer_key_at(self._footer_keys, column)
        self.perform(clicked.run if clicked and clicked.run else self._toggle_menu)

    def _toggle_menu(self) -> object:
        return self._lab_command("menu").run()
