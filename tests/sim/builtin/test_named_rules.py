"""Every rule that has a name shows something on a small terminal. `make conformance` tries 20 seeds of each."""

import os

import numpy as np
import pytest

from tca.experiment.playback import Playback
from tca.render.views import draw
from tca.sim import catalog
from tca.sim.known_rules import ALIASES, KNOWN
from tca.sim.recipe import world_size
from tca.sim.resolver import resolve
from tca.sim.world import Size

pytestmark = pytest.mark.sweep

PANE = Size(80, 44)
NAMES = list(dict.fromkeys([*catalog.presets(), *catalog.rules(), *KNOWN, *ALIASES]))
FRAIL = ["waffle", "globe", "bugsmovie", "smoothlife", "lenia", "standard", "morley", "vote", "stains"]
MIN_SHARE = 0.01
"""The share of the picture that must differ from its background. One whole creature of Lenia is a little more."""


@pytest.mark.parametrize("name", NAMES if os.environ.get("TCA_CONFORMANCE") else FRAIL)
def test_it_is_alive_and_in_view_for_its_first_ten_seconds(name):
    for seed in range(20):
        recipe = resolve(name, seed).sized(world_size(PANE))
        world, playback = recipe.create(), Playback.of(recipe)
        world.step(playback.head_start)
        for seconds in (2, 8):
            world.step(round(seconds * playback.pace))
            counts = np.unique(draw(world, PANE).pixels, return_counts=True)[1]
            assert counts.sum() - counts.max() >= MIN_SHARE * counts.sum(), (
                f"seed {seed} is blank at {world.generation}"
            )
