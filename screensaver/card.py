"""The title card: a small box that names the scene, in the style of its monitor. Sizes here are in characters.

A *monitor* is the display that a scene imitates, such as CGA, or `modern` for none. An *invention* is a scene whose
rule tca drew at random, so its card spells the rule out.
"""

import textwrap
from typing import NamedTuple

from tca.errors import printable
from tca.render.style import Style
from tca.scenes.picker import Scene
from tca.sim.discrete.rule import CellRule
from tca.sim.geometry.region import Region
from tca.sim.known_rules import known_as
from tca.sim.names import titled
from tca.sim.recipe import Recipe
from tca.sim.world import Size
from tca.terminal.depth import Depth

DELAY_SECONDS = 1.6
"""The card appears so long after its scene begins, when the wipe has ended."""
READING_SECONDS = 3.5
"""The time that it stays for the title and the description."""
SECONDS_PER_RULE_LINE = 1
"""The further time that it stays for each line of an invention's rule."""
MAX_RULE_LINES = 5
"""The most lines of a rule that are shown."""
SCREEN_ROWS_PER_RULE_LINE = 4
"""A rule may take up only a quarter of the screen's height."""
LEFT_MARGIN = 2
"""The columns between the screen's edge and the card. At least as many are left free on the right."""
BOTTOM_MARGIN = 1
MIN_TOP_MARGIN = 2
BORDER_COLUMNS = 4
"""The columns that the border takes, with a space inside it on each side."""
BORDER_ROWS = 2
MIN_TEXT_COLUMNS = 4
"""A screen with less room for text gets no card."""
MIN_WRAP_COLUMNS = 8
"""Text is never wrapped more narrowly, since the indent and the ellipsis must fit."""
FIRST_UNSAFE_CODE_POINT = 0x300
"""Characters from here on may combine or be two columns wide, which would break the box."""
RESET_COLOURS = "\x1b[m"


class Border(NamedTuple):
    """The characters that draw a box."""

    top_left: str
    across: str
    top_right: str
    side: str
    bottom_left: str
    bottom_right: str


SINGLE_LINES = Border("┌", "─", "┐", "│", "└", "┘")
DOUBLE_LINES = Border("╔", "═", "╗", "║", "╚", "╝")
ASCII_LINES = Border("+", "-", "+", "|", "+", "+")


class CardStyle(NamedTuple):
    """How the card looks on one monitor."""

    border: Border
    indexed_colours: str
    """The parameters of the SGR sequence that sets its colours, on a terminal with 256 colours or more."""
    basic_colours: str
    """The parameters of the SGR sequence that sets its colours, on a terminal with only the basic ones."""


CARD_STYLES = {
    "modern": CardStyle(SINGLE_LINES, "38;5;255;48;5;233", "97;40"),  # White on near black.
    "cga": CardStyle(DOUBLE_LINES, "38;5;87;48;5;16", "96;40"),  # Cyan on black.
    "ega": CardStyle(DOUBLE_LINES, "38;5;227;48;5;19", "93;44"),  # Yellow on blue.
    "vga": CardStyle(SINGLE_LINES, "38;5;16;48;5;248", "30;47"),  # Black on grey.
    "green": CardStyle(ASCII_LINES, "38;5;83;48;5;16", "92;40"),
    "amber": CardStyle(ASCII_LINES, "38;5;214;48;5;16", "33;40"),
    "text": CardStyle(DOUBLE_LINES, "38;5;231;48;5;19", "97;44"),  # White on blue.
}


class TitleCard(NamedTuple):
    """A card that is ready to be sent to the terminal."""

    box: Region
    """The characters that it covers."""
    text: str
    """The text and the escape sequences that draw it."""


