"""The settings that say how a world is seen: the view, and all that adjusts it. None of them affects the cells."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from tca.render.materials import MATERIALS
from tca.render.style import is_continuous
from tca.sim.declared import SettingsGroup, setting
from tca.sim.discrete.discrete_rule import is_hexagonal, runs_patterns
from tca.sim.parameters import Choice, Flag, Integer, Parameter, Real
from tca.sim.protocols import Roaming, Spacetime
from tca.sim.rule import Rule

MAX_ZOOM = 900
"""The most times that a view may be doubled or halved. A scale of 2 to this power still fits in a float."""
MAX_PAN_CELLS = 2**1000
MAX_SLICE_CELLS = 2**40
SURFACES = ("sheet", "torus")
VIEWS_3D = ("sheet", "torus", "voxels")
FLAT_VIEWS = ("flat", "split", "scroll", "cycle-down", "top", "wire", "graph", "point", "projection", "slice")
STRIDES = {"high": 1, "medium": 2, "low": 4}
"""The cells between the points of a surface, for each choice of `resolution`."""
SURFACE_STYLES = ("smooth", "facets", "lines", "colour-lines", "dots", "colour-dots")
DRAGS = ("orient", "height", "zoom", "pan", "fly")
DETAIL_HELP = "A small pane crops the world rather than put more cells than this in a pixel. 0 fits it all"


def views_of(rule: Rule) -> tuple[str, ...]:
    """List the views that suit a rule. The first is the default."""
    if rule.makes(Spacetime):  # A row of cells that remembers its past, so that time can be drawn down the picture.
        return "split", "scroll", "cycle-down", "top", "wire", "graph", "point"
    if rule.ndim == 1:
        return ("projection",)
    if rule.ndim == 2:
        return "flat", *SURFACES
    return "projection", "slice", "voxels"


def can_follow(rule: Rule) -> bool:
    """Tell whether a rule's worlds have something that the camera can follow as it moves."""
    return runs_patterns(rule) or rule.makes(Roaming)


def _offering(options: tuple[str, ...]) -> dict[str, Any]:
    """Give the fields that adapt a `Choice` to these options, with the first as its default."""
    return {"default": options[0], "options": options}


def _usual_detail(rule: Rule) -> dict[str, Any]:
    """Adapt the default of `detail`. Continuous cells bear more shrinking than discrete cells do."""
    if not is_continuous(rule):
        return {"default": 1}
    return {"default": 2 if rule.ndim == 2 else 4}


def _view_setting(
    views: tuple[str, ...], parameter: Parameter, applies: Callable[[Rule], bool] = lambda rule: True
) -> Any:
    """Declare a setting that is shown only in some views, and exists only for rules that have any of those."""
    shown = replace(parameter, when=lambda settings: settings["view"] in views)
    return setting(shown, lambda rule: applies(rule) and set(views) & set(views_of(rule)))


def _slice_setting(axis_name: str, axis: int) -> Any:
    help = f"Where the slice lies along {axis_name}, from the middle of the start"
    parameter = Integer(0, -MAX_SLICE_CELLS, MAX_SLICE_CELLS, help=help)
    return _view_setting(("slice", "voxels"), parameter, lambda rule: rule.ndim > axis)


def _hidden_setting(parameter: Parameter, applies: Callable[[Rule], bool] = lambda rule: True) -> Any:
    """Declare a setting that keys and the mouse change, and that no dialog shows."""
    return setting(replace(parameter, when=lambda settings: False), applies)


