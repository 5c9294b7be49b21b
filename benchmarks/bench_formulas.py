"""Editing formulas, and the first screen of a new install"""

import statistics
import tempfile
import time

import numpy as np

from benchmarks.bench_lab import lab
from benchmarks.measure import best, row, wait_for
from tca.experiment import family
from tca.sim import catalog
from tca.sim.continuous.formulas.rule import FormulaRule, with_formula
from tca.sim.resolver import resolve
from tests.pseudo_terminal import TCA, Terminal


def edit_seconds(name):
    """From a new text to the first step under it."""
    world = resolve(name).create()
    world.step()
    text = world.rule.equations(world.recipe.values)
    end = world.rule.formula.definitions[0].span[1]
    started = time.perf_counter()
    world.retune(with_formula(world.recipe, f"{text[:end]} + 0.001*x{text[end:]}"))
    world.step()
    return time.perf_counter() - started


def key_seconds():
    """In the lab: from a key that sets a still world moving, until a frame shows that."""
    with lab(TCA, "--rule", "next u = u; k = 0.1") as terminal:
        wait_for(terminal, b"step")
        terminal.press("e")
        terminal.run_for(3)
        delays = []
        for letter in "ensw":
            terminal.press(".")
            terminal.run_for(0.3)
            terminal.output.clear()
            started = time.perf_counter()
            terminal.press(letter)
            while terminal.output.count("▀".encode()) < 200:
                terminal.read(0.002)
            delays.append(time.perf_counter() - started)
            terminal.press("\x7f\x7f")
            terminal.run_for(2)
        return max(delays)


def first_screen_seconds(cache):
    """Until all nine panes have pictures."""
    started = time.perf_counter()
    with Terminal(
        [*TCA, "--seed", 1], 160, 48, env={"NUMBA_CACHE_DIR": cache, "COLORTERM": "truecolor"}, answers=True
    ) as terminal:
        terminal.until(
            lambda: "Winfree" in terminal.text and "warming" not in terminal.text and "step" in terminal.text
        )
        return time.perf_counter() - started


def main():
    edits = {name: edit_seconds(name) for name, rule in catalog.rules().items() if isinstance(rule, FormulaRule)}
    row("From an edit to the first step under it: median", statistics.median(edits.values()), unit=" s")
    row(f"The slowest: {max(edits, key=edits.get)}", max(edits.values()), unit=" s")
    row("From a key to a changed frame, at worst", key_seconds(), unit=" s")
    master, rng = resolve("gray-scott"), np.random.default_rng(0)
    row(
        "Screening eight mutants",
        best(lambda: family.draw_family(master, family.DEFAULT_MUTATION_RATES, rng, True), 1),
        unit=" s",
    )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        cold = first_screen_seconds(cache)
        time.sleep(40)
        row("The first screen, with numba's cache empty", cold, first_screen_seconds(cache), "full", " s")
