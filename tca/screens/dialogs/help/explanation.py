"""What a pane shows: its rule as equations or a picture, what its colours mean, and which way time runs."""

import re

import numpy as np
from rich.text import Text

from tca.render.camera import Camera
from tca.render.palettes import ramp, state_colours
from tca.render.style import Style
from tca.screens.theme import DIM, KEY, PLAIN
from tca.screens.widgets.rows import heading
from tca.screens.widgets.text import spread, styled
from tca.sim.builtin.digital import number_of
from tca.sim.continuous.formulas.formula import EQUATIONS
from tca.sim.continuous.formulas.rule import stored_rule
from tca.sim.discrete.discrete_rule import authors_colours, is_plane
from tca.sim.protocols import Discrete, Spacetime
from tca.sim.recipe import Recipe

TIME = {
    "split": "The present row is the curve. Its past scrolls upward above it.",
    "scroll": "The present row is at the bottom. Its past scrolls upward.",
    "cycle-down": "New rows sweep down the picture, over the old ones.",
    "top": "The first row is at the top, and time runs downward.",
    "point": "Below the present row is one of its cells, with time running to the right.",
}
COLOURINGS = {
    "trail": "Cells that have just died leave a dim trail.",
    "glow": "Dead cells leave a long glow.",
    "age": "The younger a cell, the brighter.",
    "distance": "Cells are brighter toward the middle.",
    "automatic": "A cell's hue tells which part of the rule made it.",
}
MOST_STATES, MOST_LINES = 12, 12


def _blocks(colours: list[int]) -> Text:
    return Text.assemble(*((" ", f"on #{colour:06x}") for colour in colours), end="")


def swatch(recipe: Recipe, width: int) -> Text:
    style = Style.of(recipe)
    if recipe.rule.makes(Discrete):
        table, contrast = state_colours(style.palette, 16), 1.0
    else:
        table, contrast = ramp(style.palette, style.bands), style.contrast
    return _blocks(table[(1 + np.linspace(0, 1, width) ** contrast * (len(table) - 3)).astype(int)].tolist())


def _rule(recipe: Recipe) -> list[Text]:
    if text := recipe.rule.equations(recipe.values):
        formula = stored_rule(text).formula
        shown = formula.of_kind(*EQUATIONS, "part")[:MOST_LINES]
        lines = [styled((formula.spelled(each)[:400], PLAIN)) for each in shown]
        remark = "A ' marks a rate of change. " * bool(formula.of_kind("'", "''"))
        return [*lines, styled((f"{remark}e edits the rule.", DIM))]
    if (number := number_of(recipe)) is not None:
        above = " ".join(f"{case:03b}" for case in range(7, -1, -1))
        below = " ".join(f" {bit} " for bit in f"{number:08b}")
        cells = str.maketrans("01", "░█")
        return [styled((above.translate(cells), PLAIN)), styled((below.translate(cells), KEY))]
    if counts := _counts(recipe.rule.name):
        rows = (
            styled((f"{name:16}", DIM), (" ".join("●" if str(n) in digits else "·" for n in range(9)), KEY))
            for name, digits in counts
        )
        return [styled((f"{'live neighbours':16}", DIM), ("0 1 2 3 4 5 6 7 8", PLAIN)), *rows]
    return []


def _counts(name: str) -> list[tuple[str, str]]:
    found = re.match(r"B(?P<b>\d*)/S(?P<s>\d*)(?:[VH:]|$)", name) or re.match(r"(?P<s>\d*)/(?P<b>\d*)/\d+", name)
    return [("is born", found["b"]), ("survives", found["s"])] if found else []


def _colours(recipe: Recipe, span: tuple[float, float] | None, width: int) -> list[Text]:
    style, rule = Style.of(recipe), recipe.rule
    if not rule.makes(Discrete):
        span = (style.range_low, style.range_high) if style.range == "fixed" else span
        low, high = (f"{end:.3g}" for end in span) if span else ("low", "high")
        quantity = Camera.of(recipe).quantity.center(width - len(low) - len(high) - 2)
        return [swatch(recipe, width), spread(styled((low, DIM)), styled((quantity, PLAIN), (f" {high}", DIM)), width)]
    table = dict(enumerate(state_colours(style.palette, recipe.states).tolist()))
    table |= authors_colours(rule) if style.rule_colours else {}
    names = ("dead", "alive") if recipe.states == 2 else map(str, range(min(recipe.states, MOST_STATES)))
    key = Text(" ", end="").join(
        _blocks([table[state]] * 2) + styled((f" {name}", DIM)) for state, name in enumerate(names)
    )
    remark = COLOURINGS.get(style.colouring, "") if is_plane(rule) and not authors_colours(rule) else ""
    is_shown = remark and (style.colouring in ("glow", "distance") or recipe.values["edge"] != "endless")
    return [key, *([styled((remark, DIM))] if is_shown else [])]


def explanation(recipe: Recipe, span: tuple[float, float] | None, width: int) -> list[Text]:
    """`span` has the values that the palette covers, if those were measured."""
    if recipe.rule.fault:
        return []
    time = TIME.get(Camera.of(recipe).view, "Only the present row is shown.") if recipe.rule.makes(Spacetime) else ""
    sections = {
        "Rule": _rule(recipe),
        "Colours": _colours(recipe, span, width),
        "Time": [styled((time, PLAIN))] * bool(time),
    }
    return [line for title, lines in sections.items() if lines for line in (Text(), heading(title, width), *lines)]
