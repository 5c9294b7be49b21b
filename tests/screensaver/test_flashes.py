"""The frames that the player sends are read back by pyte, on a simulated clock."""

import time

import numpy as np
import pyte
import pytest

from screensaver.player import Player
from screensaver.show import Show
from tca.experiment import pace
from tca.render.depth import Depth
from tca.render.pacing import Pacer
from tca.rules import Cell, Values, rule
from tca.scenes.director import Director
from tca.scenes.settings import RANDOMIZE, SAVER
from tca.settings import with_settings
from tca.sim import catalog
from tca.sim.parameters import defaults
from tca.sim.recipe import Recipe
from tca.sim.world import Size
from tests.flashes import luminances, most_flashes_in_a_second
from tests.terminal import pixels_of


class Recorder:
    """Stands in for the console, and for the clock."""

    size, is_over, is_sending, is_blank = Size(48, 24), False, False, True

    def __init__(self, depth):
        self.pacer, self.now, self.frames = Pacer(depth), 1.0, []
        self.screen = pyte.Screen(48, 12)

    def wait(self, seconds):
        self.now += seconds + 1e-6

    def write(self, data):
        pyte.ByteStream(self.screen).feed(data)
        self.frames.append((self.now, luminances(pixels_of(self.screen, 0, 0, 48, 12))))


@rule("strobe", start="one")
def strobe(u: Cell, p: Values):
    return -u.c


def flashes(monkeypatch, name, settings, depth, guard):
    recipe = with_settings(
        Recipe.of(strobe) if name == "strobe" else catalog.recipe_for(name, 1),
        {"palette": "mono", "range": "full", **settings},
    )
    saver = defaults(SAVER) | {"fps": 30, "flash_guard": guard, "title_card": False, "cycle_colours": False}
    rng, console = np.random.default_rng(0), Recorder(depth)
    show = Show(Director(defaults(RANDOMIZE) | {"interval": 600}, rng), saver, rng, lambda rng: recipe)
    monkeypatch.setattr("screensaver.player.monotonic", lambda: console.now)
    monkeypatch.setattr(pace, "time", type("Clock", (), {"monotonic": lambda: console.now}))
    while show.picture(console.size, 0) is None:
        time.sleep(0.01)
    Player(console, show, saver).play(4)
    assert len(console.frames) > 12
    return most_flashes_in_a_second(*zip(*console.frames, strict=True))


@pytest.mark.parametrize("depth", [Depth.TRUE, Depth.INDEXED])
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("boing", {"pace": 90, "head_start": 100}),
        ("hodge", {"pace": 45, "head_start": 0, "range": "full", "bottom": 1, "stimulus_1": 0.1}),
        ("heat-2d", {"pace": 30, "start": "zero", "increment": 9}),
        ("strobe", {"pace": 15, "palette": "#000000 #c0c0c0", "detail": 0}),
    ],
    ids=["boing", "hodge", "heat", "a small area"],
)
def test_a_rule_that_strobes_is_held_to_three_flashes(monkeypatch, name, settings, depth):
    assert flashes(monkeypatch, name, settings, depth, guard=False) > 3
    monkeypatch.undo()
    assert flashes(monkeypatch, name, settings, depth, guard=True) <= 3
