"""Moving the focus among the panes, and the camera within one, by key and by mouse."""

from typing import TYPE_CHECKING

from textual import events

from tca.render.look import look_of
from tca.render.stage import is_3d
from tca.render.tiling import grid_shape
from tca.render.viewport import ZOOMS, Viewport, fitted_camera
from tca.screens.steering import at_rest, steered
from tca.screens.tile import Tile
from tca.sim.recipe import Recipe

if TYPE_CHECKING:
    from tca.screens.lab import Lab

LEFT_BUTTON = 1


def cycle_focus(lab: "Lab", by: int) -> None:
    lab.experiment.focus = (lab.experiment.focus + by) % len(lab.experiment.panes)


def steer_3d(lab: "Lab", mode: str, right: float, down: float) -> bool:
    """Whether the focused pane is in 3D, and so has taken the movement."""
    look = look_of(lab.experiment.focused.recipe)
    if is_3d(look):
        lab.experiment.aim(**steered(look, mode or look["drag"], right, down))
    return is_3d(look)


def flip(lab: "Lab") -> str | None:
    """Between the flat view and the 3D one."""

    def flipped(recipe: Recipe) -> Recipe:
        flat, solid = ("flat", "sheet") if recipe.rule.ndim == 2 else ("projection", "voxels")
        return recipe.with_look(view=flat if is_3d(look_of(recipe)) else solid) if recipe.rule.ndim > 1 else recipe

    if lab.experiment.focused.recipe.rule.ndim == 1:
        return "A 1D rule has no 3D view"
    lab.experiment.revise("the flip", flipped, intent="watch")
    return None


def move_slice(lab: "Lab", by: int, next_axis: bool = False) -> str:
    look = look_of(lab.experiment.focused.recipe)
    names = [name for name in look if name.startswith("slice_")][look["view"] == "voxels" :]
    if not names:
        return "There is no further axis to slice along"
    lab.slice_axis = (lab.slice_axis + next_axis) % len(names)
    name = names[lab.slice_axis]
    lab.experiment.aim(**{name: look[name] + by}, view="voxels" if is_3d(look) else "slice")
    return f"Slice at {name[-1]} = {look[name] + by}"


def steer(lab: "Lab", x: int, y: int) -> None:
    experiment = lab.experiment
    if len(experiment.visible) == 1:
        return None if steer_3d(lab, "orient", x, y) else pan(lab, x, y)
    columns, rows = grid_shape(len(experiment.panes))
    row, column = divmod(experiment.focus, columns)
    experiment.focus = min((row + y) % rows * columns + (column + x) % columns, len(experiment.panes) - 1)
    return None


def _camera(lab: "Lab") -> tuple[Viewport | None, int, int, int]:
    """The viewport on screen, and the zoom and pan to build on.

    A frame that is up to date says where the camera really ended, so that keys pressed against a limit
    do not pile up. Otherwise keys are ahead of frames, and the recipe knows best.
    """
    pane, frame = lab.experiment.focused, lab.focused_frame
    if frame and frame.order.pane == pane:
        return frame.port, frame.port.zoom, frame.port.pan_x, frame.port.pan_y
    look = look_of(pane.recipe)
    return frame.port if frame else None, look["zoom"], look["pan_x"], look["pan_y"]


def _shift(lab: "Lab", x: int, y: int) -> None:
    """Move the camera by some pixels."""
    port, _, pan_x, pan_y = _camera(lab)
    if port:
        across, down = (round(pixels * port.scale) or (pixels > 0) - (pixels < 0) for pixels in (x, y))
        lab.experiment.aim(pan_x=pan_x + across, pan_y=pan_y + down)


def pan(lab: "Lab", x: int, y: int) -> None:
    if steer_3d(lab, "pan", x, y):
        return
    stride = max(1, min(lab.board.tiles[lab.experiment.focus].picture_size) // 6)
    _shift(lab, x * stride, y * stride)


def magnify(lab: "Lab", by: int) -> None:
    if steer_3d(lab, "zoom", 0, -by):
        return
    _, zoom, pan_x, pan_y = _camera(lab)
    lab.experiment.aim(zoom=max(-ZOOMS, min(zoom + by, ZOOMS)), pan_x=pan_x, pan_y=pan_y)


def fit(lab: "Lab") -> None:
    pane, size = lab.experiment.focused, lab.board.tiles[lab.experiment.focus].picture_size

    def measure() -> dict[str, int]:
        with pane.run.hold() as simulation:
            return fitted_camera(simulation.world, look_of(pane.recipe), size)

    if is_3d(look := look_of(pane.recipe)):
        lab.experiment.aim(**at_rest(look))
    elif min(size) > 0:
        lab.in_background(measure, lambda camera: lab.experiment.aim(**camera))


class Pointer:
    """A click picks a pane, and a second zooms; the right button zooms out; a drag pans; the wheel magnifies."""

    def __init__(self, lab: "Lab") -> None:
        self._lab = lab
        self._last = (0, 0)
        self._dragged = self._was_focused = False

    def handle(self, pointed: Tile.Pointed) -> None:
        lab, event, index = self._lab, pointed.event, pointed.tile.index
        experiment = lab.experiment
        if index not in experiment.visible:
            return
        if isinstance(event, events.MouseDown):
            self._dragged, self._was_focused, experiment.focus = False, index == experiment.focus, index
        if lab.panel and index == experiment.focus and lab.panel.take_pointer(event, pointed.x, max(0, pointed.y)):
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
            elif not experiment.zoomed and (self._was_focused or (experiment.is_linked and index)):
                experiment.choose()
        self._last = (pointed.x, pointed.y)
