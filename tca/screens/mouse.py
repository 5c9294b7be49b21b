"""What the mouse does on the board."""

from textual import events

from tca.screens import camera
from tca.screens.board.tile import Tile
from tca.screens.context import Context
from tca.screens.panels.panel import Panel

LEFT_BUTTON = 1
HALF_BLOCKS_PER_KEY_PRESS = 3
"""In 3D, a drag of this many columns, or half rows, moves the camera as far as one press of a key does."""


class Mouse:
    """Turns the mouse's events into changes of the focus and the camera.

    A click focuses a pane, and a second click fills the screen with it. Any other button shows all the panes again.
    A drag pans, or steers in 3D, and the wheel magnifies.
    """

    def __init__(self, lab: Context) -> None:
        self._lab = lab
        self._last_x = 0
        self._last_y = 0
        self._has_dragged = False
        self._pressed_on_focused_pane = False

    def handle(self, pointed: Tile.Pointed, panel: Panel | None) -> None:
        """Act on one event. The `panel` in front has the first chance to take any that is on the focused pane."""
        experiment = self._lab.experiment
        event = pointed.event
        index = pointed.tile.index
        if index not in experiment.visible:
            return
        if isinstance(event, events.MouseDown):
            self._has_dragged = False
            self._pressed_on_focused_pane = index == experiment.focus
            experiment.focus = index
        if panel and index == experiment.focus and panel.take_pointer(event, pointed.x, max(0, pointed.y)):
            return

        if isinstance(event, events.MouseScrollUp | events.MouseScrollDown):
            experiment.focus = index
            camera.magnify(self._lab, 1 if isinstance(event, events.MouseScrollUp) else -1)
        elif isinstance(event, events.MouseMove) and index == experiment.focus:
            self._drag(right=pointed.x - self._last_x, down=pointed.y - self._last_y)
        elif isinstance(event, events.MouseUp) and not self._has_dragged:
            self._click(event.button)
        self._last_x = pointed.x
        self._last_y = pointed.y

    def _drag(self, right: int, down: int) -> None:
        self._has_dragged = True
        is_3d = camera.steer_3d(self._lab, "", -right / HALF_BLOCKS_PER_KEY_PRESS, down / HALF_BLOCKS_PER_KEY_PRESS)
        if not is_3d:
            camera.pan_by_half_blocks(self._lab, -right, -down)  # The cells go with the mouse, so the camera goes back.

    def _click(self, button: int) -> None:
        if button != LEFT_BUTTON:
            self._lab.experiment.zoomed = False
        elif self._pressed_on_focused_pane:
            self._lab.experiment.zoomed = True
