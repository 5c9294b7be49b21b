"""Gives a recipe its size, view and colours, within what the settings allow."""

from collections.abc import Sequence
from dataclasses import replace

from tca.evolution.random_recipes import random_version_of
from tca.experiment.playback import Playback
from tca.render.camera import Camera, views_of
from tca.render.look import restyled
from tca.render.monitors import MODERN
from tca.render.palettes import has_anchors
from tca.render.style import Style
from tca.scenes.kinds import COOL, USUAL_SCREEN, WARM, Kind, kinds
from tca.settings.preferences import VIEW_SETS
from tca.sim.arrays import Random, new_seed, one_of
from tca.sim.parameters import Settings
from tca.sim.protocols import Discrete, Roaming
from tca.sim.recipe import Recipe, world_size
from tca.sim.world import Size

PALETTES = (*COOL, *WARM, "moss", "neon", "orchid", "savanna", "random", "random", "random")


def allows(settings: Settings, ndim: int, is_digital: bool) -> bool:
    cells = "digital" if is_digital else "analog"
    return settings["dimensions"] in ("both", f"{ndim}d") and settings["cells"] in ("both", cells)


def allowed_kinds(settings: Settings) -> list[Kind]:
    narrowed = (
        kind._replace(recipes=[r for r in kind.recipes if allows(settings, r.rule.ndim, r.rule.makes(Discrete))])
        for kind in kinds()
    )
    return [kind for kind in narrowed if kind.recipes]


def pick(kind: Kind, settings: Settings, pane: Size, rng: Random, recent: Sequence[str] = ()) -> Recipe:
    """For a pane of so many pixels. It is one of those whose titles come least often in `recent`."""
    fewest = min(recent.count(recipe.title) for recipe in kind.recipes)
    recipe = one_of([recipe for recipe in kind.recipes if recent.count(recipe.title) == fewest], rng)
    if not recipe.origin:
        roomy = Size(*map(max, recipe.size, world_size(pane)))
        size = fitting(pane) if kind.fits_screen else recipe.size if kind.is_centred else roomy
        recipe = replace(recipe, seed=new_seed(rng), size=size)
    if recipe.rule.makes(Roaming):
        recipe = recipe.with_values({"radius": round(recipe.values["radius"] * _scale(recipe.size))})
    if kind.grows:
        playback = Playback.of(recipe)
        scale = min(max(_scale(pane), 0.5), 1)
        recipe = recipe.with_look(pace=playback.pace * scale, head_start=round(playback.head_start * scale))
    if kind.is_varied:
        recipe = random_version_of(recipe, rng).with_values({"bump": True} if settings["bump"] else {})
    recipe = viewed(recipe, settings, rng, kind.may_rise / 3)
    return recipe if has_anchors(Style.of(recipe).palette) else recoloured(recipe, settings, rng, kind.palettes)


def viewed(recipe: Recipe, settings: Settings, rng: Random, landscape_share: float) -> Recipe:
    if recipe.rule.ndim == 1:
        return _in_a_view_of_a_line(recipe, settings, rng)
    rises = recipe.rule.ndim == 2 and rng.random() < {"flat": 0, "3d": 1, "both": landscape_share}[settings["views_2d"]]
    return _landscape(recipe, rng) if rises else recipe


def _scale(size: Size) -> float:
    return min(side / usual for side, usual in zip(size, USUAL_SCREEN, strict=True))


def fitting(pane: Size) -> Size:
    """Of the pane's shape, large enough for a creature, and with sides that transform quickly."""
    scale = min(max(1, 112 / pane.width, 64 / pane.height), 200 / pane.width, 120 / pane.height)
    return Size(*(8 * max(8, round(side * scale / 8)) for side in pane))


def _in_a_view_of_a_line(recipe: Recipe, settings: Settings, rng: Random) -> Recipe:
    views = [view for view in views_of(recipe.rule) if view != "top"]  # That one stands still.
    wanted = VIEW_SETS[settings["views_1d"]]
    # The graph of a digital row is only a comb, so where there is a choice those scroll.
    if recipe.rule.makes(Discrete) and "scroll" in wanted:
        wanted = ("scroll",)
    if wanted == VIEW_SETS["split-or-scroll"] and rng.random() < 0.8:  # The graph is the less handsome.
        wanted = ("scroll",)
    return recipe.with_look(view=one_of([view for view in views if view in wanted] or views, rng))


def _landscape(recipe: Recipe, rng: Random) -> Recipe:
    is_ring = recipe.values.get("edge") == "wrap" and rng.random() < 0.25
    camera = {"turn": round(rng.uniform(-40, 40)), "spin": one_of((-2, 2), rng), "tilt": round(rng.uniform(58, 68))}
    shape = {"view": "torus", "distance": 0.95} if is_ring else {"view": "sheet", "distance": 0.4}
    # Shadows darken a landscape, so it can take less contrast than a flat picture.
    light = {"material": "bright-multicolour", "contrast": min(Style.of(recipe).contrast, 1.6)}
    return recipe.with_look(**camera, **shape, **light, antialias=False, relief=0.05)


def recoloured(recipe: Recipe, settings: Settings, rng: Random, palettes: Sequence[str] = PALETTES) -> Recipe:
    if not settings["colours"]:
        return recipe
    palette = one_of(palettes, rng)
    palette = f"{palette}:{new_seed(rng)}" if palette in ("random", "capow") else palette
    bands = int(rng.integers(4, 9)) if has_anchors(palette) else min(Style.of(recipe).bands, 5)
    return restyled(recipe, {"palette": palette, "bands": bands})


def on_monitor(recipe: Recipe, monitor: str, settings: Settings, rng: Random) -> Recipe:
    if monitor == "text" and (recipe.rule.makes(Discrete) or not Camera.of(recipe).blend):
        monitor = one_of(("cga", "ega"), rng)  # A character is too tall for a cell.
    if monitor == "vga" and rng.random() < 0.4:
        recipe = recoloured(recipe, settings, rng, ("vga",))
    return recipe if monitor == MODERN else recipe.with_look(monitor=monitor)
