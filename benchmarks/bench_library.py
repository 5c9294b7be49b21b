"""Golly's library, each pattern for about a second of bgolly's time. TCA_SAMPLE is how many of them"""

import os
import random
import re
import statistics

import tca
from benchmarks.golly import algorithms_for, bgolly, own_cost, race
from benchmarks.measure import row
from tca.sim.discrete.discrete_rule import named_grid
from tests.formats.test_library import PATTERNS
from tests.oracle import GOLLY

FARTHEST = 2**199
"""The last power of two within the limit of --steps. A pattern that only repeats gets there in milliseconds."""
LEAST = 0.01
"""Seconds. Shorter times are counted as this, since they cannot be told from the noise of starting."""


def reach(path):
    """The farthest that any algorithm gets in a second by doubling its steps, and the algorithms, best first."""
    start, reached = tca.open(path).generation, {}
    for algorithm in algorithms_for(path):
        _, out = bgolly(algorithm, "-2", "-b", "-m", FARTHEST, path, seconds=2)
        lines = re.findall(r"(?m)^(\d\S*) ([\d,]+)$", out)
        timely = [int(at.replace(",", "")) for time, at in lines if float(time) - float(lines[0][0]) <= 1]
        reached[algorithm] = max(timely, default=start) - start
    best = max(1, *reached.values())
    return 1 << best.bit_length() - 1, [
        name for name in sorted(reached, key=reached.get)[::-1] if reached[name] * 8 >= best or best == 1
    ]


def main():
    runnable = [path for path in PATTERNS if not tca.open(path).rule.fault]
    sample = sorted(random.Random(1).sample(runnable, min(len(runnable), int(os.environ.get("TCA_SAMPLE", 30)))))
    speeds, choices = {}, {}
    for path in sample:
        steps, algorithms = reach(path)
        own, peer, algorithm = race(path, steps, 1, algorithms)
        name = f"{path.relative_to(GOLLY / 'Patterns')}"[-34:] + f" to 2^{steps.bit_length() - 1}"
        speeds[name] = max(peer.seconds, LEAST) / max(own.seconds, LEAST)
        row(f"{name}: {algorithm}", peer.seconds, own.seconds, "tca", " s")
        if getattr(rule := tca.open(path).rule, "can_hash", False) and not named_grid(rule):
            engines = ["tiles", "hashlife"] if steps < 2**26 else ["hashlife"]
            alone = min(own_cost(path, steps, engine, 1, seconds=own.seconds + 1).seconds for engine in engines)
            choices[name] = max(own.seconds, LEAST), max(min(alone, own.seconds), LEAST)
    row(f"tca's speed over bgolly's: geometric mean of {len(sample)}", statistics.geometric_mean(speeds.values()))
    row(f"The worst: {min(speeds, key=speeds.get)}", min(speeds.values()))
    ratios = {name: chosen / alone for name, (chosen, alone) in choices.items()}
    row(f"tca's time over its better engine's: mean of {len(ratios)}", statistics.geometric_mean(ratios.values()))
    for least in (0, 0.25):
        worst = max((name for name in ratios if choices[name][0] > least), key=ratios.get)
        row(f"The worst past {least} s: {worst}", *choices[worst], "alone", " s")
