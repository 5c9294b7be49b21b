"""What a rule's function means once it is compiled. CI runs these on the newest Python too."""

import math
import os
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from tca.rules import Cell, LineCell, Real, Values, chance, intensity, rule
from tca.sim.recipe import Recipe
from tca.sim.world import Size

PROGRAM = """
import constants
from constants import RATE
from tca.rules import Cell, rule
from tca.sim.recipe import Recipe

def adding(rate):
    def add(u: Cell, p):
        return u.c + rate + RATE + constants.TABLE[1]
    return rule("add", start="zero")(add)

for rate in (0.25, 0.5):
    world = Recipe.of(adding(rate)).create()
    world.step()
    print(world.cells()[0, 0])
"""


def after(declared, steps=1, seed=0, size=(200, 100)):
    world = replace(Recipe.of(declared, seed), size=Size(*size)).create()
    world.step(steps)
    return world


@pytest.mark.long
def test_the_cache_tells_apart_closures_and_imported_constants(tmp_path):
    def run(rate, entry):
        (tmp_path / "constants.py").write_text(f"import numpy\nRATE = {rate}\nTABLE = numpy.array([0, {entry}])\n")
        env = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "-B", "-c", PROGRAM], env=env, text=True).split()

    assert run(0.0, 0.0) == ["0.25", "0.5"]
    assert run(0.125, 0.0) == ["0.375", "0.625"]
    assert run(0.125, 0.25) == ["0.625", "0.875"]


def gain(x):
    return x * 100


def test_compiling_leaves_the_users_functions_alone():
    @rule("louder", start="half-max", max_intensity=intensity(10))
    def louder(u: Cell, p: Values):
        return gain(u.c) / 1000

    assert after(louder).cells()[0, 0] == 0.5
    assert (gain(1000), louder.stepper.update(Cell(*[7] * 10), None)) == (100_000, 0.7)


def test_literals_keep_the_arithmetic_in_float32():
    @rule("rounding", start="half-max")
    def rounding(u: Cell, p: Values):
        # In float32 the small term is lost. An int64 or a float64 literal would keep it.
        return (u.c * 2 + 1e-9 - 1) * 1e8

    assert not after(rounding).cells().any()


@rule("noise", start="zero")
def noise(u: Cell, other: Cell, p: Values):
    return chance(u), chance(u, 1)


def test_chance_is_uniform_and_independent_across_cells_steps_draws_and_seeds():
    first, (second, other_draw) = after(noise).cells(), after(noise, 2).present
    counts = np.histogram(first, 20, (0, 1))[0]
    assert ((counts - 1000) ** 2 / 1000).sum() < 44  # Chi squared, with 19 degrees of freedom, at 0.001.
    for other in (first, other_draw, after(noise, 2, seed=2**32).cells(), np.roll(second, 1, 0), np.roll(second, 1, 1)):
        assert abs(np.corrcoef(second.ravel(), other.ravel())[0, 1]) < 4 / math.sqrt(first.size)


@rule("by-chance", start="zero")
def by_chance(u: LineCell, p: Values):
    return u.l / 2 + chance(u) / 2


@rule("by-random", start="zero")
def by_random(u: Cell, p: Values):
    return u.n / 2 + random.random() / 2


@rule("by-numpy", start="zero")
def by_numpy(u: Cell, p: Values):
    return u.n / 2 + np.random.normal() / 9


@pytest.mark.parametrize("declared", [by_chance, by_random, by_numpy], ids=lambda each: each.name)
def test_every_source_of_chance_follows_the_seed_however_the_steps_are_split(declared):
    halves = after(declared, 3, seed=5).copy()
    after(declared, 1, seed=6)
    halves.step(4)
    assert np.array_equal(halves.cells(), after(declared, 7, seed=5).cells())
    assert not np.array_equal(halves.cells(), after(declared, 7, seed=6).cells())


def test_a_lone_variable_with_a_max_velocity_can_be_smoothed():
    @rule("capped", max_velocity=Real(1, 0, 2))
    def capped(u: Cell, p: Values):
        return u.c

    world = Recipe.of(capped).create()
    world.smooth()
    assert world.cells().max() == pytest.approx(0.85)
