"""The screensaver on its defaults, in a 120x40 terminal"""

import time
from contextlib import ExitStack

import psutil

from benchmarks.measure import cpu_seconds, row
from screensaver.show import Show
from tca.render.depth import Depth, quantise
from tca.render.halfblocks import encode
from tca.render.look import look_of
from tca.render.views import draw
from tca.scenes.director import Director
from tca.scenes.settings import RANDOMIZE
from tca.scenes.settings import SAVER as SAVER_SETTINGS
from tca.sim import catalog
from tca.sim.arrays import random_from
from tca.sim.parameters import defaults
from tca.sim.world import Size
from tests.ssh import over_ssh
from tests.terminal import TCA, Terminal

SECONDS = 150
SAVER = [*TCA, "saver", "--seed", 1]


def side_by_side(terminals, seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        if not any([terminal.read(0) for terminal in terminals]):  # noqa: C419
            terminals[0].read(0.003)
        for terminal in terminals:
            terminal.output.clear()


def warm_every_kernel():
    for recipe in catalog.lively():
        recipe.create().step()
    draw(catalog.recipe_for("hodge").create(), look_of(catalog.recipe_for("hodge")) | {"view": "sheet"}, Size(9, 8))


def main():
    warm_every_kernel()
    with ExitStack() as stack:

        def start(command):
            return stack.enter_context(Terminal(command, 120, 40, emulate=False, answers=True))

        remote = [
            stack.enter_context(over_ssh(command)) for command in ([*SAVER, "--colors", "truecolor"], ["cmatrix"])
        ]
        terminals = [start(command) for command in (SAVER, ["cmatrix"], *(ssh for ssh, _ in remote))]
        side_by_side(terminals, SECONDS)
        ours, peer = (100 * cpu_seconds(terminal) / SECONDS for terminal in terminals[:2])
        row("Share of a core over five scenes, start-up included", ours, peer, "cmatrix", "%")
        ours, peer = (relay.carried / SECONDS / 1000 for _, relay in remote)
        row("Over SSH, kB/s", ours, peer, "cmatrix")
    early = scenes_later(show := new_show(), 300)
    row("Resident MB after 1,000 more scenes", scenes_later(show, 1000), early, "before them")


def new_show():
    director = Director(defaults(RANDOMIZE) | {"interval": 0.1}, random_from(1))
    return Show(director, defaults(SAVER_SETTINGS), random_from(2))


def scenes_later(show, count):
    while count:
        act = show.act
        if picture := show.picture(Size(120, 80), time.monotonic()):
            encode(quantise(picture, Depth.INDEXED), Depth.INDEXED)
        count -= show.act is not act
        time.sleep(0.01)
    return psutil.Process().memory_info().rss / 2**20
