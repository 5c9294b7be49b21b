"""The screensaver on its defaults, in a 120x40 terminal"""

import statistics
import time
from contextlib import ExitStack

import psutil

from benchmarks.measure import cpu_seconds, row, wait_for
from screensaver.sequence import SceneSequence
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
SEEDS = range(1, 5)


def side_by_side(terminals, seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        if not any([terminal.read(0) for terminal in terminals]):  # noqa: C419
            terminals[0].read(0.003)
        for terminal in terminals:
            terminal.output.clear()


def warm_every_kernel():
    for recipe in catalog.lively_recipes():
        recipe.create().step()
    draw(resolve("hodge").create(), Size(9, 8), settings_of(resolve("hodge")) | {"view": "sheet"})


def first_scenes():
    """Seconds from a launch to the first picture. The first launch has remembered nothing."""
    seconds = []
    for _ in range(7):
        with Terminal([*TCA, "saver"], 120, 40, emulate=False, answers=True) as terminal:
            seconds.append(wait_for(terminal, b"\x1b[10;1H"))
            terminal.run_for(4.5)
    return seconds[0], seconds[1:]


def main():
    warm_every_kernel()
    first, later = first_scenes()
    row("The first scene, at the first launch", first, unit=" s")
    row("At later launches: the median", statistics.median(later), max(later), "the slowest", " s")
    with ExitStack() as stack:

        def start(command):
            return stack.enter_context(Terminal(command, 120, 40, emulate=False, answers=True))

        savers = [[*TCA, "saver", "--seed", seed] for seed in SEEDS]
        remote = [stack.enter_context(over_ssh(each)) for each in ([*savers[0], "--colors", "truecolor"], ["cmatrix"])]
        terminals = [start(command) for command in (["cmatrix"], *savers, *(ssh for ssh, _ in remote))]
        side_by_side(terminals, SECONDS)
        peer, *ours = (100 * cpu_seconds(terminal) / SECONDS for terminal in terminals[: 1 + len(savers)])
        for seed, share in zip(SEEDS, ours, strict=True):
            row(f"Share of a core over five scenes, start-up included, seed {seed}", share, peer, "cmatrix", "%")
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
