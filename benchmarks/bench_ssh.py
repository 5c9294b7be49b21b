"""Through OpenSSH at 1 Mbit/s, in a 200x50 terminal"""

import statistics
import time
from contextlib import contextmanager

from benchmarks.measure import row, wait_for
from tests.pseudo_terminal import KITTY, SIXEL, TCA, Terminal
from tests.ssh import over_ssh

SCENE = ["--rule", "wave-2d", "--seed", 1, "--colors", "truecolor"]
MEGABIT = 125_000


@contextmanager
def session(command, paced=True, attributes=SIXEL):
    """A terminal that never answers gets an unpaced run."""
    with (
        over_ssh(command, MEGABIT) as (ssh, relay),
        Terminal(ssh, 200, 50, emulate=False, answers=paced, attributes=attributes) as terminal,
    ):
        terminal.until(lambda: relay.carried > 400_000)
        yield terminal


def frame_rate(terminal, seconds=8):
    terminal.output.clear()
    terminal.run_for(seconds)
    return sum(map(terminal.output.count, (b"\x1b[20;1H", b"\x1bP0;1q", b"\x1b_Ga=T"))) / seconds


def key_delays(terminal, presses):
    delays = []
    for _ in range(presses):
        terminal.output.clear()
        terminal.press("a")
        delays.append(wait_for(terminal, b"changing all"))
        terminal.press("a")
        terminal.run_for(0.53)
    return delays


def quitting(terminal):
    started = time.perf_counter()
    terminal.press("q")
    while terminal.process.poll() is None:
        terminal.read(0.002)
    return time.perf_counter() - started


def figures(paced=True, attributes=SIXEL, graphics="blocks"):
    scene = [*SCENE, "--graphics", graphics]
    with session([*TCA, *scene], paced, attributes) as lab:
        rate, delays = frame_rate(lab), key_delays(lab, 20 if paced else 1)
        measured = [rate, statistics.median(delays), max(delays), quitting(lab)]
    with session([*TCA, "saver", *scene], paced, attributes) as saver:
        return [*measured, frame_rate(saver), quitting(saver)]


def main():
    results = [figures(), figures(paced=False)]
    names = [
        "Lab: frames/s",
        "Lab: seconds for a key to show, median",
        "Lab: the same, worst of 20",
        "Lab: seconds to quit",
        "Saver: frames/s",
        "Saver: seconds to quit",
    ]
    for name, ours, peer in zip(names, *results, strict=True):
        row(name, ours, peer, "unpaced")
    for kind, attributes in (("sixel", SIXEL), ("kitty", KITTY)):
        for name, ours, peer in zip(names, figures(True, attributes, "auto"), results[0], strict=True):
            row(f"{name}, --graphics auto in {kind}", ours, peer, "blocks")
    with session(["cmatrix"]) as cmatrix:
        cmatrix.run_for(8)
        row("Saver: seconds to quit", results[0][-1], quitting(cmatrix), "cmatrix")
