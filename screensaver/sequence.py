"""The run of scenes: what is on screen at each moment, and when the next takes over.

While one scene plays, the next is picked on another thread. A wipe then leads from one to the other. If the two are
on different monitors there are two wipes, out to black and in again, since a frame can be on only one monitor.
A *monitor* is the display that a scene imitates, such as CGA, or `MODERN` for none.
"""

import time
from collections.abc import Sequence
from concurrent.futures import Future

from screensaver.playing import PlayingScene
from screensaver.transitions import Transition
from tca.experiment.runner import start_on_thread
from tca.experiment.simulation import Simulation
from tca.render.colour import mix
from tca.render.monitors import MODERN
from tca.render.picture import Picture
from tca.render.viewport import TEXT, Medium
from tca.scenes.memory import remember_for_the_browser
from tca.scenes.picker import FixedRecipe, Scene, ScenePicker
from tca.sim.arrays import Random
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe
from tca.sim.world import Size
from tca.terminal.encoder import Encoder

COLOUR_CYCLING_SHARE = 0.3
"""The share of the scenes whose palettes cycle, if the settings allow that."""
WIPE_SECONDS = 1.6
FIRST_WIPE_SECONDS = 0.8
"""The length of the very first wipe, which is short so that the screensaver starts briskly."""
FIRST_WIPE_HEAD_START = 0.25
"""The share of the first wipe that is skipped, so that the very first frame already shows something."""
WIPE_OUT_SHARE = 0.5
"""The length of a wipe out to black, as a share of that of a usual wipe."""
MIN_WIPES_PER_SCENE = 3
"""A wipe is shortened if need be, so that a scene lasts at least as long as this many."""
SEARCH_DELAY_SECONDS = 2
"""The search for the next scene waits so long, so that the wipe to this one runs smoothly."""
MAX_SEARCH_DELAY_SHARE = 0.25
"""The most of a short scene's time that the search waits for."""
MAX_HELD_FRAMES = 10
"""The frames that the flash guard may hold back before a scene gives way to the next."""
SCANLINE_DIMMING = 0.45
"""How far every other row of pixels is faded toward the background, when there are scanlines."""


class SceneSequence:
    """Gives the screensaver's picture at each moment.

    Args:
        settings: The `saver` section of the profile.
        encoder: The encoder that frames will go through. It is only compiled here, ahead of its use.
        fixed: What makes the recipe of every scene, if the user asked for one.
        stores_memory: Whether the picker's memory is stored for the next launch.
    """

    def __init__(
        self,
        picker: ScenePicker,
        settings: Settings,
        rng: Random,
        encoder: Encoder,
        fixed: FixedRecipe | None = None,
        stores_memory: bool = False,
    ) -> None:
        self.playing: PlayingScene | None = None
        self.monitor = MODERN
        """The monitor that the latest picture is on."""
        self._picker = picker
        self._settings = settings
        self._rng = rng
        self._encoder = encoder
        self._fixed = fixed
        self._stores_memory = stores_memory
        self._leaving: PlayingScene | None = None
        """The previous scene, which plays on until it has been wiped away."""
        self._wipe_out: Transition | None = None
        self._wipe_in: Transition | None = None
        self._next_scene: Future[Scene] | None = None

    @property
    def simulations(self) -> list[Simulation]:
        """The simulations of the scene that is on show."""
        return self.playing.simulations if self.playing else []

    @property
    def _scene_seconds(self) -> float:
        return float(self._picker.settings["interval"])

    def note_held_frame(self) -> None:
        """Blame the scene for a frame that was not sent because it would flash, unless a wipe may be the cause."""
        if self.playing and not self._wipe_in:
            self.playing.held_frames += 1

    def picture(self, size: Size, now: float, medium: Medium = TEXT, cells: Size | None = None) -> Picture | None:
        """Return the picture for this moment, or None until the first scene is ready.

        `size` is in pixels. `cells` is the size for which the next scene's worlds are chosen, if that is not `size`.
        """
        if not self._next_scene:
            on_show = [simulation.world.recipe for simulation in self.simulations]
            self._next_scene = start_on_thread(lambda: self._pick_next_scene(cells or size, on_show))
        if self._next_scene.done() and self._is_change_due(size, now):
            self._begin(self._next_scene.result(), now)
            self._next_scene = None
        if not self.playing:
            return None
        return self._picture_with_wipes(self.playing, size, now, medium)

    def _pick_next_scene(self, size: Size, on_show: Sequence[Recipe]) -> Scene:
        """Pick a scene, on a thread of its own. No file is written until the first scene is on show."""
        if on_show:
            self._store_memory(is_latest_shown=True)
            if not self._fixed:
                remember_for_the_browser(on_show)
            time.sleep(min(SEARCH_DELAY_SECONDS, MAX_SEARCH_DELAY_SHARE * self._scene_seconds))
        if self._encoder.medium.is_image:  # Compile the encoder on this thread, so that no key has to wait for that.
            self._encoder.rows(self._encoder.codes(Picture.filled(self._encoder.pixels_per_character)))
        scene = self._picker.pick_scene(size, self._fixed)
        if on_show:
            self._store_memory(is_latest_shown=False)
        return scene

    def _store_memory(self, is_latest_shown: bool) -> None:
        if self._stores_memory:
            self._picker.memory.store(is_latest_shown)

    def _is_change_due(self, size: Size, now: float) -> bool:
        playing = self.playing
        if not playing:
            return True
        if playing.held_frames > MAX_HELD_FRAMES and not self._fixed:  # The next fixed scene would flash as much.
            return True
        return now - playing.began >= self._scene_seconds or playing.has_died(size, now)

    def _begin(self, scene: Scene, now: float) -> None:
        cycles_colours = self._settings["cycle_colours"] and self._rng.random() < COLOUR_CYCLING_SHARE
        self._leaving = self.playing
        self.playing = PlayingScene(scene, now, cycles_colours)
        if not self._settings["transitions"]:
            return
        self._wipe_in = Transition(self._rng, self.playing.monitor)
        self._wipe_out = None
        if self._leaving and self._leaving.monitor != self.playing.monitor:
            self._wipe_out = Transition(self._rng, self._leaving.monitor)

    def _picture_with_wipes(self, playing: PlayingScene, size: Size, now: float, medium: Medium) -> Picture:
        leaving = self._leaving
        wipe_seconds = min(WIPE_SECONDS if leaving else FIRST_WIPE_SECONDS, self._scene_seconds / MIN_WIPES_PER_SCENE)
        progress = (now - playing.began) / wipe_seconds
        if not leaving:
            progress += FIRST_WIPE_HEAD_START
        elif self._wipe_out:
            if progress < WIPE_OUT_SHARE:
                old = leaving.picture(size, now, medium)
                return self._wipe_out.between(old, Picture.filled(size), progress / WIPE_OUT_SHARE)
            progress -= WIPE_OUT_SHARE

        self.monitor = playing.monitor
        picture = playing.picture(size, now, medium)
        if self._wipe_in and progress < 1:
            old = leaving.picture(size, now, medium) if leaving and not self._wipe_out else Picture.filled(size)
            picture = self._wipe_in.between(old, picture, progress)
        else:
            self._leaving = None
            self._wipe_in = None
            self._wipe_out = None
        if self._settings["scanlines"] and self.monitor == MODERN:
            return _with_scanlines(picture)
        return picture


def _with_scanlines(picture: Picture) -> Picture:
    pixels = picture.pixels.copy()  # The scene may show the original again.
    pixels[1::2] = mix(pixels[1::2], picture.ground or 0, SCANLINE_DIMMING)
    return picture._replace(pixels=pixels)
