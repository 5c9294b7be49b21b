"""Draws a world off-screen, so that a trial can judge it by what the user would see."""

from collections.abc import Sequence
from dataclasses import dataclass

from tca.evolution.analysis import middle_of
from tca.evolution.measures import MAX_STEPS_A_SECOND
from tca.experiment.playback import Playback
from tca.render.camera import Camera
from tca.render.colour import unpack
from tca.render.monitors import MODERN
from tca.render.viewport import viewport
from tca.render.views import draw
from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.sim.parameters import Settings
from tca.sim.protocols import Spacetime
from tca.sim.world import Size, World
from tca.terminal.depth import Depth
from tca.terminal.flash import FlashGuard, luminance_and_redness

MAX_HISTORY_ROWS = 100
"""The most generations of a row's history that are judged."""
GLOW_FRAMES = 8
"""The frames that a glow takes to build up."""
STEPS_PER_GLOW_FRAME = 3
"""The steps between those frames. It is odd, so that both phases of a blinker leave their glow."""
FLASH_TEST_SECONDS = 1.6
"""How long a world is played to look for flashes. The guard counts those of one second, so this is somewhat more."""
FLASH_TEST_FPS = 15
"""The frames a second at which it is played for that."""
PLAIN_GREYS = {"palette": "mono", "bands": 2, "contrast": 1, "colouring": "plain"}
"""A look in which brightness follows the cells evenly, so that a verdict is not on the palette."""


def _without_monitor(world: World) -> Settings:
    """Return the world's look on a modern monitor, so that a verdict is not on an old monitor's dithering."""
    return {**world.recipe.look, "monitor": MODERN}


@dataclass(frozen=True)
class TrialScreen:
    """An unseen screen of so many pixels. It is the `Screen` that `tca.evolution.measures` asks for."""

    size: Size

    def cells_in_view(self, world: World) -> Array:
        """Read the cells at the middle of what the world's camera shows."""
        box = viewport(world, Camera.of(world.recipe), self.size).box
        if isinstance(world, Spacetime):
            box = Region.box(box.x, 1 - min(box.height, MAX_HISTORY_ROWS), box.width, MAX_HISTORY_ROWS)
        return world.window(middle_of(box) & world.extent)

    def picture(self, world: World) -> Array:
        return unpack(draw(world, self.size, _without_monitor(world)).pixels)

    def picture_with_glow(self, world: World) -> Array:
        look = _without_monitor(world)
        picture = draw(world, self.size, look)
        later = world.copy()
        for _ in range(GLOW_FRAMES):
            later.step(STEPS_PER_GLOW_FRAME)
            picture = draw(later, self.size, look, picture.past)
        return unpack(picture.pixels)

    def grey_pictures(self, world: World, gaps: Sequence[int]) -> list[Array]:
        view = "scroll" if isinstance(world, Spacetime) else "flat"
        look = {**_without_monitor(world), **PLAIN_GREYS, "view": view}
        pictures = [draw(world, self.size, look)]
        for steps in gaps:
            world.step(steps)
            pictures.append(draw(world, self.size, look, pictures[-1].past))
        return [unpack(picture.pixels)[..., 0] / 255 for picture in pictures]

    def flashes(self, world: World) -> bool:
        """Say whether the flash guard would hold back any of the next frames, monitor and all. This plays a copy."""
        guard = FlashGuard()
        pace = min(Playback.of(world.recipe).pace, MAX_STEPS_A_SECOND)
        playing = world.copy()
        past = None
        for frame in range(int(FLASH_TEST_SECONDS * FLASH_TEST_FPS)):
            due_generation = world.generation + int(pace * frame / FLASH_TEST_FPS)
            playing.step(due_generation - playing.generation)
            seconds = frame / FLASH_TEST_FPS
            picture = draw(playing, self.size, past=past, clock=seconds)
            past = picture.past
            if not guard.admits(luminance_and_redness(picture.pixels, Depth.TRUE), seconds):
                return True
        return False
