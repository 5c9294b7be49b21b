"""Chooses the palette of a sixel image, which may have only so many colours."""

import numpy as np

from tca.render.colour import unpack
from tca.sim.arrays import Array

KEY_COUNT = 1 << 18
"""A colour's *key* is the top six bits of each channel. Colours with the same key are taken to be the same."""
COARSE_KEY_BITS = 0o76_76_76
"""The bits of a key without the last of each channel."""
COLOURS_PER_COMMON_COLOUR = 8
"""One in so many of a palette's places goes to the picture's commonest colours."""
MAX_CANDIDATES_PER_PLACE = 4
"""With more colours than this for each place in the palette, the candidates are thinned out first."""


def index_colours(pixels: Array, max_colours: int) -> tuple[Array, Array]:
    """Return a palette of at most so many colours, and each pixel's index in it. Most pictures have no more anyway."""
    keys = (((pixels >> 6) & 0o77_00_00) | ((pixels >> 4) & 0o77_00) | ((pixels >> 2) & 0o77)).astype(np.intp)
    colours_by_key = np.full(KEY_COUNT, -1, np.int32)
    colours_by_key[keys] = pixels
    used_keys = np.flatnonzero(colours_by_key >= 0)
    used_colours = colours_by_key[used_keys]
    indices_by_key = np.zeros(KEY_COUNT, np.uint8)
    if len(used_keys) <= max_colours:
        indices_by_key[used_keys] = np.arange(len(used_keys))
        return used_colours, indices_by_key.take(keys)

    # The commonest colours are kept as they are, since a shift in the background would be plain to see.
    frequencies = np.bincount(keys.ravel())[used_keys]
    commonest = np.argsort(-frequencies, kind="stable")[: max_colours // COLOURS_PER_COMMON_COLOUR]
    rgb = unpack(used_colours).astype(np.float32)
    chosen = _add_farthest_colours(rgb, used_keys, commonest.tolist(), max_colours)
    # These are the squared distances, less a term that is the same for all of a colour's candidates.
    distances = np.square(rgb[chosen]).sum(axis=1) - rgb @ (2 * rgb[chosen].T)
    indices_by_key[used_keys] = distances.argmin(axis=1)
    return used_colours[chosen], indices_by_key.take(keys)


def _add_farthest_colours(rgb: Array, keys: Array, chosen: list[int], max_colours: int) -> list[int]:
    """Keep adding the index of the colour that is farthest from all those chosen, until there are so many."""
    candidates: Array = np.arange(len(keys))
    if len(keys) > MAX_CANDIDATES_PER_PLACE * max_colours:
        # Of colours that differ only in the last bit of each channel, one is enough to choose from.
        by_coarse_key = np.full(KEY_COUNT, -1, np.int32)
        by_coarse_key[keys & COARSE_KEY_BITS] = candidates
        candidates = by_coarse_key[by_coarse_key >= 0]

    # |a - b|² is -2a·b + |a|² + |b|², so a row of `points` times `terms` gives its squared distance to each candidate.
    squares = np.square(rgb).sum(axis=1)
    points = np.column_stack([rgb, squares, np.ones(len(rgb), np.float32)])
    terms = np.vstack([-2 * rgb[candidates].T, np.ones(len(candidates), np.float32), squares[candidates]])
    distances_to_chosen = (points[chosen] @ terms).min(axis=0, initial=np.inf)
    while len(chosen) < max_colours:
        farthest = distances_to_chosen.argmax()
        if distances_to_chosen[farthest] <= 0:
            break
        chosen.append(candidates[farthest])
        np.minimum(distances_to_chosen, points[chosen[-1]] @ terms, out=distances_to_chosen)
    return chosen
