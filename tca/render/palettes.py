"""Palettes: 1,024 colours for a continuous value, or one for each discrete state.

A palette is named by text, so that recipes stay plain data:

- a name from `GRADIENTS`, or `random:SEED`, is a gradient that each band sweeps, there and back;
- `capow:SEED`, or a list such as `#102040 #ffcc00`, is Capow's anchors, with a ramp from each to the next.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tca.render.colour import from_hex, from_oklab, pack, to_oklab
from tca.sim.arrays import Array, Random, new_seed, random_from
from tca.sim.names import match, slug
from tca.sim.parameters import Choice

ENTRIES = 1024
ANCHORS = 512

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
STEPPED = ("cga", "cga-warm", "ega")
"""These had no colours in between."""
PERIOD = (*STEPPED, "vga", "amber", "green")

CAPOW_STATES = (
    "000000 0000ff 00ff00 00ffff ff0000 ff00ff ffff00 646464 282828 6464ff 64ff64 64ffff ff6464 ff64ff ffff64 ffffff"
)

_SEEDED = re.compile(r"(random|capow)(?::(\d{1,10}))?")
_LISTED = re.compile(rf"(#[0-9a-f]{{6}}[ ,]*){{2,{ANCHORS}}}")


@dataclass(frozen=True)
class PaletteChoice(Choice):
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
    return palette.startswith(("capow", "#"))


def usual_bands(palette: str) -> int:
    return min(16, len(_anchors(palette))) if has_anchors(palette) else 2


def another_palette(palette: str, rng: Random) -> str:
    """A random palette of the same kind."""
    return f"{'capow' if has_anchors(palette) else 'random'}:{new_seed(rng)}"


def _seeded(palette: str) -> Random:
    return random_from(int(palette.partition(":")[2] or 0))


def _anchors(palette: str) -> Array:
    if palette.startswith("#"):
        return from_hex(palette)
    anchors = _seeded(palette).integers(255, size=(ANCHORS, 3))
    anchors[~anchors.any(axis=1)] = 1
    return anchors


def _random_stops(rng: Random) -> Array:
    """Dark to light while the hue turns, which is what makes a gradient read as depth."""
    along = np.linspace(0, 1, 9)
    # Dark yellows are mud and light blues are chalk, so start among the cool hues and end warm.
    first, last = rng.uniform(190, 380), rng.uniform(30, 190)
    turn = last + (360 if rng.random() < (0.85 if first > 290 else 0.35) else 0) - first
    hue = np.radians(first + turn * along ** rng.uniform(0.8, 1.4))
    chroma = 0.035 + rng.uniform(0.1, 0.17) * np.sin(np.pi * along) ** 0.7
    return np.stack([0.15 + 0.81 * along, chroma * np.cos(hue), chroma * np.sin(hue)], axis=1)


def gradient(palette: str, along: Array) -> Array:
    """Red, green and blue at each of `along`, from 0 to 1."""
    if palette == "mono":
        return np.repeat(np.floor(255 * along + 1e-9)[:, None], 3, axis=1)
    if palette in STEPPED:
        colours = from_hex(GRADIENTS[palette])
        return np.asarray(colours[np.minimum(along * len(colours), len(colours) - 1).astype(int)])
    stops = to_oklab(from_hex(GRADIENTS[palette])) if palette in GRADIENTS else _random_stops(_seeded(palette))
    places = np.linspace(0, 1, len(stops))
    return from_oklab(np.stack([np.interp(along, places, channel) for channel in stops.T], axis=1))


@lru_cache(maxsize=64)
def ramp(palette: str, bands: int) -> Array:
    """The colours of a continuous value, lowest first."""
    width = (ENTRIES - 1) // (bands - 1)
    band, within = np.divmod(np.minimum(np.arange(ENTRIES), width * (bands - 1)), width)
    if has_anchors(palette):
        anchors = np.resize(_anchors(palette), (ANCHORS + 1, 3)).astype(int)
        colours = anchors[band] + (anchors[band + 1] - anchors[band]) * within[:, None] // width
        colours[[0, -1]] = (0, 0, 128), (128, 0, 0)
    else:
        colours = gradient(palette, np.where(band % 2, 1 - within / width, within / width))
        if palette == "mono":
            colours[-1] = 255
    return pack(colours)


@lru_cache(maxsize=64)
def state_colours(palette: str, states: int) -> Array:
    """The colours of discrete states. State 0 is the darkest, and state 1 the brightest."""
    if has_anchors(palette):
        colours = from_hex(CAPOW_STATES)
        return pack(colours[[0, 15]] if states == 2 else colours[[0, *(np.arange(states - 1) % 15 + 1)]])
    return pack(gradient(palette, np.array([0, *np.linspace(0.8 if states == 2 else 0.92, 0.36, states - 1)])))
