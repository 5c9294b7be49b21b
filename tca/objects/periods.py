"""The arithmetic of periods and speeds."""

import math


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
