"""Chooses a scene's size, view, colours and monitor, within what the `randomize` settings allow.

A *monitor* is the display that a scene imitates, such as CGA. A *landscape* is a plane that is shown in 3D. A palette
of *anchors* is a list of unrelated colours, and any other is a gradient from dark to light.
"""

from collections.abc import Sequence

from tca.render.camera import Camera, views_of
from tca.render.look import restyle
from tca.render.monitors import MODERN
from tca.render.palettes import has_anchors
from tca.render.style import Style
from tca.scenes.kinds import COOL_PALETTES, WARM_PALETTES
from tca.settings.preferences import VIEW_SETS
from tca.sim.arrays import Random, new_seed, one_of
from tca.sim.parameters import Settings
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe
from tca.sim.world import Size

PALETTES = (*COOL_PALETTES, *WARM_PALETTES, "moss", "neon", "orchid", "savanna", "random", "random", "random")
"""The palettes that a scene may be given. A name that is repeated comes up more often."""
SEEDED_PALETTES = ("random", "capow")
"""The palettes that are made from a seed."""
ANCHORED_BANDS = (4, 8)
"""The fewest and the most bands of colour for a palette that is made of anchor colours."""
MAX_GRADIENT_BANDS = 5
"""The most bands of colour for any other palette."""
VGA_PALETTE_SHARE = 0.4
"""How often a scene on a VGA monitor takes that card's own default palette."""

MIN_FITTED_WORLD = Size(112, 64)
"""The cells that a creature needs to roam in."""
MAX_FITTED_WORLD = Size(200, 120)
"""The most cells for a world that fits its pane, which bounds the cost of a step."""
SIDE_MULTIPLE = 8
"""Fourier transforms are quick for sides that are multiples of this."""
MIN_SIDE_CELLS = 64
"""The shortest side, however long and thin the pane is."""

SCROLL_SHARE = 0.8
"""How often a line scrolls when it could be split with a graph, which is the less handsome."""
TORUS_SHARE = 0.25
"""How often the landscape of a world that wraps is bent into a torus."""
MAX_LANDSCAPE_CONTRAST = 1.6
"""Shadows darken a landscape, so it can take less contrast than a flat picture."""


def settings_allow(settings: Settings, ndim: int, is_digital: bool) -> bool:
    """Say whether the user wants scenes with so many dimensions and this kind of cell."""
    cells = "digital" if is_digital else "analog"
    return settings["dimensions"] in ("both", f"{ndim}d") and settings["cells"] in ("both", cells)


def fitting_world_size(pane: Size) -> Size:
    """Return a size of world that has the pane's shape, and a cell for each pixel if that is within bounds."""
    scale = max(1, MIN_FITTED_WORLD.width / pane.width, MIN_FITTED_WORLD.height / pane.height)
    scale = min(scale, MAX_FITTED_WORLD.width / pane.width, MAX_FITTED_WORLD.height / pane.height)

    def fit(side: int) -> int:
        return max(MIN_SIDE_CELLS, SIDE_MULTIPLE * round(side * scale / SIDE_MULTIPLE))

    return Size(fit(pane.width), fit(pane.height))


def choose_view(recipe: Recipe, settings: Settings, rng: Random, landscape_share: float) -> Recipe:
    """Give a recipe a view. A plane is a landscape in 3D with the chance `landscape_share`, if the settings allow."""
    if recipe.rule.ndim == 1:
        return _choose_line_view(recipe, settings, rng)
    chance = {"flat": 0, "3d": 1, "both": landscape_share}[settings["views_2d"]]
    if recipe.rule.ndim == 2 and rng.random() < chance:
        return _choose_landscape(recipe, rng)
    return recipe


def _choose_line_view(recipe: Recipe, settings: Settings, rng: Random) -> Recipe:
    moving_views = [view for view in views_of(recipe.rule) if view != "top"]  # That one stands still.
    wanted = VIEW_SETS[settings["views_1d"]]
    # The graph of a digital row is only a comb, so where there is a choice those scroll.
    if recipe.rule.makes(Discrete) and "scroll" in wanted:
        wanted = ("scroll",)
    if wanted == VIEW_SETS["split-or-scroll"] and rng.random() < SCROLL_SHARE:
        wanted = ("scroll",)
    choices = [view for view in moving_views if view in wanted] or moving_views
    return recipe.with_look(view=one_of(choices, rng))


def _choose_landscape(recipe: Recipe, rng: Random) -> Recipe:
    is_torus = recipe.values.get("edge") == "wrap" and rng.random() < TORUS_SHARE
    return recipe.with_look(
        # The camera looks down from one side, and circles slowly. Its angles are in degrees.
        turn=round(rng.uniform(-40, 40)),
        spin=one_of((-2, 2), rng),
        tilt=round(rng.uniform(58, 68)),
        # A torus is seen whole, and a sheet from near enough to fill the screen.
        view="torus" if is_torus else "sheet",
        distance=0.95 if is_torus else 0.4,
        material="bright-multicolour",
        contrast=min(Style.of(recipe).contrast, MAX_LANDSCAPE_CONTRAST),
        antialias=False,
        relief=0.05,
    )


def choose_colours(recipe: Recipe, settings: Settings, rng: Random, palettes: Sequence[str] = PALETTES) -> Recipe:
    """Give a recipe one of these palettes, unless the user wants colours left alone."""
    if not settings["colours"]:
        return recipe
    palette = one_of(palettes, rng)
    if palette in SEEDED_PALETTES:
        palette = f"{palette}:{new_seed(rng)}"
    if has_anchors(palette):
        bands = int(rng.integers(*ANCHORED_BANDS, endpoint=True))
    else:
        bands = min(Style.of(recipe).bands, MAX_GRADIENT_BANDS)
    return restyle(recipe, {"palette": palette, "bands": bands})


def put_on_monitor(recipe: Recipe, monitor: str, settings: Settings, rng: Random) -> Recipe:
    """Show a recipe on this monitor, or on another old one if text mode does not suit it."""
    shows_single_cells = monitor == "text" and (recipe.rule.makes(Discrete) or not Camera.of(recipe).blend)
    if shows_single_cells:  # A character is too tall for a cell.
        monitor = one_of(("cga", "ega"), rng)
    if monitor == "vga" and rng.random() < VGA_PALETTE_SHARE:
        recipe = choose_colours(recipe, settings, rng, ("vga",))
    return recipe if monitor == MODERN else recipe.with_look(monitor=monitor)
