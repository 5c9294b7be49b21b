"""The scrolling rows that forms and lists are made of. A row is a setting, a button or plain text."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from tca.screens.theme import CHOSEN, DIM, KEY, LINE, PLAIN
from tca.screens.widgets.text import spread, strip_of, styled
from tca.sim.parameters import Choice, Flag, Parameter, Real

ROW_WIDTH = 36
"""The width of a row in columns, in a panel of the usual size."""
SLIDER_COLUMNS = 7
SPACES_IN_SLIDER_ROW = 3
"""A row that has a slider also has a space on each side of its label, and one before the slider."""
MIN_COLUMNS_BESIDE_VALUE = 7
"""A value is cut so as to leave this many columns for the spaces round the label, a gap, and a choice's arrows."""
ROWS_PER_WHEEL_NOTCH = 2
GAP = Text()
"""An empty row."""


@dataclass(frozen=True)
class FieldRow:
    """A row that shows the value of a parameter, and can change it by calling `apply` with a new one."""

    name: str
    parameter: Parameter
    value: Any
    apply: Callable[[Any], object]

    @property
    def label(self) -> str:
        return self.parameter.label or self.name.replace("_", " ")

    @property
    def help(self) -> str:
        """The parameter's help, and then in brackets its real name if that is not shown, and the range of a number."""
        notes = []
        if self.parameter.label:
            notes.append(self.name)
        if isinstance(self.parameter, Real):
            notes.append(self.parameter.describe())
        text = self.parameter.help or self.label
        return f"{text} ({', '.join(notes)})." if notes else f"{text}."

    def text(self, chosen: bool, width: int) -> Text:
        """Draw the row, with the label on the left and the value on the right."""
        parameter = self.parameter
        value = styled((parameter.show(self.value), KEY if chosen else PLAIN))
        value.truncate(max(1, width - len(self.label) - MIN_COLUMNS_BESIDE_VALUE), overflow="ellipsis")
        slider_fits = len(self.label) + value.cell_len + SLIDER_COLUMNS + SPACES_IN_SLIDER_ROW < width
        if isinstance(parameter, Real) and parameter.suits_a_slider and slider_fits:
            value += _slider(parameter.fraction(self.value), chosen)
        elif chosen and isinstance(parameter, Choice | Flag):
            value = styled(("‹ ", DIM)) + value + styled((" ›", DIM))
        return spread(styled((f" {self.label} ", CHOSEN if chosen else DIM)), value, width)


def _slider(fraction: float, chosen: bool) -> Text:
    track_columns = SLIDER_COLUMNS - 1  # The knob takes the other one.
    before_knob = round(fraction * track_columns)
    return styled((f" {'━' * before_knob}●", KEY if chosen else DIM), ("─" * (track_columns - before_knob), LINE))


@dataclass(frozen=True)
class Item:
    """A row that does something when it is pressed: a button, or an entry in a list."""

    label: str
    help: str
    press: Callable[[], object]
    note: str = "↵"
    """A few dim characters at the right of the row, such as the key that does the same."""
    previews: bool = False
    """True if pressing the item makes one step of undo, so that a list can try it out while it is only highlighted."""
    mark: Text | None = field(default=None, compare=False)
    """Something to draw before the label, such as a patch of colour."""

    def text(self, chosen: bool, width: int) -> Text:
        """Draw the row, with the label on the left and the note on the right."""
        label = styled((f" {self.label} ", CHOSEN if chosen else PLAIN))
        if self.mark:
            label = Text.assemble(" ", self.mark, label)
        return spread(label, styled((self.note, DIM)), width)


Row: TypeAlias = FieldRow | Item | Text
"""A row is a setting, a button, or plain text, which is shown but cannot be highlighted."""


def heading(title: str, width: int = ROW_WIDTH) -> Text:
    """Make a row that is a line with a title near its left end."""
    start = "─ "
    label = f"{title} "
    return styled((start, LINE), (label, DIM), ("─" * (width - len(start) - len(label)), LINE))


