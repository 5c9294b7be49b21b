"""Plain statements of rules, to check tca against."""

from collections import Counter


def life(cells, steps, births=(3,), survivals=(2, 3)):
    """`cells` is a set of (x, y), on an endless plane."""
    for _ in range(steps):
        around = Counter((x + a, y + b) for x, y in cells for a in (-1, 0, 1) for b in (-1, 0, 1) if a or b)
        cells = {cell for cell, count in around.items() if count in (survivals if cell in cells else births)}
    return cells


def live(world):
    """The live cells of a 2D discrete world, as such a set."""
    (left, top), cells = world.bounds.origin, world.region(world.bounds)
    return {(left + x, top + y) for y, x in zip(*(axis.tolist() for axis in cells.nonzero()), strict=True)}
