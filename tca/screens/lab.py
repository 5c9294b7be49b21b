"""The lab's one screen: the board, perhaps a dialog beside it, a status bar and a footer."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.screen import Screen
from textual.timer import Timer

from tca.experiment.experiment import Experiment
from tca.experiment.runner import Runner, on_a_thread
from tca.keeping import Keeper
from tca.profile import Profile
from tca.render.pacing import Pacer
from tca.screens.actions import ACTIONS, FOOTER, LINKED_FOOTER
from tca.screens.autopilot import Autopilot
from tca.screens.board import Board
from tca.screens.camera import Pointer
from tca.screens.dialogs.cutting import ask_to_cut
from tca.screens.dialogs.files import paste
from tca.screens.frame import Frame
from tca.screens.panel import Panel
from tca.screens.rows import Item
from tca.screens.status import footer_line, status_line
from tca.screens.text import Bar
from tca.screens.tile import Tile
from tca.screens.watchers import Watchers
from tca.sim.cells.placing import DoesNotFitError
from tca.sim.errors import TcaError, located, printable
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe, world_size
from tca.sim.world import Size
from tca.terminal import chosen_depth

T = TypeVar("T")
ROOMY = 120
"""With fewer columns than this, a dialog leaves room for only the pane that it is changing."""
MESSAGE_SECONDS = 4
KEEP_SECONDS = 10
"""From a change until the experiment is written to disk."""


class Lab(Screen[None], inherit_bindings=False):
    DEFAULT_CSS = """
    Lab { overflow: hidden; }
    Lab > #status { background: $panel; }
    """
    AUTO_FOCUS = ""
    ALLOW_SELECT = False

    def __init__(
        self, experiment: Experiment, profile: Profile, runner: Runner, pacer: Pacer, first_action: str
    ) -> None:
        super().__init__()
        self.experiment: Experiment = experiment
        self.profile: Profile = profile
        self.actions = ACTIONS
        self.board = Board(experiment, runner, pacer, self._on_frames)
        self.autopilot: Autopilot = Autopilot(self)
        self._first_action, self._watchers = first_action, Watchers(self)
        self.dialog: Callable[[Lab], Panel] | None = None
        self.panel: Panel | None = None
        self._stage, self._status, self._footer = Horizontal(self.board), Bar(id="status"), Bar()
        self._keys = {key: action for action in ACTIONS for key in action.keys.split()}
        self._pointer = Pointer(self)
        self.slice_axis, self._told = 0, ""
        self.folder = Path()
        """Where the Open dialog last was."""
        self.saving: set[object] = set()
        """The saves under way."""
        self._message = ""
        self._message_timer: Timer | None = None
        self.keeper = Keeper()
        self._keep_timer: Timer | None = None
        self._followed: Recipe | None = None

    def compose(self) -> ComposeResult:
        yield self._stage
        yield self._status
        yield self._footer

    def on_mount(self) -> None:
        self._apply_profile()
        self.app.app_resume_signal.subscribe(self, lambda _: self.refresh(layout=True))
        self.perform(self.button(self._first_action).press if self._first_action else lambda: None)
        if self.profile.fault:
            self.complain(f"{self.profile.fault}. Using the defaults; the file is left as it is.")

    def on_unmount(self) -> None:
        if self.panel:  # So that a mere preview is not what is kept.
            self.panel.dismiss()

    def leave(self) -> None:
        if self.saving:
            self.saving.clear()
            self.notify("Still saving. Quit again to give that up.")
        else:
            self.app.exit()

    @property
    def focused_frame(self) -> Frame | None:
        return self.board.tiles[self.experiment.focus].frame

    @property
    def world_size(self) -> Size:
        return world_size(*self.app.size)

    def follow(self, outcome: object = None) -> None:
        """Bring the screen into line with the experiment. An `outcome` that is text is shown for a moment."""
        experiment, width = self.experiment, self.app.size.width
        self._tell_of_refusals()
        self._followed = experiment.focused.run.history.recipe
        self._keep_soon()
        cramped = self.panel is not None and width < ROOMY and not (experiment.change_all or self.panel.shows_all)
        self.board.display = not self.panel or width - self.panel.WIDTH > 8
        self.board.arrange_tiles([experiment.focus] if cramped else experiment.visible)
        self._watchers.follow()
        if (fault := experiment.focused.recipe.rule.fault) != self._told:  # The status bar has room only for its start.
            self._told = fault
            if fault:
                self.complain(fault)
        if self.panel:
            self.panel.follow()
        if isinstance(outcome, str):
            self._say(outcome)
        self._footer.show(
            footer_line(self.panel.KEYS if self.panel else LINKED_FOOTER if experiment.is_linked else FOOTER, width)
        )
        self._show_status()

    def _on_frames(self) -> None:
        """A pane's rule can change as it runs through its history, and an edit is refused only when it is tried."""
        panes = self.experiment.panes
        if self.experiment.focused.run.history.recipe is not self._followed or any(p.run.refusal for p in panes):
            self.follow()
        self._show_status()

    def _tell_of_refusals(self) -> None:
        panes, refusals = self.experiment.panes, {}
        for index, pane in enumerate(panes):
            if refusal := pane.run.refusal:
                refusals[str(refusal.error)], pane.run.refusal = (index, *refusal), None
        for index, error, wanted, is_new in refusals.values():
            if is_new and self.experiment.panes == panes:  # A change is made to every pane in scope, or to none.
                self.experiment.timeline.take_back(panes[index].run)
            index = min(index, len(self.experiment.panes) - 1)
            ask = None
            if isinstance(error, DoesNotFitError) and not wanted.runs_like(self.experiment.panes[index].recipe):
                ask = partial(ask_to_cut, self, error, partial(self.experiment.cut, index, wanted))
            if not (self.panel and self.panel.take_refusal(error, ask)):
                ask() if ask else self.complain(str(error))

    def _keep_soon(self) -> None:
        is_changed = self.keeper.note(self.experiment)
        if is_changed and not self._keep_timer:
            self._keep_timer = self.set_timer(KEEP_SECONDS, self._keep)

    def _keep(self) -> None:
        def save() -> None:
            with located("the experiment could not be kept"):
                self.keeper.save()

        self._keep_timer = None
        self.in_background(save)

    def _say(self, message: str) -> None:
        self._message = message
        if self._message_timer:
            self._message_timer.stop()
        self._message_timer = self.set_timer(MESSAGE_SECONDS, partial(self._say, "")) if message else None
        self._show_status()

    def complain(self, message: str) -> None:
        self.notify(printable(message), severity="error", timeout=8, markup=False)

    def perform(self, change: Callable[[], object]) -> bool:
        """Make a change that may be refused, and show what came of it."""
        try:
            outcome = change()
        except (TcaError, MemoryError) as error:
            self.complain(str(error) if isinstance(error, TcaError) else "There is not enough memory for that")
            self.follow()
            return False
        self.follow(outcome)
        return True

    def in_background(
        self,
        work: Callable[[], T],
        then: Callable[[T], object] = lambda result: result,
        always: Callable[[], object] = lambda: None,
    ) -> None:
        """Do `work` on a thread, and `then` perform something with its result. `always` runs even if it failed."""
        done = on_a_thread(work)

        async def wait() -> None:
            with suppress(TcaError, MemoryError):
                await asyncio.wrap_future(done)
            always()
            self.perform(lambda: then(done.result()))

        self.run_worker(wait())

    def button(self, label: str) -> Item:
        """The action with this label, as a row for a dialog."""
        action = next(action for action in self.actions if action.label == label)
        return Item(label, action.help, partial(action.run, self), action.keys.partition(" ")[0])

    def prefer(self, section: str, changes: Settings) -> None:
        try:
            self.profile.update(section, changes)
        finally:
            self._apply_profile()

    def _apply_profile(self) -> None:
        self.board.projector.fps = self.profile["lab"]["fps"]
        self.board.projector.pacer.depth = chosen_depth(self.profile["lab"]["colors"])
        self.autopilot.follow()

    def open(self, dialog: Callable[["Lab"], Panel] | None) -> None:
        if self.panel:
            self.panel.dismiss()
            self.panel.display = False
            self.panel.remove()
        self.dialog = self.panel = None
        self.dialog, self.panel = dialog, dialog(self) if dialog else None
        if self.panel:
            self._stage.mount(self.panel)
        self.follow()

    def toggle_bars(self) -> None:
        self._status.display = self._footer.display = not self._status.display

    def back(self) -> None:
        if self.panel:
            self.open(None)
        else:
            self.experiment.zoomed = False

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self._message = ""
        if self.panel and self.panel.take_key(event):
            return
        if action := self._keys.get(event.key) or self._keys.get(event.character or ""):
            self.perform(partial(action.run, self))

    def on_paste(self, event: events.Paste) -> None:
        if not (self.panel and self.panel.take_paste(event.text)):
            paste(self, event.text)

    def on_tile_pointed(self, pointed: Tile.Pointed) -> None:
        self.perform(partial(self._pointer.handle, pointed))

    def _show_status(self) -> None:
        self._status.show(status_line(self.experiment, self.focused_frame, self._message, self.app.size.width))

    def on_resize(self) -> None:
        self.follow()