@dataclass(frozen=True)
class Camera(SettingsGroup):
    """The part of a recipe's look that chooses and aims the view. Each field is a setting of the same name.

    The arguments of `setting` are the parameter, a test of which rules have it, and how it is adapted to a rule.
    The *fly camera* is a second viewpoint for the sheet view, which skims low over the surface.
    """

    view: str = setting(
        Choice("flat", (), help="How the world is drawn"), adapted=lambda rule: _offering(views_of(rule))
    )
    quantity: str = setting(
        Choice("state", (), label="show", help="Which of a cell's values to show"),
        lambda rule: len(rule.quantities) > 1,
        lambda rule: _offering(rule.quantities),
    )
    follow: bool = setting(Flag(False, help="Keep the whole pattern in view as it moves and grows"), can_follow)
    cells: str = setting(
        Choice("all", ("all", "odd", "even"), help="An unstable wave splits into two"),
        lambda rule: rule.makes(Spacetime),
    )
    zoom: int = _view_setting(FLAT_VIEWS, Integer(0, -MAX_ZOOM, MAX_ZOOM, help="Each step doubles the size of a cell"))
    detail: float = setting(
        Real(
            1, 0, 16, when=lambda settings: settings["view"] in FLAT_VIEWS, label="cells to a pixel", help=DETAIL_HELP
        ),
        adapted=_usual_detail,
    )
    blend: bool = setting(Flag(True, help="Blend neighbouring cells, rather than draw them as blocks"), is_continuous)
    hexagons: bool = _view_setting(("flat",), Flag(True, help="Shift each row by half a cell"), is_hexagonal)
    pan_x: int = _hidden_setting(
        Integer(0, -MAX_PAN_CELLS, MAX_PAN_CELLS, help="Cells from the middle of the world to the middle of the view")
    )
    pan_y: int = _hidden_setting(Integer(0, -MAX_PAN_CELLS, MAX_PAN_CELLS, help="The same, downward"))

    sample: float = _view_setting(("point",), Real(0.4, 0, 1, help="How far across the watched cell is"))
    time_scale: float = _view_setting(("point",), Real(1, 1 / 8, 8, log=True, help="Pixels for each step of time"))
    slice_z: int = _slice_setting("z", 2)
    slice_w: int = _slice_setting("w", 3)
    slice_u: int = _slice_setting("u", 4)
    slice_v: int = _slice_setting("v", 5)

    surface: str = _view_setting(SURFACES, Choice("smooth", SURFACE_STYLES, help="How it is drawn"))
    resolution: str = _view_setting(
        SURFACES, Choice("high", tuple(STRIDES), help="Every cell, every second, or every fourth")
    )
    relief: float = _view_setting(
        SURFACES, Real(0.16, 0, 2, log=True, help="The height from the lowest value to the highest")
    )
    material: str = _view_setting(VIEWS_3D, Choice("multicolour", tuple(MATERIALS), help="Its colour and its shine"))
    turn: float = _view_setting(VIEWS_3D, Real(-18, -180, 180, help="Degrees round the upright axis"))
    tilt: float = _view_setting(VIEWS_3D, Real(36, -90, 90, help="Degrees above the horizon"))
    distance: float = _view_setting(VIEWS_3D, Real(1, 0.01, 20, log=True, help="1 fills the pane"))
    slide_x: float = _view_setting(VIEWS_3D, Real(0, -4, 4, label="slide right", help="Pans right"))
    slide_y: float = _view_setting(VIEWS_3D, Real(0, -4, 4, label="slide up", help="Pans up"))
    spin: float = _view_setting(VIEWS_3D, Real(0, -90, 90, help="Degrees a second, even while paused"))
    antialias: bool = _view_setting(VIEWS_3D, Flag(True, label="smooth edges", help="Smooth the edges"))
    anaglyph: bool = _view_setting(VIEWS_3D, Flag(False, label="3D glasses", help="For red and cyan glasses"))
    drag: str = _view_setting(VIEWS_3D, Choice("orient", DRAGS, help="What dragging the mouse does"))
    flying: bool = _view_setting(("sheet",), Flag(False, help="See it from the fly camera. The arrows steer"))
    fly_x: float = _hidden_setting(
        Real(0.5, 0, 1, help="Where the fly camera is, across the world"), lambda rule: rule.ndim == 2
    )
    fly_y: float = _hidden_setting(Real(0.5, 0, 1, help="The same, down it"), lambda rule: rule.ndim == 2)
    zero_plane: bool = _view_setting(("sheet",), Flag(False, help="Outline the level of zero"))
    max_plane: bool = _view_setting(("sheet",), Flag(False, help="Outline the highest level"))
    show_generators: bool = _view_setting(("flat", *SURFACES), Flag(True, help="Mark them in red"))
    show_fly: bool = _view_setting(("sheet",), Flag(False, help="Mark the fly camera in green"))

    @property
    def is_3d(self) -> bool:
        return self.view in VIEWS_3D

    @property
    def is_flying(self) -> bool:
        return self.flying and self.view == "sheet"

    @property
    def slices(self) -> tuple[int, ...]:
        """Where the slice lies along each axis. It takes in all of x and y, so those are 0."""
        return 0, 0, self.slice_z, self.slice_w, self.slice_u, self.slice_v
