"""Takes each key to its action, in the open dialog or in the lab."""

from collections.abc import Callable
from functools import partial

from textual import events

from tca.errors import TcaError, printable
from tca.screens.dialog_stack import DialogStack
from tca.screens.keymap import ALWAYS, Command, key_of
from tca.screens.keys.controls import Controls
from tca.screens.keys.lab_keys import LAB
from tca.screens.keys.modes import changed_keys

NEVER_HELD = ("quit", "suspend")


class Keyboard:
    def __init__(self, lab: Controls, dialogs: DialogStack) -> None:
        self._lab = lab
        self._dialogs = dialogs
        self.fault = ""
        """What is wrong with the profile's keys, if anything. The usual keys then apply."""
        try:
            self._changed = changed_keys(lab.profile["keys"])
        except TcaError as error:
            self._changed = {}
            self.fault = printable(f"{lab.profile.path}: {error}")

    @property
    def lab_commands(self) -> list[Command]:
        return LAB.commands(self._lab, self._changed.get(LAB.mode, {}))

    @property
    def _own(self) -> list[Command]:
        panel = self._dialogs.top
        return panel.keymap.commands(panel, self._changed.get(panel.keymap.mode, {})) if panel else []

    def _passing(self, own: list[Command]) -> list[Command]:
        """The lab's commands that every open dialog lets through, without the keys that the last one uses itself."""
        if not (panel := self._dialogs.top):
            return self.lab_commands
        taken = {key for command in own if command.is_available for key in command.keys}
        return [
            command._replace(
                keys=tuple(key for key in command.keys if key not in taken and not panel.types(key)),
                run=command.run if command.action.reach == ALWAYS else partial(self._after_edits, command.run),
            )
            for command in self.lab_commands
            if all(each.keymap.lets_pass(command.action) for each in self._dialogs.panels)
        ]

    def _after_edits(self, run: Callable[[], object]) -> object:
        for panel in self._dialogs.panels:
            panel.finish_edit()
        return run()

    @property
    def commands(self) -> list[Command]:
        own = self._own
        return [*own, *self._passing(own)]

    def press(self, event: events.Key) -> object:
        key = key_of(event)
        panel = self._dialogs.top
        matching = [command for command in self.commands if key in command.keys]
        chosen = next((command for command in matching if command.is_available), None)
        if panel and not (chosen and chosen.action.id in NEVER_HELD) and panel.holds_back(event):
            return None
        if chosen:
            return chosen.run()
        if panel and panel.types(key):
            panel.take_typing(key)
            return None
        if matching:
            return matching[0].action.otherwise
        is_the_labs = any(key in command.keys for command in self.lab_commands)
        return "That key does nothing here. Close this first, with esc" if is_the_labs else None
