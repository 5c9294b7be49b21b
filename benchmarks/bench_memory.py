"""One process with no kernel cached: 60 scenes of the screensaver, and then Textual and every rule of the lab"""

import importlib
import os
import tempfile

import psutil

from benchmarks.measure import row
from tca.files.user_resolver import UserResolver
from tca.render.views import draw
from tca.scenes.picker import ScenePicker
from tca.settings.preferences import RANDOMIZE
from tca.sim import catalog
from tca.sim.arrays import random_from
from tca.sim.jit.memory import limit_compiler_memory
from tca.sim.parameters import defaults
from tca.sim.world import Size

SCREEN = Size(120, 72)


def main():
    with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
        limit_compiler_memory()
        picker = ScenePicker(defaults(RANDOMIZE) | {"interval": 0.1}, random_from(1), UserResolver())
        for _ in range(60):
            draw(picker.pick_scene(SCREEN)[0], SCREEN)
        scenes = psutil.Process().memory_info().rss / 2**20
        importlib.import_module("tca.screens.app")
        for recipe in catalog.lively_recipes():
            recipe.create().step()
        row("Resident MB after every rule", psutil.Process().memory_info().rss / 2**20, scenes, "after the scenes")
