"""Moving the focus among the panes, and the camera within one, by key and by mouse."""

from textual import events

from tca.render.camera import ZOOMS, Camera
from tca.render.picture_grid import grid_shape
from tca.render.viewport import Viewport, fitted_camera
from tca.screens.board.tile import Tile
from tca.screens.camera_3d import at_rest, steered
from tca.screens.context import Context
from tca.screens.panels.panel import Panel
from tca.sim.geometry.region import AXES
from tca.sim.recipe import Recipe

LEFT_BUTTON = 1


def cycle_focus(lab: Context, by: int) -> None:
    lab.experiment.focus = (lab.experiment.focus + by) % len(lab.experiment.panes)


def steer_3d(lab: Context, mode: str, right: float, down: float) -> bool:
    """Whether the focused pane is in 3D, and so has taken the movement."""
    camera = Camera.of(recipe := lab.experiment.focused.recipe)
    if camera.is_3d:
        lab.experiment.aim(**steered(recipe, mode or camera.drag, right, down))
    return camera.is_3d


def flip(lab: Context) -> None:
    """Between the flat view and the 3D one."""

    def flipped(recipe: Recipe) -> Recipe:
        flat, solid = ("flat", "sheet") if recipe.rule.ndim == 2 else ("projection", "voxels")
        return recipe.with_look(view=flat if Camera.of(recipe).is_3d else solid) if recipe.rule.ndim > 1 else recipe

    lab.experiment.revise("the flip", flipped, intent="watch")


def move_slice(lab: Context, by: int, next_axis: bool = False) -> str:
    experiment = lab.experiment
    camera = Camera.of(recipe := experiment.focused.recipe)
    axes = range(3 if camera.view == "voxels" else 2, recipe.rule.ndim)
    if not axes:
        return "There is no further axis to slice along"
    experiment.slice_axis = (experiment.slice_axis + next_axis) % len(axes)
    axis = axes[experiment.slice_axis]
    name = AXES[axis]
    place = camera.slices[axis] + by
    experiment.aim(**{f"slice_{name}": place}, view="voxels" if camera.is_3d else "slice")
    return f"Slice at {name} = {place}"


def steer(lab: Context, x: int, y: int) -> None:
    experiment = lab.experiment
    if len(experiment.visible) == 1:
        return None if steer_3d(lab, "orient", x, y) else pan(lab, x, y)
    columns, rows = grid_shape(len(experiment.panes))
    row, column = divmod(experiment.focus, columns)
    experiment.focus = min((row + y) % rows * columns + (column + x) % columns, len(experiment.panes) - 1)
    return None


def _camera(lab: Context) -> tuple[Viewport | None, int, int, int]:
    """The viewport on screen, and the zoom and pan to build on.

    A frame that is up to date says where the camera really ended, so that keys pressed against a limit
    do not add up. If keys have come since the last frame, the recipe is the more recent.
    """
    pane = lab.experiment.focused
    frame = lab.board.focused.frame
    if frame and frame.request.pane == pane:
        return frame.port, frame.port.zoom, frame.port.pan_x, frame.port.pan_y
    camera = Camera.of(pane.recipe)
    return frame.port if frame else None, camera.zoom, camera.pan_x, camera.pan_y


def _shift(lab: Context, x: int, y: int) -> None:
    """Move the camera by some half blocks."""
    port, _, pan_x, pan_y = _camera(lab)
    if port:
        width, height = lab.board.focused.encoder.cell
        across, down = (
            round(blocks * cells) or (blocks > 0) - (blocks < 0)
            for blocks, cells in ((x, width * port.across), (y, height * port.down / 2))
        )
        lab.experiment.aim(pan_x=pan_x + across, pan_y=pan_y + down)


def pan(lab: Context, x: int, y: int) -> None:
    if steer_3d(lab, "pan", x, y):
        return
    stride = max(1, min(lab.board.focused.picture_size) // 6)
    _shift(lab, x * stride, y * stride)


def magnify(lab: Context, by: int) -> None:
    if steer_3d(lab, "zoom", 0, -by):
        return
    _, zoom, pan_x, pan_y = _camera(lab)
    lab.experiment.aim(zoom=max(-ZOOMS, min(zoom + by, ZOOMS)), pan_x=pan_x, pan_y=pan_y)


def fit(lab: Context) -> None:
    pane = lab.experiment.focused
    size = lab.board.focused.pixels
    medium = lab.board.focused.encoder.medium
    camera = Camera.of(pane.recipe)
    if camera.is_3d:
        lab.experiment.aim(**at_rest(pane.recipe.rule))
    elif min(size) > 0:
        (fitted,) = lab.runner.read([(pane, lambda simulation: fitted_camera(simulation.world, camera, size, medium))])
        lab.in_background(fitted.result, lambda changes: lab.experiment.aim(**changes))


class Pointer:
    """A click picks a pane, and a second zooms; the right button zooms out; a drag pans; the wheel magnifies."""

    def __init__(self, lab: Context) -> None:
        self._lab = lab
        self._last = (0, 0)
        self._dragged = self._was_focused = False

    def handle(self, pointed: Tile.Pointed, panel: Panel | None) -> None:
        lab = self._lab
        event = pointed.event
        index = pointed.tile.index
        experiment = lab.experiment
        if index not in experiment.visible:
            return
        if isinstance(event, events.MouseDown):
            self._dragged = False
            self._was_focused = index == experiment.focus
            experiment.focus = index
        if panel and index == experiment.focus and panel.take_pointer(event, pointed.x, max(0, pointed.y)):
            return
        if isinstance(event, events.MouseScrollUp | events.MouseScrollDown):
            experiment.focus = index
            magnify(lab, 1 if isinstance(event, events.MouseScrollUp) else -1)
        elif isinstance(event, events.MouseMove) and index == experiment.focus:
            self._dragged = True
            right, down = pointed.x - self._last[0], pointed.y - self._last[1]
            if not steer_3d(lab, "", -right / 3, down / 3):
                _shift(lab, -right, -down)
        elif isinstance(event, events.MouseUp) and not self._dragged:
            if event.button != LEFT_BUTTON:
                experiment.zoomed = False
            elif self._was_focused:
                experiment.zoomed = True
        self._last = (pointed.x, pointed.y)
