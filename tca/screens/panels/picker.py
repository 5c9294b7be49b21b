"""A dialog that is a searchable list."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.timer import Timer

from tca.errors import TcaError
from tca.files import fuzzy
from tca.screens.context import Context
from tca.screens.keymap import TAB_MOVES, Action, Keymap, row_moves
from tca.screens.panels.panel import Panel
from tca.screens.restore_point import RestorePoint
from tca.screens.widgets.entry import TextBox
from tca.screens.widgets.rows import ROW_WIDTH, Item, Rows, heading
from tca.sim.names import slug

PREVIEW_DELAY_SECONDS = 0.15
"""An item is previewed once the highlight has rested on it for this long, so that scrolling past it costs nothing."""


def _plain_words(text: str) -> str:
    """Reduce text to lower-case words with spaces between them."""
    return slug(text).replace("-", " ")


def matching_items(items: Sequence[Item], query: str) -> list[Item]:
    """Return the items whose label, note or help matches the query, best first."""

    def texts_of(item: Item) -> fuzzy.Texts:
        return fuzzy.Texts(_plain_words(item.label), _plain_words(item.note), _plain_words(item.help))

    return fuzzy.matching(_plain_words(query), items, texts_of)


def grouped_or_matching(groups: Mapping[str, Sequence[Item]], query: str, width: int = ROW_WIDTH) -> list[Item | Text]:
    """List every group under its heading, or if there is a query, only the matches.

    The items that match come first, and then the other items of any group whose heading matches.
    """
    rows: list[Item | Text] = []
    if not query.strip():
        for title, items in groups.items():
            if items:
                rows += [heading(title, width), *items]
        return rows

    matches = matching_items([item for items in groups.values() for item in items], query)
    rows += matches
    for title, items in groups.items():
        if slug(query) in slug(title):
            rows += [item for item in items if item not in matches]
    return rows


class Picker(Panel):
    """A panel with a search box above a list. Enter closes it, and presses the highlighted item.

    An item that `previews` is pressed as soon as the highlight rests on it. That is undone when the highlight moves on,
    or when the user cancels.
    """

    DEFAULT_CSS = "Picker > Bar { margin-bottom: 0; } Picker > TextBox { margin-bottom: 1; }"

    def __init__(
        self,
        lab: Context,
        title: str,
        items: Callable[[str], Sequence[Item | Text]],
        start: str = "",
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Make a list whose rows come from calling `items` with what has been typed.

        `start` is the label of the item to highlight at first, and `then` is called after an item has been chosen.
        """
        super().__init__(lab, title)
        self._items = items
        self._after_choice = then
        self._entry = TextBox("search")
        self._rows = Rows(on_pick=self.choose, on_move=self._highlight_moved)
        self._previewed: Item | None = None
        self._before_preview: RestorePoint | None = None
        self._preview_timer: Timer | None = None
        self._search(start)

    def body(self) -> ComposeResult:
        yield self._entry
        yield self._rows

    @property
    def keymap(self) -> Keymap[Any]:
        return LIST

    def _search(self, start: str = "") -> None:
        """List the items that match what has been typed, and highlight the one labelled `start`, or else the first."""
        items = self._items(self._entry.text)
        places = [place for place, item in enumerate(items) if isinstance(item, Item) and item.label == start]
        self._rows.show(items, place=places[0] if places else 0)
        self.show_hint(self._rows.chosen.help if self._rows.chosen else "Nothing matches.")

    def relist(self) -> None:
        """List the items again, because they have changed. The highlight stays on its item, if that is still there."""
        items = self._items(self._entry.text)
        chosen = self._rows.chosen
        self._rows.show(items, place=items.index(chosen) if chosen in items else 0)
        if self._rows.chosen != chosen:
            self.show_hint(self._rows.chosen.help if self._rows.chosen else "")

    def move(self, by: int) -> None:
        self._rows.move(by)

    def is_typing_key(self, key: str) -> bool:
        return self._entry.is_typing_key(key)

    def take_typing(self, key: str) -> None:
        query_has_changed = self._entry.take_key(key)
        if query_has_changed:
            self._search()
            self._highlight_moved()

    def take_paste(self, text: str) -> bool:
        self._entry.insert(" ".join(text.split()))
        self._search()
        self._highlight_moved()
        return True

    def _highlight_moved(self) -> None:
        if self._rows.chosen:
            self.show_hint(self._rows.chosen.help)
        if self._preview_timer:
            self._preview_timer.stop()
        if self.is_mounted:
            self._preview_timer = self.set_timer(PREVIEW_DELAY_SECONDS, self._preview)

    def _preview(self) -> None:
        """Take back the last preview, and try out the highlighted item if it allows that."""
        item = self._rows.chosen
        if not self.display or not isinstance(item, Item) or item is self._previewed:
            return
        self.dismiss()
        if item.previews:
            self._before_preview = RestorePoint(self.lab.experiment)
            try:
                item.press()
                self._previewed = item
                self.show_hint(item.help or self.lab.experiment.focused.recipe.summary)
            except TcaError as error:
                self.show_hint(str(error), wrong=True)
        self.lab.update_screen()

    def dismiss(self) -> None:
        """Take back the preview, if there is one. This is called between previews too, and not only on closing."""
        if self._previewed and self._before_preview:
            self._before_preview.restore()
        self._previewed = None

    def choose(self) -> None:
        """Close the list, and press the highlighted item unless its preview has done so already."""
        item = self._rows.chosen
        if not isinstance(item, Item):
            return
        is_already_pressed = item is self._previewed
        if is_already_pressed:
            self._previewed = None  # So that closing does not take it back.
        self.lab.close(self)
        if is_already_pressed or self.lab.perform(item.press):
            self._after_choice()


LIST = Keymap[Picker](
    mode="list",
    title="Lists",
    actions=[
        *row_moves("Choose", Picker.move, with_ends=False),
        Action("take", "enter", "Take it", lambda picker: picker.choose()),
        *TAB_MOVES,
    ],
    footer={"up down": "choose", "take": "take it", "next-tab": "next tab", "back": "cancel"},
    typing="to search",
)
