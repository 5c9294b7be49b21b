"""Explains what a pane shows: its rule as equations or a picture, what its colours mean, and which way time runs."""

import re

import numpy as np
from rich.text import Text

from tca.render.camera import Camera
from tca.render.palettes import ramp, state_colours
from tca.render.style import Style
from tca.screens.theme import DIM, KEY, PLAIN
from tca.screens.widgets.rows import heading
from tca.screens.widgets.text import spread, styled
from tca.sim.builtin.digital import wolfram_number
from tca.sim.continuous.formulas.definitions import EQUATION_KINDS
from tca.sim.continuous.formulas.rule import stored_rule
from tca.sim.discrete.discrete_rule import authors_colours, is_plane
from tca.sim.protocols import Discrete, Spacetime
from tca.sim.recipe import Recipe

TIME_BY_VIEW = {
    "split": "The present row is the curve. Its past scrolls upward above it.",
    "scroll": "The present row is at the bottom. Its past scrolls upward.",
    "cycle-down": "New rows sweep down the picture, over the old ones.",
    "top": "The first row is at the top, and time runs downward.",
    "point": "Below the present row is one of its cells, with time running to the right.",
}
"""How time is laid out in each view of a 1D world."""
REMARK_BY_COLOURING = {
    "trail": "Cells that have just died leave a dim trail.",
    "glow": "Dead cells leave a long glow.",
    "age": "The younger a cell, the brighter.",
    "distance": "Cells are brighter toward the middle.",
    "automatic": "A cell's hue tells which part of the rule made it.",
}
COLOURINGS_OF_ENDLESS_PLANE = ("glow", "distance")
"""The colourings that are explained on the endless plane too. The rest are explained only for a world with edges."""

# The explanation is a summary, so a long rule is cut short.
MAX_STATES_IN_KEY = 12
MAX_EQUATIONS = 12
MAX_EQUATION_CHARACTERS = 400

STATES_IN_SWATCH = 16
"""The swatch of a discrete rule's palette shows the colours of this many states, however many the rule has."""
LABEL_COLUMNS = 16
NEIGHBOUR_COUNTS = "012345678"

LIFELIKE_NAME = re.compile(r"B(?P<births>\d*)/S(?P<survivals>\d*)(?:[VH:]|$)")
"""Matches the name of a rule that only counts its neighbours, such as B3/S23."""
GENERATIONS_NAME = re.compile(r"(?P<survivals>\d*)/(?P<births>\d*)/\d+")
"""Matches the name of a Generations rule, such as 345/2/4."""


def explain_pane(recipe: Recipe, value_range: tuple[float, float] | None, width: int) -> list[Text]:
    """Explain a pane's rule, colours and time, each under a heading.

    `value_range` has the lowest and highest values that the palette covers, if those were measured.
    """
    if recipe.rule.fault:
        return []
    if recipe.rule.makes(Discrete):
        colour_lines = _explain_state_colours(recipe)
    else:
        colour_lines = _explain_colour_scale(recipe, value_range, width)
    sections = {"Rule": _explain_rule(recipe), "Colours": colour_lines, "Time": _explain_time(recipe)}
    lines = []
    for title, section_lines in sections.items():
        if section_lines:
            lines += [Text(), heading(title, width), *section_lines]
    return lines


def palette_swatch(recipe: Recipe, width: int) -> Text:
    """Draw a pane's palette as a bar of colour, from its lowest value to its highest."""
    style = Style.of(recipe)
    shares = np.linspace(0, 1, width)
    if recipe.rule.makes(Discrete):
        colours = state_colours(style.palette, STATES_IN_SWATCH)
    else:
        colours = ramp(style.palette, style.bands)
        shares = shares**style.contrast
    # The ends are left out: they may be the background, or the colours that mark a value as out of range.
    first = 1
    last = len(colours) - 2
    indices = (first + shares * (last - first)).astype(int)
    return _colour_blocks(colours[indices].tolist())


def _colour_blocks(colours: list[int]) -> Text:
    return Text.assemble(*((" ", f"on #{colour:06x}") for colour in colours), end="")


