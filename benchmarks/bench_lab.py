"""The lab, in a 200x50 terminal"""

import statistics
import subprocess
import sys
import tempfile
import time

from benchmarks.measure import best, cpu_seconds, median, resident_mb, row, wait_for
from tests.pseudo_terminal import TCA, Terminal

PLAIN = [sys.executable, "-m", "benchmarks.plain_lab"]
BLOCK = "▀".encode()


def lab(command, *arguments, env=None):
    terminal = Terminal(
        [*command, "--seed", 1, *arguments],
        200,
        50,
        env={"COLORTERM": "truecolor", **(env or {})},
        emulate=False,
        answers=True,
    )
    # Say that synchronized output is supported, so that every update is marked.
    terminal.press("\x1b[?2026;2$y")
    return terminal


def frames(terminal, seconds=5):
    """Frames a second, and milliseconds of CPU for each."""
    terminal.output.clear()
    cpu = cpu_seconds(terminal)
    terminal.run_for(seconds)
    count = sum(len(update) > 5000 for update in terminal.output.split(b"\x1b[?2026h"))
    return count / seconds, 1000 * (cpu_seconds(terminal) - cpu) / count


def settled(terminal, seconds=3):
    wait_for(terminal, BLOCK)
    terminal.run_for(seconds)
    return terminal


def drawing(name, *arguments):
    with lab(TCA, *arguments) as ours:
        rate, cost = frames(settled(ours))
        ours.press("p")
        with_dialog, _ = frames(settled(ours, 1))
    with lab(PLAIN, *arguments) as peer:
        peer_rate, peer_cost = frames(settled(peer))
    row(f"{name}: frames/s", rate, peer_rate, "render_line")
    row(f"{name}: frames/s with a dialog open", with_dialog)
    row(f"{name}: CPU per frame, simulation included", cost, peer_cost, "render_line", " ms")


def key_delays(terminal, presses=40):
    delays = []
    for _ in range(presses):
        terminal.output.clear()
        terminal.press("a")
        delays.append(1000 * wait_for(terminal, b"changing all"))
        terminal.press("a")
        terminal.run_for(0.137)
    return statistics.median(delays), max(delays)


def first_frame():
    with lab(TCA) as terminal:
        return wait_for(terminal, BLOCK)


def main():
    with lab(TCA) as terminal:
        settled(terminal, 12)  # Fills the cache of kernels.
    drawing("Nine panes")
    drawing("One pane, 2D wave", "--rule", "wave-2d")
    with lab(TCA, "--set", "pace=max") as terminal:
        typical, worst = key_delays(settled(terminal))
        row("A key shows, nine panes flat out: median", typical, unit=" ms")
        row("A key shows, nine panes flat out: worst of 40", worst, unit=" ms")
        row("Resident memory", resident_mb(terminal), unit=" MB")
        terminal.press("space")
        cpu = cpu_seconds(settled(terminal, 1))
        terminal.run_for(5)
        row("Paused: share of a core", 100 * (cpu_seconds(terminal) - cpu) / 5, unit="%")
    imports = best(lambda: subprocess.run([sys.executable, "-c", "import textual.app, numba"], check=True))
    row("First frame, warm cache", median(first_frame), imports, "import textual.app, numba", " s")
    with tempfile.TemporaryDirectory() as empty, lab(TCA, env={"NUMBA_CACHE_DIR": empty}) as terminal:
        started = time.perf_counter()
        row("Interface up, cold cache", wait_for(terminal, b"Hodge"), imports, "import textual.app, numba", " s")
        row("A key shows while kernels compile: median", key_delays(terminal, 15)[0], unit=" ms")
        settled(terminal, 20 - (time.perf_counter() - started))
        row("Resident memory after compiling", resident_mb(terminal), unit=" MB")
