"""Palettes: 1,024 colours for a continuous value, or one for each discrete state.

A palette is named by text, so that recipes stay plain data:

- a name from `GRADIENTS`, or `random:SEED`, is a smooth *gradient*;
- `capow:SEED`, or a list such as `#102040 #ffcc00`, is a set of *anchors*: unrelated colours, as in Capow, which is
  Rudy Rucker's program for continuous automata.

A *ramp* is the table of 1,024 colours that is made from a palette. It is cut into equal *bands*. With a gradient, the
first band goes up it, the second comes back down, and so on. With anchors, each band blends from one to the next.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tca.render.colour import from_hex, from_oklab, oklab_of_hues, pack, to_oklab
from tca.sim.arrays import Array, Random, new_seed, random_from
from tca.sim.names import match, slug
from tca.sim.parameters import Choice

ENTRIES = 1024
"""The colours in a ramp, which is the table by which continuous values are coloured."""
MAX_ANCHORS = 512
USUAL_ANCHOR_BANDS = 16
PLAIN_BANDS = 2
"""The `bands` setting counts the ends of the bands, so at 2 a ramp goes once through its gradient."""
CLAMPED_LOW = (0, 0, 128)
CLAMPED_HIGH = (128, 0, 0)
"""Capow marks the cells at the two ends of the range in dark blue and dark red."""
LIVE_SHADE = 0.8
"""How far up a gradient the live cells of a rule with two states are."""
FIRST_STATE_SHADE = 0.92
LAST_STATE_SHADE = 0.36
"""With more states, the live ones darken evenly from the first of these shades to the second."""

GRADIENTS = {
    "aurora": "070b24 14286b 0f7d92 2fd39a c9f98a fffde6",
    "dusk": "0b0a2a 2c2373 7c3a9c d95b8f fba06b fff0b8",
    "ember": "080308 480b2e a3192b ea5a14 fcb32b fff7cf",
    "glacier": "050a18 102c57 2a65a6 6fb1dd c8ecf6 ffffff",
    "lagoon": "03141f 06405a 0a7f8c 35bfae b4ecc6 fff6d6",
    "moss": "07120c 16391f 3f7429 93ad3a e2d672 fdf8dc",
    "neon": "090618 3a17b8 c318d6 ff4f8b ffc53d 8dfff0",
    "orchid": "0f0620 3d1368 8a25a8 e152b5 fba6d0 fff0f5",
    "savanna": "140a06 46200f 94501c d6953f f3d28b fff6e0",
    "sunset": "120a33 531b6e b32a64 f0543f ffa53a ffe98f",
    "tide": "10306e 3d8fd1 d9f0f2 fbe3b0 e8793a 8f1630",
    "amber": "0a0400 4a2400 a85f00 ffb000 ffe2a0",
    "green": "000a02 04401a 12a038 33ff66 ccffd6",
    "cga": "000000 ff55ff 55ffff ffffff",
    "cga-warm": "000000 ff5555 55ff55 ffff55",
    "ega": "000000 0000aa aa00aa aa0000 aa5500 ff5555 ffff55 55ff55 55ffff ffffff",
    "vga": "000041 0000ff 7d00ff ff00ff ff007d ff0000 ff7d00 ffff00 00ff00 00ffff",
    "mono": "000000 ffffff",
}
"""The named gradients, each as colours that are evenly spaced from its low end to its high end."""
STEPPED = ("cga", "cga-warm", "ega")
"""The gradients that jump from colour to colour, since those monitors had none in between."""
RETRO_GRADIENTS = (*STEPPED, "vga", "amber", "green")
"""The gradients that imitate old monitors."""

CAPOW_STATES = (
    "000000 0000ff 00ff00 00ffff ff0000 ff00ff ffff00 646464 282828 6464ff 64ff64 64ffff ff6464 ff64ff ffff64 ffffff"
)
"""The colours that Capow gives to 16 discrete states."""

_SEEDED = re.compile(r"(random|capow)(?::(\d{1,10}))?")
_LISTED = re.compile(rf"(#[0-9a-f]{{6}}[ ,]*){{2,{MAX_ANCHORS}}}")


@dataclass(frozen=True)
class PaletteChoice(Choice):
    """The parameter that names a palette. Besides its options, it takes a seed or a list of colours."""

    def parse(self, value: object) -> str:
        text = str(value).strip().casefold()
        if _SEEDED.fullmatch(text) or _LISTED.fullmatch(text):
            return text
        return match(slug(text), self.options, "palette")

    def may_keep(self, value: object) -> bool:
        return True

    def describe(self) -> str:
        return f"{', '.join(GRADIENTS)}, random:SEED, capow:SEED, or colours such as '#102040 #ffcc00'"

    def show(self, value: str) -> str:
        return "own anchors" if value.startswith("#") else value.partition(":")[0]


PALETTE = PaletteChoice(
    "aurora",
    (*GRADIENTS, "random", "capow"),
    help="A named gradient, a random one, or random colours as in Capow",
)


def has_anchors(palette: str) -> bool:
    """Tell whether a palette is a list of unrelated colours, as Capow's are, and not a gradient from dark to light."""
    return palette.startswith(("capow", "#"))


