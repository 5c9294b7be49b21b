"""The frames that the player sends are read back by pyte, on a simulated clock."""

import time

import numpy as np
import pyte
import pytest

from screensaver.player import Player
from screensaver.sequence import SceneSequence
from tca.experiment import playback
from tca.files.user_resolver import UserResolver
from tca.render.look import with_settings
from tca.render.monitors import RETRO
from tca.rules import Cell, Values, rule
from tca.scenes.picker import ScenePicker
from tca.settings.preferences import RANDOMIZE, SAVER
from tca.sim.parameters import defaults
from tca.sim.recipe import Recipe
from tca.sim.resolver import resolve
from tca.sim.world import Size
from tca.terminal.depth import Depth
from tca.terminal.display import Display
from tca.terminal.flash import FlashGuard
from tca.terminal.scheduler import FrameScheduler
from tests.flashes import luminances, most_flashes_in_a_second
from tests.outside import needs
from tests.terminal.decoding import painted


class Recorder:
    """Stands in for the console, and for the clock."""

    size, is_over, is_sending, needs_repaint = Size(48, 12), False, False, True

    def __init__(self, graphics):
        self.now, self.frames, self.graphics = 1.0, [], graphics
        self.screen = pyte.Screen(48, 12)

    def wait(self, seconds):
        self.now += seconds + 1e-6

    def write(self, data, is_image=False):
        self.frames.append((self.now, luminances(painted(self.graphics, data, self.screen))))


@rule("strobe", start="one")
def strobe(u: Cell, p: Values):
    return -u.c


def flashes(monkeypatch, name, settings, depth, guard, graphics="blocks"):
    recipe = with_settings(
        Recipe.of(strobe) if name == "strobe" else resolve(name, 1),
        {"palette": "mono", "range": "full", **settings},
    )
    saver = defaults(SAVER) | {"cycle_colours": False}
    rng, console, encoder = (
        np.random.default_rng(0),
        Recorder(graphics),
        Display(depth, graphics).encoder(Recorder.size),
    )
    picker = ScenePicker(defaults(RANDOMIZE) | {"interval": 600}, rng, UserResolver())
    show = SceneSequence(picker, saver, rng, encoder, lambda seed, size: recipe)
    monkeypatch.setattr("screensaver.player.monotonic", lambda: console.now)
    monkeypatch.setattr(playback, "time", type("Clock", (), {"monotonic": lambda: console.now}))
    while show.picture(encoder.pixels(*console.size), 0) is None:
        time.sleep(0.01)
    scheduler = FrameScheduler(encoder, 30, guard=FlashGuard() if guard else None)
    Player(console, Display(depth, graphics), scheduler, show, has_cards=False).play(4)
    assert len(console.frames) > 12
    return most_flashes_in_a_second(*zip(*console.frames, strict=True))


@pytest.mark.sweep(sample=2)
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


@pytest.mark.sweep(sample=1)
@pytest.mark.parametrize("graphics", ["braille", "sextants", "kitty", pytest.param("sixel", marks=needs("sixel2png"))])
def test_the_guard_holds_with_every_encoder(monkeypatch, graphics):
    monkeypatch.setattr("tca.terminal.display.character_size", lambda abilities: Size(2, 4))
    settings = {"pace": 12, "start": "half-max", "palette": "#000000 #ffffff", "bands": 2}
    assert flashes(monkeypatch, "strobe", settings, Depth.TRUE, False, graphics) > 3
    assert flashes(monkeypatch, "strobe", settings, Depth.TRUE, True, graphics) <= 3


@pytest.mark.parametrize("monitor", RETRO)
def test_the_guard_holds_on_every_monitor(monkeypatch, monitor):
    settings = {"pace": 10, "start": "half-max", "range": "fixed", "range_low": 0, "range_high": 0.5}
    settings |= {"monitor": monitor, "palette": "glacier"}
    assert flashes(monkeypatch, "strobe", settings, Depth.TRUE, False) > 3
    monkeypatch.undo()
    assert flashes(monkeypatch, "strobe", settings, Depth.TRUE, True) <= 3
