"""Every keymap, and the check of the keys that the profile gives them."""

import re
from collections.abc import Mapping
from itertools import combinations
from typing import Any

from textual.keys import Keys

from tca.errors import TcaError, errors_located_at, excerpt
from tca.screens.browser.dialog import BROWSER_KEYMAP
from tca.screens.cell_editor.editor import CELL_EDITOR_KEYMAP
from tca.screens.dialogs.edit.cursor import FIELD_CURSOR_KEYMAP
from tca.screens.dialogs.help.menu import MENU_KEYMAP
from tca.screens.dialogs.help.tour import TOUR_KEYMAP
from tca.screens.dialogs.time.timeline import TIMELINE_KEYMAP
from tca.screens.formula_editor.editor import FORMULA_EDITOR_KEYMAP
from tca.screens.keymap import SHORT_NAMES, Keymap
from tca.screens.keys.lab_keys import LAB
from tca.screens.panels.form import FORM, TYPING
from tca.screens.panels.page import PAGE
from tca.screens.panels.picker import LIST
from tca.screens.rule_editor.editor import RULE_EDITOR_KEYMAP
from tca.screens.rule_editor.elementary import ELEMENTARY_KEYMAP
from tca.sim.names import match

MODES: dict[str, Keymap[Any]] = {
    keymap.mode: keymap
    for keymap in (
        LAB,
        FORM,
        TYPING,
        LIST,
        PAGE,
        BROWSER_KEYMAP,
        CELL_EDITOR_KEYMAP,
        FIELD_CURSOR_KEYMAP,
        RULE_EDITOR_KEYMAP,
        FORMULA_EDITOR_KEYMAP,
        ELEMENTARY_KEYMAP,
        TIMELINE_KEYMAP,
        MENU_KEYMAP,
        TOUR_KEYMAP,
    )
}
"""Every keymap, by the name of its mode. The profile's keys are checked against these, and the manual lists them."""
LONG_NAMES = {short: key for key, short in SHORT_NAMES.items()}
"""Textual's name for each key that the screen writes in another way, so that a profile may use either."""


def parse_users_keys(tables: Mapping[str, Mapping[str, str]]) -> dict[str, dict[str, str]]:
    """Check the profile's tables of keys, and return them with the names that the keymaps use.

    The result gives keys, separated by spaces, by the name of the mode and then by the id of the action.
    """
    keys_by_mode: dict[str, dict[str, str]] = {}
    for typed_mode, table in tables.items():
        with errors_located_at(f"[keys.{typed_mode}]"):
            mode = match(typed_mode, MODES, "mode")
            keymap = MODES[mode]
            action_ids = [action.id for action in keymap.actions]
            for typed_id, typed_keys in table.items():
                keys = " ".join(_parse_key(key) for key in typed_keys.split())
                keys_by_mode.setdefault(mode, {})[match(typed_id, action_ids, "action")] = keys
            _check_keys(keymap, keys_by_mode.get(mode, {}))
    return keys_by_mode


def _parse_key(typed: str) -> str:
    """Return the keymaps' name for a key that the user wrote. Case matters only in a single character."""
    name = typed.casefold()
    if name in LONG_NAMES:
        return LONG_NAMES[name]
    if len(typed) == 1:
        return typed
    if name not in set(Keys) and not re.fullmatch(r"alt\+\S", name):
        raise TcaError(f"no key is called {excerpt(typed)}; keys are like x, X, ctrl+x, f5, space and shift+left")
    return name


def _check_keys(keymap: Keymap[Any], keys_by_action: Mapping[str, str]) -> None:
    """Raise if the user has given one key to two actions, or has left no way out of a list."""
    changed_actions = [action for action in keymap.actions if action.id in keys_by_action]
    for first, second in combinations(changed_actions, 2):
        # Actions that share one of their usual keys are never available at the same time, so they may share any.
        may_share = set(first.keys.split()) & set(second.keys.split())
        shared_keys = set(keys_by_action[first.id].split()) & set(keys_by_action[second.id].split())
        if shared_keys and not may_share:
            raise TcaError(f"the key {min(shared_keys)} is given twice")
    if keymap is LAB and all(len(key) == 1 for key in keys_by_action.get("back", "escape").split()):
        raise TcaError("back needs a key that is not a character, since in a list those are typed")
