"""Moving the focus among the panes, and the camera within one, by key and by mouse."""

from typing import TYPE_CHECKING

from textual import events

from tca.render.look import look_of
from tca.render.tiling import grid_shape
from tca.render.viewport import ZOOMS, Viewport, fitted_camera
from tca.screens.tile import Tile

if TYPE_CHECKING:
    from tca.screens.lab import Lab

LEFT_BUTTON = 1


def cycle_focus(lab: "Lab", by: int) -> None:
    lab.experiment.focus = (lab.experiment.focus + by) % len(lab.experiment.panes)


def steer(lab: "Lab", x: int, y: int) -> None:
    experiment = lab.experiment
    if len(experiment.visible) == 1:
        return pan(lab, x, y)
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
    stride = max(1, min(lab.board.tiles[lab.experiment.focus].picture_size) // 6)
    _shift(lab, x * stride, y * stride)


def magnify(lab: "Lab", by: int) -> None:
    _, zoom, pan_x, pan_y = _camera(lab)
    lab.experiment.aim(zoom=max(-ZOOMS, min(zoom + by, ZOOMS)), pan_x=pan_x, pan_y=pan_y)


def fit(lab: "Lab") -> None:
    pane, size = lab.experiment.focused, lab.board.tiles[lab.experiment.focus].picture_size

    def measure() -> dict[str, int]:
        with pane.run.hold() as world:
            return fitted_camera(world, look_of(pane.recipe), size)

    if min(size) > 0:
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
            _shift(lab, self._last[0] - pointed.x, self._last[1] - pointed.y)
        elif isinstance(event, events.MouseUp) and not self._dragged:
            if event.button != LEFT_BUTTON:
                experiment.zoomed = False
            elif not experiment.zoomed and (self._was_focused or (experiment.is_linked and index)):
                experiment.choose()
        self._last = (pointed.x, pointed.y)
