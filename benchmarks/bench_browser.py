"""The browser, on a folder of 5,000 files in a 160x48 terminal"""

import statistics
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks.measure import median, row, wait_for
from tca.formats.patterns import rle
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.saved import SavedPattern
from tca.sim.notations import parse_rule
from tests.formats.test_library import PATTERNS
from tests.pseudo_terminal import TCA, Terminal

FILES = 5000


def fill(folder):
    """With Golly's patterns, over and over, and one of 3.4 MB."""
    for number, path in enumerate(islice(cycle(path for path in PATTERNS if path.stat().st_size < 200_000), FILES - 1)):
        (folder / f"{number:04}-{path.name}").write_bytes(path.read_bytes())
    soup = Pattern.of(np.random.default_rng(0).random((2650, 2000)) < 0.3, (0, 0))
    (folder / "zz-huge.rle").write_text(rle.write_text(SavedPattern(soup), parse_rule("life")))


def started(*arguments):
    return Terminal([*TCA, *arguments], 160, 48, emulate=False, answers=True)


def until_shown(marker, *arguments):
    with started(*arguments) as terminal:
        return wait_for(terminal, marker)


def delay(terminal, key, marker, pause):
    terminal.output.clear()
    terminal.press(key)
    seconds = wait_for(terminal, marker.encode())
    terminal.run_for(pause)
    return 1000 * seconds


def report(what, delays):
    row(f"{what}: median", statistics.median(delays), unit=" ms")
    row(f"{what}: worst of {len(delays)}", max(delays), unit=" ms")


def main():
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder))
        listed, lab = (median(lambda a=a: until_shown(*a)) for a in ((b"0003-", folder), (b"quit", "--panes", 1)))
        row("From launch until the list is up", listed, lab, "the lab alone", " s")
        with started(Path(folder, "0000-" + PATTERNS[0].name)) as terminal:
            wait_for(terminal, b"gen ")
            terminal.run_for(2)
            row("From o until the list is up", delay(terminal, "o", "0003-", 0), unit=" ms")
            report("An arrow in the list", [delay(terminal, "down", f"{n + 2}/5,0", 0.15) for n in range(40)])
            delay(terminal, "tab", "Open", 0.1)
            report("A page of thumbnails", [delay(terminal, "\x1b[6~", f"{50 + 9 * n}/5,0", 0.15) for n in range(40)])
            delay(terminal, "tab", "Open", 0.1)
            report("A letter of a search", [delay(terminal, "zzhuge"[n], "zzhuge"[: n + 1], 0.05) for n in range(6)])
            began, delays = time.monotonic(), []
            while time.monotonic() < began + 2:
                delays += [delay(terminal, " ", "zzhuge", 0.03), delay(terminal, "backspace", "zzhuge", 0.03)]
            report("A key while the 3.4 MB file loads and runs", delays)
