"""The scrolling rows that forms and lists are made of."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from tca.screens.theme import CHOSEN, DIM, KEY, PLAIN, RULE
from tca.screens.widgets.text import spread, strip_of, styled
from tca.sim.parameters import Choice, Flag, Parameter, Real

WIDTH, SLIDER = 36, 7
CENTRED = -1
GAP = Text()


@dataclass(frozen=True)
class FieldRow:
    name: str
    parameter: Parameter
    value: Any
    apply: Callable[[Any], object]
    plain_name: str = ""

    @property
    def label(self) -> str:
        return self.plain_name or self.name.replace("_", " ")

    @property
    def help(self) -> str:
        notes = [self.name] * bool(self.plain_name) + [self.parameter.describe()] * isinstance(self.parameter, Real)
        return f"{self.parameter.help or self.label} ({', '.join(notes)}).".replace(" ().", ".")

    def text(self, chosen: bool, width: int) -> Text:
        value = styled((self.parameter.show(self.value), KEY if chosen else PLAIN))
        value.truncate(max(1, width - len(self.label) - 7), overflow="ellipsis")
        if (
            isinstance(self.parameter, Real)
            and self.parameter.slides
            and value.cell_len + len(self.label) + SLIDER + 3 < width
        ):
            knob = round(self.parameter.fraction(self.value) * (SLIDER - 1))
            value += styled((f" {'━' * knob}●", KEY if chosen else DIM), ("─" * (SLIDER - 1 - knob), RULE))
        elif chosen and isinstance(self.parameter, Choice | Flag):
            value = styled(("‹ ", DIM)) + value + styled((" ›", DIM))
        return spread(styled((f" {self.label} ", CHOSEN if chosen else DIM)), value, width)


@dataclass(frozen=True)
class Item:
    """A button, or an entry in a list."""

    label: str
    help: str
    press: Callable[[], object]
    note: str = "↵"
    previews: bool = False
    """Pressing it makes one step of undo, so a list can try it out while it is merely highlighted."""
    mark: Text | None = field(default=None, compare=False)
    """It comes before the label."""

    def text(self, chosen: bool, width: int) -> Text:
        label = styled((f" {self.label} ", CHOSEN if chosen else PLAIN))
        return spread(Text.assemble(" ", self.mark, label) if self.mark else label, styled((self.note, DIM)), width)


Row: TypeAlias = FieldRow | Item | Text
"""Plain text is shown, and cannot be chosen."""


def heading(title: str, width: int = WIDTH) -> Text:
    return styled(("─ ", RULE), (f"{title} ", DIM), ("─" * (width - len(title) - 3), RULE))


class Rows(Widget):
    DEFAULT_CSS = "Rows { height: 1fr; }"
    ALLOW_SELECT = False

    def __init__(self, on_pick: Callable[[], object], on_move: Callable[[], object]) -> None:
        super().__init__()
        self._picked = on_pick
        self._moved = on_move
        self.rows: Sequence[Row] = ()
        self.place = self._first = 0
        self._places = [0]
        """Of the rows that can be chosen."""

    @property
    def chosen(self) -> FieldRow | Item | None:
        row = self.rows[self.place] if self.place < len(self.rows) else None
        return None if isinstance(row, Text) else row

    def show(self, rows: Sequence[Row], place: int | None = None) -> None:
        """Without a `place`, the row with the same label stays chosen."""
        if place is None:
            label = self.chosen.label if self.chosen else None
            same = (i for i, row in enumerate(rows) if not isinstance(row, Text) and row.label == label)
            place = next(same, self.place)
        self.rows = rows
        self._places = [at for at, row in enumerate(rows) if not isinstance(row, Text)] or [0]
        self._go(place, 0)

    def centre(self) -> None:
        """Scroll the chosen row to the middle, once the height is known."""
        self._first = CENTRED

    def move(self, by: int) -> None:
        self._go(self.place, by)
        self._moved()

    def _go(self, near: int, by: int) -> None:
        places = self._places
        after = bisect_left(self._places, near)
        index = min(range(max(0, after - 1), min(after + 1, len(places))), key=lambda at: abs(places[at] - near)) + by
        self.place = places[index % len(places) if abs(by) == 1 else min(max(index, 0), len(places) - 1)]
        self.refresh()

    def render_line(self, y: int) -> Strip:
        width, height = self.size
        if self._first == CENTRED:
            self._first = self.place - height // 2
        # Keep a row in sight on each side of the chosen one.
        first = min(max(self._first, self.place + 2 - height), self.place - 1)
        if self.place >= self._places[-1]:  # From the last, show what follows it.
            first = self.place
        self._first = max(0, min(first, len(self.rows) - height))
        place = self._first + y
        row = self.rows[place] if place < len(self.rows) else GAP
        if y == height - 1 and self.place != place < len(self.rows) - 1:
            left = len(self._places) - bisect_left(self._places, place)
            row = styled((f" ↓ {left:,} more", DIM)) if left else row
        return strip_of(self, row if isinstance(row, Text) else row.text(place == self.place, width))

    def on_click(self, event: events.Click) -> None:
        place = self._first + event.y
        if place == self.place:
            self._picked()
        else:
            self._go(place, 0)
            self._moved()

    def on_mouse_scroll_down(self) -> None:
        self.move(2)

    def on_mouse_scroll_up(self) -> None:
        self.move(-2)
