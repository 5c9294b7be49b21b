"""The parameters that say how a world is shown."""

from functools import lru_cache
from typing import Any

from tca.experiment.pace import pace_parameters
from tca.render.colouring import COLOURING
from tca.render.palettes import PALETTE, has_anchors, usual_bands
from tca.render.stage import is_3d
from tca.render.viewport import ZOOMS
from tca.render.views import VIEWS
from tca.sim.parameters import Choice, Flag, Integer, Parameter, Parameters, Real, Settings, defaults
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule

FAR = 2**1000


def colour_parameters(rule: Rule) -> Parameters:
    if rule.discrete:
        chosen = {"rule_colours": Flag(True, help="Use the colours that come with the rule")}
        own = {"colouring": COLOURING, **(chosen if getattr(rule, "colours", None) else {})}
        return {"palette": PALETTE, **(own if rule.runs_patterns else {})}
    return {
        "palette": PALETTE,
        "bands": Integer(2, 2, 512, log=True, help="The anchors in use. More of them show finer detail"),
        "shift": Real(0, 0, 1, help="Turns the palette, as palette cycling does"),
        "range": Choice(
            "auto",
            ("auto", "full"),
            help="Auto spreads the palette over the values in use; full, over all that are allowed",
        ),
    }


def _is_flat(look: Settings) -> bool:
    return not is_3d(look)


def view_parameters(rule: Rule) -> Parameters:
    views = tuple(name for name, view in VIEWS.items() if view.suits(rule))
    parameters: dict[str, Parameter] = {"view": Choice(views[0], views, help="How the world is drawn")}
    if len(rule.quantities) > 1:
        parameters["quantity"] = Choice(rule.quantities[0], rule.quantities, help="Which of a cell's values to show")
    if rule.runs_patterns:
        parameters["follow"] = Flag(False, help="Keep the whole pattern in view as it moves and grows")
    elif rule.ndim == 1:
        parameters["cells"] = Choice("all", ("all", "odd", "even"), help="An unstable wave splits into two")
    parameters["zoom"] = Integer(0, -ZOOMS, ZOOMS, when=_is_flat, help="Each step doubles the size of a cell")
    parameters["detail"] = Real(
        1 if rule.discrete else 2 if rule.ndim == 2 else 4,
        0,
        16,
        when=_is_flat,
        help="A small pane crops the world rather than put more cells than this in a pixel. 0 fits it all",
    )
    if not rule.discrete:
        parameters["blend"] = Flag(True, help="Blend neighbouring cells, rather than draw them as blocks")
    for name, view in VIEWS.items():
        if name in views:
            parameters |= view.parameters(rule)
    return parameters


CAMERA = {
    "pan_x": Integer(0, -FAR, FAR, help="Cells from the middle of the world to the middle of the view"),
    "pan_y": Integer(0, -FAR, FAR, help="The same, downward"),
}


@lru_cache(maxsize=64)
def look_parameters(rule: Rule) -> Parameters:
    return {**colour_parameters(rule), **view_parameters(rule), **CAMERA, **pace_parameters(rule)}


def look_of(recipe: Recipe) -> dict[str, Any]:
    """A value for every parameter of the look. One that the rule has no use for is left out."""
    parameters = look_parameters(recipe.rule)
    look = defaults(parameters)
    for name, value in recipe.look.items():
        if name in parameters and parameters[name].may_keep(value):
            look[name] = value
    return look


def restyled(recipe: Recipe, changes: Settings) -> Recipe:
    """A gradient and a set of anchors need very different numbers of bands, so that follows the palette."""
    if "palette" in changes:
        palette, before = changes["palette"], look_of(recipe)["palette"]
        if has_anchors(palette) != has_anchors(before) or palette.startswith("#"):
            changes = {"bands": usual_bands(palette), **changes}
    return recipe.with_look(**changes)
