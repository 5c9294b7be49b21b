"""How a world is seen: the view, and all that adjusts it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from tca.render.materials import MATERIALS
from tca.render.style import is_continuous, is_patterned
from tca.sim.declared import Declared, setting
from tca.sim.discrete.discrete_rule import is_hexagonal
from tca.sim.parameters import Choice, Flag, Integer, Parameter, Real
from tca.sim.protocols import Roaming, Spacetime
from tca.sim.rule import Rule

ZOOMS = 900
FAR = 2**1000
SURFACES = ("sheet", "torus")
VIEWS_3D = ("sheet", "torus", "voxels")
FLAT_VIEWS = ("flat", "split", "scroll", "cycle-down", "top", "wire", "graph", "point", "projection", "slice")
STRIDES = {"high": 1, "medium": 2, "low": 4}
SURFACE_STYLES = ("smooth", "facets", "lines", "colour-lines", "dots", "colour-dots")
DRAGS = ("orient", "height", "zoom", "pan", "fly")
DETAIL = "A small pane crops the world rather than put more cells than this in a pixel. 0 fits it all"


def views_of(rule: Rule) -> tuple[str, ...]:
    """The first is the default."""
    if rule.makes(Spacetime):
        return "split", "scroll", "cycle-down", "top", "wire", "graph", "point"
    return {1: ("projection",), 2: ("flat", *SURFACES)}.get(rule.ndim, ("projection", "slice", "voxels"))


def can_follow(rule: Rule) -> bool:
    return is_patterned(rule) or rule.makes(Roaming)


def _choices(options: tuple[str, ...]) -> dict[str, Any]:
    return {"default": options[0], "options": options}


def _usual_detail(rule: Rule) -> dict[str, Any]:
    return {"default": (2 if rule.ndim == 2 else 4) if is_continuous(rule) else 1}


def _in(views: tuple[str, ...], parameter: Parameter, applies: Callable[[Rule], bool] = lambda rule: True) -> Any:
    """A setting of some views, for the rules that have any of them."""
    shown = replace(parameter, when=lambda settings: settings["view"] in views)
    return setting(shown, lambda rule: applies(rule) and set(views) & set(views_of(rule)))


def _slice(axis: str, place: int) -> Any:
    about = f"Where the slice lies along {axis}, from the middle of the start"
    return _in(("slice", "voxels"), Integer(0, -(2**40), 2**40, help=about), lambda rule: rule.ndim > place)


def _unlisted(parameter: Parameter, applies: Callable[[Rule], bool] = lambda rule: True) -> Any:
    """Keys and the mouse move it, and no dialog shows it."""
    return setting(replace(parameter, when=lambda settings: False), applies)


@dataclass(frozen=True)
class Camera(Declared):
    view: str = setting(
        Choice("flat", (), help="How the world is drawn"), adapted=lambda rule: _choices(views_of(rule))
    )
    quantity: str = setting(
        Choice("state", (), help="Which of a cell's values to show"),
        lambda rule: len(rule.quantities) > 1,
        lambda rule: _choices(rule.quantities),
    )
    follow: bool = setting(Flag(False, help="Keep the whole pattern in view as it moves and grows"), can_follow)
    cells: str = setting(
        Choice("all", ("all", "odd", "even"), help="An unstable wave splits into two"),
        lambda rule: rule.makes(Spacetime),
    )
    zoom: int = _in(FLAT_VIEWS, Integer(0, -ZOOMS, ZOOMS, help="Each step doubles the size of a cell"))
    detail: float = setting(Real(1, 0, 16, when=lambda s: s["view"] in FLAT_VIEWS, help=DETAIL), adapted=_usual_detail)
    blend: bool = setting(Flag(True, help="Blend neighbouring cells, rather than draw them as blocks"), is_continuous)
    hexagons: bool = _in(("flat",), Flag(True, help="Shift each row by half a cell"), lambda rule: is_hexagonal(rule))
    pan_x: int = _unlisted(Integer(0, -FAR, FAR, help="Cells from the middle of the world to the middle of the view"))
    pan_y: int = _unlisted(Integer(0, -FAR, FAR, help="The same, downward"))

    sample: float = _in(("point",), Real(0.4, 0, 1, help="How far across the watched cell is"))
    time_scale: float = _in(("point",), Real(1, 1 / 8, 8, log=True, help="Pixels for each step of time"))
    slice_z: int = _slice("z", 2)
    slice_w: int = _slice("w", 3)
    slice_u: int = _slice("u", 4)
    slice_v: int = _slice("v", 5)

    surface: str = _in(SURFACES, Choice("smooth", SURFACE_STYLES, help="How it is drawn"))
    resolution: str = _in(SURFACES, Choice("high", tuple(STRIDES), help="Every cell, every second, or every fourth"))
    relief: float = _in(SURFACES, Real(0.16, 0, 2, log=True, help="The height from the lowest value to the highest"))
    material: str = _in(VIEWS_3D, Choice("multicolour", tuple(MATERIALS), help="Its colour and its shine"))
    turn: float = _in(VIEWS_3D, Real(-18, -180, 180, help="Degrees round the upright axis"))
    tilt: float = _in(VIEWS_3D, Real(36, -90, 90, help="Degrees above the horizon"))
    distance: float = _in(VIEWS_3D, Real(1, 0.01, 20, log=True, help="1 fills the pane"))
    slide_x: float = _in(VIEWS_3D, Real(0, -4, 4, help="Pans right"))
    slide_y: float = _in(VIEWS_3D, Real(0, -4, 4, help="Pans up"))
    spin: float = _in(VIEWS_3D, Real(0, -90, 90, help="Degrees a second, even while paused"))
    antialias: bool = _in(VIEWS_3D, Flag(True, help="Smooth the edges"))
    anaglyph: bool = _in(VIEWS_3D, Flag(False, help="For red and cyan glasses"))
    drag: str = _in(VIEWS_3D, Choice("orient", DRAGS, help="What dragging the mouse does"))
    flying: bool = _in(("sheet",), Flag(False, help="See it from the fly camera. The arrows steer"))
    fly_x: float = _unlisted(Real(0.5, 0, 1, help="Where the fly camera is, across the world"), lambda r: r.ndim == 2)
    fly_y: float = _unlisted(Real(0.5, 0, 1, help="The same, down it"), lambda rule: rule.ndim == 2)
    zero_plane: bool = _in(("sheet",), Flag(False, help="Outline the level of zero"))
    max_plane: bool = _in(("sheet",), Flag(False, help="Outline the highest level"))
    show_generators: bool = _in(("flat", *SURFACES), Flag(True, help="Mark them in red"))
    show_fly: bool = _in(("sheet",), Flag(False, help="Mark the fly camera in green"))

    @property
    def is_3d(self) -> bool:
        return self.view in VIEWS_3D

    @property
    def is_flying(self) -> bool:
        return self.flying and self.view == "sheet"

    @property
    def slices(self) -> tuple[int, ...]:
        """Along each axis."""
        return 0, 0, self.slice_z, self.slice_w, self.slice_u, self.slice_v
