"""Random recipes, within what the settings allow."""

from collections.abc import Sequence
from dataclasses import replace

from tca.render.camera import views_of
from tca.render.look import restyled
from tca.render.palettes import GRADIENTS, PERIOD, another_palette
from tca.render.style import Style
from tca.sim import catalog
from tca.sim.arrays import Random, new_seed, one_of
from tca.sim.genetics import varied
from tca.sim.parameters import Settings
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule
from tca.sim.world import Size
from tca.user.preferences import VIEW_SETS

FAVOURITE_SHARE = 0.25


def _is_allowed(rule: Rule, settings: Settings) -> bool:
    return settings["dimensions"] in ("both", f"{rule.ndim}d") and settings["cells"] in (
        "both",
        "digital" if rule.makes(Discrete) else "analog",
    )


def pick(
    settings: Settings, favourites: Sequence[Recipe], size: Size, rng: Random, avoid: Sequence[str] = ()
) -> Recipe:
    """`avoid` names rules that were seen lately."""
    if favourites and rng.random() < FAVOURITE_SHARE:
        return one_of(favourites, rng).mutated(rng, 0.02)
    lively = catalog.lively()
    allowed = [recipe for recipe in lively if _is_allowed(recipe.rule, settings)] or lively
    base = one_of([recipe for recipe in allowed if recipe.rule.name not in avoid] or allowed, rng)
    recipe = replace(varied(base, rng), size=size)
    if settings["bump"] and "bump" in recipe.values:
        recipe = recipe.with_values({"bump": True})
    return recoloured(_viewed(recipe, settings, rng), settings, rng)


def _viewed(recipe: Recipe, settings: Settings, rng: Random) -> Recipe:
    views = [view for view in views_of(recipe.rule) if view != "top"]  # That one stands still.
    if recipe.rule.ndim == 2:
        # Single cells make spikes, not hills, so those are raised only when asked.
        share = {"flat": 0, "3d": 1, "both": 0 if recipe.rule.makes(Discrete) else 0.35}[settings["views_2d"]]
        return _landscape(recipe, rng) if rng.random() < share else recipe
    wanted = VIEW_SETS[settings["views_1d"]]
    # The graph of a digital row is only a comb, so where there is a choice those scroll.
    if recipe.rule.makes(Discrete) and "scroll" in wanted:
        wanted = ("scroll",)
    return recipe.with_look(view=one_of([view for view in views if view in wanted] or views, rng))


def _landscape(recipe: Recipe, rng: Random) -> Recipe:
    is_ring = recipe.values.get("edge") == "wrap" and rng.random() < 0.25
    camera = {"turn": round(rng.uniform(-40, 40)), "spin": one_of((-2, 2), rng), "tilt": round(rng.uniform(32, 50))}
    shape = {"view": "torus", "distance": 0.95} if is_ring else {"view": "sheet", "distance": 0.62}
    return recipe.with_look(**camera, **shape, antialias=False, resolution="medium", relief=0.12)


def recoloured(recipe: Recipe, settings: Settings, rng: Random) -> Recipe:
    if not settings["colours"]:
        return recipe
    if rng.random() < {"both": 0.15, "modern": 0, "retro": 1}[settings["palettes"]]:
        palette = one_of(PERIOD, rng)
    else:
        named = [name for name in GRADIENTS if name not in (*PERIOD, "mono")]
        palette = one_of(named, rng) if rng.random() < 0.6 else another_palette("random", rng)
    most = 2 if palette in PERIOD else 5  # These have many hues already, and in more bands look like static.
    return restyled(recipe, {"palette": palette, "bands": min(Style.of(recipe).bands, most)})


def retuned(recipe: Recipe, rng: Random) -> Recipe:
    """The same rule and look, with other parameters."""
    return replace(recipe.randomized(rng), seed=new_seed(rng))
