"""Plays a recipe off-screen, to see whether it is worth showing."""

import zlib
from collections.abc import Sequence

import numpy as np

from tca.errors import TcaError
from tca.evolution.analysis import fault_of_field, has_stripes
from tca.experiment.playback import Playback
from tca.render.camera import Camera
from tca.render.colour import unpack
from tca.render.monitors import MODERN
from tca.render.style import Style
from tca.render.viewport import viewport
from tca.render.views import draw
from tca.sim.arrays import Array
from tca.sim.discrete.discrete_rule import is_plane
from tca.sim.geometry.region import Region
from tca.sim.parameters import Settings
from tca.sim.protocols import Discrete, Roaming, Spacetime
from tca.sim.recipe import Recipe
from tca.sim.world import Size, World
from tca.terminal.depth import Depth
from tca.terminal.flash import FlashGuard, measures

LONGEST = 45
"""Seconds. A scene that dies later than this is ended early instead."""
MOST_UPDATES = 4e8
"""Cell updates that one audition may cost."""
LEAST_FILLED = 0.025
"""Of the picture, in the second half of a scene. A pattern of fine lines needs least."""
LEAST_GLOWING, LEAST_TEXTURED = 0.14, 0.2
FLASH_SECONDS, FPS = 1.6, 15


def opened(recipe: Recipe) -> World:
    """Past the steps that are hurried through at its start."""
    world = recipe.create()
    world.step(0 if recipe.is_resumed or recipe.first_generation else int(Playback.of(recipe).head_start))
    return world


def audition(recipe: Recipe, size: Size, seconds: float) -> World | str:
    """The world, past its opening and ready to show, or what is wrong with it."""
    try:
        return _tried(recipe, size, seconds)
    except TcaError:
        return "blown up"


def _plain(world: World) -> Settings:
    """A verdict is on the pattern, and not on the monitor."""
    return {**world.recipe.look, "monitor": MODERN}


def _tried(recipe: Recipe, size: Size, seconds: float) -> World | str:
    world = opened(recipe)
    pace = Playback.of(recipe).pace
    # Worlds are deterministic, so what this copy does is what will be shown.
    trial = world.copy()
    cells = recipe.size.width * (recipe.size.height if recipe.rule.ndim > 1 else 1)
    steps = min(pace * min(seconds, LONGEST), MOST_UPDATES / cells)
    for share in (0, 0.15, 0.5, 1):
        trial.step(max(0, world.generation + int(share * steps) - trial.generation))
        is_too_empty = share >= 0.5 and _is_too_empty(trial, size)
        if fault := examine(trial, size) or ("flat" if is_too_empty else ""):
            return fault
        if share in (0, 0.5) and flashes(trial.copy(), size):
            return "flashing"
    return world


def _glows(world: World) -> bool:
    return Style.of(world.recipe).colouring == "glow"


