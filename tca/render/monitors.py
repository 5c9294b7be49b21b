"""Imitates the monitors of the 1980s. Each takes a picture in shades of grey, and shows it as it would have."""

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
"""The 16 colours of EGA, as rows of red, green and blue. An EGA colour's number is its index here."""
EGA_GREYS = (0, 7, 8)
CGA_COOL = (0, 13, 11, 15)
CGA_WARM = (0, 12, 10, 14)
"""CGA could show either of these two sets of four colours. They go from dark to light."""
COVERAGES = (0, 0.25, 0.5, 0.75)
"""The share of a character that is ink, for a space and for each of the three shade characters, ░ ▒ and ▓."""
SCREEN_LINES = 200
"""The rows of pixels on such a monitor. An image with many more is made coarser."""
TEXT_ROWS = 25
"""The rows of characters on such a monitor."""
CHROMA_WEIGHT = 1.6
"""How much more hue counts than lightness, in matching a palette to EGA's colours."""
CHROMA_BOOST = 2.4
"""A palette's chroma is multiplied by this before it is matched, since EGA's colours are far more vivid."""
VGA_CYCLE_SECONDS = 8
VGA_CYCLE_PHASES = 64
VGA_MAX_LEVEL = 63
"""VGA had six bits for each of red, green and blue."""
PHOSPHOR_SHADES = 32
PHOSPHOR_HALF_LIFE_SECONDS = 0.15
MAX_PHOSPHOR_SECONDS = 10
"""The time after which nothing is left on a phosphor."""
SCANLINE_BRIGHTNESS = 0.55
"""The brightness of every other row of pixels on a phosphor, which stands for the gap between scan lines."""
NO_DITHER = 0.5
"""The threshold that takes each level to its nearest colour."""


class Persistence(NamedTuple):
    """The light that a phosphor had at some generation."""

    levels: Array
    generation: int


def on_monitor(
    greys: Array, monitor: str, palette: str, is_discrete: bool, generation: int, pace: float, last: Persistence | None
) -> tuple[Array, Persistence | None]:
    """Show grey pixels as one of the `RETRO` monitors would. Returns the pixels, and the `last` for the next picture.

    Time is taken from the world, as its generation over its `pace` in steps a second, so that a paused world stands
    still. Discrete cells are not dithered.
    """
    height, width = greys.shape
    coarseness = max(1, round(height / SCREEN_LINES))
    levels = _grey_levels(greys[::coarseness, ::coarseness])
    persistence = None
    if monitor in ("cga", "ega"):
        numbers = cga_colours(palette) if monitor == "cga" else ega_colours(palette)
        thresholds = NO_DITHER if is_discrete else _dither_thresholds(*levels.shape)
        pixels = _look_up(pack(EGA[list(numbers)]), levels, thresholds)
    elif monitor == "vga":
        period = max(1, round(VGA_CYCLE_SECONDS * pace))
        phase = generation % period * VGA_CYCLE_PHASES // period
        pixels = _look_up(_vga_cycle(palette)[phase], levels)
    elif monitor == "text":
        # A picture that is already small is taken to be of half blocks, two to a character.
        character_height = 2 if coarseness == 1 else len(levels) // TEXT_ROWS
        pixels = _as_shade_characters(levels, palette, is_discrete, character_height)
    else:
        persistence = Persistence(_add_fading_light(levels, last, generation, pace), generation)
        row_brightness = np.resize(np.array([1, SCANLINE_BRIGHTNESS], np.float32), len(levels))
        pixels = _look_up(_phosphor_colours(monitor), persistence.levels * row_brightness[:, None])
    if coarseness > 1:
        pixels = pixels.repeat(coarseness, axis=0).repeat(coarseness, axis=1)
    return pixels[:height, :width], persistence


def _grey_levels(greys: Array) -> Array:
    """Give each pixel's brightness from 0 to 1, with the backdrop counting as black."""
    black = BACKDROP & 0xFF  # Blue is its brightest channel.
    return np.asarray((np.maximum(unpack(greys)[..., 0], black) - black) / np.float32(255 - black))


def _look_up(table: Array, levels: Array, thresholds: Array | float = NO_DITHER) -> Array:
    """Colour levels from 0 to 1 by a table that goes from dark to light."""
    return np.asarray(table.take((levels * np.float32(len(table) - 1) + thresholds).astype(np.intp)))


@lru_cache(maxsize=4)
def _dither_thresholds(height: int, width: int) -> Array:
    side = len(BAYER)
    return np.asarray(BAYER[np.ix_(np.arange(height) % side, np.arange(width) % side)], np.float32)


