"""The one trial, and its measures on cells whose answers are known."""

import numpy as np
import pytest

from tca.evolution.analysis import sample_of
from tca.evolution.faults import Fault
from tca.evolution.measures import Measures, Observer
from tca.evolution.mutants import make_screening
from tca.evolution.thresholds import MUTANT_CHECKS
from tca.evolution.trial import Check, Inspection, above, below, inspect_now, run_trial
from tca.sim.resolver import resolve

OBSERVER = Observer(sample_of, pace=10)


def measures_of(cells, rule="life"):
    return Measures(resolve(rule).create(), Observer(lambda world: cells))


def test_noise_and_stripes_lie_at_the_two_ends_of_each_measure():
    noise = measures_of(np.random.default_rng(0).integers(2, size=(128, 128)))
    stripes = measures_of(np.indices((128, 128))[1] // 8 % 2)
    assert noise.independence() == pytest.approx(1, abs=0.01)
    assert noise.clumping() == pytest.approx(1, abs=0.1)
    assert noise.likeness_across() == pytest.approx(0, abs=0.03)
    assert noise.disorder() > 1
    assert stripes.disorder() < 0.1
    assert (stripes.variation_across(), stripes.variation_down()) == pytest.approx((1, 0))
    assert stripes.strongest_waves_share() > 0.99 > 0.01 > noise.strongest_waves_share()


def test_the_grain_of_a_wave_is_where_its_cosine_falls_to_the_threshold():
    wave = np.sin(np.indices((8, 128))[1] * 2 * np.pi / 32)
    assert measures_of(wave, "wave-2d").grain() == pytest.approx(np.arccos(0.6) * 32 / (2 * np.pi), abs=0.05)


def test_a_blinker_does_not_count_as_motion():
    blinker = resolve("life").with_values({"formation": "111"}).create()
    assert Measures(blinker, OBSERVER).changed_cell_share() == 0
    assert Measures(resolve("life").create(), OBSERVER).changed_cell_share() > 0.05


def test_a_trial_stops_at_the_first_inspection_that_finds_a_fault():
    world = resolve("life").with_values({"formation": "11"}).create()  # It dies at once.
    checks = [Check(Fault.FLAT, below(Measures.population, 1))]
    fault, measures = run_trial(world, 100, [Inspection(progress, checks) for progress in (0, 0.3, 1)], OBSERVER)
    assert (fault, world.generation, measures.population()) == (Fault.FLAT, 30, 0)


def test_a_check_needs_all_its_symptoms():
    world = resolve("life").with_values({"formation": "111"}).create()
    many, few = above(Measures.population, 2), below(Measures.population, 2)
    assert inspect_now(world, [Check(Fault.NOISE, many, few)], OBSERVER).fault is None
    assert inspect_now(world, [Check(Fault.NOISE, few), Check(Fault.PLAIN, many)], OBSERVER).fault is Fault.PLAIN


@pytest.mark.parametrize(
    ("formula", "fault"),
    [
        ("u' = 0.1*laplace(u); start u = clouds(8)", None),
        ("u' = -u; start u = 1", Fault.FLAT),
        ("next u = random()", Fault.NOISE),
        ("u' = u^2; start u = 1 + clouds(12)", Fault.BLOWN_UP),
    ],
)
def test_the_faults_of_a_mutant(formula, fault):
    assert run_trial(resolve(formula, 1).create(), 200, [Inspection(1, MUTANT_CHECKS)], OBSERVER).fault is fault


def test_a_mutant_must_be_sound_and_unlike_its_master():
    def heat(extra_term):
        return resolve(f"u' = 0.1*laplace(u) {extra_term}; start u = clouds(8)", 1)

    is_promising = make_screening(heat(""), steps=200)
    terms = ("+ 0.1*ddx(u)", "+ 0.000001*u", "- 5*u", "+ 9*u^2")
    assert [is_promising(heat(term)) for term in terms] == [True, False, False, False]
