"""The arithmetic of periods and speeds."""

import math

import numpy as np

from tca.sim.arrays import Array

QUICK_CHECKS = 16
"""The number of latest generations at which all periods are checked at once. Few survive to be checked in full."""
MIN_REPEATS = 3
"""The number of whole periods over which growth must be steady to count."""


def divisors(number: int) -> list[int]:
    """List the divisors of a number in order, from 1 to the number itself."""
    small = [divisor for divisor in range(1, math.isqrt(number) + 1) if number % divisor == 0]
    large = [number // divisor for divisor in small]
    return sorted({*small, *large})


def speed_of(displacement: tuple[int, ...], period: int) -> str:
    """Write a speed as the Life community does, such as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6`."""
    common = math.gcd(period, *displacement)
    distances = sorted((abs(distance) // common for distance in displacement if distance), reverse=True)
    fraction = "c" if period == common else f"c/{period // common}"
    is_oblique = distances[0] != distances[-1]
    if is_oblique:
        return f"({','.join(map(str, distances))}){fraction}"
    multiple = str(distances[0]) if distances[0] > 1 else ""
    direction = "diagonal" if len(distances) > 1 else "orthogonal"
    return f"{multiple}{fraction} {direction}"


def find_steady_growth(populations: Array) -> tuple[int, int] | None:
    """Find the shortest period with which the later half of some populations grows evenly, if there is one.

    Growth is even, or *steady*, if from any generation the next period adds as much as the last did. Return that
    period and the mean number of cells that it adds, which is 0 if the population only oscillates. For example,
    5, 7, 6, 8, 7, 9, ... gives (2, 1).
    """
    later = populations[len(populations) // 2 :]
    periods = np.arange(1, (len(later) - 1) // MIN_REPEATS + 1)
    for back in range(1, min(len(periods), QUICK_CHECKS) + 1):
        one_period_ago = later[-back - periods]
        two_periods_ago = later[-back - 2 * periods]
        periods = periods[later[-back] - one_period_ago == one_period_ago - two_periods_ago]
    for period in periods.tolist():
        gains = later[period:] - later[:-period]
        if (gains[period:] == gains[:-period]).all():
            return period, round(gains[-period:].mean())
    return None
