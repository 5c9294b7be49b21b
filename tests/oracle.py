"""Golly's bgolly, as the oracle for discrete rules."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest

from tca.sim.geometry.region import Region
from tests.outside import needs

GOLLY = Path(os.environ.get("TCA_GOLLY", "/usr/share/golly"))
needs_bgolly = needs("bgolly")
needs_library = pytest.mark.skipif(not (GOLLY / "Patterns").is_dir(), reason="needs Golly's patterns; set TCA_GOLLY")
ALGORITHMS = ("QuickLife", "Generations", "Larger than Life", "JvN", "RuleLoader")


def bgolly(algorithm, *arguments, script=None, rules=GOLLY / "Rules"):
    command = ["bgolly", "-a", algorithm, "-s", f"{rules}/", *map(str, arguments)]
    return subprocess.run(command, input=script, capture_output=True, text=True, errors="replace")


def algorithm_for(path):
    """The first that loads the file."""
    first = ["HashLife"] if ".mc" in Path(path).suffixes else []
    return next(name for name in (*first, *ALGORITHMS[bool(first) :]) if bgolly(name, "-m", 0, path).returncode == 0)


def survey(path, algorithm):
    """The population, and the box as a region."""
    text = bgolly(algorithm, "--exec", "-", path, script="show\nedges\n").stdout.replace(",", "")
    population = int(re.search(r"> \d+: (\d+)", text)[1])
    left, top, right, bottom = map(int, re.search(r"box (\S+) (\S+) \.\. (\S+) (\S+)", text).groups())
    return population, Region((left, top), (right - left + 1, bottom - top + 1))


def population_at(path, algorithm, generation):
    text = bgolly(algorithm, "-m", generation, path).stdout.replace(",", "")
    return int(re.findall(r"(?m)^\d+: (\d+)", text)[-1])


def result(path, algorithm, generation, **options):
    """The canonical rule and the cropped cells at a generation."""
    with tempfile.TemporaryDirectory() as folder:
        done = bgolly(algorithm, "-q", "-q", "-m", generation, "-o", f"{folder}/out.rle", path, **options)
        assert done.returncode == 0, done.stdout
        return decode(Path(folder, "out.rle").read_text(errors="replace"))


def decode(rle):
    """A plain reading of the clean RLE that bgolly writes."""
    header, *lines = [line for line in rle.partition("!\n")[0].splitlines() if not line.startswith("#")]
    width, height, rule = re.match(r"x = (\d+), y = (\d+), rule = (\S+)", header).groups()
    cells, x, y = np.zeros((int(height), int(width)), np.uint8), 0, 0
    for digits, prefix, letter in re.findall(r"(\d*)([p-y]?)([A-Xbo.$])", "".join(lines).partition("!")[0]):
        count = int(digits or 1)
        if letter == "$":
            x, y = 0, y + count
            continue
        state = {"b": 0, ".": 0, "o": 1}.get(letter, ord(letter) - 64 + (24 * (ord(prefix) - 111) if prefix else 0))
        cells[y, x : x + count], x = state, x + count
    return rule, cells


def encode(cells, rule):
    def symbol(state):
        return ".ABCDEFGHIJKLMNOPQRSTUVWX"[state] if cells.max() > 1 else "bo"[state]

    rows = "$\n".join("".join(map(symbol, row)) for row in cells)
    return f"x = {cells.shape[1]}, y = {cells.shape[0]}, rule = {rule}\n{rows}!\n"


def cropped(world):
    return world.region(world.bounds)
