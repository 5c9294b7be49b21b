"""Every keymap, and the check of the keys that the profile gives them."""

import re
from collections.abc import Mapping
from itertools import combinations
from typing import Any

from textual.keys import Keys

from tca.errors import TcaError, excerpt, located
from tca.screens.browser.dialog import BROWSER
from tca.screens.cell_editor.editor import CELLS
from tca.screens.dialogs.edit.cursor import FIELD
from tca.screens.dialogs.help.menu import MENU
from tca.screens.dialogs.help.tour import TOUR
from tca.screens.dialogs.time.timeline import TIMELINE
from tca.screens.formula_editor.editor import FORMULA
from tca.screens.keymap import SHORT_NAMES, Keymap
from tca.screens.keys.lab_keys import LAB
from tca.screens.panels.form import FORM, TYPING
from tca.screens.panels.page import PAGE
from tca.screens.panels.picker import LIST
from tca.screens.rule_editor.editor import RULE_EDITOR
from tca.screens.rule_editor.elementary import ELEMENTARY
from tca.sim.names import match

MODES: dict[str, Keymap[Any]] = {
    keymap.mode: keymap
    for keymap in (
        LAB,
        FORM,
        TYPING,
        LIST,
        PAGE,
        BROWSER,
        CELLS,
        FIELD,
        RULE_EDITOR,
        FORMULA,
        ELEMENTARY,
        TIMELINE,
        MENU,
        TOUR,
    )
}
LONG_NAMES = {short: key for key, short in SHORT_NAMES.items()}


def _key(typed: str) -> str:
    key = LONG_NAMES.get(typed.casefold(), typed.casefold() if typed[1:] else typed)
    if key[1:] and key not in set(Keys) and not re.fullmatch(r"alt\+\S", key):
        raise TcaError(f"no key is called {excerpt(typed)}; keys are like x, X, ctrl+x, f5, space and shift+left")
    return key


def _check(keymap: Keymap[Any], changed: Mapping[str, str]) -> None:
    for a, b in combinations((action for action in keymap.actions if action.id in changed), 2):
        take_turns = set(a.keys.split()) & set(b.keys.split())  # They are never available at the same time.
        if not take_turns and (twice := set(changed[a.id].split()) & set(changed[b.id].split())):
            raise TcaError(f"the key {min(twice)} is given twice")
    if keymap is LAB and all(len(key) == 1 for key in changed.get("back", "escape").split()):
        raise TcaError("back needs a key that is not a character, since in a list those are typed")


def changed_keys(tables: Mapping[str, Mapping[str, str]]) -> dict[str, dict[str, str]]:
    """The profile's tables of keys, with the names that the keymaps use."""
    changed: dict[str, dict[str, str]] = {}
    for typed, table in tables.items():
        with located(f"[keys.{typed}]"):
            mode = match(typed, MODES, "mode")
            ids = [action.id for action in MODES[mode].actions]
            for name, keys in table.items():
                changed.setdefault(mode, {})[match(name, ids, "action")] = " ".join(map(_key, keys.split()))
            _check(MODES[mode], changed.get(mode, {}))
    return changed
