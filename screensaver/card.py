"""The title card: a small box that names the scene, in the style of its monitor."""

import textwrap
from itertools import chain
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

FROM, SECONDS, SECONDS_A_LINE = 1.6, 3.5, 1
"""When it appears, and how long it stays. A rule takes longer to read."""
MOST_LINES = 5
SINGLE, DOUBLE, PLAIN = "┌─┐│└┘", "╔═╗║╚╝", "+-+|++"


class Frame(NamedTuple):
    border: str
    colours: str
    """Of the 256."""
    basic_colours: str


FRAMES = {
    "modern": Frame(SINGLE, "38;5;255;48;5;233", "97;40"),
    "cga": Frame(DOUBLE, "38;5;87;48;5;16", "96;40"),
    "ega": Frame(DOUBLE, "38;5;227;48;5;19", "93;44"),
    "vga": Frame(SINGLE, "38;5;16;48;5;248", "30;47"),
    "green": Frame(PLAIN, "38;5;83;48;5;16", "92;40"),
    "amber": Frame(PLAIN, "38;5;214;48;5;16", "33;40"),
    "text": Frame(DOUBLE, "38;5;231;48;5;19", "97;44"),
}


def _name(recipe: Recipe) -> str:
    """Never the spelling of a rule."""
    if recipe.name or not isinstance(recipe.rule, CellRule):
        return recipe.title
    return titled(known_as(recipe.rule.spelling)) or "Cellular automaton"


def _lines(recipe: Recipe) -> list[str]:
    """What it is, and then the rule of an invention."""
    text = recipe.caption or next(iter(recipe.comments), "") or recipe.rule.description
    return [printable(line) for line in text.splitlines()] or [""]


def is_due(scene: Scene, seconds: float) -> bool:
    return FROM < seconds < FROM + SECONDS + SECONDS_A_LINE * min(len(_lines(scene[0].recipe)) - 1, MOST_LINES)


def card(scene: Scene, size: Size, depth: Depth) -> tuple[Region, str] | None:
    """Its place, and the text that draws it. Sizes are in characters. A tiny screen gets no card."""
    recipe = scene[0].recipe
    if len(scene) > 1:
        titles = [_name(world.recipe) for world in scene]
        columns = round(len(scene) ** 0.5)
        lines = [" · ".join(titles[row : row + columns]) for row in range(0, len(scene), columns)]
    else:
        about, *rule = (
            textwrap.wrap(line, max(8, size.width - 8), max_lines=2, placeholder="…", subsequent_indent="  ")
            for line in _lines(recipe)
        )
        lines = [_name(recipe).upper(), *about, *list(chain(*rule))[: min(MOST_LINES, size.height // 4)]]
    # Other scripts may be two columns wide, which would break the box.
    lines = ["".join(char if ord(char) < 0x300 else "?" for char in line) for line in lines]
    width = min(max(map(len, lines)), size.width - 8)
    top = size.height - len(lines) - 3
    if width < 4 or top < 2:
        return None
    frame = FRAMES[Style.of(recipe).monitor]
    top_left, across, top_right, side, bottom_left, bottom_right = list(frame.border)
    fitted = (line.ljust(width) if len(line) <= width else f"{line[: width - 1]}…" for line in lines)
    bar = across * (width + 2)
    rows = [top_left + bar + top_right, *(f"{side} {line} {side}" for line in fitted), bottom_left + bar + bottom_right]
    colours = f"\x1b[{frame.colours if depth >= Depth.INDEXED else frame.basic_colours}m" * (depth != Depth.MONO)
    text = "".join(f"\x1b[{top + y + 1};3H{row}" for y, row in enumerate(rows))
    return Region.box(2, top, width + 4, len(rows)), f"{colours}{text}\x1b[m"
