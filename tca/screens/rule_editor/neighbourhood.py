"""Draws a cell and its neighbours as a small picture in half blocks."""

from itertools import zip_longest

from rich.style import Style
from rich.text import Text

from tca.screens.theme import ACCENT, FAINT
from tca.sim.discrete.transitions import CENTRE, NE, NW, SE, SW, E, N, S, W

LIVE_CENTRE_COLOUR = "#e5534b"
DEAD_CENTRE_COLOUR = "#0b0d14"
UNLIT_NEIGHBOUR_COLOUR = "#aab0c0"

# Each layout says which cell every half block of the picture shows, by that cell's bit in a 3x3 block.
BLANK = 0
SQUARE_LAYOUT = [
    [NW, N, NE],
    [W, CENTRE, E],
    [SW, S, SE],
]
HEXAGONAL_LAYOUT = [  # A cell is two half blocks each way, so that the rows can be staggered.
    [BLANK, NW, NW, N, N, BLANK, BLANK],
    [BLANK, NW, NW, N, N, BLANK, BLANK],
    [W, W, CENTRE, CENTRE, E, E, BLANK],
    [W, W, CENTRE, CENTRE, E, E, BLANK],
    [BLANK, S, S, SE, SE, BLANK, BLANK],
    [BLANK, S, S, SE, SE, BLANK, BLANK],
]


def draw_neighbourhood(live_neighbours: int, *, is_alive: bool, is_lit: bool, is_hexagonal: bool) -> tuple[Text, ...]:
    """Draw a neighbourhood, as rows of text.

    `live_neighbours` has a bit set for each neighbour that is alive, and `is_alive` is the state of the centre. The
    live neighbours are drawn brightly if `is_lit`.
    """

    def colour_of(cell: int) -> str | None:
        if cell == BLANK:
            return None
        if cell == CENTRE:
            return LIVE_CENTRE_COLOUR if is_alive else DEAD_CENTRE_COLOUR
        if live_neighbours & cell:
            return ACCENT if is_lit else UNLIT_NEIGHBOUR_COLOUR
        return FAINT

    layout = HEXAGONAL_LAYOUT if is_hexagonal else SQUARE_LAYOUT
    blank_row = [BLANK] * len(layout[0])
    rows = []
    for upper_row, lower_row in zip_longest(layout[0::2], layout[1::2], fillvalue=blank_row):
        pairs = zip(upper_row, lower_row, strict=True)
        rows.append(Text.assemble(*(_half_blocks(colour_of(upper), colour_of(lower)) for upper, lower in pairs)))
    return tuple(rows)


def _half_blocks(upper_colour: str | None, lower_colour: str | None) -> tuple[str, Style]:
    """Choose the character and the style that show two colours, one above the other. None is transparent."""
    if upper_colour:
        return "▀", Style(color=upper_colour, bgcolor=lower_colour)
    if lower_colour:
        return "▄", Style(color=lower_colour)
    return " ", Style()
