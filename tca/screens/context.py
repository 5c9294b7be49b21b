"""What a dialog or an action may ask of the lab."""

from collections.abc import Callable
from typing import Any, Protocol, TypeAlias, TypeVar

from textual import events
from textual.app import App

from tca.experiment.experiment import Experiment
from tca.experiment.runner import Runner
from tca.files.user_resolver import UserResolver
from tca.screens.board.board import Board
from tca.screens.keymap import Command, Keymap
from tca.screens.state.browser import BrowserState
from tca.screens.state.cell_editor import EditorState
from tca.screens.state.hunt import Hunt
from tca.screens.widgets.rows import Item
from tca.settings.profile import Profile
from tca.sim.parameters import Settings

T = TypeVar("T")
Dialog: TypeAlias = Callable[["Context"], Any]
"""A dialog is a function, or a class, that takes the lab and makes a `Panel`. `Context.open` calls it."""


class Context(Protocol):
    """The lab, as dialogs see it. `Lab` implements this, but imports the dialogs, so they cannot import it in turn."""

    experiment: Experiment
    runner: Runner
    profile: Profile
    resolver: UserResolver
    board: Board
    editor_state: EditorState
    browser_state: BrowserState
    hunt: Hunt | None
    """The latest search of nearby rules for spaceships, which goes on while its dialog is closed."""
    symmetry: str
    """The symmetry of the soups that the rule editor and the hunt run, such as "C1"."""
    formula_drafts: dict[str, str]
    """Text that was left unapplied when the editor of formulas closed. Each key is the equations that were running."""

    @property
    def app(self) -> App[Any]: ...

    @property
    def dialog(self) -> Dialog | None:
        """The dialog that is in front, if any is open."""

    @property
    def keymap(self) -> Keymap[Any]:
        """The keymap of the dialog that is in front, or else the lab's own."""

    @property
    def commands(self) -> list[Command]:
        """All that the keys can do just now: the front dialog's commands, and then the lab's that pass through it."""

    @property
    def lab_commands(self) -> list[Command]:
        """All the lab's own commands, whatever dialog is open."""

    def open(self, dialog: Dialog) -> None:
        """Open a dialog, in front of any that is open already."""

    def close(self, panel: Any = None) -> None:
        """Close a `Panel` and any that were opened after it. By default, close the one that is in front."""

    def update_screen(self, outcome: object = None) -> None:
        """Bring the screen into line with the experiment. An `outcome` that is text is shown for a moment."""

    def press(self, event: events.Key) -> None:
        """Handle a key as if it had just been typed."""

    def perform(self, change: Callable[[], object]) -> bool:
        """Make a change that may fail, then update the screen, and return whether it succeeded.

        If `change` returns text, that is shown for a moment. If it raises, the error is shown in a notification.
        """

    def in_background(
        self,
        work: Callable[[], T],
        then: Callable[[T], object] = ...,
        always: Callable[[], object] = ...,
        is_save: bool = False,
    ) -> None:
        """Do `work` on another thread, and afterwards `perform` `then` with its result on the interface's thread.

        If the work raises, its error is shown in place of that. `always` is called first in either case. While work
        that `is_save` is going on, the user has to quit twice.
        """

    def show_error(self, message: str) -> None:
        """Show an error in a notification."""

    def update_profile(self, section: str, changes: Settings) -> None:
        """Change some settings in a section of the profile, save it, and make the lab obey it."""

    def button(self, action_id: str) -> Item:
        """Make a row for a dialog that runs one of the lab's own actions."""
