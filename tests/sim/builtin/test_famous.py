"""The famous automata, against plain numpy statements and what is known of them."""

import numpy as np
import pytest

import tca

SIDES = [(0, 1), (0, -1), (1, 0), (-1, 0)]
CORNERS = [(1, 1), (1, -1), (-1, 1), (-1, -1)]


def around(cells, offsets):
    return sum(np.roll(cells, offset, (0, 1)).astype(float) for offset in offsets)


def mean_within(cells, weight_at):
    offsets = [(y, x) for y in range(-9, 10) for x in range(-9, 10)]
    weights = [weight_at(np.hypot(*offset)) for offset in offsets]
    return sum(w * np.roll(cells, offset, (0, 1)) for w, offset in zip(weights, offsets, strict=True)) / sum(weights)


def noise(*shape):
    return np.random.default_rng(3).random(shape)


def test_gray_scott():
    v, u = cells = noise(2, 12, 17) / 2
    world = tca.create("mitosis", cells=cells).step(5)
    for _ in range(5):
        lv, lu = ((4 * around(each, SIDES) + around(each, CORNERS) - 20 * each) / 6 for each in (v, u))
        v, u = v + 0.105 * lv + u * v * v - (0.0367 + 0.0649) * v, u + 0.21 * lu - u * v * v + 0.0367 * (1 - u)
    assert np.allclose(world.to_numpy(), v, atol=1e-5)


def test_a_u_skater_keeps_its_size_and_glides():
    world = tca.create("u-skate", size=(48, 48), seed=1).step(8000)
    before, after = world.to_numpy() < 0.15, world.step(3000).to_numpy() < 0.15
    assert after.sum() == pytest.approx(before.sum(), rel=0.1)
    assert (before & after).sum() < 0.8 * before.sum()


def test_smoothlife():
    cells = noise(24, 30) * np.linspace(0.3, 1.2, 30).clip(0, 1)
    disc = mean_within(cells, lambda d: np.clip(2 - d + 0.5, 0, 1))
    ring = mean_within(cells, lambda d: np.clip(6 - d + 0.5, 0, 1) * np.clip(d - 2 + 0.5, 0, 1))

    def sigmoid(x, a, alpha):
        return 1 / (1 + np.exp(-4 * (x - a) / alpha))

    alive = sigmoid(disc, 0.5, 0.147)
    low, high = 0.278 * (1 - alive) + 0.267 * alive, 0.365 * (1 - alive) + 0.445 * alive
    expected = sigmoid(ring, low, 0.028) * (1 - sigmoid(ring, high, 0.028))
    assert expected.max() > 0.9
    assert np.allclose(
        tca.create("smoothlife", cells=cells, radius=6, life_to=0.445).step().to_numpy(), expected, atol=1e-3
    )


def test_multiple_neighbourhoods():
    cells = 1.0 * (noise(40, 60) < np.linspace(0.05, 0.9, 60))
    far, near = mean_within(cells, lambda d: 4.5 <= d < 7.5), mean_within(cells, lambda d: 0 < d < 3.5)
    expected, is_on_a_limit = cells.copy(), np.zeros(cells.shape, bool)
    steps = [(far, 0.21, 0.22, 1), (far, 0.35, 0.5, 0), (far, 0.75, 0.85, 0), (near, 0.1, 0.28, 0)]
    for mean, low, high, state in [*steps, (near, 0.43, 0.55, 1), (far, 0.12, 0.15, 0)]:
        expected[(low <= mean) & (mean <= high)] = state
        is_on_a_limit |= np.isclose(mean, low) | np.isclose(mean, high)
    found = tca.create("multiple-neighbourhoods", cells=cells).step().to_numpy()
    assert np.array_equal(found[~is_on_a_limit], expected[~is_on_a_limit])


@pytest.mark.parametrize("temperature", [2.0, 2.15, 2.5])
def test_ising_has_onsagers_magnetisation(temperature):
    world = tca.create("ising", cells=np.ones((96, 96)), temperature=temperature, seed=1).step(1500)
    found = np.mean([2 * world.step(20).to_numpy().mean() - 1 for _ in range(100)])
    exact = max(0, 1 - np.sinh(2 / temperature) ** -4) ** 0.125
    assert found == pytest.approx(exact, abs=0.01 if exact else 0.08)


def test_ising_has_onsagers_energy_at_the_critical_point():
    world = tca.create("ising", cells=np.ones((64, 64)), temperature=2 / np.log(1 + 2**0.5), seed=1).step(2000)
    spins = [2 * world.step(30).to_numpy() - 1 for _ in range(200)]
    assert np.mean([each * np.roll(each, 1, 0) for each in spins]) == pytest.approx(2**-0.5, abs=0.015)


