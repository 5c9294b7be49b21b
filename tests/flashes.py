"""Counts flashes as WCAG 2.3.1 defines them, apart from tca's own guard."""

import numpy as np


def luminance(pixels):
    channels = np.stack([pixels >> 16 & 255, pixels >> 8 & 255, pixels & 255], axis=-1) / 255
    light = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return float((light @ [0.2126, 0.7152, 0.0722]).mean())


def most_flashes_in_a_second(times, luminances):
    changes, low, high, rising = [], luminances[0], luminances[0], None
    for time, value in zip(times, luminances, strict=True):
        low, high = min(low, value), max(high, value)
        if (value - low >= 0.1 and rising is not True) or (high - value >= 0.1 and rising is not False):
            changes.append(time)
            rising, low, high = value - low >= 0.1 and rising is not True, value, value
    return max((sum(start <= time < start + 1 for time in changes) / 2 for start in changes), default=0)
