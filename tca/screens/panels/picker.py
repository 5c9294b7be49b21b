"""A dialog that is a searchable list."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.timer import Timer

from tca.errors import TcaError
from tca.experiment.state import restore_state, state_of
from tca.files import fuzzy
from tca.screens.context import Context
from tca.screens.keymap import TAB_MOVES, Action, Keymap, row_moves
from tca.screens.panels.panel import Panel
from tca.screens.widgets.entry import TextBox
from tca.screens.widgets.rows import WIDTH, Item, Rows, heading
from tca.sim.names import slug
from tca.sim.parameters import Settings

PREVIEW_DELAY = 0.15


def matching(items: Sequence[Item], query: str) -> list[Item]:
    def texts_of(item: Item) -> fuzzy.Texts:
        return fuzzy.Texts(*(slug(text).replace("-", " ") for text in (item.label, item.note, item.help)))

    return fuzzy.matching(slug(query).replace("-", " "), items, texts_of)


def grouped_or_matching(groups: Mapping[str, Sequence[Item]], query: str, width: int = WIDTH) -> list[Item | Text]:
    """With no query, every group under its heading. A query matches a heading too."""
    if not query.strip():
        return [
            row
            for title, items in groups.items()
            if items
            for row in list[Item | Text]((heading(title, width), *items))
        ]
    found = matching([item for items in groups.values() for item in items], query)
    named = [item for title, items in groups.items() if slug(query) in slug(title) for item in items]
    return [*found, *(item for item in named if item not in found)]


class Picker(Panel):
    DEFAULT_CSS = "Picker > Bar { margin-bottom: 0; } Picker > TextBox { margin-bottom: 1; }"

    def __init__(
        self,
        lab: Context,
        title: str,
        items: Callable[[str], Sequence[Item | Text]],
        start: str = "",
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """`items` is given what has been typed, `start` is the label to begin at, and `then` follows a choice."""
        super().__init__(lab, title)
        self._items = items
        self._then = then
        self._entry, self._rows = TextBox("search"), Rows(on_pick=self.choose, on_move=self._highlighted)
        self._previewed: Item | None = None
        self._before: tuple[int, Settings] = (0, {})
        self._timer: Timer | None = None
        self._search(start)

    def body(self) -> ComposeResult:
        yield self._entry
        yield self._rows

    def _search(self, start: str = "") -> None:
        items = self._items(self._entry.text)
        places = (place for place, item in enumerate(items) if isinstance(item, Item) and item.label == start)
        self._rows.show(items, place=next(places, 0))
        self.hint(self._rows.chosen.help if self._rows.chosen else "Nothing matches.")

    def relist(self) -> None:
        """The items have changed. The one that is chosen stays so, if it is still there."""
        items = self._items(self._entry.text)
        chosen = self._rows.chosen
        self._rows.show(items, items.index(chosen) if chosen in items else 0)
        if self._rows.chosen != chosen:
            self.hint(self._rows.chosen.help if self._rows.chosen else "")

    @property
    def keymap(self) -> Keymap[Any]:
        return LIST

    def move(self, by: int) -> None:
        self._rows.move(by)

    def types(self, key: str) -> bool:
        return self._entry.types(key)

    def take_typing(self, key: str) -> None:
        if self._entry.take(key):
            self._search()
            self._highlighted()

    def take_paste(self, text: str) -> bool:
        self._entry.insert(" ".join(text.split()))
        self._search()
        return True

    def _highlighted(self) -> None:
        if self._rows.chosen:
            self.hint(self._rows.chosen.help)
        if self._timer:
            self._timer.stop()
        if self.is_mounted:
            self._timer = self.set_timer(PREVIEW_DELAY, self._preview)

    def _preview(self) -> None:
        item = self._rows.chosen
        if self.display and isinstance(item, Item) and item is not self._previewed:
            self.dismiss()
            try:
                if item.previews:
                    self._before = self.lab.experiment.undo_stack.depth, state_of(self.lab.experiment)
                    item.press()
                    self._previewed = item
                    self.hint(item.help or self.lab.experiment.focused.recipe.summary)
            except TcaError as error:
                self.hint(str(error), wrong=True)
            self.lab.follow()

    def dismiss(self) -> None:
        if self._previewed:
            depth, state = self._before
            self.lab.experiment.undo_stack.retract(depth)
            restore_state(self.lab.experiment, state)
        self._previewed = None

    def choose(self) -> None:
        item = self._rows.chosen
        if not isinstance(item, Item):
            return
        kept, self._previewed = (True, None) if item is self._previewed else (False, self._previewed)
        self.lab.close(self)
        if kept or self.lab.perform(item.press):
            self._then()


LIST = Keymap[Picker](
    "list",
    "Lists",
    [
        *row_moves("Choose", Picker.move, with_ends=False),
        Action("take", "enter", "Take it", lambda picker: picker.choose()),
        *TAB_MOVES,
    ],
    {"up down": "choose", "take": "take it", "next-tab": "next tab", "back": "cancel"},
    typing="to search",
)
