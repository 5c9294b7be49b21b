"""Censuses, hunts and verdicts, for Life"""

import json
import math
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from benchmarks.golly import peer_cost
from benchmarks.measure import row
from tca.experiment.family import DEFAULT_MUTATION_RATES, draw_family
from tca.formats.patterns import rle
from tca.objects.soups.run import Soups
from tca.objects.soups.tally import run_first_soups
from tca.sim.arrays import random_from
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.saved import SavedPattern
from tca.sim.notations import parse_rule
from tca.sim.recipe import Recipe
from tests.pseudo_terminal import TCA

LIFE, APART = parse_rule("B3/S23"), 2500


def run(*arguments):
    """Its CPU seconds and its seconds by the clock, start-up included, and its JSON."""
    started, before = time.perf_counter(), os.times()
    out = subprocess.run([*TCA, *map(str, arguments), "--seed", "1", "--json"], check=True, capture_output=True).stdout
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return cpu, time.perf_counter() - started, json.loads(out)


def quicklife(soups):
    """Merely to run the same soups for 4,000 generations, without reading the file."""
    corners = APART * np.transpose(np.divmod(np.arange(soups), math.isqrt(soups)))
    places = [np.argwhere(Soups(1).cells(LIFE, number))[:, ::-1] + corners[number] for number in range(soups)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "soups.rle")
        path.write_text(rle.write_text(SavedPattern(Pattern.from_places(np.concatenate(places))), LIFE))
        return peer_cost(path, 4000, algorithms=["QuickLife"])[0].seconds


def memory(soups):
    """The MB of all its processes together, a tenth of the way through and at its highest after that."""
    process, sizes = subprocess.Popen([*TCA, "census", "--soups", str(soups)], stdout=subprocess.DEVNULL), []
    family = psutil.Process(process.pid)
    while process.poll() is None:
        sizes.append(sum(each.memory_info().rss for each in (family, *family.children())) / 2**20)
        time.sleep(1)
    return sizes[len(sizes) // 10], max(sizes[len(sizes) // 10 :])


def main():
    run("census", "--soups", 100)
    peer = max(soups / quicklife(soups) for soups in (100, 400, 2500))  # It slows down as the file grows.
    for soups in (2500, 50_000):
        row(
            f"Soups a second on one core, of {soups:,}",
            soups / run("census", "--soups", soups, "--jobs", 1)[0],
            peer,
            "QuickLife",
        )
    one, every = (50_000 / run("census", "--soups", 50_000, *jobs)[1] for jobs in (["--jobs", 1], []))
    row("Soups a second on every core", every, one, "one core")
    for rule, soups in (("B36c/S234w", 10_000), ("bosco", 200), ("bosco", 2000)):
        row(
            f"Soups a second on one core, {soups:,} of {rule}",
            soups / run("census", "--rule", rule, "--soups", soups, "--jobs", 1)[0],
        )
    _, seconds, found = run("hunt")
    row("Rules with a new spaceship, a minute", 60 / seconds * sum(any(s["is_new"] for s in t["ships"]) for t in found))
    row("A hunt of 1,000 rules", seconds, unit=" s")
    run_first_soups(LIFE, glimpses=True)
    for rule in ("B3-k/S23", "B2/S", "B37/S23", "fireworks", "bosco"):
        started = time.perf_counter()
        run_first_soups(parse_rule(rule), glimpses=True)
        row(f"The verdict on {rule}", time.perf_counter() - started, unit=" s")
    started = time.perf_counter()
    draw_family(Recipe.of(LIFE), DEFAULT_MUTATION_RATES, random_from(1), screens=True)
    row("Eight screened mutants", time.perf_counter() - started, unit=" s")
    early, late = memory(10**6)
    row("MB over a million soups", late, early, "after a tenth")
