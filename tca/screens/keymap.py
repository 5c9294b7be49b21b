"""Tables of what the keys do. Dispatch, the menu, the footer, the help and the command palette all read them.

An `Action` is one row of a table, and a `Keymap` is the table for one mode: the lab itself, or one kind of dialog. A
`Command` is an action as things stand, bound to its target and with any keys that the user has changed.

While a dialog is open, its own actions come first. One of the lab's actions still works only if the keymap of every
open dialog lets it *pass*. Most keymaps decide that by the action's *reach*, which is one of the three below.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from textual import events

T = TypeVar("T")

ALWAYS = "always"
"""The reach of an action that passes through every dialog, such as quitting."""
LEAVES_WORLD = "keeps"
"""The reach of an action that leaves the same world in the pane, and so passes through most dialogs."""
REPLACES_WORLD = "replaces"
"""The reach of an action that replaces a world, and so passes through hardly any dialog."""
ACTIONS_THAT_LEAVE_WORLD = (LEAVES_WORLD,)
"""The usual value of `Keymap.passes`, which lets through every action that leaves the same world in the pane."""

DIRECTIONS = {"left": (-1, 0), "up": (0, -1), "down": (0, 1), "right": (1, 0)}
"""The step right and down for each arrow key."""
PAGE_ROWS = 10
ALL_ROWS = 10**9
"""A move by this many rows reaches the end of any list."""
SHORT_NAMES = {"left": "←", "up": "↑", "down": "↓", "right": "→", "escape": "esc", "delete": "del"}
"""The way that some keys are written on the screen, by Textual's names for them."""


@dataclass(frozen=True)
class Action(Generic[T]):
    """Something that a key can do. `T` is the type of its target: the lab, or one kind of panel."""

    id: str
    """The name by which the profile gives the action other keys."""
    keys: str
    """The usual keys, separated by spaces. An action with none is reached by the menu.

    Each key is a character or Textual's name for a key, and the first is the one that is shown.
    """
    label: str
    run: Callable[[T], object]
    """The function that does it. Any text that this returns is shown for a moment, in place of the footer."""
    help: str = ""
    """A sentence about the action. Only actions that have one are in the command palette."""
    when: Callable[[T], object] = lambda target: True
    """A test of whether the action is available just now."""
    otherwise: str = ""
    """The message that is shown if its key is pressed while the action is not available."""
    group: str = ""
    """The title of the menu that the action is in."""
    reach: str = LEAVES_WORLD
    """One of the three reaches, which says what dialogs one of the lab's actions passes through."""


class Command(NamedTuple):
    """An action as things stand: bound to its target, and with the keys that reach it."""

    action: Action[Any]
    keys: tuple[str, ...]
    run: Callable[[], object]
    is_available: bool


@dataclass(frozen=True)
class Keymap(Generic[T]):
    """The table of actions for one mode of the lab."""

    mode: str
    """The name of the mode in the profile, as in [keys.form]."""
    title: str
    """The name of the mode in the help."""
    actions: Sequence[Action[T]]
    footer: Mapping[str, str] = field(default_factory=dict)
    """The labels to show in the footer, as many as fit, by the ids of their actions.

    Several ids may share a label, as in "up down", and an id may end in `*` to match many.
    """
    passes: Collection[str] = ()
    """The reaches, the groups and the ids of the lab's actions that still work in this mode."""
    typing: str = ""
    """A few words for the footer on what typing does in this mode, such as "to search"."""

    def lets_pass(self, action: Action[Any]) -> bool:
        """Return whether one of the lab's actions still works in this mode."""
        return action.reach == ALWAYS or any(name in self.passes for name in (action.reach, action.group, action.id))

    def commands(self, target: T, changed: Mapping[str, str]) -> list[Command]:
        """Bind each action to its target. `changed` has the user's own keys for some actions, by their ids.

        If the user has given an action a key that it does not usually have, any other action loses that key.
        """
        reassigned_keys: set[str] = set()
        for action in self.actions:
            if action.id in changed:
                reassigned_keys |= set(changed[action.id].split()) - set(action.keys.split())

        commands = []
        for action in self.actions:
            if action.id in changed:
                keys = changed[action.id].split()
            else:
                keys = [key for key in action.keys.split() if key not in reassigned_keys]
            commands.append(Command(action, tuple(keys), partial(action.run, target), bool(action.when(target))))
        return commands


def key_of(event: events.Key) -> str:
    """Return the name that keymaps use for a key: its character if that can be seen, and otherwise Textual's name."""
    if event.character and event.is_printable and event.key != "space":
        return event.character
    return event.key


def format_keys(keys: Sequence[str]) -> str:
    """Write some keys as the screen shows them. Arrows with the same modifier are run together, as in shift+←→."""
    modifiers = set()
    names = []
    for key in keys:
        modifier, plus, name = key.rpartition("+")
        modifiers.add(modifier + plus)
        names.append(name)
    if len(modifiers) == 1 and all(name in DIRECTIONS for name in names):
        return modifiers.pop() + "".join(SHORT_NAMES[name] for name in names)
    return " ".join(SHORT_NAMES.get(key, key) for key in keys)


def with_reach(reach: str, *actions: Action[T]) -> list[Action[T]]:
    """Return copies of the actions that all have this reach."""
    return [replace(action, reach=reach) for action in actions]


def flatten_groups(groups: Mapping[str, Sequence[Action[T]]]) -> list[Action[T]]:
    """Return the actions of several menus as one list, each with its `group` set to the title of its menu."""
    return [replace(action, group=group) for group, actions in groups.items() for action in actions]


def arrow_actions(id: str, label: str, run: Callable[[T, int, int], object], modifier: str = "") -> list[Action[T]]:
    """Make an action for each arrow key, with ids such as "pan-left". `run` is given a step right and a step down."""

    def action(key: str, right: int, down: int) -> Action[T]:
        return Action(f"{id}-{key}", modifier + key, label, lambda target: run(target, right, down))

    return [action(key, right, down) for key, (right, down) in DIRECTIONS.items()]


def row_moves(label: str, move: Callable[[T, int], object], with_ends: bool = True) -> list[Action[T]]:
    """Make the actions that move up and down a list. `move` is given a number of rows, which is negative for up.

    Home and end are included only `with_ends`, since where text is typed they are better left to that.
    """

    def action(key: str, action_label: str, rows: int) -> Action[T]:
        return Action(key, key, action_label, lambda target: move(target, rows))

    actions = [
        action("up", label, -1),
        action("down", label, 1),
        action("pageup", "Ten rows at a time", -PAGE_ROWS),
        action("pagedown", "Ten rows at a time", PAGE_ROWS),
    ]
    if with_ends:
        actions += [
            action("home", "To the first or the last", -ALL_ROWS),
            action("end", "To the first or the last", ALL_ROWS),
        ]
    return actions


def _has_tabs(panel: Any) -> bool:
    return bool(panel.tabs)


TAB_MOVES: list[Action[Any]] = [
    Action("next-tab", "tab", "Another tab", lambda panel: panel.change_tab(1), when=_has_tabs),
    Action("previous-tab", "shift+tab", "Another tab", lambda panel: panel.change_tab(-1), when=_has_tabs),
]
"""The actions that move between the tabs of a dialog, for the keymap of any panel that may be one."""
