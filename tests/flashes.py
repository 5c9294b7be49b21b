"""Counts flashes as WCAG 2.3.1 defines them, apart from tca's own guard."""

import numpy as np


def luminances(pixels):
    """The mean of every window that is a sixth of the screen each way."""
    channels = np.stack([pixels >> 16 & 255, pixels >> 8 & 255, pixels & 255], axis=-1) / 255
    light = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    window = [side // 6 for side in pixels.shape]
    return np.lib.stride_tricks.sliding_window_view(light @ [0.2126, 0.7152, 0.0722], window).mean(axis=(2, 3)).ravel()


def most_flashes_in_a_second(times, frames):
    """In any one window. `frames` holds the `luminances` at each time."""
    low, high, direction, changes = frames[0], frames[0], np.zeros(len(frames[0])), []
    for values in frames:
        low, high = np.minimum(low, values), np.maximum(high, values)
        rises, falls = (values - low >= 0.1) & (direction <= 0), (high - values >= 0.1) & (direction >= 0)
        changes.append(changed := rises | falls)
        direction = np.where(changed, np.where(rises, 1, -1), direction)
        low, high = np.where(changed, values, low), np.where(changed, values, high)
    times, changes = np.array(times), np.array(changes)
    return max(changes[(start <= times) & (times < start + 1)].sum(axis=0).max() for start in times) / 2
