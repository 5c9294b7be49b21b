"""Keeps a pane's rule and settings under a name."""

from dataclasses import replace
from typing import Any

from textual.app import ComposeResult

from tca.errors import TcaError
from tca.files.sharing import check_name, kept_form
from tca.screens.context import Context
from tca.screens.keymap import Keymap
from tca.screens.panels.form import TYPING
from tca.screens.panels.panel import Panel
from tca.screens.widgets.entry import TextBox
from tca.sim.names import slug, titled

ABOUT = "Type a name to keep it under, then enter. The name will work wherever a rule does."


class Keep(Panel):
    DEFAULT_CSS = "Keep > #hint { height: auto; }"

    def __init__(self, lab: Context, with_its_settings: bool = True) -> None:
        super().__init__(lab, "Keep this rule")
        self._kept = kept_form(lab.experiment.focused.recipe, with_its_settings)
        self._has_settings = with_its_settings
        self._entry = TextBox("name")
        self._may_replace = ""
        self.hint(ABOUT)

    def body(self) -> ComposeResult:
        yield self._entry

    @property
    def keymap(self) -> Keymap[Any]:
        return TYPING

    def types(self, key: str) -> bool:
        return self._entry.types(key)

    def take_typing(self, key: str) -> None:
        self._entry.take(key)
        self.hint(ABOUT)

    def take_paste(self, text: str) -> bool:
        self._entry.insert(" ".join(text.split()))
        return True

    def move(self, by: int) -> None:
        """It has only one row."""

    def cancel_typing(self) -> None:
        self.lab.close(self)

    def accept_typing(self) -> str | None:
        name, profile = slug(self._entry.text), self.lab.profile
        try:
            check_name(name, self._kept, self.lab.resolver, profile)
        except TcaError as error:
            self.hint(str(error), wrong=True)
            return None
        if profile["rules"].get(name, self._kept) != self._kept and self._may_replace != name:
            self._may_replace = name
            self.hint(f"You have kept another rule as {name}. Enter again replaces it.", wrong=True)
            return None
        profile.update("rules", {name: self._kept})
        self.lab.close(self)
        if self._has_settings:
            experiment, pane = self.lab.experiment, self.lab.experiment.focused
            experiment.put("the name", {experiment.focus: pane.revised(replace(pane.recipe, name=titled(name)))})
        return f"Kept as {name}. r lists it, and tca --rule {name} opens it"
