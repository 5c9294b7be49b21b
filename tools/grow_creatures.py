"""Grows the built-in creatures of Lenia from seeded noise, under the parameters in Bert Chan's catalogues.

`python -m tools.grow_creatures FILE SECONDS PANE...` tries seeds under each of those entries of a catalogue, and
prints the first creature that lives under each. It reads only their parameters, never their cells.
"""

import json
import sys
import time
from dataclasses import replace

import numpy as np

from tca import formats
from tca.sim.continuous.lenia.creature import Creature
from tca.sim.continuous.lenia.entries import params_of
from tca.sim.world import Size

RADIUS, SIDE, TIME = 13, 72, 60


def is_creature(world):
    """Something is alive, and it has stayed in one small place."""
    cells = Creature.cut_from(world.present, RADIUS).cells
    return cells.sum() > RADIUS and max(cells.shape) < 0.85 * SIDE


def grown(recipe, seed):
    """The world and the cells that its creature moves in a unit of time, or None if it dies or spreads."""
    world = replace(recipe, seed=seed).create()
    for _ in range(TIME // 3):
        before = np.array(world.middle)
        world.step(round(3 * recipe.values["steps"]))
        if not is_creature(world):
            return None
    return world, np.hypot(*((world.middle - before + SIDE // 2) % SIDE - SIDE // 2)) / 3


def main(path, seconds, *panes):
    entries = formats.load(path).entries
    for pane in map(int, panes):
        published, deadline, seed = entries[pane - 1].open().recipes[0], time.monotonic() + float(seconds), 0
        recipe = replace(published, origin=None, size=Size(SIDE, SIDE)).with_values({"radius": RADIUS, "count": 1})
        while time.monotonic() < deadline:
            if (found := grown(recipe, seed := seed + 1)) and found[1] > 0.6:
                cells = Creature.cut_from(found[0].present, RADIUS).texts
                entry = {"after": published.name, "seed": seed, "params": params_of(recipe.rule, recipe.values)}
                print(json.dumps(entry | {"cells": cells}), flush=True)
                break


if __name__ == "__main__":
    main(*sys.argv[1:])