def _explain_rule(recipe: Recipe) -> list[Text]:
    """Show a rule in the way that suits its kind. Some kinds have no such way, and get no lines."""
    if equations := recipe.rule.equations(recipe.values):
        return _equation_lines(equations)
    elementary_number = wolfram_number(recipe)
    if elementary_number is not None:
        return _elementary_diagram(elementary_number)
    if match := LIFELIKE_NAME.match(recipe.rule.name) or GENERATIONS_NAME.match(recipe.rule.name):
        return _neighbour_count_chart(match["births"], match["survivals"])
    return []


def _equation_lines(equations: str) -> list[Text]:
    formula = stored_rule(equations).formula
    # A "part" is a named expression, such as `made = u^2`. Parameters, starts and limits are left out.
    statements = formula.definitions_of_kind(*EQUATION_KINDS, "part")[:MAX_EQUATIONS]
    lines = [styled((formula.text_of(statement)[:MAX_EQUATION_CHARACTERS], PLAIN)) for statement in statements]
    remark = "e edits the rule."
    if formula.definitions_of_kind("'", "''"):  # The kinds of `u' = ...` and `u'' = ...`.
        remark = f"A ' marks a rate of change. {remark}"
    return [*lines, styled((remark, DIM))]


def _elementary_diagram(rule_number: int) -> list[Text]:
    """Draw the eight arrangements of three cells, each above the cell that it gives."""
    neighbourhoods = " ".join(f"{case:03b}" for case in reversed(range(8)))
    results = " ".join(f" {bit} " for bit in f"{rule_number:08b}")
    as_cells = str.maketrans("01", "░█")
    return [styled((neighbourhoods.translate(as_cells), PLAIN)), styled((results.translate(as_cells), KEY))]


def _neighbour_count_chart(births: str, survivals: str) -> list[Text]:
    """Mark the numbers of live neighbours with which a cell is born or survives. Both are given as digits."""
    lines = [styled(("live neighbours".ljust(LABEL_COLUMNS), DIM), (" ".join(NEIGHBOUR_COUNTS), PLAIN))]
    for label, digits in (("is born", births), ("survives", survivals)):
        marks = " ".join("●" if count in digits else "·" for count in NEIGHBOUR_COUNTS)
        lines.append(styled((label.ljust(LABEL_COLUMNS), DIM), (marks, KEY)))
    return lines


def _explain_colour_scale(recipe: Recipe, value_range: tuple[float, float] | None, width: int) -> list[Text]:
    """Draw a continuous world's palette, above the quantity that it shows and the values at its ends."""
    style = Style.of(recipe)
    if style.range == "fixed":
        value_range = (style.range_low, style.range_high)
    low = f"{value_range[0]:.3g}" if value_range else "low"
    high = f"{value_range[1]:.3g}" if value_range else "high"
    quantity = Camera.of(recipe).quantity.center(width - len(f"{low}  {high}"))
    labels = spread(styled((low, DIM)), styled((quantity, PLAIN), (f" {high}", DIM)), width)
    return [palette_swatch(recipe, width), labels]


def _explain_state_colours(recipe: Recipe) -> list[Text]:
    """Make a key to a discrete world's states, and say what else the colours tell."""
    style = Style.of(recipe)
    rule = recipe.rule
    colour_of_state = dict(enumerate(state_colours(style.palette, recipe.states).tolist()))
    if style.rule_colours:
        colour_of_state |= authors_colours(rule)
    if recipe.states == 2:
        names = ["dead", "alive"]
    else:
        names = [str(state) for state in range(min(recipe.states, MAX_STATES_IN_KEY))]
    entries = []
    for state, name in enumerate(names):
        colour = colour_of_state[state]
        entries.append(_colour_blocks([colour, colour]) + styled((f" {name}", DIM)))
    lines = [Text(" ", end="").join(entries)]
    remark = REMARK_BY_COLOURING.get(style.colouring, "") if is_plane(rule) and not authors_colours(rule) else ""
    if remark and (style.colouring in COLOURINGS_OF_ENDLESS_PLANE or recipe.values["edge"] != "endless"):
        lines.append(styled((remark, DIM)))
    return lines


def _explain_time(recipe: Recipe) -> list[Text]:
    if not recipe.rule.makes(Spacetime):
        return []
    return [styled((TIME_BY_VIEW.get(Camera.of(recipe).view, "Only the present row is shown."), PLAIN))]
