"""The screensaver on its defaults, in a 120x40 terminal"""

import time
from contextlib import ExitStack

import psutil

from benchmarks.measure import cpu_seconds, row
from screensaver.scenes import SceneSequence
from tca.files.user_resolver import UserResolver
from tca.render.look import settings_of
from tca.render.views import draw
from tca.scenes.picker import ScenePicker
from tca.settings.preferences import RANDOMIZE
from tca.settings.preferences import SAVER as SAVER_SETTINGS
from tca.sim import catalog
from tca.sim.arrays import random_from
from tca.sim.parameters import defaults
from tca.sim.resolver import resolve
from tca.sim.world import Size
from tca.terminal.depth import Depth, quantise
from tca.terminal.encoders.halfblocks import HalfBlocks
from tests.pseudo_terminal import TCA, Terminal
from tests.ssh import over_ssh

SECONDS = 150
SAVER = [*TCA, "saver", "--seed", 1]
"""The slowest of the first eight seeds."""
OTHER_SAVER = [*TCA, "saver", "--seed", 2]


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
    draw(resolve("hodge").create(), Size(9, 8), settings_of(resolve("hodge")) | {"view": "sheet"})


def main():
    warm_every_kernel()
    with ExitStack() as stack:

        def start(command):
            return stack.enter_context(Terminal(command, 120, 40, emulate=False, answers=True))

        remote = [
            stack.enter_context(over_ssh(command)) for command in ([*SAVER, "--colors", "truecolor"], ["cmatrix"])
        ]
        terminals = [start(command) for command in (SAVER, OTHER_SAVER, ["cmatrix"], *(ssh for ssh, _ in remote))]
        side_by_side(terminals, SECONDS)
        ours, other, peer = (100 * cpu_seconds(terminal) / SECONDS for terminal in terminals[:3])
        row("Share of a core over five scenes, start-up included", ours, peer, "cmatrix", "%")
        row("The same, with another seed", other, peer, "cmatrix", "%")
        ours, peer = (relay.carried / SECONDS / 1000 for _, relay in remote)
        row("Over SSH, kB/s", ours, peer, "cmatrix")
    early = scenes_later(show := new_show(), 300)
    row("Resident MB after 1,000 more scenes", scenes_later(show, 1000), early, "before them")


def new_show():
    picker = ScenePicker(defaults(RANDOMIZE) | {"interval": 0.1}, random_from(1), UserResolver())
    return SceneSequence(picker, defaults(SAVER_SETTINGS), random_from(2), HalfBlocks(Depth.INDEXED))


def scenes_later(show, count):
    while count:
        playing = show.playing
        if picture := show.picture(Size(120, 80), time.monotonic()):
            HalfBlocks(Depth.INDEXED).rows(quantise(picture, Depth.INDEXED))
        count -= show.playing is not playing
        time.sleep(0.01)
    return psutil.Process().memory_info().rss / 2**20
