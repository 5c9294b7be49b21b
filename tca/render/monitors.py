"""The monitors of the 1980s. Each takes a picture in shades of grey, and shows it as that monitor would have."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from tca.render.colour import BACKDROP, BAYER, from_hex, from_linear, linear, pack, to_oklab, unpack
from tca.render.palettes import gradient, has_anchors
from tca.sim.arrays import Array

MODERN = "modern"
RETRO = ("cga", "ega", "vga", "green", "amber", "text")
EGA = from_hex(
    "000000 0000aa 00aa00 00aaaa aa0000 aa00aa aa5500 aaaaaa 555555 5555ff 55ff55 55ffff ff5555 ff55ff ffff55 ffffff"
)
EGA_GREYS = (0, 7, 8)
CGA_COOL, CGA_WARM = (0, 13, 11, 15), (0, 12, 10, 14)
"""The four colours that CGA could show at once, from dark to light."""
COVERAGES = (0, 0.25, 0.5, 0.75)
"""Of a space, and of the three shade characters."""
LINES = 200
"""An image with many more rows of pixels than this is made coarser."""
CYCLE_SECONDS, HALF_LIFE, SCANLINE = 8, 0.15, 0.55


class Persistence(NamedTuple):
    """The light that a phosphor had at some generation."""

    levels: Array
    generation: int


def _colours_along(palette: str, along: Array) -> Array:
    return gradient("vga" if has_anchors(palette) else palette, along)


@lru_cache(maxsize=32)
def ega_steps(palette: str) -> tuple[int, ...]:
    """Black, and then the EGA colours that the palette passes nearest to."""
    weights = np.array([1, 1.6, 1.6])
    wanted = to_oklab(_colours_along(palette, np.linspace(0.2, 1, 9))) * [1, 2.4, 2.4]
    distances = np.linalg.norm(wanted[:, None] - to_oklab(EGA) * weights, axis=-1)
    distances[:, EGA_GREYS] = np.inf
    return (0, *(int(colour) for colour, _ in groupby(distances.argmin(axis=1))))


@lru_cache(maxsize=32)
def cga_steps(palette: str) -> tuple[int, ...]:
    ((red, green, blue),) = _colours_along(palette, np.array([0.4])).tolist()
    return CGA_COOL if 2 * blue > red + green else CGA_WARM


def shade(paper: Array, ink: Array, coverage: Array) -> Array:
    """How a shade character looks from a distance. `paper` and `ink` are numbers of EGA colours."""
    share = coverage[..., None]
    return pack(from_linear(linear(EGA[paper]) * (1 - share) + linear(EGA[ink]) * share))


@lru_cache(maxsize=32)
def _shades(palette: str) -> Array:
    steps = np.array(ega_steps(palette))
    between = shade(steps[:-1, None], steps[1:, None], np.array(COVERAGES))
    return np.append(between, pack(EGA[steps[-1]]))


@lru_cache(maxsize=32)
def _cycle(palette: str) -> Array:
    """Indexed [turn, level]. The colours flow through the levels, while the lowest stay dark."""
    turn, level = np.ogrid[0:1:65j, 0:1:64j]
    along = 1 - 0.75 * np.abs(2 * ((1.5 * level - turn) % 1) - 1)
    colours = _colours_along(palette, along.ravel()).reshape(*along.shape, 3) * np.minimum(1, 4 * level)[..., None]
    return pack(np.rint(colours * (63 / 255)) * 255 // 63)  # VGA had six bits for each of red, green and blue.


@lru_cache(maxsize=2)
def _phosphor(name: str) -> Array:
    return pack(gradient(name, np.linspace(0, 1, 32) ** 0.8))


@lru_cache(maxsize=4)
def _thresholds(height: int, width: int) -> Array:
    return np.asarray(BAYER[np.ix_(np.arange(height) % 4, np.arange(width) % 4)], np.float32)


def _stepped(table: Array, levels: Array, thresholds: Array | float = 0.5) -> Array:
    return np.asarray(table.take((levels * np.float32(len(table) - 1) + thresholds).astype(np.intp)))


def on_monitor(
    greys: Array, monitor: str, palette: str, is_discrete: bool, generation: int, pace: float, last: Persistence | None
) -> tuple[Array, Persistence | None]:
    """The pixels, and what to give as `last` with the next picture. Time is that of the world."""
    height, width = greys.shape
    block = max(1, round(height / LINES))
    floor = BACKDROP & 255
    levels = (np.maximum(unpack(greys[::block, ::block])[..., 0], floor) - floor) / np.float32(255 - floor)
    glow = None
    if monitor in ("cga", "ega"):
        steps = pack(EGA[list(cga_steps(palette) if monitor == "cga" else ega_steps(palette))])
        pixels = _stepped(steps, levels, 0.5 if is_discrete else _thresholds(*levels.shape))
    elif monitor == "vga":
        period = max(1, round(CYCLE_SECONDS * pace))
        pixels = _stepped(_cycle(palette)[generation % period * 64 // period], levels)
    elif monitor == "text":
        rows = 2 if block == 1 else 2 * len(levels) // 50
        starts, columns = np.arange(0, len(levels), rows), levels[:, rows // 4 :: rows // 2]
        characters = (
            np.maximum.reduceat(columns, starts)
            if is_discrete
            else columns[np.minimum(starts + rows // 2, len(levels) - 1)]
        )
        characters = np.pad(characters, ((0, 0), (0, 1)), "edge")
        pixels = _stepped(_shades(palette), characters).repeat(rows, 0).repeat(rows // 2, 1)
    else:
        if last and last.levels.shape == levels.shape and 0 <= generation - last.generation < 10 * pace:
            levels = np.maximum(levels, last.levels * 0.5 ** ((generation - last.generation) / pace / HALF_LIFE))
        glow = Persistence(levels, generation)
        lines = np.resize(np.array([1, SCANLINE], np.float32), len(levels))
        pixels = _stepped(_phosphor(monitor), levels * lines[:, None])
    return (pixels.repeat(block, 0).repeat(block, 1) if block > 1 else pixels)[:height, :width], glow
