"""The shapes of Lenia's kernels and of its growth curves.

A *kernel* is the weights of a neighbourhood. It is made of rings of equal width, from the middle out. The weight across
each ring follows a curve, the *core*, times that ring's own *height*.

The order of `CORES` and of `GROWTHS` must not change, since the files of Bert Chan, Lenia's author, choose from them by
number.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from tca.errors import TcaError, excerpt
from tca.sim.arrays import Array, Random
from tca.sim.parameters import Text

CORES: dict[str, Callable[[Array], Array]] = {
    "polynomial": lambda x: (4 * x * (1 - x)) ** 4,
    "exponential": lambda x: np.exp(4 - 1 / np.maximum(x * (1 - x), 1e-9)),
    "step": lambda x: 1.0 * ((x >= 0.25) & (x <= 0.75)),
    "staircase": lambda x: np.where(x < 0.25, 0.5, x <= 0.75),
}
"""The weight across one ring, from its inner edge at 0 to its outer edge at 1."""
GROWTHS = {
    "polynomial": "2*max(0, 1 - (({near} - {mu})*(1/3/{sigma}))^2)^4 - 1",
    "gaussian": "2*bell({near}, {mu}, {sigma}) - 1",
    "step": "2*(abs({near} - {mu}) <= {sigma}) - 1",
}
"""Each growth curve as a formula, from -1 to 1. It peaks where `near`, the kernel's mean, is `mu`."""
MAX_HEIGHTS = 12
"""The most rings in one kernel."""
HEIGHT = r"\d{1,9}(?:/0*[1-9]\d{0,8}|\.\d{1,17})?"
"""Matches a whole number, a fraction whose denominator is not 0, or a decimal."""
HEIGHT_NOTCHES = 12
"""A mutation moves a height in twelfths."""


def parse_heights(rings: str) -> list[float]:
    """Read heights such as `1,1/3`."""
    return [float(Fraction(height)) for height in rings.split(",")]


@dataclass(frozen=True)
class Rings(Text):
    """The parameter that lists the heights of a kernel's rings, from the middle out."""

    def parse(self, value: object) -> str:
        text = "".join(str(value).split())
        if not re.fullmatch(f"{HEIGHT}(,{HEIGHT}){{0,{MAX_HEIGHTS - 1}}}", text) or not any(parse_heights(text)):
            raise TcaError(f"{excerpt(value)} is not {self.describe()}")
        return text

    def describe(self) -> str:
        return f"up to {MAX_HEIGHTS} heights such as 1,1/3, not all 0"

    def mutate(self, value: str, rng: Random, strength: float) -> str:
        """Move each ring but the highest up or down by a notch, with a chance of `strength`."""
        texts = value.split(",")
        heights = parse_heights(value)
        for ring, height in enumerate(heights):
            if height < max(heights) and rng.random() < strength:
                notches = round(HEIGHT_NOTCHES * height) + int(rng.choice((-1, 1)))
                texts[ring] = str(Fraction(max(0, notches), HEIGHT_NOTCHES))
        return ",".join(texts)


@dataclass(frozen=True)
class KernelShape:
    """A function that gives a kernel's weight at each share of its radius, from 0 to 1."""

    heights: tuple[float, ...]
    core: Callable[[Array], Array]

    def __call__(self, places: Array) -> Array:
        ring, within = np.divmod(len(self.heights) * places, 1)
        return np.asarray(np.take(self.heights, ring.astype(int), mode="clip") * self.core(within))
