"""The famous equations, checked by what is known of them."""

import numpy as np
import pytest
from scipy import ndimage

import tca
from tca.experiment.playback import Playback
from tca.sim import catalog

NAMES = [each.name for each in catalog.families()["Equations"] if each.name in catalog.rules()]


def world_of(name, steps=0, **options):
    return tca.create(name, seed=1, **options).step(steps).simulation.world


def wave_number(world):
    """The mean, weighted by power."""
    cells = world.cells() - world.cells().mean()
    axes = np.meshgrid(*(np.fft.fftfreq(side, world.recipe.values["dx"]) for side in cells.shape), indexing="ij")
    return 2 * np.pi * np.average(np.sqrt(sum(k**2 for k in axes)), weights=np.abs(np.fft.fftn(cells)) ** 4)


def winding(first, second):
    """For each square of four cells, the turns that the angle of two channels makes round it."""
    angle = np.arctan2(second - second.mean(), first - first.mean())
    corners = [np.roll(angle, shift, (0, 1)) for shift in ((0, 0), (0, 1), (1, 1), (1, 0), (0, 0))]
    return np.rint(((np.diff(corners, axis=0) + np.pi) % (2 * np.pi) - np.pi).sum(axis=0) / (2 * np.pi))


@pytest.mark.parametrize("name", NAMES)
def test_each_has_a_pattern_within_three_seconds(name):
    world = world_of(name)
    playback = Playback.of(world.recipe)
    world.step(playback.head_start + int(3 * playback.pace))
    cells = world.cells()
    assert cells.std() > 0.02
    assert np.corrcoef(cells.ravel(), np.roll(cells, 1, -1).ravel())[0, 1] > 0.6


def test_the_brusselator_has_turings_threshold_and_wavelength():
    # The threshold is (1 + A*sqrt(Du/Dv))^2, which is 6.71.
    assert world_of("brusselator", 6000, size=(96, 96), turnover=6.3).cells().std() < 0.001
    world = world_of("brusselator", 12_000, size=(96, 96), turnover=6.9)
    assert wave_number(world) == pytest.approx((4.5**2 / (2 * 16)) ** 0.25, rel=0.05)


def test_swift_hohenberg_makes_rolls_of_wave_number_one_and_the_known_height():
    world = world_of("swift-hohenberg", 30_000, size=(96, 96))
    assert wave_number(world) == pytest.approx(1, rel=0.05)
    assert world.cells().std() == pytest.approx(np.sqrt(2 * 0.3 / 3), rel=0.08)


def test_cahn_hilliard_keeps_its_mass_and_coarsens():
    world = world_of("cahn-hilliard", size=(96, 96), share=0.2)
    mass, borders = world.cells().mean(dtype=float), []
    for _ in range(3):
        world.step(8000)
        borders.append(np.abs(np.diff(np.sign(world.cells()))).sum())
    assert world.cells().mean(dtype=float) == pytest.approx(mass, abs=1e-4)
    assert borders[0] > borders[1] > borders[2]
    assert np.median(np.abs(world.cells())) > 0.85


def test_kuramoto_sivashinsky_keeps_its_mean_and_has_cells_near_the_fastest_mode():
    world, numbers = world_of("kuramoto-sivashinsky", 20_000, size=1000), []
    for _ in range(20):
        world.step(2000)
        numbers.append(wave_number(world))
    assert abs(world.cells().mean()) < 1e-3
    assert np.mean(numbers) == pytest.approx(0.5**0.5, rel=0.15)


@pytest.mark.parametrize("speed", [0.5, 1.2])
def test_a_soliton_goes_at_twice_its_height_and_keeps_its_shape(speed):
    world = world_of("korteweg-de-vries", 10_000, size=400, fast=speed, middling=0, slow=0)
    assert (world.cells().argmax() - 60) * 0.3 / world.time == pytest.approx(speed, rel=0.03)
    assert world.cells().max() == pytest.approx(speed / 2, rel=0.04)


def test_ginzburg_landau_turns_at_the_rate_c_on_the_unit_circle():
    world = world_of("ginzburg-landau", size=(8, 8), dt=0.001)
    world.present[:] = np.array([0.6, 0.8])[:, None, None]
    world.step(1000)
    assert complex(*world.present[:, 0, 0]) == pytest.approx((0.6 + 0.8j) * np.exp(-0.9j), abs=2e-3)


@pytest.mark.parametrize("name", ["fitzhugh-nagumo", "oregonator", "ginzburg-landau"])
def test_spirals_last_and_their_turns_cancel(name):
    world = world_of(name, 12_000)
    turns = winding(*world.present)
    assert 4 <= np.abs(turns).sum() < 400
    assert turns.sum() == 0


def test_predators_and_prey_circle_their_balance():
    world = world_of("predator-prey", size=(8, 8), dt=0.01)
    prey = 0.4 * 0.6 / (2 - 0.6)
    balance = np.array([prey, (1 - prey) * (prey + 0.4)])[:, None, None]
    world.present[:] = balance
    world.step(1000)
    assert np.allclose(world.present, balance, atol=1e-4)
    world.present[0] += 0.01
    world.step(20_000)
    assert np.abs(world.present - balance).max() > 0.05


def test_the_double_slits_first_dark_fringe_is_where_the_paths_differ_by_half_a_wave():
    world, brightness = world_of("double-slit", 1000), 0
    for _ in range(100):
        world.step(12)
        brightness += world.present[2, 50:, 110]
    rows = np.arange(50)
    difference = np.hypot(50, rows + 12) - np.hypot(50, rows - 12)
    dark = np.abs(difference - np.pi / np.arccos(1 - 0.35)).argmin()
    assert np.argmax(np.diff(brightness) > 0) == pytest.approx(dark, abs=1)
    assert brightness[dark] < 0.4 * brightness[0]


@pytest.mark.parametrize("arms", [4, 6])
def test_a_dendrite_has_its_arms_and_keeps_its_heat(arms):
    world = world_of("dendrite", size=(128, 128), arms=arms)
    heat = (world.present[1] - 1.8 * world.present[0]).sum(dtype=float)
    world.step(1100)
    solid, radii = world.present[0] > 0.5, np.hypot(*np.ogrid[-64:64, -64:64])
    assert ndimage.label(solid & (radii > 0.85 * radii[solid].max()))[1] == arms
    assert (world.present[1] - 1.8 * world.present[0]).sum(dtype=float) == pytest.approx(heat, abs=0.5)
