"""The shapes of Lenia's kernels and of its growth, in the order of Chan's numbers for them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from tca.errors import TcaError, excerpt
from tca.sim.arrays import Array, Random
from tca.sim.continuous.cell import clamp
from tca.sim.jit.kernels import Kernel, in_float32
from tca.sim.parameters import Text

CORES: dict[str, Callable[[Array], Array]] = {
    "polynomial": lambda x: (4 * x * (1 - x)) ** 4,
    "exponential": lambda x: np.exp(4 - 1 / np.maximum(x * (1 - x), 1e-9)),
    "step": lambda x: 1.0 * ((x >= 0.25) & (x <= 0.75)),
    "staircase": lambda x: np.where(x < 0.25, 0.5, x <= 0.75),
}
GROWTHS = ("polynomial", "gaussian", "step")
MOST_RINGS = 12
HEIGHT = r"\d{1,9}(?:/0*[1-9]\d{0,8}|\.\d{1,17})?"


def heights_of(rings: str) -> list[float]:
    return [float(Fraction(height)) for height in rings.split(",")]


@dataclass(frozen=True)
class Rings(Text):
    """Their heights from the middle out."""

    def parse(self, value: object) -> str:
        text = "".join(str(value).split())
        if not re.fullmatch(f"{HEIGHT}(,{HEIGHT}){{0,{MOST_RINGS - 1}}}", text) or not any(heights_of(text)):
            raise TcaError(f"{excerpt(value)} is not {self.describe()}")
        return text

    def describe(self) -> str:
        return f"up to {MOST_RINGS} heights such as 1,1/3, not all 0"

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

    rings: str
    core: str

    def __call__(self, places: Array) -> Array:
        heights = heights_of(self.rings)
        ring, within = np.divmod(len(heights) * places, 1)
        return np.asarray(np.take(heights, ring.astype(int), mode="clip") * CORES[self.core](within))


def _add_growth(near: Array, shape: int, mu: float, sigma: float, share: float, cells: Array, is_last: bool) -> None:
    """Adds a share of the growth, which is from -1 to 1. The last kernel of a channel also clips it."""
    scale = 1 / sigma
    if shape == 0:
        for i in range(len(cells)):
            away = (near[i] - mu) * scale
            bell = clamp(1 - away * away * (1.0 / 9), 0.0, 1.0)
            cells[i] += share * (2 * (bell * bell) * (bell * bell) - 1)
    elif shape == 1:
        for i in range(len(cells)):
            away = clamp((near[i] - mu) * scale, -8.0, 8.0)
            cells[i] += share * (2 * np.exp(-0.5 * away * away) - 1)
    else:
        for i in range(len(cells)):
            cells[i] += share if abs(near[i] - mu) <= sigma else -share
    for i in range(len(cells) if is_last else 0):
        cells[i] = clamp(cells[i], 0.0, 1.0)


add_growth = Kernel(in_float32(_add_growth))  # type: ignore[arg-type]


def growth_curve(shape: str, mu: float, sigma: float, near: Array) -> Array:
    """For a plot."""
    growth = np.zeros(len(near))
    _add_growth(near, GROWTHS.index(shape), mu, sigma, 1, growth, False)
    return growth
