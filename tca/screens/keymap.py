"""Tables of what the keys do. Dispatch, the footer, the help and the command palette all read them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from textual import events

T = TypeVar("T")
DIRECTIONS = {"left": (-1, 0), "up": (0, -1), "down": (0, 1), "right": (1, 0)}
FAR = 10**9
ROW_MOVES = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -FAR, "end": FAR}
SHORT_NAMES = {"left": "←", "up": "↑", "down": "↓", "right": "→", "escape": "esc", "delete": "del"}
ALWAYS, KEEPS, REPLACES = "always", "keeps", "replaces"
"""One of the lab's actions passes through every dialog, or through most, or through none since it replaces a world."""
KEEPING_THE_WORLD = (KEEPS,)


@dataclass(frozen=True)
class Action(Generic[T]):
    """`T` is what it acts on: the lab, or one kind of dialog."""

    id: str
    keys: str
    """Separated by spaces: characters, or Textual's names for keys. The first is the one shown."""
    label: str
    run: Callable[[T], object]
    """Text that it returns is shown for a moment, in place of the footer."""
    help: str = ""
    """Only actions that have this are in the command palette."""
    when: Callable[[T], object] = lambda target: True
    otherwise: str = ""
    """What its key says when it is not available."""
    group: str = ""
    """The menu that it is in."""
    reach: str = KEEPS


class Command(NamedTuple):
    """An action as things stand: with its target, and with the keys that reach it."""

    action: Action[Any]
    keys: tuple[str, ...]
    run: Callable[[], object]
    is_available: bool


@dataclass(frozen=True)
class Keymap(Generic[T]):
    mode: str
    """Its name in the profile."""
    title: str
    actions: Sequence[Action[T]]
    footer: Mapping[str, str] = field(default_factory=dict)
    """A label for the ids of some actions, which may end in `*`. As many as fit are shown."""
    passes: Collection[str] = ()
    """The reaches, the groups and the ids of the lab's actions that still work in this mode."""
    typing: str = ""
    """What the keys that are typed do, such as "to search"."""

    def lets_pass(self, action: Action[Any]) -> bool:
        return action.reach == ALWAYS or bool({action.reach, action.group, action.id} & set(self.passes))

    def commands(self, target: T, changed: Mapping[str, str]) -> list[Command]:
        """`changed` has the user's own keys for some actions. Other actions lose any that they did not share."""
        taken = {key for a in self.actions for key in changed.get(a.id, "").split() if key not in a.keys.split()}

        def keys_of(action: Action[T]) -> tuple[str, ...]:
            usual = (key for key in action.keys.split() if key not in taken)
            return tuple(changed[action.id].split() if action.id in changed else usual)

        return [Command(a, keys_of(a), partial(a.run, target), bool(a.when(target))) for a in self.actions]


def key_of(event: events.Key) -> str:
    return event.character if event.character and event.is_printable and event.key != "space" else event.key


def spelled(keys: Sequence[str]) -> str:
    """For the screen. Arrows are run together, as in shift+←→."""
    modifiers, _, names = zip(*(key.rpartition("+") if key[1:] else ("", "", key) for key in keys), strict=True)
    if len(set(modifiers)) == 1 and set(names) <= DIRECTIONS.keys():
        return keys[0].removesuffix(names[0]) + "".join(map(SHORT_NAMES.__getitem__, names))
    return " ".join(SHORT_NAMES.get(key, key) for key in keys)


def with_reach(reach: str, *actions: Action[T]) -> list[Action[T]]:
    return [replace(action, reach=reach) for action in actions]


def grouped(groups: Mapping[str, Sequence[Action[T]]]) -> list[Action[T]]:
    return [replace(action, group=group) for group, actions in groups.items() for action in actions]


def arrows(id: str, label: str, run: Callable[[T, int, int], object], modifier: str = "") -> list[Action[T]]:
    """`run` is given a step right and down."""

    def action(key: str, x: int, y: int) -> Action[T]:
        return Action(f"{id}-{key}", modifier + key, label, lambda target: run(target, x, y))

    return [action(key, *step) for key, step in DIRECTIONS.items()]


def row_moves(label: str, move: Callable[[T, int], object], with_ends: bool = True) -> list[Action[T]]:
    """`move` is given a number of rows. Where text is typed, home and end are better left to that."""
    labels = {1: label, 10: "Ten rows at a time", FAR: "To the first or the last"}

    def action(key: str, rows: int) -> Action[T]:
        return Action(key, key, labels[abs(rows)], lambda target: move(target, rows))

    return [action(key, rows) for key, rows in ROW_MOVES.items() if with_ends or abs(rows) != FAR]


def _has_tabs(panel: Any) -> bool:
    return bool(panel.tabs)


TAB_MOVES: list[Action[Any]] = [
    Action("next-tab", "tab", "Another tab", lambda panel: panel.change_tab(1), when=_has_tabs),
    Action("previous-tab", "shift+tab", "Another tab", lambda panel: panel.change_tab(-1), when=_has_tabs),
]