def usual_bands(palette: str) -> int:
    return min(USUAL_ANCHOR_BANDS, len(_anchors(palette))) if has_anchors(palette) else PLAIN_BANDS


def another_palette(palette: str, rng: Random) -> str:
    """Choose a random palette of the same kind."""
    kind = "capow" if has_anchors(palette) else "random"
    return f"{kind}:{new_seed(rng)}"


def _rng_of(palette: str) -> Random:
    _, _, seed = palette.partition(":")
    return random_from(int(seed or 0))


def _anchors(palette: str) -> Array:
    if palette.startswith("#"):
        return from_hex(palette)
    anchors = _rng_of(palette).integers(255, size=(MAX_ANCHORS, 3))
    is_black = ~anchors.any(axis=1)
    anchors[is_black] = 1
    return anchors


def _random_stops(rng: Random) -> Array:
    """Draw a gradient's colours, in Oklab. They go from dark to light as the hue turns, which reads as depth."""
    along = np.linspace(0, 1, 9)
    # Dark yellows are mud and light blues are chalk, so start among the cool hues and end warm. Hues are in degrees.
    first_hue = rng.uniform(190, 380)
    last_hue = rng.uniform(30, 190)
    starts_purple = first_hue > 290
    chance_of_passing_red = 0.85 if starts_purple else 0.35
    if rng.random() < chance_of_passing_red:
        last_hue += 360
    hues = np.radians(first_hue + (last_hue - first_hue) * along ** rng.uniform(0.8, 1.4))
    chroma = 0.035 + rng.uniform(0.1, 0.17) * np.sin(np.pi * along) ** 0.7  # Vivid in the middle, and pale at the ends.
    lightness = 0.15 + 0.81 * along
    return oklab_of_hues(lightness, chroma, hues)


def gradient(palette: str, along: Array) -> Array:
    """Give a row of red, green and blue for each place along a gradient, from 0 to 1."""
    if palette == "mono":  # This is even in sRGB, so that a grey can be read back as its level.
        greys = np.floor(255 * along + 1e-9)
        return np.repeat(greys[:, None], 3, axis=1)
    if palette in STEPPED:
        colours = from_hex(GRADIENTS[palette])
        return np.asarray(colours[np.minimum(along * len(colours), len(colours) - 1).astype(int)])
    stops = to_oklab(from_hex(GRADIENTS[palette])) if palette in GRADIENTS else _random_stops(_rng_of(palette))
    places = np.linspace(0, 1, len(stops))
    return from_oklab(np.stack([np.interp(along, places, channel) for channel in stops.T], axis=1))


@lru_cache(maxsize=64)
def ramp(palette: str, bands: int) -> Array:
    """Make the `ENTRIES` colours of a continuous value, from the lowest value to the highest.

    `bands` counts the ends of the bands, so it is one more than their number.
    """
    band_width = (ENTRIES - 1) // (bands - 1)
    entries = np.minimum(np.arange(ENTRIES), band_width * (bands - 1))  # Any left over repeat the last colour.
    band, within = np.divmod(entries, band_width)
    if has_anchors(palette):
        anchors = np.resize(_anchors(palette), (MAX_ANCHORS + 1, 3)).astype(int)
        colours = anchors[band] + (anchors[band + 1] - anchors[band]) * within[:, None] // band_width
        colours[0] = CLAMPED_LOW
        colours[-1] = CLAMPED_HIGH
    else:
        goes_back = band % 2 == 1
        colours = gradient(palette, np.where(goes_back, 1 - within / band_width, within / band_width))
        if palette == "mono":
            colours[-1] = 255
    return pack(colours)


def plain_ramp(palette: str) -> Array:
    """Give the ramp that goes just once through a gradient. Of a palette of anchors, it uses the first two."""
    return ramp(palette, PLAIN_BANDS)


@lru_cache(maxsize=64)
def state_colours(palette: str, states: int) -> Array:
    """Make the colours of discrete states. State 0 gets the low end. A palette of anchors uses Capow's own colours."""
    if has_anchors(palette):
        colours = from_hex(CAPOW_STATES)
        white = len(colours) - 1
        live = [white] if states == 2 else [1 + index % white for index in range(states - 1)]
        return pack(colours[[0, *live]])
    live_shades = np.linspace(LIVE_SHADE if states == 2 else FIRST_STATE_SHADE, LAST_STATE_SHADE, states - 1)
    return pack(gradient(palette, np.array([0, *live_shades])))
