"""Golly's own patterns. `make test` takes a sample, and `make conformance` takes them all."""

import os
from functools import cache

import numpy as np
import pytest

from tca.files.opener import open_document
from tests import oracle
from tests.oracle import GOLLY, cropped, needs_bgolly, needs_library

PATTERNS = sorted(path for path in (GOLLY / "Patterns").rglob("*.*") if path.suffix not in (".zip", ".lua"))
EVERY = 1 if os.environ.get("TCA_CONFORMANCE") else 9
pytestmark = [pytest.mark.sweep, needs_bgolly, needs_library]
algorithm_for = cache(oracle.algorithm_for)


def test_the_library_is_whole():
    assert len(PATTERNS) == 341


@pytest.mark.parametrize("path", PATTERNS[::EVERY], ids=lambda path: path.name)
def test_a_pattern_opens_and_runs_as_in_bgolly(path):
    world, algorithm = open_document(path).recipes[0].create(), algorithm_for(path)
    assert (world.population, world.bounds) == oracle.survey(path, algorithm)
    world.step(64)
    assert world.population == oracle.population_at(path, algorithm, world.generation)
    if world.bounds.volume < 10**8 and world.population < 10**6:
        assert np.array_equal(cropped(world), oracle.result(path, algorithm, world.generation)[1])
