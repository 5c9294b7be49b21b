"""Measurements of a world's behaviour."""

import numpy as np

from tca.sim.arrays import Array


def has_stripes(rows: Array, reach: int, period: int = 15) -> bool:
    """Capow's stripe test: whether the last row is constant, or a recent one rotated no faster than light."""
    last = rows[-1]
    inner = last[reach:-reach] if len(last) > 2 * reach else last
    if (inner == inner[0]).all():
        return True
    around = np.lib.stride_tricks.sliding_window_view(np.concatenate([last, last]), len(last))
    for back in range(1, min(period, len(rows) - 1) + 1):
        shifts = np.arange(-reach * back, reach * back + 1) % len(last)
        if (around[shifts] == rows[-1 - back]).all(axis=1).any():
            return True
    return False
