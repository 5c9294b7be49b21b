"""One scene while it is on show: stepping it, drawing it, and watching for its death.

A scene has a world for each of its panes. It *dies* when most of them have become dull: blank, frozen or blown up.
"""

import math

from tca.experiment.playback import StepTimer
from tca.experiment.simulation import Simulation
from tca.render.camera import Camera
from tca.render.monitors import MODERN
from tca.render.picture import Past, Picture
from tca.render.picture_grid import grid_boxes, paste_pictures
from tca.render.style import Style
from tca.render.viewport import TEXT, Medium
from tca.render.views import draw
from tca.scenes.audition import has_become_dull
from tca.scenes.picker import Scene
from tca.scenes.sources import MIN_TRIAL_SCREEN
from tca.sim.world import Size

STEPPING_SECONDS = 0.03
"""The most time that the steps of all the panes may take for one frame."""
SWAY_SECONDS = 24
"""The time in which a cycling palette turns and comes back."""
MAX_SWAY = 0.08
"""The share of a palette by which it turns. One that turned all the way round would light up the background."""
SWAY_FPS = 4
"""How often a scene is drawn between its steps, when only its palette has moved."""
FPS_IN_3D = 9
"""How often a scene in 3D is drawn, since such a frame takes three times the work."""
WATCH_SECONDS = 8
"""The time between two checks on whether a scene has become dull."""
DULL_CHECKS_TO_DIE = 2
"""The checks in a row that a scene must fail, so that a lull does not end it."""
MAX_WATCH_SCREEN = Size(120, 80)
"""The most pixels on which a scene is checked. The check holds up a frame, so it uses fewer than a trial may."""


def _palette_shift(seconds: float) -> float:
    """Return how far round a cycling palette is, from 0 to 1, so many seconds into a scene."""
    sway = MAX_SWAY * math.sin(math.pi * seconds / SWAY_SECONDS) ** 2
    return -sway % 1


class PlayingScene:
    """A scene that is on show. Times are readings of the monotonic clock, in seconds."""

    def __init__(self, scene: Scene, began: float, cycles_colours: bool) -> None:
        self.simulations = [Simulation.of(world) for world in scene]
        self.began = began
        self.monitor = Style.of(scene[0].recipe).monitor
        self.held_frames = 0
        """How many of its frames the flash guard has held back."""
        self._cycles_colours = cycles_colours and self.monitor == MODERN
        self._is_3d = any(Camera.of(world.recipe).is_3d for world in scene)
        self._timers = [StepTimer() for _ in scene]
        self._pasts = [Past() for _ in scene]
        self._picture: Picture | None = None
        self._picture_key: object = None
        """All that the last picture depended on. It is drawn again only when this changes."""
        self._last_checked = began
        self._dull_checks = 0

    @property
    def scene(self) -> Scene:
        return [simulation.world for simulation in self.simulations]

    def picture(self, size: Size, now: float, medium: Medium) -> Picture:
        """Take the steps that are due, and return the picture. It is the very same object if nothing has changed."""
        for simulation, timer in zip(self.simulations, self._timers, strict=True):
            timer.advance([simulation], simulation.world.recipe, STEPPING_SECONDS / len(self.simulations))
        seconds = now - self.began
        key = (self._moment(seconds), size, medium)
        if self._picture is None or key != self._picture_key:
            self._picture = self._draw(size, seconds, medium)
            self._picture_key = key
        return self._picture

    def _moment(self, seconds: float) -> object:
        """Return a value that changes whenever the scene is worth drawing again."""
        if self._is_3d:  # The camera is always moving.
            return int(seconds * FPS_IN_3D)
        generations = [simulation.generation for simulation in self.simulations]
        sway_frame = int(seconds * SWAY_FPS) if self._cycles_colours else 0
        return generations, sway_frame

    def _draw(self, size: Size, seconds: float, medium: Medium = TEXT) -> Picture:
        boxes = grid_boxes(len(self.simulations), size, gap=1)
        placed_pictures = []
        for index, (world, box) in enumerate(zip(self.scene, boxes, strict=True)):
            if not (box.width and box.height):
                continue
            look = None
            if self._cycles_colours and world.recipe.rule.lively:
                look = {**world.recipe.look, "shift": _palette_shift(seconds)}
            picture = draw(world, Size(box.width, box.height), look, self._pasts[index], seconds, medium)
            self._pasts[index] = picture.past
            placed_pictures.append((box, picture))
        return paste_pictures(placed_pictures, size)

    def has_died(self, size: Size, now: float) -> bool:
        """Check the scene if that is due, and say whether most of its panes have been dull at two checks in a row."""
        if now - self._last_checked > WATCH_SECONDS:
            self._last_checked = now
            width = min(max(size.width, MIN_TRIAL_SCREEN.width), MAX_WATCH_SCREEN.width)
            height = min(max(size.height, MIN_TRIAL_SCREEN.height), MAX_WATCH_SCREEN.height)
            dull_panes = sum(has_become_dull(world, Size(width, height)) for world in self.scene)
            is_mostly_dull = dull_panes > len(self.simulations) / 2
            self._dull_checks = self._dull_checks + 1 if is_mostly_dull else 0
        return self._dull_checks >= DULL_CHECKS_TO_DIE