class Rows(Widget):
    """A column of rows, of which one is highlighted, or *chosen*. It scrolls to keep that one in sight.

    A *place* is an index into `rows`.
    """

    DEFAULT_CSS = "Rows { height: 1fr; }"
    ALLOW_SELECT = False

    def __init__(self, on_pick: Callable[[], object], on_move: Callable[[], object]) -> None:
        """Make an empty list. A click on the chosen row calls `on_pick`, and a move of the highlight `on_move`."""
        super().__init__()
        self._pick_callback = on_pick
        self._move_callback = on_move
        self.rows: Sequence[Row] = ()
        self.place = 0
        """The place of the chosen row."""
        self._top_place = 0
        """The place of the first row that is in sight."""
        self._wants_centring = False
        self._choosable_places = [0]
        """The places of the rows that are not plain text, in order. If there are none, it holds just 0."""

    @property
    def chosen(self) -> FieldRow | Item | None:
        """The highlighted row, or None if there is no row that can be highlighted."""
        row = self._row_at(self.place)
        return None if isinstance(row, Text) else row

    def _row_at(self, place: int) -> Row:
        return self.rows[place] if place < len(self.rows) else GAP

    def show(self, rows: Sequence[Row], place: int | None = None) -> None:
        """Replace the rows, and choose the one nearest to `place`. By default, the same label stays chosen."""
        if place is None:
            place = self._place_of_same_label(rows)
        self.rows = rows
        self._choosable_places = [index for index, row in enumerate(rows) if not isinstance(row, Text)] or [0]
        self._choose_near(place)

    def _place_of_same_label(self, new_rows: Sequence[Row]) -> int:
        if chosen := self.chosen:
            for place, row in enumerate(new_rows):
                if not isinstance(row, Text) and row.label == chosen.label:
                    return place
        return self.place

    def centre(self) -> None:
        """Scroll the chosen row to the middle, once the height is known."""
        self._wants_centring = True

    def move(self, by: int) -> None:
        """Move the highlight past some rows that can be chosen. A single step wraps round, and a longer one stops."""
        places = self._choosable_places
        index = bisect_left(places, self.place) + by
        if abs(by) == 1:
            index %= len(places)
        self.place = places[min(max(index, 0), len(places) - 1)]
        self.refresh()
        self._move_callback()

    def _choose_near(self, wanted: int) -> None:
        """Highlight the row that is nearest to a place, of those that can be chosen."""
        places = self._choosable_places
        index = bisect_left(places, wanted)
        neighbours = places[max(0, index - 1) : index + 1]
        self.place = min(neighbours, key=lambda place: abs(place - wanted))
        self.refresh()

    def _scroll_to_chosen(self, height: int) -> None:
        """Scroll as little as will keep the chosen row in sight, with one more on each side of it."""
        top = self._top_place
        if self._wants_centring:
            top = self.place - height // 2
            self._wants_centring = False
        row_above = self.place - 1
        row_below = self.place + 1
        top = min(max(top, row_below - height + 1), row_above)
        if self.place >= self._choosable_places[-1]:  # The highlight can go no further, so show what follows it.
            top = self.place
        self._top_place = max(0, min(top, len(self.rows) - height))

    def render_line(self, y: int) -> Strip:
        width, height = self.size
        self._scroll_to_chosen(height)
        place = self._top_place + y
        row = self._row_at(place)
        has_rows_below = y == height - 1 and place < len(self.rows) - 1
        if has_rows_below and place != self.place:  # The last line then counts the rows from here on.
            hidden_count = len(self._choosable_places) - bisect_left(self._choosable_places, place)
            if hidden_count:
                row = styled((f" ↓ {hidden_count:,} more", DIM))
        text = row if isinstance(row, Text) else row.text(place == self.place, width)
        return strip_of(self, text)

    def on_click(self, event: events.Click) -> None:
        place = self._top_place + event.y
        if place == self.place:
            self._pick_callback()
        else:
            self._choose_near(place)
            self._move_callback()

    def on_mouse_scroll_down(self) -> None:
        self.move(ROWS_PER_WHEEL_NOTCH)

    def on_mouse_scroll_up(self) -> None:
        self.move(-ROWS_PER_WHEEL_NOTCH)
