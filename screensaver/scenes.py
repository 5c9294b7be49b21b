"""The run of scenes: what is on screen at each moment, and when the next takes over."""

import math
import time
from collections.abc import Sequence
from concurrent.futures import Future

from screensaver.transitions import SECONDS, Transition
from tca.experiment.playback import StepTimer
from tca.experiment.runner import on_a_thread
from tca.experiment.simulation import Simulation
from tca.render.camera import Camera
from tca.render.colour import mix
from tca.render.monitors import MODERN
from tca.render.picture import Past, Picture
from tca.render.picture_grid import sheet, tiles
from tca.render.style import Style
from tca.render.viewport import TEXT, Medium
from tca.render.views import draw
from tca.scenes.audition import examine
from tca.scenes.memory import keep_for_the_browser
from tca.scenes.picker import Fixed, Scene, ScenePicker
from tca.sim.arrays import Random
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe
from tca.sim.world import Size
from tca.terminal.encoder import Encoder

CYCLE_SECONDS, CYCLING_SHARE = 24, 0.3
CHECK_SECONDS = 8
FIRST_SECONDS, OUT_SHARE = 0.8, 0.5
"""The length of the very first wipe, and that of a wipe to black as a share of the usual."""
HEAD_START_SECONDS = 2
"""The search for the next scene waits so long, so that a wipe runs smoothly."""
STILL_FPS = 4
"""How often a scene is drawn between its steps, when only its palette turns."""
FPS_IN_3D = 9
"""Such a frame takes three times the work."""
MOST_HELD = 10
"""Frames that the flash guard may hold back before a scene gives way to the next."""


def _sway(clock: float) -> float:
    """A palette that turned all the way round would light up the ground, so it turns a little, and back."""
    return -0.08 * math.sin(math.pi * clock / CYCLE_SECONDS) ** 2 % 1


class PlayingScene:
    """One scene, playing."""

    def __init__(self, scene: Scene, began: float, cycles: bool) -> None:
        self.simulations = list(map(Simulation.of, scene))
        self.began = began
        self.monitor = Style.of(scene[0].recipe).monitor
        self._cycles = cycles and self.monitor == MODERN
        cameras = [Camera.of(world.recipe) for world in scene]
        self._is_3d = any(camera.is_3d for camera in cameras)
        self._pasts = [Past() for _ in scene]
        self._drawn: tuple[object, Picture] | None = None
        self._timers = [StepTimer() for _ in scene]
        self._checked = began
        self._dull_checks = 0
        self.held_frames = 0

    @property
    def scene(self) -> Scene:
        return [simulation.world for simulation in self.simulations]

    def picture(self, size: Size, now: float, medium: Medium) -> Picture:
        for simulation, timer in zip(self.simulations, self._timers, strict=True):
            timer.advance([simulation], simulation.world.recipe, 0.03 / len(self.scene))
        clock = now - self.began
        generations = [simulation.generation for simulation in self.simulations]
        moment = int(clock * FPS_IN_3D) if self._is_3d else (generations, int(clock * STILL_FPS * self._cycles))
        state = moment, size, medium
        if not self._drawn or self._drawn[0] != state:
            self._drawn = state, self.drawn(size, clock, medium)
        return self._drawn[1]

    def drawn(self, size: Size, clock: float, medium: Medium = TEXT) -> Picture:
        pictures = []
        for index, (world, box) in enumerate(zip(self.scene, tiles(len(self.scene), size, gap=1), strict=True)):
            cycles = self._cycles and world.recipe.rule.lively
            look = {**world.recipe.look, "shift": _sway(clock)} if cycles else None
            if box.width and box.height:
                pictures.append(
                    (box, draw(world, Size(box.width, box.height), look, self._pasts[index], clock, medium))
                )
                self._pasts[index] = pictures[-1][1].past
        return sheet(pictures, size)

    def has_died(self, size: Size, now: float) -> bool:
        """Whether most of its panes have been dull at two checks in a row."""
        if now - self._checked > CHECK_SECONDS:
            window = Size(min(max(size.width, 48), 120), min(max(size.height, 32), 80))
            dull = sum(examine(world.copy(), window) in ("flat", "frozen", "blown up") for world in self.scene)
            self._checked, self._dull_checks = now, self._dull_checks + 1 if 2 * dull > len(self.scene) else 0
        return self._dull_checks >= 2


