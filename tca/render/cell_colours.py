"""Colours for discrete cells."""

from functools import lru_cache

import numpy as np

from tca.render.colour import from_oklab, mix, pack
from tca.render.palettes import gradient, has_anchors, ramp, state_colours
from tca.render.style import Style
from tca.sim.arrays import Array
from tca.sim.discrete.discrete_rule import authors_colours
from tca.sim.discrete.world import AGE, OLD, PREVIOUS, PatternWorld
from tca.sim.geometry.region import Region
from tca.sim.recipe import Recipe


def colours_of(world: PatternWorld, style: Style) -> Array:
    return colours_for(world.recipe, world.states, style)


def colours_for(recipe: Recipe, states: int, style: Style) -> Array:
    table = state_colours(style.palette, states)
    if style.rule_colours and authors_colours(recipe.rule):
        table = table.copy()
        table[list(authors_colours(recipe.rule))] = list(authors_colours(recipe.rule).values())
    return table


def is_inverted(world: PatternWorld) -> bool:
    return world.rule.blinks and world.generation % 2 == 1


def coloured(world: PatternWorld, style: Style, box: Region) -> Array:
    table = colours_of(world, style)
    states = world.window(box)
    colouring = style.colouring
    if is_inverted(world):
        return np.asarray(table.take(states ^ (states < 2)))
    pixels = table.take(states)
    if colouring == "distance" and not (style.rule_colours and authors_colours(world.recipe.rule)):
        entries = _nearness(box, world.bounds.in_dimensions(2)) * np.r_[0, np.linspace(1, 0.5, world.states - 1)].take(
            states
        )
        return np.where(states, ramp(style.palette, 2).take(entries.astype(np.intp)), pixels)
    if (
        not world.keeps_ages
        or colouring in ("distance", "glow", "plain")
        or world.rule.blinks
        or authors_colours(world.recipe.rule)
    ):
        return pixels
    if colouring == "automatic" and world.states == 2:
        return np.where(states, _hues().take(_entries(world, box)), pixels)
    ages = world.window(box, AGE)
    living, dead = _by_age(style.palette, int(table[0]))
    if world.states == 2:
        pixels = np.where(states, living.take(ages if colouring == "age" else np.minimum(ages, OLD // 4)), pixels)
    return np.where(states, pixels, dead.take(ages)) if colouring != "age" else pixels


def _nearness(box: Region, bounds: Region) -> Array:
    """Entries of a ramp: bright in the middle of the pattern, and darker toward its rim, or that of the view."""
    radius = max(1, *map(min, bounds.size, box.size)) / 2
    axes = zip(*box, *bounds, strict=True)
    x, y = (np.arange(side) + float(start - first - (length - 1) // 2) for start, side, first, length in axes)
    distance = np.minimum(np.hypot(x, y[:, None]) / radius, 1)
    return np.asarray(1000 - 540 * distance)


@lru_cache(maxsize=32)
def _by_age(palette: str, ground: int) -> tuple[Array, Array]:
    """Newborn cells are the brightest. The dead leave a glow, too dim to be taken for life."""
    shades = "glacier" if has_anchors(palette) else palette
    age = np.linspace(0, 1, OLD + 1)
    glow = pack(gradient(shades, np.array([0.4])))
    return pack(gradient(shades, 0.95 - 0.5 * np.sqrt(age))), mix(
        np.array(ground, np.uint32), glow, 0.42 * (1 - age) ** 3
    )


def _entries(world: PatternWorld, box: Region) -> Array:
    """Which entry of a Modern CA table each cell just used: its last state, and its sides and corners."""
    past = world.window(Region.box(box.x - 1, box.y - 1, box.width + 2, box.height + 2), PREVIOUS)
    past = np.minimum(past, 1)  # The rule may have had more states a step ago.
    sides = past[:-2, 1:-1] + past[2:, 1:-1] + past[1:-1, :-2] + past[1:-1, 2:]
    corners = past[:-2, :-2] + past[:-2, 2:] + past[2:, :-2] + past[2:, 2:]
    return np.asarray(25 * past[1:-1, 1:-1] + 5 * sides + corners)


@lru_cache(maxsize=1)
def _hues() -> Array:
    """The golden angle keeps neighbouring entries far apart. Births are lighter than survivals."""
    hue = 2.39996 * np.arange(50)
    return pack(from_oklab(np.stack([np.repeat([0.84, 0.7], 25), 0.16 * np.cos(hue), 0.16 * np.sin(hue)], axis=1)))
