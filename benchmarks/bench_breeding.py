"""Mean distance of nine panes' entropy from the goal after six breedings, over 40 seeds"""

import numpy as np

from benchmarks.measure import row
from tests.experiment.test_laboratory import distance_from_goal

CASES = (("standard", 0.5), ("life", 0.4), ("wave", 0.95), ("heat-2d", 0.3), ("hodge", 0.45))


def main():
    for name, goal in CASES:
        alone, *bred = (
            np.mean([distance_from_goal(name, goal, method, seed) for seed in range(40)])
            for method in ("", "zap", "clone", "breed")
        )
        for method, distance in zip(("zap", "clone", "breed"), bred, strict=True):
            row(f"{name}, goal {goal}, {method}", distance, alone, "no breeding")