def test_langtons_ant_builds_its_highway_near_step_ten_thousand():
    cells, place, heading, turns = np.zeros((200, 200)), 100 + 100j, -1j, []
    for _ in range(11_000):
        at = int(place.imag), int(place.real)
        turns.append(cells[at])
        heading *= -1j if cells[at] else 1j
        cells[at], place = 1 - cells[at], place + heading
    assert max(step for step in range(10_800) if turns[step] != turns[step + 104]) == pytest.approx(10_000, abs=50)
    for settings in ({}, {"turns": "{{{1,2,0},{0,8,0}}}"}):
        assert np.array_equal(tca.create("langtons-ant", size=(200, 200), **settings).step(11_000).to_numpy(), cells)


@pytest.mark.parametrize(
    "turns", ["R", "RX", "{{{2,2,0},{0,8,0}}}", "{{{1,3,0},{0,8,0}}}", "{{{1,2,1},{0,8,0}}}", "{}"]
)
def test_a_bad_turmite_is_refused(turns):
    with pytest.raises(tca.TcaError, match="turns"):
        tca.create("turmite", turns=turns)


def test_a_fire_spreads_to_the_trees_beside_it_and_trees_grow_at_their_rate():
    cells = np.random.default_rng(1).choice([0, 0.2, 1], (200, 200), p=[0.45, 0.45, 0.1])
    after = tca.create("forest-fire", cells=cells, growth=0.25, lightning=0).step().to_numpy()
    assert np.array_equal(after == 1, (cells == 0.2) & (around(cells == 1, SIDES) > 0))
    assert (after[cells == 0] > 0).mean() == pytest.approx(0.25, abs=0.02)


def test_rock_paper_scissors():
    kinds = (3 * noise(20, 30)).astype(int)
    beaten = np.choose(kinds, [around(kinds == (kind + 1) % 3, SIDES + CORNERS) >= 3 for kind in range(3)])
    world = tca.create("rock-paper-scissors", cells=kinds / 2, luck=0).step()
    assert np.array_equal(2 * world.to_numpy(), (kinds + beaten) % 3)


def test_traffic():
    world = tca.create("traffic", size=(30, 20), seed=1).step()
    world = tca.create("traffic", cells=world.to_numpy())
    east, south = (world.to_numpy() == kind for kind in (0.5, 1))
    for cars, axis in [(south, 0), (east, 1)] * 5:
        moving = cars & ~np.roll(east | south, -1, axis)
        cars ^= moving | np.roll(moving, 1, axis)
    assert np.array_equal(world.step(10).to_numpy(), 0.5 * east + south)


@pytest.mark.parametrize("size", [(64, 48), (65, 49)])
def test_falling_sand_keeps_every_grain_and_ledge(size):
    world = tca.create("falling-sand", size=size, seed=2)
    before, after = world.to_numpy(), world.step(301).to_numpy()
    assert np.array_equal(np.sort(before, axis=None), np.sort(after, axis=None))
    assert np.array_equal(before == np.float32(0.2), after == np.float32(0.2))
    assert not np.array_equal(before, after)


def test_a_column_of_sand_slumps_into_a_heap():
    cells = np.zeros((20, 20))
    cells[-1], cells[2:18, 10] = 0.2, 1
    heights = (tca.create("falling-sand", cells=cells).step(100).to_numpy() == 1).sum(axis=0)
    assert (heights.sum(), np.abs(np.diff(heights)).max()) == (16, 1)


def test_the_sandpile_topples_to_the_same_pile_as_a_plain_one():
    poured = tca.create("growing-sandpile", size=(41, 41)).step(1500).to_numpy()
    heap = np.zeros((41, 41))
    heap[20, 20] = poured.sum()
    for pile in (poured, heap):
        while (toppling := pile // 4).any():
            pile += around(toppling, SIDES) - 4 * toppling
    assert heap.sum() > 500
    assert np.array_equal(poured, heap)


def test_an_aggregate_has_a_dimension_near_that_of_diffusion_limited_growth():
    crystal = tca.create("diffusion-limited-aggregation", size=(200, 200), seed=1, vapour=0.02).step(16_000).to_numpy()
    distances = np.hypot(*(np.argwhere(crystal) - 100).T)
    assert np.log((distances < 32).sum() / (distances < 8).sum()) / np.log(4) == pytest.approx(1.71, abs=0.15)


def test_the_snowflake_is_reiters():
    """The plain statement uses skewed axes, where tca shifts odd rows."""
    six, water = [*SIDES, (1, -1), (-1, 1)], np.full((61, 61), 0.45)
    water[30, 30] = 1
    for _ in range(60):
        receptive = (water >= 1) | (around(water >= 1, six) > 0)
        free = water * ~receptive
        water = (water + 0.0001) * receptive + free / 2 + around(free, six) / 12
    y, x = (np.argwhere(water >= 1) - 30).T
    found = np.argwhere(tca.create("snowflake", size=(80, 80)).step(120).to_numpy()) - 40
    assert len(found) > 20
    assert sorted(map(tuple, found)) == sorted(zip(y, x + y // 2, strict=True))


def test_langtons_loop_has_a_daughter_after_151_steps():
    world = tca.open("langtons-loops")
    mother, later = world.to_numpy(), world.step(151).to_numpy()
    windows = np.lib.stride_tricks.sliding_window_view(later, mother.shape)
    assert (windows == mother).all(axis=(2, 3)).sum() == 1
