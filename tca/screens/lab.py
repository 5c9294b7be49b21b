"""The lab's one screen: the board, perhaps a dialog beside it, a status bar and a footer."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.screen import Screen
from textual.timer import Timer

from tca.errors import located, printable
from tca.experiment.experiment import Experiment
from tca.experiment.runner import Runner, on_a_thread
from tca.files.autosave import Autosave
from tca.screens.background.timers import Timers
from tca.screens.background.watchers import Watchers
from tca.screens.board.board import Board
from tca.screens.board.tile import Tile
from tca.screens.camera import Pointer
from tca.screens.clipboard import paste
from tca.screens.context import Dialog
from tca.screens.dialog_stack import DialogStack
from tca.screens.dialogs.edit.cut_question import ask_to_cut
from tca.screens.graphics import Graphics
from tca.screens.keymap import Command, Keymap, spelled
from tca.screens.keys.keyboard import Keyboard
from tca.screens.keys.lab_keys import keymap_for
from tca.screens.panels.panel import Panel
from tca.screens.state.browser import BrowserState
from tca.screens.state.cell_editor import EditorState
from tca.screens.state.hunt import Hunt
from tca.screens.status import FooterKey, footer_keys, footer_line, status_line
from tca.screens.theme import KEY, PLAIN
from tca.screens.widgets.rows import Item
from tca.screens.widgets.text import Bar, styled, word_at
from tca.settings.log import explained
from tca.settings.profile import Profile
from tca.sim.discrete.placement import DoesNotFitError
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe
from tca.terminal.display import Display
from tca.terminal.replies import ReplyFilter
from tca.terminal.scheduler import FrameScheduler

T = TypeVar("T")
ROOMY = 120
"""With fewer columns than this, a dialog leaves room for only the pane that it is changing."""
MESSAGE_SECONDS = 4
KEEP_SECONDS = 10
"""From a change until the experiment is written to disk."""


class Lab(Screen[None], inherit_bindings=False):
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
        """It is the `Context` of every dialog."""
        super().__init__()
        self.experiment = experiment
        self.profile = profile
        self.resolver = browser_state.open_options.resolver
        self.runner = Runner()
        self.board = Board(experiment, self.runner, scheduler, self._on_frames)
        self.browser_state = browser_state
        self.formula_drafts: dict[str, str] = {}
        self.editor_state = EditorState()
        self.hunt: Hunt | None = None
        self.symmetry = "C1"
        self.timers: Timers = Timers(self)
        self.graphics: Graphics = Graphics(self, display, replies)
        self._first_dialog, self._watchers, self._pointer = first_dialog, Watchers(self), Pointer(self)
        self._body = Horizontal(self.board)
        self._status = Bar(lambda column: self.perform(self._toggle_menu), id="status")
        self._footer = Bar(self._click_footer)
        self._dialogs = DialogStack(self, self._body)
        self._keyboard = Keyboard(self, self._dialogs)
        self._footer_keys: list[FooterKey] = []
        self._saves: set[object] = set()
        self._shown_fault: object = ""
        self.greeting = ""
        """For the status bar, until a key is pressed."""
        self._message = ""
        self._message_timer: Timer | None = None
        self.autosave = Autosave(self.runner)
        self._keep_timer: Timer | None = None
        self._followed: Recipe | None = None
        self._followed_faults: list[Exception | None] = []

    @property
    def panel(self) -> Panel | None:
        return self._dialogs.top

    @property
    def dialog(self) -> Dialog | None:
        return self._dialogs.dialog

    @property
    def keymap(self) -> Keymap[Any]:
        return self.panel.keymap if self.panel else keymap_for(self.experiment)

    @property
    def commands(self) -> list[Command]:
        return self._keyboard.commands

    @property
    def lab_commands(self) -> list[Command]:
        return self._keyboard.lab_commands

    def compose(self) -> ComposeResult:
        yield self._body
        yield self._status
        yield self._footer

    def on_mount(self) -> None:
        self._apply_profile()
        self.app.app_resume_signal.subscribe(self, lambda _: self.refresh(layout=True))
        self.perform(partial(self.open, self._first_dialog) if self._first_dialog else lambda: None)
        if self.profile.fault:
            self.show_error(f"{self.profile.fault}. Using the defaults; the file is left as it is.")
        if self._keyboard.fault:
            self.show_error(f"{self._keyboard.fault}. Using the usual keys.")

    def on_unmount(self) -> None:
        for panel in reversed(self._dialogs.panels):  # So that a preview is taken back before the experiment is kept.
            panel.dismiss()
        if self.hunt:
            self.hunt.stop()
        self.runner.close()

    def leave(self) -> None:
        if self._saves:
            self._saves.clear()
            self.notify("Still saving. Quit again to give that up.")
        else:
            self.app.exit()

    def follow(self, outcome: object = None) -> None:
        experiment = self.experiment
        width = self.app.size.width
        self._show_refusals()
        self._followed = experiment.focused.run.history.recipe
        self._followed_faults = [pane.run.fault for pane in experiment.panes]
        self._keep_soon()
        beside = self._dialogs.beside_board
        cramped = beside is not None and width < ROOMY and not (experiment.change_all or beside.shows_all)
        self.board.display = not beside or width - beside.WIDTH > 8
        self.board.arrange_tiles([experiment.focus] if cramped else experiment.visible)
        self._watchers.follow(shows_scores=bool(beside and beside.shows_scores))
        self._show_fault()
        for panel in self._dialogs.panels:
            panel.follow()
        self.board.frame_loop.cursor = next(filter(None, (p.cursor for p in reversed(self._dialogs.panels))), None)
        self._footer_keys = footer_keys(self.keymap, self.commands)
        self.board.frame_loop.may_use_dots = bool(beside and beside.may_use_dots)
        if isinstance(outcome, str):
            self._say(outcome)
        self._show_status()

    def _on_frames(self) -> None:
        """A pane's rule can change as it runs through its history, and an edit is refused only when it is tried."""
        panes = self.experiment.panes
        if (
            self.experiment.focused.run.history.recipe is not self._followed
            or any(p.run.refusal for p in panes)
            or [pane.run.fault for pane in panes] != self._followed_faults
        ):
            self.follow()
        self._show_status()

    def _show_fault(self) -> None:
        """Once, and in full, since the status bar has room only for its start."""
        if self.panel and self.panel.shows_faults:
            self._shown_fault = self.experiment.focused.run.fault
            return
        pane = self.experiment.focused
        fault = pane.recipe.rule.fault or pane.run.fault
        if fault and fault != self._shown_fault:
            self.show_error(fault if isinstance(fault, str) else explained(fault))
        elif not fault and pane.recipe.caveat and pane.recipe.caveat != self._shown_fault:
            self.notify(f"{pane.recipe.caveat}.", timeout=8, markup=False)
        self._shown_fault = fault or pane.recipe.caveat

    def _show_refusals(self) -> None:
        panes = self.experiment.panes
        refusals = {}
        for index, pane in enumerate(panes):
            if refusal := pane.run.refusal:
                refusals[str(refusal.error)] = (index, *refusal)
                pane.run.refusal = None
        for index, error, wanted, is_new in refusals.values():
            if is_new and self.experiment.panes == panes:  # A change is made to every pane in scope, or to none.
                self.experiment.undo_stack.take_back(panes[index].run)
            index = min(index, len(self.experiment.panes) - 1)
            ask = None
            if isinstance(error, DoesNotFitError) and not wanted.runs_like(self.experiment.panes[index].recipe):
                ask = partial(ask_to_cut, self, error, partial(self.experiment.cut, index, wanted))
            if not (self.panel and self.panel.take_refusal(error, ask)):
                ask() if ask else self.show_error(str(error))

    def _keep_soon(self) -> None:
        is_changed = self.autosave.note(self.experiment)
        if is_changed and not self._keep_timer:
            self._keep_timer = self.set_timer(KEEP_SECONDS, self._keep)

    def _keep(self) -> None:
        def save() -> None:
            with located("the experiment could not be kept"):
                self.autosave.save()

        self._keep_timer = None
        self.in_background(save)

    def _say(self, message: str) -> None:
        self._message = message
        if self._message_timer:
            self._message_timer.stop()
        self._message_timer = self.set_timer(MESSAGE_SECONDS, partial(self._say, "")) if message else None
        self._show_status()

    def show_error(self, message: str) -> None:
        self.notify("\n".join(map(printable, message.split("\n"))), severity="error", timeout=8, markup=False)

    def perform(self, change: Callable[[], object]) -> bool:
        try:
            outcome = change()
        except Exception as error:
            self.show_error(explained(error))
            self.follow()
            return False
        self.follow(outcome)
        return True

    def in_background(
        self,
        work: Callable[[], T],
        then: Callable[[T], object] = lambda result: result,
        always: Callable[[], object] = lambda: None,
        is_save: bool = False,
    ) -> None:
        done = on_a_thread(work)
        if is_save:
            self._saves.add(done)

        async def wait() -> None:
            with suppress(Exception):
                await asyncio.wrap_future(done)
            self._saves.discard(done)
            always()
            self.perform(lambda: then(done.result()))

        self.run_worker(wait())

    def button(self, action_id: str) -> Item:
        command = next(each for each in self._keyboard.lab_commands if each.action.id == action_id)
        keys = command.keys if all(p.keymap.lets_pass(command.action) for p in self._dialogs.panels) else ()
        return Item(command.action.label, command.action.help, command.run, spelled(keys[:1]) if keys else "↵")

    def prefer(self, section: str, changes: Settings) -> None:
        try:
            self.profile.update(section, changes)
        finally:
            self._apply_profile()

    def _apply_profile(self) -> None:
        self.board.scheduler.fps = self.profile["lab"]["fps"]
        self.graphics.follow()
        self.timers.follow()

    def open(self, dialog: Dialog) -> None:
        self.app.clear_notifications()  # They would lie over its help.
        self._dialogs.open(dialog)
        self.follow()

    def close(self, panel: Panel | None = None) -> None:
        if closed := panel or self.panel:
            self._dialogs.close(closed)
        self.follow()

    def toggle_bars(self) -> None:
        self._status.display = self._footer.display = not self._status.display

    def back(self) -> None:
        if self.panel:
            self.close()
        else:
            self.experiment.zoomed = False

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self.press(event)

    def press(self, event: events.Key) -> None:
        self._message = self.greeting = ""
        self.perform(partial(self._keyboard.press, event))

    def on_paste(self, event: events.Paste) -> None:
        def take() -> str | None:
            if self.panel and self.panel.take_paste(event.text):
                return None
            return paste(self, event.text)

        self.perform(take)

    def _click_footer(self, column: int) -> None:
        """On a key, it presses that key. Anywhere else on the bars, it opens the menu."""
        place = word_at(column, (f" {each.keys} {each.label} " for each in self._footer_keys))
        run = self._footer_keys[place].run if place is not None and not self._message else None
        self.perform(run or self._toggle_menu)

    def _toggle_menu(self) -> object:
        return next(each for each in self.lab_commands if each.action.id == "menu").run()

    def on_tile_pointed(self, pointed: Tile.Pointed) -> None:
        self.perform(partial(self._pointer.handle, pointed, self.panel))

    def _show_status(self) -> None:
        experiment = self.experiment
        width = self.app.size.width
        if text := self.panel and self.panel.status:
            self._status.show(styled((f" {text}", PLAIN)))
        elif self.panel and self.panel.hides_status:
            self._status.show(styled())
        else:
            self._status.show(status_line(experiment, self.board.focused.frame, self.hunt, width, self.greeting))
        self._footer.show(
            styled((f" {self._message}", KEY)) if self._message else footer_line(self._footer_keys, width)
        )

    def on_resize(self) -> None:
        self.graphics.follow()
        self.follow()
