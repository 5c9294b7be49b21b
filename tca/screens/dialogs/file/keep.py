"""The dialog that keeps a pane's rule in the profile under a name, which then works wherever a rule does."""

from dataclasses import replace
from typing import Any

from textual.app import ComposeResult

from tca.errors import TcaError
from tca.files.sharing import check_kept_name, kept_form
from tca.screens.context import Context
from tca.screens.keymap import Keymap
from tca.screens.panels.form import TYPING
from tca.screens.panels.panel import Panel
from tca.screens.widgets.entry import TextBox
from tca.sim.names import slug, titled

INSTRUCTIONS = "Type a name to keep it under, then enter. The name will work wherever a rule does."


class Keep(Panel):
    """The dialog that asks for a name, and keeps the focused pane's rule under it."""

    DEFAULT_CSS = "Keep > #hint { height: auto; }"

    def __init__(self, lab: Context, with_settings: bool = True) -> None:
        """Prepare to keep the rule. If its settings are kept with it, the pane takes the new name too."""
        super().__init__(lab, "Keep this rule")
        self._rule_to_keep = kept_form(lab.experiment.focused.recipe, with_settings)
        self._with_settings = with_settings
        self._name_box = TextBox("name")
        self._name_warned_about = ""
        """A name that is taken, and that the user has been warned of. Entering it again replaces the old rule."""
        self.show_hint(INSTRUCTIONS)

    def body(self) -> ComposeResult:
        yield self._name_box

    @property
    def keymap(self) -> Keymap[Any]:
        return TYPING

    def is_typing_key(self, key: str) -> bool:
        return self._name_box.is_typing_key(key)

    def take_typing(self, key: str) -> None:
        self._name_box.take_key(key)
        self.show_hint(INSTRUCTIONS)

    def take_paste(self, text: str) -> bool:
        self._name_box.insert(" ".join(text.split()))
        return True

    def move(self, by: int) -> None:
        """Do nothing. The keymap moves between rows on up and down, but this dialog has only one."""

    def cancel_typing(self) -> None:
        self.lab.close(self)

    def accept_typing(self) -> str | None:
        """Keep the rule under the typed name and close, or else say what is wrong with the name."""
        name = slug(self._name_box.text)
        profile = self.lab.profile
        try:
            check_kept_name(name, self._rule_to_keep, self.lab.resolver, profile)
        except TcaError as error:
            self.show_hint(str(error), wrong=True)
            return None
        is_taken = name in profile["rules"] and profile["rules"][name] != self._rule_to_keep
        if is_taken and name != self._name_warned_about:
            self._name_warned_about = name
            self.show_hint(f"You have kept another rule as {name}. Enter again replaces it.", wrong=True)
            return None
        profile.update("rules", {name: self._rule_to_keep})
        self.lab.close(self)
        if self._with_settings:
            self._rename_focused_pane(titled(name))
        return f"Kept as {name}. r lists it, and tca --rule {name} opens it"

    def _rename_focused_pane(self, title: str) -> None:
        experiment = self.lab.experiment
        pane = experiment.focused
        experiment.replace_panes("the name", {experiment.focus: pane.revised(replace(pane.recipe, name=title))})
