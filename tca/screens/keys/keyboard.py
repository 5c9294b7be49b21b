"""Takes each key to its action, in the open dialog or in the lab."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual import events

from tca.errors import TcaError, printable
from tca.screens.dialog_stack import DialogStack
from tca.screens.keymap import ALWAYS, Action, Command, key_of
from tca.screens.keys.controls import Controls
from tca.screens.keys.lab_keys import LAB
from tca.screens.keys.modes import parse_users_keys
from tca.screens.panels.panel import Panel

URGENT_ACTIONS = ("quit", "suspend")
"""A panel that is busy may put off any key but those of these actions."""


class Keyboard:
    """Works out what each key does just now, from the keymaps, the open dialogs and the user's own keys."""

    def __init__(self, lab: Controls, dialogs: DialogStack) -> None:
        self._lab = lab
        self._dialogs = dialogs
        self.fault = ""
        """A message if the keys in the profile are at fault. The usual keys then apply."""
        try:
            self._users_keys = parse_users_keys(lab.profile["keys"])
        except TcaError as error:
            self._users_keys = {}
            self.fault = printable(f"{lab.profile.path}: {error}")

    @property
    def lab_commands(self) -> list[Command]:
        """All the lab's own commands, whatever dialog is open."""
        return LAB.commands(self._lab, self._users_keys.get(LAB.mode, {}))

    @property
    def commands(self) -> list[Command]:
        """All that the keys can do just now: the front panel's commands, and then the lab's that pass through it."""
        panel = self._dialogs.top
        if not panel:
            return self.lab_commands
        keymap = panel.keymap
        panel_commands = keymap.commands(panel, self._users_keys.get(keymap.mode, {}))
        return panel_commands + self._passing_commands(panel, panel_commands)

    def passes_through_dialogs(self, action: Action[Any]) -> bool:
        """Return whether every open dialog lets one of the lab's actions through."""
        return all(panel.keymap.lets_pass(action) for panel in self._dialogs.panels)

    def _passing_commands(self, panel: Panel, panel_commands: list[Command]) -> list[Command]:
        """Return the lab's commands that still work, without any keys that the panel in front uses itself."""
        panels_keys = {key for command in panel_commands if command.is_available for key in command.keys}
        passing = []
        for command in self.lab_commands:
            if not self.passes_through_dialogs(command.action):
                continue
            keys = tuple(key for key in command.keys if key not in panels_keys and not panel.is_typing_key(key))
            run = command.run if command.action.reach == ALWAYS else partial(self._finish_edits_and_run, command.run)
            passing.append(command._replace(keys=keys, run=run))
        return passing

    def _finish_edits_and_run(self, run: Callable[[], object]) -> object:
        for panel in self._dialogs.panels:
            panel.finish_edit()
        return run()

    def press(self, event: events.Key) -> object:
        """Do whatever a key does just now. If the result is text, it is a message for the user."""
        key = key_of(event)
        panel = self._dialogs.top
        commands_with_key = [command for command in self.commands if key in command.keys]
        available = next((command for command in commands_with_key if command.is_available), None)

        is_urgent = available and available.action.id in URGENT_ACTIONS
        if panel and not is_urgent and panel.holds_back(event):
            return None
        if available:
            return available.run()
        if panel and panel.is_typing_key(key):
            panel.take_typing(key)
            return None
        if commands_with_key:
            return commands_with_key[0].action.otherwise
        if any(key in command.keys for command in self.lab_commands):
            return "That key does nothing here. Close this first, with esc"
        return None
