"""Colours discrete cells: by their states, and as the `colouring` setting asks, by their ages, histories or places.

A *ramp* is a palette as a table of 1,024 colours, and the *ground* is the colour of state 0. A palette that has
*anchors* is a list of unrelated colours, so it cannot be relied on to go from dark to light.
"""

from functools import lru_cache

import numpy as np

from tca.render.colour import from_hues, mix, pack
from tca.render.palettes import gradient, has_anchors, plain_ramp, state_colours
from tca.render.style import Style
from tca.sim.arrays import Array
from tca.sim.discrete.discrete_rule import authors_colours
from tca.sim.discrete.world import AGE, MAX_AGE, PREVIOUS, PatternWorld
from tca.sim.geometry.region import Region
from tca.sim.recipe import Recipe

# The `distance` colouring, in entries of a ramp.
MIDDLE_ENTRY = 1000
RIM_ENTRY = 460
LAST_STATE_SHARE = 0.5
"""Later states are darker, down to this share of state 1's entry."""

# The colourings by age, in shares of the way up the palette.
NEWBORN_SHADE = 0.95
OLD_AGE_DARKENING = 0.5
TRAIL_SHADE = 0.4
TRAIL_STRENGTH = 0.42
"""How much of the trail's colour a cell that has just died has. It is too dim to be taken for life."""
MAX_AGE_UNDER_TRAIL = MAX_AGE // 4
"""The age at which live cells stop darkening when there are trails, so that they stay brighter than those."""

# The `automatic` colouring.
NEIGHBOUR_COUNTS = 5
"""From 0 to 4 of a cell's sides may be alive, and likewise of its corners."""
GOLDEN_ANGLE = 2.39996
"""The angle between hues, in radians, at which they never come round to the same place."""
BIRTH_LIGHTNESS = 0.84
SURVIVAL_LIGHTNESS = 0.7
AUTOMATIC_CHROMA = 0.16


def colour_table(world: PatternWorld, style: Style) -> Array:
    """Give the colour of each of a world's states."""
    return colour_table_for_recipe(world.recipe, world.states, style)


def colour_table_for_recipe(recipe: Recipe, states: int, style: Style) -> Array:
    """Give the colour of each state: the palette's, except where the rule's author chose one and the style uses it."""
    table = state_colours(style.palette, states)
    chosen = authors_colours(recipe.rule)
    if style.rule_colours and chosen:
        table = table.copy()
        table[list(chosen)] = list(chosen.values())
    return table


def is_inverted(world: PatternWorld) -> bool:
    """Tell whether to swap states 0 and 1. In a rule whose empty space blinks, that is done at odd generations."""
    return world.rule.blinks and world.generation % 2 == 1


def colour_cells(world: PatternWorld, style: Style, box: Region) -> Array:
    """Give the colour of each cell in a box."""
    table = colour_table(world, style)
    states = world.window(box)
    if is_inverted(world):
        swapped = states ^ (states < 2)  # States above 1 stay as they are.
        return np.asarray(table.take(swapped))
    plain = table.take(states)
    has_rule_colours = bool(authors_colours(world.recipe.rule))
    if style.colouring == "distance" and not (style.rule_colours and has_rule_colours):
        return np.where(states, _colours_by_distance(world, style.palette, box, states), plain)
    can_use_history = world.keeps_ages and not world.rule.blinks and not has_rule_colours
    if not can_use_history or style.colouring in ("distance", "glow", "plain"):
        return plain
    if style.colouring == "automatic" and world.states == 2:
        return np.where(states, _automatic_colours().take(_last_neighbourhoods(world, box)), plain)

    ages = world.window(box, AGE)
    live_colours, trail_colours = _colours_by_age(style.palette, int(table[0]))
    if style.colouring == "age":
        return np.where(states, live_colours.take(ages), plain) if world.states == 2 else plain
    live = live_colours.take(np.minimum(ages, MAX_AGE_UNDER_TRAIL)) if world.states == 2 else plain
    return np.where(states, live, trail_colours.take(ages))


def _colours_by_distance(world: PatternWorld, palette: str, box: Region, states: Array) -> Array:
    """Colour cells brightly in the middle of the pattern, and darker toward its rim, or toward that of the view."""
    bounds = world.bounds.in_dimensions(2)
    radius = max(1, min(bounds.width, box.width), min(bounds.height, box.height)) / 2
    middle_x = bounds.x + (bounds.width - 1) // 2
    middle_y = bounds.y + (bounds.height - 1) // 2
    across = np.arange(box.width) + float(box.x - middle_x)
    down = np.arange(box.height) + float(box.y - middle_y)
    distance = np.minimum(np.hypot(across, down[:, None]) / radius, 1)
    share_by_state = np.r_[0, np.linspace(1, LAST_STATE_SHARE, world.states - 1)]
    entries = (MIDDLE_ENTRY - (MIDDLE_ENTRY - RIM_ENTRY) * distance) * share_by_state.take(states)
    return np.asarray(plain_ramp(palette).take(entries.astype(np.intp)))


@lru_cache(maxsize=32)
def _colours_by_age(palette: str, ground: int) -> tuple[Array, Array]:
    """Make two tables: the colours of live cells by their age, and those of dead cells by the time since they died."""
    if has_anchors(palette):
        palette = "glacier"
    age = np.linspace(0, 1, MAX_AGE + 1)
    live = pack(gradient(palette, NEWBORN_SHADE - OLD_AGE_DARKENING * np.sqrt(age)))
    trail = pack(gradient(palette, np.array([TRAIL_SHADE])))
    dead = mix(np.array(ground, np.uint32), trail, TRAIL_STRENGTH * (1 - age) ** 3)
    return live, dead


def _last_neighbourhoods(world: PatternWorld, box: Region) -> Array:
    """Number what each cell saw a step ago, by its state and its counts of live sides and corners.

    The number is 25 * state + 5 * sides + corners. The rule tables of the program Modern CA tell the same cases apart.
    """
    past = world.window(Region.box(box.x - 1, box.y - 1, box.width + 2, box.height + 2), PREVIOUS)
    past = np.minimum(past, 1)  # The rule may have had more states a step ago.
    sides = past[:-2, 1:-1] + past[2:, 1:-1] + past[1:-1, :-2] + past[1:-1, 2:]
    corners = past[:-2, :-2] + past[:-2, 2:] + past[2:, :-2] + past[2:, 2:]
    return np.asarray((past[1:-1, 1:-1] * NEIGHBOUR_COUNTS + sides) * NEIGHBOUR_COUNTS + corners)


@lru_cache(maxsize=1)
def _automatic_colours() -> Array:
    """Make a colour for each of `_last_neighbourhoods`, with those that are numbered alike far apart in hue."""
    lightness = np.repeat([BIRTH_LIGHTNESS, SURVIVAL_LIGHTNESS], NEIGHBOUR_COUNTS**2)
    return pack(from_hues(lightness, AUTOMATIC_CHROMA, GOLDEN_ANGLE * np.arange(len(lightness))))
