"""The run of scenes: what is on screen at each moment, and when the next takes over."""

from collections.abc import Callable
from concurrent.futures import Future

import numpy as np

from screensaver.transitions import SECONDS, Transition
from tca.experiment.pace import Metronome
from tca.experiment.runner import on_a_thread
from tca.experiment.simulation import Simulation
from tca.render.colour import mix
from tca.render.depth import Depth
from tca.render.halfblocks import encode
from tca.render.look import look_of
from tca.render.picture import Picture
from tca.render.tiling import sheet, tiles
from tca.render.views import draw
from tca.scenes.audition import examine
from tca.scenes.director import Director, Scene
from tca.sim.arrays import Random
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe
from tca.sim.world import Size

CYCLE_SECONDS = 24
CHECK_SECONDS = 6
MOST_HELD = 10
"""Frames that the flash guard may hold back before a scene gives way to the next."""


class Act:
    """One scene, playing."""

    def __init__(self, scene: Scene, began: float, cycles: bool) -> None:
        self.simulations, self.began, self._cycles = list(map(Simulation.of, scene)), began, cycles
        self._looks = [look_of(world.recipe) for world in scene]
        self._metronomes = [Metronome() for _ in scene]
        self._checked, self._strikes = began, 0
        self.held_frames = 0

    @property
    def scene(self) -> Scene:
        return [simulation.world for simulation in self.simulations]

    def picture(self, size: Size, now: float) -> Picture:
        pictures = []
        boxes = tiles(len(self.scene), size, gap=1)
        for simulation, look, metronome, box in zip(
            self.simulations, self._looks, self._metronomes, boxes, strict=True
        ):
            metronome.advance([simulation], simulation.world.recipe, 0.03 / len(self.scene))
            look["clock"] = now - self.began
            if self._cycles:
                look["shift"] = (now - self.began) / CYCLE_SECONDS % 1
            if box.width and box.height:
                pictures.append((box, draw(simulation.world, look, Size(box.width, box.height))))
        return sheet(pictures, size)

    def has_died(self, size: Size, now: float) -> bool:
        """Whether most of it has been dull at two checks running."""
        if now - self._checked > CHECK_SECONDS:
            stage = Size(min(max(size.width, 48), 120), min(max(size.height, 32), 80))
            dull = sum(examine(world.copy(), stage) in ("flat", "frozen", "blown up") for world in self.scene)
            self._checked, self._strikes = now, self._strikes + 1 if 2 * dull > len(self.scene) else 0
        return self._strikes >= 2


class Show:
    def __init__(
        self, director: Director, settings: Settings, rng: Random, fixed: Callable[[Random], Recipe] | None = None
    ) -> None:
        self._director, self._settings, self._rng, self._fixed = director, settings, rng, fixed
        self.act: Act | None = None
        self._leaving: Act | None = None
        self._transition: Transition | None = None
        self._next: Future[Scene] | None = None

    @property
    def simulations(self) -> list[Simulation]:
        return self.act.simulations if self.act else []

    def note_held_frame(self) -> None:
        if self.act and not self._transition:
            self.act.held_frames += 1

    def _cast(self, size: Size) -> Scene:
        encode(np.zeros((2, 1), np.int32), Depth.MONO)  # Compile it on this thread, where no key waits on that.
        return self._director.scene(size, self._fixed)

    def _is_due(self, size: Size, now: float) -> bool:
        act = self.act
        if act and act.held_frames > MOST_HELD and not self._fixed:
            return True
        return not act or now - act.began >= self._director.settings["interval"] or act.has_died(size, now)

    def picture(self, size: Size, now: float) -> Picture | None:
        """Nothing, until the first scene is ready."""
        self._next = self._next or on_a_thread(lambda: self._cast(size))
        if self._next.done() and self._is_due(size, now):
            cycles = self._settings["cycle_colours"] and self._rng.random() < 0.3
            self._leaving, self.act, self._next = self.act, Act(self._next.result(), now, cycles), None
            self._transition = Transition(size, self._rng) if self._settings["transitions"] else None
        if not self.act:
            return None
        picture = self.act.picture(size, now)
        progress = (now - self.act.began) / min(SECONDS, self._director.settings["interval"] / 3)
        if self._transition and self._transition.size == size and progress < 1:
            old = self._leaving.picture(size, now) if self._leaving else Picture.filled(size)
            picture = self._transition.between(old, picture, progress)
        else:
            self._leaving = self._transition = None
        if self._settings["scanlines"]:
            picture.pixels[1::2] = mix(picture.pixels[1::2], picture.ground or 0, 0.45)
        return picture