class SceneSequence:
    def __init__(
        self,
        picker: ScenePicker,
        settings: Settings,
        rng: Random,
        encoder: Encoder,
        fixed: Fixed | None = None,
        remembers: bool = False,
    ) -> None:
        """With `remembers`, the picker's memory is stored for the next launch."""
        self._remembers = remembers
        self.monitor = MODERN
        """That of the latest picture."""
        self._encoder = encoder
        self._picker = picker
        self._settings = settings
        self._rng = rng
        self._fixed = fixed
        self.playing: PlayingScene | None = None
        self._leaving: PlayingScene | None = None
        self._wipe_out: Transition | None = None
        self._transition: Transition | None = None
        self._next: Future[Scene] | None = None

    @property
    def simulations(self) -> list[Simulation]:
        return self.playing.simulations if self.playing else []

    def note_held_frame(self) -> None:
        if self.playing and not self._transition:
            self.playing.held_frames += 1

    def _picked(self, size: Size, shown: Sequence[Recipe]) -> Scene:
        """Nothing is written before the first scene is on show."""
        if shown:
            self._remember()
            if not self._fixed:
                keep_for_the_browser(shown)
            time.sleep(min(HEAD_START_SECONDS, self._picker.settings["interval"] / 4))
        if self._encoder.medium.is_image:  # Compile on this thread, so that no key has to wait for that.
            self._encoder.rows(self._encoder.codes(Picture.filled(self._encoder.cell)))
        scene = self._picker.scene(size, self._fixed)
        if shown:
            self._remember(is_latest_shown=False)
        return scene

    def _remember(self, is_latest_shown: bool = True) -> None:
        if self._remembers:
            self._picker.memory.store(is_latest_shown)

    def _begin(self, scene: Scene, now: float) -> None:
        cycles = self._settings["cycle_colours"] and self._rng.random() < CYCLING_SHARE
        self._leaving, self.playing = self.playing, PlayingScene(scene, now, cycles)
        if self._settings["transitions"]:
            self._transition = Transition(self._rng, self.playing.monitor)
            changes_monitor = self._leaving and self._leaving.monitor != self.playing.monitor
            self._wipe_out = Transition(self._rng, self._leaving.monitor) if self._leaving and changes_monitor else None

    def _is_due(self, size: Size, now: float) -> bool:
        playing = self.playing
        if playing and playing.held_frames > MOST_HELD and not self._fixed:
            return True
        return not playing or now - playing.began >= self._picker.settings["interval"] or playing.has_died(size, now)

    def picture(self, size: Size, now: float, medium: Medium = TEXT, cells: Size | None = None) -> Picture | None:
        """Nothing, until the first scene is ready. New scenes have about so many `cells`, or one for each pixel."""
        if not self._next:
            shown = [each.world.recipe for each in self.simulations]
            self._next = on_a_thread(lambda: self._picked(cells or size, shown))
        if self._next.done() and self._is_due(size, now):
            self._begin(self._next.result(), now)
            self._next = None
        if not self.playing:
            return None
        seconds = min(SECONDS if self._leaving else FIRST_SECONDS, self._picker.settings["interval"] / 3)
        progress, black = (now - self.playing.began) / seconds, Picture.filled(size)
        if self._wipe_out and self._leaving and progress < OUT_SHARE:  # The screen goes black between two monitors.
            return self._wipe_out.between(self._leaving.picture(size, now, medium), black, progress / OUT_SHARE)
        self.monitor, picture = self.playing.monitor, self.playing.picture(size, now, medium)
        progress -= OUT_SHARE if self._wipe_out else 0 if self._leaving else -0.25
        if self._transition and progress < 1:
            old = self._leaving.picture(size, now, medium) if self._leaving and not self._wipe_out else black
            picture = self._transition.between(old, picture, progress)
        else:
            self._leaving = self._transition = self._wipe_out = None
        if self._settings["scanlines"] and self.monitor == MODERN:
            picture = picture._replace(pixels=picture.pixels.copy())  # The scene may show it again.
            picture.pixels[1::2] = mix(picture.pixels[1::2], picture.ground or 0, 0.45)
        return picture
