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
"""Makes a `Panel`."""


class Context(Protocol):
    experiment: Experiment
    runner: Runner
    profile: Profile
    resolver: UserResolver
    board: Board
    editor_state: EditorState
    hunt: Hunt | None
    """The latest, which goes on while its dialog is closed."""
    symmetry: str
    """Of the soups that the rule editor and the hunt run."""
    browser_state: BrowserState
    formula_drafts: dict[str, str]
    """Text that the editor of formulas was closed with and that no rule holds, by the equations that were running."""

    @property
    def app(self) -> App[Any]: ...

    @property
    def dialog(self) -> Dialog | None:
        """The one that is shown."""

    @property
    def keymap(self) -> Keymap[Any]:
        """That of the dialog, or else the lab's own."""

    @property
    def commands(self) -> list[Command]:
        """All that the keys can do just now."""

    @property
    def lab_commands(self) -> list[Command]:
        """The lab's own, whatever dialog is open."""

    def open(self, dialog: Dialog) -> None:
        """In front of any that is open."""

    def close(self, panel: Any = None) -> None:
        """The `Panel` that is shown, unless another is given."""

    def follow(self, outcome: object = None) -> None:
        """Bring the screen into line with the experiment. An `outcome` that is text is shown for a moment."""

    def press(self, event: events.Key) -> None:
        """As if the key had just been typed."""

    def perform(self, change: Callable[[], object]) -> bool:
        """Make a change that may fail, and show what came of it. Returns whether it was made."""

    def in_background(
        self,
        work: Callable[[], T],
        then: Callable[[T], object] = ...,
        always: Callable[[], object] = ...,
        is_save: bool = False,
    ) -> None:
        """Do `work` on a thread, and `then` perform something with its result. `always` runs even if it failed."""

    def show_error(self, message: str) -> None: ...

    def prefer(self, section: str, changes: Settings) -> None:
        """Change the profile, and obey it."""

    def button(self, action_id: str) -> Item:
        """An action, as a row for a dialog."""
