"""The arithmetic of periods and speeds."""

import math

import numpy as np

from tca.sim.arrays import Array

QUICK_CHECKS = 16
"""Generations at which every period is checked, before those that are left are checked at all of them."""


def divisors(number: int) -> list[int]:
    low = [each for each in range(1, math.isqrt(number) + 1) if number % each == 0]
    return sorted({*low, *(number // each for each in low)})


def speed_of(displacement: tuple[int, ...], period: int) -> str:
    """As in `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6`."""
    common = math.gcd(period, *displacement)
    ways = sorted((abs(way) // common for way in displacement if way), reverse=True)
    fraction = "c" if period == common else f"c/{period // common}"
    if ways[0] != ways[-1]:
        return f"({','.join(map(str, ways))}){fraction}"
    return f"{ways[0] if ways[0] > 1 else ''}{fraction} {'diagonal' if ways[1:] else 'orthogonal'}"


def steady_growth(populations: Array) -> tuple[int, int] | None:
    """A period with which the later half of the populations grow evenly, and the cells that each period adds."""
    later = populations[len(populations) // 2 :]
    lags = np.arange(1, (len(later) - 1) // 3 + 1)
    for back in range(1, min(len(lags), QUICK_CHECKS) + 1):
        lags = lags[later[-back] - 2 * later[-back - lags] + later[-back - 2 * lags] == 0]
    for lag in lags.tolist():
        gains = later[lag:] - later[:-lag]
        if (gains[lag:] == gains[:-lag]).all():
            return lag, round(gains[-lag:].mean())
    return None
