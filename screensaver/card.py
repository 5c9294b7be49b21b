"""The title card: a small box that names the scene, as a DOS program would."""

import textwrap

from tca.errors import printable
from tca.scenes.picker import Scene
from tca.sim.discrete.rule import CellRule
from tca.sim.names import titled
from tca.sim.notations.known import known_as
from tca.sim.recipe import Recipe
from tca.sim.region import Region
from tca.sim.world import Size
from tca.terminal.depth import Depth

FROM, UNTIL = 0.8, 5
"""Seconds into a scene."""


def _name(recipe: Recipe) -> str:
    """Never the spelling of a rule."""
    if recipe.name or not isinstance(recipe.rule, CellRule):
        return recipe.title
    return titled(known_as(recipe.rule.spelling)) or "Cellular automaton"


def _line(recipe: Recipe) -> str:
    return printable(recipe.caption or next(iter(recipe.comments), "") or recipe.rule.description)


def card(scene: Scene, size: Size, depth: Depth) -> tuple[Region, str] | None:
    """Its place, and the text that draws it. Sizes are in characters. A tiny screen gets no card."""
    recipe = scene[0].recipe
    if len(scene) > 1:
        titles = [_name(world.recipe) for world in scene]
        side = round(len(scene) ** 0.5)
        lines = [" · ".join(titles[row : row + side]) for row in range(0, len(scene), side)]
    else:
        lines = [
            _name(recipe).upper(),
            *textwrap.wrap(_line(recipe), max(8, size.width - 8), max_lines=2, placeholder="…"),
        ]
    # Other scripts may be two columns wide, which would break the box.
    lines = ["".join(char if ord(char) < 0x300 else "?" for char in line) for line in lines]
    width = min(max(map(len, lines)), size.width - 8)
    top = size.height - len(lines) - 3
    if width < 4 or top < 2:
        return None
    rule = "═" * (width + 2)
    fitted = (line.center(width) if len(line) <= width else f"{line[: width - 1]}…" for line in lines)
    rows = [f"╔{rule}╗", *(f"║ {line} ║" for line in fitted), f"╚{rule}╝"]
    colours = "\x1b[97;40m" if depth != Depth.MONO else ""
    text = "".join(f"\x1b[{top + y + 1};3H{row}" for y, row in enumerate(rows))
    return Region.box(2, top, width + 4, len(rows)), f"{colours}{text}\x1b[m"