def _middle(pixels: Array) -> Array:
    """A picture that is empty here looks like a bare frame."""
    height, width = pixels.shape
    return pixels[height // 4 : -height // 4, width // 4 : -width // 4]


def _is_too_empty(world: World, size: Size) -> bool:
    picture = draw(world, size, _plain(world))
    if _glows(world):
        twin = world.copy()
        for _ in range(8):  # The glow has to build up.
            twin.step(3)
            picture = draw(twin, size, _plain(world), picture.past)
    whole = _filled(picture.pixels)
    middle = _filled(_middle(picture.pixels))
    if _glows(world):
        return min(whole, 2 * middle) < (LEAST_GLOWING if world.is_endless else LEAST_TEXTURED)
    if is_plane(world.recipe.rule) and not world.is_endless:
        return min(whole, middle) < LEAST_TEXTURED
    if not _is_sparse(world) or world.recipe.values.get("kaleidoscope"):
        return middle < LEAST_TEXTURED
    return whole < LEAST_FILLED * (1 if world.is_endless else 2.5)


def flashes(world: World, size: Size) -> bool:
    """Whether the flash guard would hold back any of the next frames, as they will be shown. Advances the world."""
    guard = FlashGuard()
    pace = min(Playback.of(world.recipe).pace, 1000)
    first = world.generation
    past = None
    for frame in range(int(FLASH_SECONDS * FPS)):
        world.step(first + int(pace * frame / FPS) - world.generation)
        pixels, _, past = draw(world, size, past=past, clock=frame / FPS)
        if not guard.admits(measures(pixels, Depth.TRUE), frame / FPS):
            return True
    return False


def examine(world: World, size: Size) -> str:
    """`flat`, `frozen`, `blown up` or `noise`, or nothing if all is well. Advances the world by a second."""
    if _is_sparse(world):
        return _sparse_fault(world, size)
    cells = _in_view(world, size)
    if fault := _discrete_fault(cells, world) if isinstance(world, Discrete) else fault_of_field(cells, world):
        return fault
    # A plain palette, so that the verdict is on the pattern.
    view = "scroll" if isinstance(world, Spacetime) else "flat"
    look = {**_plain(world), "palette": "mono", "bands": 2, "contrast": 1, "colouring": "plain", "view": view}
    second = max(2, min(int(Playback.of(world.recipe).pace), 1000))
    pictures = [draw(world, size, look)]
    # Whatever blinks with a short period is back where it was after an even number of steps.
    for steps in (second // 2 | 1, second // 12 * 12 + 12 - (second // 2 | 1)):
        world.step(steps)
        pictures.append(draw(world, size, look, pictures[-1].past))
    return _picture_fault([unpack(picture.pixels)[..., 0] / 255 for picture in pictures])


def _is_sparse(world: World) -> bool:
    """Whether it is a few things in empty space, or was tuned by hand, so that tests of a texture do not apply."""
    rule = world.recipe.rule
    is_tinted = Style.of(world.recipe).colouring in ("glow", "distance")
    return world.is_endless or is_tinted or rule.ndim > 2 or (not rule.lively and rule.ndim == 2)


def _filled(pixels: Array) -> float:
    """The share of a picture that stands out from its ground."""
    brightness = unpack(pixels).max(axis=-1).astype(int)
    return float((np.abs(brightness - np.median(brightness)) > 24).mean())


def _sparse_fault(world: World, size: Size) -> str:
    before = draw(world, size, _plain(world)).pixels
    world.step(min(int(Playback.of(world.recipe).pace), 1000) | 1)
    if _filled(before) < 0.005:
        return "flat"
    is_followed = isinstance(world, Roaming) and Camera.of(world.recipe).follow
    # A creature that the camera follows has to keep its mass, or it is a creature no longer.
    if is_followed and not 0.7 < (mass := world.cells().sum() / world.recipe.create().cells().sum()) < 1.4:
        return "blown up" if mass > 1 else "flat"
    return "frozen" if (before != draw(world, size, _plain(world)).pixels).mean() < 0.004 else ""


def _in_view(world: World, size: Size) -> Array:
    box = viewport(world, Camera.of(world.recipe), size).box
    if isinstance(world, Spacetime):
        box = Region.box(box.x, 1 - min(box.height, 100), box.width, 100)
    middle = Region.box(box.x + box.width // 2 - 128, box.y + box.height // 2 - 128, 256, 256)
    return world.window(box & middle & world.extent)


def _discrete_fault(cells: Array, world: World) -> str:
    shares = np.bincount(cells.ravel()) / cells.size
    if shares.max() > 0.985:
        return "flat"
    if isinstance(world, Spacetime) and has_stripes(world.window(world.extent)[-49:], world.reach, 48):
        return "frozen"
    entropy = -(shares[shares > 0] * np.log2(shares[shares > 0])).sum()
    # Bits that a compressor needs for each bit that independent cells would. Stripes need few, and noise all.
    surprise = 8 * len(zlib.compress(cells.astype(np.uint8).tobytes())) / cells.size / entropy
    if surprise < 0.3:
        return "frozen"
    return "noise" if independence(cells) > 0.93 and shares.max() < 0.9 else ""


def independence(cells: Array) -> float:
    """The entropy of the cells in small blocks, as a share of their entropy one by one."""

    def entropy(symbols: Array) -> float:
        shares = np.unique(symbols, return_counts=True)[1] / symbols.size
        return float(-(shares * np.log2(shares)).sum())

    live = (cells != np.bincount(cells.ravel()).argmax()).astype(np.int64)
    height, width = live.shape
    if min(height, width) < 3:
        return 0
    blocks = sum(live[y : height - 2 + y, x : width - 2 + x] << 3 * y + x for y in range(3) for x in range(3))
    return entropy(np.asarray(blocks)) / (9 * entropy(live))


def _picture_fault(pictures: Sequence[Array]) -> str:
    if max(picture.std() for picture in pictures) < 0.07:
        return "flat"
    moved = min((np.abs(picture - pictures[0]) > 0.06).mean() for picture in pictures[1:])
    return "frozen" if moved < 0.03 else ""
