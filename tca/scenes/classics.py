"""Picks a classic scene from the table in `kinds.py`, and fits it to a pane.

A *classic* is a recipe that was tuned in advance, and a *kind* is a group of them that look alike. A *landscape* is a
plane that is shown in 3D.
"""

from collections.abc import Sequence
from dataclasses import replace

from tca.evolution.random_recipes import random_version_of
from tca.experiment.playback import Playback
from tca.render.palettes import has_anchors
from tca.render.style import Style
from tca.scenes.kinds import USUAL_SCREEN, Kind, kinds
from tca.scenes.looks import choose_colours, choose_view, fitting_world_size, settings_allow
from tca.sim.arrays import Random, new_seed, one_of
from tca.sim.parameters import Settings
from tca.sim.protocols import Discrete, Roaming
from tca.sim.recipe import Recipe, world_size
from tca.sim.world import Size

LANDSCAPE_SHARE = 1 / 3
"""How often a kind that may be a landscape is one."""
MIN_GROWTH_SPEED = 0.5
"""However small the screen, a growing scene runs at no less than this share of its usual pace."""


def allowed_kinds(settings: Settings) -> list[Kind]:
    """List the kinds of classic scene, each with only the recipes that the settings allow."""
    allowed = []
    for kind in kinds():
        recipes = [
            recipe for recipe in kind.recipes if settings_allow(settings, recipe.rule.ndim, recipe.rule.makes(Discrete))
        ]
        if recipes:
            allowed.append(kind._replace(recipes=recipes))
    return allowed


def pick_classic(kind: Kind, settings: Settings, pane: Size, rng: Random, recent_titles: Sequence[str] = ()) -> Recipe:
    """Pick one of a kind's least shown recipes, and give it a seed, a size and a look for a pane of so many pixels."""
    fewest_showings = min(recent_titles.count(recipe.title) for recipe in kind.recipes)
    recipe = one_of([recipe for recipe in kind.recipes if recent_titles.count(recipe.title) == fewest_showings], rng)
    if not recipe.origin:  # Its first cells come from a seed, and not from a file.
        recipe = replace(recipe, seed=new_seed(rng), size=_choose_world_size(kind, recipe, pane))
    if recipe.rule.makes(Roaming):  # Lenia's creatures are scaled with their world.
        recipe = recipe.with_values({"radius": round(recipe.values["radius"] * _scale_of(recipe.size))})
    if kind.grows:
        playback = Playback.of(recipe)
        speed = min(max(_scale_of(pane), MIN_GROWTH_SPEED), 1)
        recipe = recipe.with_look(pace=playback.pace * speed, head_start=round(playback.head_start * speed))
    if kind.is_varied:
        recipe = random_version_of(recipe, rng).with_values({"bump": True} if settings["bump"] else {})
    recipe = choose_view(recipe, settings, rng, LANDSCAPE_SHARE if kind.may_be_landscape else 0)
    if has_anchors(Style.of(recipe).palette):  # Its colours were chosen for it, one by one.
        return recipe
    return choose_colours(recipe, settings, rng, kind.palettes)


def _choose_world_size(kind: Kind, recipe: Recipe, pane: Size) -> Size:
    if kind.fits_screen:
        return fitting_world_size(pane)
    if kind.is_centred:
        return recipe.size
    filling = world_size(pane)
    return Size(max(recipe.size.width, filling.width), max(recipe.size.height, filling.height))


def _scale_of(size: Size) -> float:
    """Return how many times the usual screen would fit into this size, each way."""
    return min(size.width / USUAL_SCREEN.width, size.height / USUAL_SCREEN.height)
