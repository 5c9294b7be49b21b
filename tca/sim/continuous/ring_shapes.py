"""The shapes of Lenia's kernels and of its growth, in the order of Chan's numbers for them."""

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
GROWTHS = {
    "polynomial": "2*max(0, 1 - (({near} - {mu})*(1/3/{sigma}))^2)^4 - 1",
    "gaussian": "2*bell({near}, {mu}, {sigma}) - 1",
    "step": "2*(abs({near} - {mu}) <= {sigma}) - 1",
}
"""As formulas. Each runs from -1 to 1."""
MAX_HEIGHTS = 12
HEIGHT = r"\d{1,9}(?:/0*[1-9]\d{0,8}|\.\d{1,17})?"


def heights_of(rings: str) -> list[float]:
    return [float(Fraction(height)) for height in rings.split(",")]


@dataclass(frozen=True)
class Rings(Text):
    """Their heights from the middle out."""

    def parse(self, value: object) -> str:
        text = "".join(str(value).split())
        if not re.fullmatch(f"{HEIGHT}(,{HEIGHT}){{0,{MAX_HEIGHTS - 1}}}", text) or not any(heights_of(text)):
            raise TcaError(f"{excerpt(value)} is not {self.describe()}")
        return text

    def describe(self) -> str:
        return f"up to {MAX_HEIGHTS} heights such as 1,1/3, not all 0"

    def mutate(self, value: str, rng: Random, strength: float) -> str:
        """A lower ring may move by a twelfth."""
        heights = value.split(",")
        for place, height in enumerate(heights_of(value)):
            if height < max(heights_of(value)) and rng.random() < strength:
                heights[place] = str(Fraction(max(0, round(12 * height) + int(rng.choice((-1, 1)))), 12))
        return ",".join(heights)


@dataclass(frozen=True)
class KernelShape:
    """A kernel's weight at each share of its radius."""

    heights: tuple[float, ...]
    core: Callable[[Array], Array]

    def __call__(self, places: Array) -> Array:
        ring, within = np.divmod(len(self.heights) * places, 1)
        return np.asarray(np.take(self.heights, ring.astype(int), mode="clip") * self.core(within))
