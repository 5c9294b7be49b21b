"""The parts of the rule editor's grid: spots that the cursor can rest on, in lines under headings."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from rich.text import Text

from tca.screens.theme import CHOSEN, DIM
from tca.screens.widgets.text import styled
from tca.sim.discrete.spelled_rule import SpelledRule

HEADING_COLUMNS = 8
"""The width of the margin in which each line has its heading."""


@dataclass(frozen=True)
class Spot:
    """A place in the grid that the cursor can rest on, such as one count of neighbours or one entry of a table."""

    label: Text
    help: str
    press: Callable[[], SpelledRule | None]
    """Returns the rule as it is after enter is pressed here, or None if the spot does something else."""
    picture: tuple[Text, ...] = ()
    """The rows of a picture that is drawn above the label."""
    on_visit: Callable[[], None] = lambda: None
    """Called when the cursor arrives here."""
    decrease: Callable[[], SpelledRule] | None = None
    """The opposite of `press`, for a spot that holds a number."""


class GridLine(NamedTuple):
    """A line of spots. It takes several rows of the screen if its spots have pictures."""

    heading: str
    """The text in the margin, which is "" if the line continues or expands the one above."""
    spots: list[Spot]

    def draw(self, chosen: Spot | None) -> list[Text]:
        """Draw the rows of the spots' pictures, and then the row with the heading and the labels."""
        has_pictures = self.spots and self.spots[0].picture
        gap = Text(" " if has_pictures else "")
        margin = Text(" " * HEADING_COLUMNS)
        picture_rows = zip(*(spot.picture for spot in self.spots), strict=True)
        labels = [styled((spot.label.plain, CHOSEN)) if spot is chosen else spot.label for spot in self.spots]
        label_row = styled((self.heading.ljust(HEADING_COLUMNS), DIM)) + gap.join(labels)
        return [*(margin + gap.join(row) for row in picture_rows), label_row]