def is_card_due(scene: Scene, seconds: float) -> bool:
    """Say whether the card is on show, so many seconds into a scene."""
    _, *rule_lines = _caption_lines(scene[0].recipe)
    duration = READING_SECONDS + SECONDS_PER_RULE_LINE * min(len(rule_lines), MAX_RULE_LINES)
    return DELAY_SECONDS < seconds < DELAY_SECONDS + duration


def draw_card(scene: Scene, screen: Size, depth: Depth) -> TitleCard | None:
    """Draw a scene's card at the bottom left of the screen. Return None if the screen is too small for one."""
    recipe = scene[0].recipe
    max_width = screen.width - 2 * LEFT_MARGIN - BORDER_COLUMNS
    lines = _grid_of_titles(scene) if len(scene) > 1 else _title_and_caption(recipe, max_width, screen.height)
    width = min(max(map(len, lines)), max_width)
    top = screen.height - BOTTOM_MARGIN - BORDER_ROWS - len(lines)
    if width < MIN_TEXT_COLUMNS or top < MIN_TOP_MARGIN:
        return None
    style = CARD_STYLES[Style.of(recipe).monitor]
    rows = _put_in_box([_fit_to_width(line, width) for line in lines], style.border)
    text = _set_colours(style, depth)
    for y, row in enumerate(rows, start=top):
        text += f"\x1b[{y + 1};{LEFT_MARGIN + 1}H{row}"  # The terminal counts rows and columns from 1.
    return TitleCard(Region.box(LEFT_MARGIN, top, width + BORDER_COLUMNS, len(rows)), text + RESET_COLOURS)


def _title_in_words(recipe: Recipe) -> str:
    """Return a recipe's title, but never one that is only the spelling of a rule, such as B3/S23."""
    if recipe.name or not isinstance(recipe.rule, CellRule):
        return recipe.title
    return titled(known_as(recipe.rule.spelling)) or "Cellular automaton"


def _caption_lines(recipe: Recipe) -> list[str]:
    """Return a line that says what the scene is. For an invention, the lines of its rule follow."""
    first_comment = recipe.comments[0] if recipe.comments else ""
    text = recipe.caption or first_comment or recipe.rule.description
    return [printable(line) for line in text.splitlines()] or [""]


def _grid_of_titles(scene: Scene) -> list[str]:
    titles = [_title_in_words(world.recipe) for world in scene]
    columns = round(len(scene) ** 0.5)
    return [" · ".join(titles[first : first + columns]) for first in range(0, len(scene), columns)]


def _title_and_caption(recipe: Recipe, max_width: int, screen_rows: int) -> list[str]:
    def wrap(line: str) -> list[str]:
        width = max(MIN_WRAP_COLUMNS, max_width)
        return textwrap.wrap(line, width, max_lines=2, placeholder="…", subsequent_indent="  ")

    description, *rule = _caption_lines(recipe)
    rule_lines = [part for line in rule for part in wrap(line)]
    max_rule_lines = min(MAX_RULE_LINES, screen_rows // SCREEN_ROWS_PER_RULE_LINE)
    return [_title_in_words(recipe).upper(), *wrap(description), *rule_lines[:max_rule_lines]]


def _is_one_column_wide(character: str) -> bool:
    return ord(character) < FIRST_UNSAFE_CODE_POINT or character == "…"


def _fit_to_width(line: str, width: int) -> str:
    line = "".join(character if _is_one_column_wide(character) else "?" for character in line)
    return line.ljust(width) if len(line) <= width else f"{line[: width - 1]}…"


def _put_in_box(lines: list[str], border: Border) -> list[str]:
    padded = [f" {line} " for line in lines]
    bar = border.across * len(padded[0])
    return [
        border.top_left + bar + border.top_right,
        *(border.side + line + border.side for line in padded),
        border.bottom_left + bar + border.bottom_right,
    ]


def _set_colours(style: CardStyle, depth: Depth) -> str:
    if depth == Depth.MONO:
        return ""
    return f"\x1b[{style.indexed_colours if depth >= Depth.INDEXED else style.basic_colours}m"
