"""Lenia, stated plainly with complex128 transforms as Chan's own program has it, and with none of tca's code."""

from fractions import Fraction

import numpy as np

CORES = {
    1: lambda x: (4 * x * (1 - x)) ** 4,
    2: lambda x: np.where(x > 0, np.exp(4 - 1 / np.where(x > 0, x * (1 - x), 1)), 0),
    3: lambda x: 1.0 * (abs(x - 0.5) <= 0.25),
    4: lambda x: 1.0 * (abs(x - 0.5) <= 0.25) + 0.5 * (x < 0.25),
}
GROWTHS = {
    1: lambda u, m, s: 2 * np.maximum(0, 1 - (u - m) ** 2 / (9 * s**2)) ** 4 - 1,
    2: lambda u, m, s: 2 * np.exp(-((u - m) ** 2) / (2 * s**2)) - 1,
    3: lambda u, m, s: np.where(abs(u - m) <= s, 1, -1),
}


def stepper(params, shape):
    """A function from cells, indexed [channel, y, x], to those of the next step."""
    y, x = np.ix_(*(np.fft.fftfreq(side, 1 / side) for side in shape))

    def transform(kernel):
        heights = np.array([float(Fraction(height)) for height in kernel["b"].split(",")])
        d = np.hypot(x, y) / (params[0]["R"] * kernel["r"])
        ring = np.minimum(len(heights) * d, len(heights) - 1).astype(int)
        weights = (d < 1) * heights[ring] * CORES[kernel["kn"]](len(heights) * d % 1)
        return np.fft.fftn(weights / weights.sum())

    transforms, grow = list(map(transform, params)), GROWTHS[params[0]["gn"]]

    def step(cells):
        spectra, gains, weights = list(map(np.fft.fftn, cells)), np.zeros(cells.shape), np.zeros((len(cells), 1, 1))
        for kernel, spectrum in zip(params, transforms, strict=True):
            source, target = kernel["c"]
            gains[target] += kernel["h"] * grow(np.fft.ifftn(spectrum * spectra[source]).real, kernel["m"], kernel["s"])
            weights[target] += kernel["h"]
        return np.clip(cells + gains / weights / params[0]["T"], 0, 1)

    return step