def _colours_along(palette: str, along: Array) -> Array:
    return gradient("vga" if has_anchors(palette) else palette, along)


@lru_cache(maxsize=32)
def ega_colours(palette: str) -> tuple[int, ...]:
    """Number the EGA colours that stand for a palette: black, and then those that the palette passes nearest to."""
    samples = _colours_along(palette, np.linspace(0.2, 1, 9))  # The darkest fifth is left to black.
    wanted = to_oklab(samples) * [1, CHROMA_BOOST, CHROMA_BOOST]
    available = to_oklab(EGA) * [1, CHROMA_WEIGHT, CHROMA_WEIGHT]
    distances = np.linalg.norm(wanted[:, None] - available, axis=-1)
    distances[:, EGA_GREYS] = np.inf
    without_repeats = [int(colour) for colour, _ in groupby(distances.argmin(axis=1))]
    return (0, *without_repeats)


@lru_cache(maxsize=32)
def cga_colours(palette: str) -> tuple[int, ...]:
    """Choose CGA's cool or warm colours, by whether the palette is bluish a little below its middle."""
    ((red, green, blue),) = _colours_along(palette, np.array([0.4])).tolist()
    return CGA_COOL if 2 * blue > red + green else CGA_WARM


@lru_cache(maxsize=32)
def _vga_cycle(palette: str) -> Array:
    """Make the colours of palette cycling, indexed [phase, level]. They flow through the levels as the phase grows."""
    phase = np.linspace(0, 1, VGA_CYCLE_PHASES + 1)[:, None]
    level = np.linspace(0, 1, VGA_MAX_LEVEL + 1)[None, :]
    # The levels go up and down the brightest three quarters of the palette, one and a half times.
    there_and_back = np.abs(2 * ((1.5 * level - phase) % 1) - 1)
    along = 1 - 0.75 * there_and_back
    brightness = np.minimum(1, 4 * level)  # The lowest quarter of the levels fades to black, whatever the phase.
    colours = _colours_along(palette, along.ravel()).reshape(*along.shape, 3) * brightness[..., None]
    return pack(np.rint(colours * (VGA_MAX_LEVEL / 255)) * 255 // VGA_MAX_LEVEL)


def shade_character_colour(paper: Array, ink: Array, coverage: Array) -> Array:
    """Give the colour that a shade character has from a distance. `paper` and `ink` are numbers of EGA colours."""
    share = coverage[..., None]
    return pack(from_linear(linear(EGA[paper]) * (1 - share) + linear(EGA[ink]) * share))


@lru_cache(maxsize=32)
def _shade_character_colours(palette: str) -> Array:
    """List a palette's EGA colours, with the shade characters that lead from each to the next."""
    numbers = np.array(ega_colours(palette))
    between = shade_character_colour(numbers[:-1, None], numbers[1:, None], np.array(COVERAGES))
    return np.append(between, pack(EGA[numbers[-1]]))


def _as_shade_characters(levels: Array, palette: str, is_discrete: bool, character_height: int) -> Array:
    """Draw levels as text mode would, in blocks that are twice as high as they are wide."""
    character_width = character_height // 2
    middle_columns = levels[:, character_width // 2 :: character_width]
    top_rows = np.arange(0, len(levels), character_height)
    if is_discrete:  # A live cell in any row lights its character.
        characters = np.maximum.reduceat(middle_columns, top_rows)
    else:
        characters = middle_columns[np.minimum(top_rows + character_height // 2, len(levels) - 1)]
    characters = np.pad(characters, ((0, 0), (0, 1)), "edge")  # For a last character that is cut short.
    colours = _look_up(_shade_character_colours(palette), characters)
    return colours.repeat(character_height, axis=0).repeat(character_width, axis=1)


@lru_cache(maxsize=2)
def _phosphor_colours(name: str) -> Array:
    """Make the shades of the `green` or `amber` monitor. The power lifts the dim ones."""
    return pack(gradient(name, np.linspace(0, 1, PHOSPHOR_SHADES) ** 0.8))


def _add_fading_light(levels: Array, last: Persistence | None, generation: int, pace: float) -> Array:
    """Brighten new levels by what is left on the phosphor from the last picture."""
    if not last or last.levels.shape != levels.shape:
        return levels
    steps = generation - last.generation
    if not 0 <= steps < MAX_PHOSPHOR_SECONDS * pace:
        return levels
    return np.asarray(np.maximum(levels, last.levels * 0.5 ** (steps / pace / PHOSPHOR_HALF_LIFE_SECONDS)))
