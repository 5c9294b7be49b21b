"""Wide neighbourhoods and edges: exact means and counts, rings of any size, and walls that nothing flows through."""

import numpy as np
import pytest
from scipy import ndimage

import tca
from tca.errors import TcaError
from tca.rules import Cell, Ring, Values, rule

MEANS = ["disc(u, 5)", "ring(u, 2, 6)", "hard_ring(u, 0.5, 6)", "rings(u, 6)", "exponential_rings(u, 6, 1, 0.3)"]


def after_a_step(text, cells, **settings):
    return tca.create(f"next u = {text}", cells=np.float32(cells), **settings).step().to_numpy()


def soup(*shape):
    return np.random.default_rng(0).integers(2, size=shape)


@pytest.mark.parametrize("shape", [(41, 127), (401, 420)])
@pytest.mark.parametrize("edge", ["wrap", "free"])
@pytest.mark.parametrize("text", MEANS)
def test_a_mean_stays_within_the_range_of_its_own_cells(text, edge, shape):
    cells = np.zeros(shape, np.float32)
    cells[:, 20:40], cells[:, 40:60], cells[:, 60:80], cells[:, 100:] = 1, 0.3, 1000, soup(shape[0], shape[1] - 100)
    found = after_a_step(text, cells, edge=edge)
    mode = "wrap" if edge == "wrap" else "nearest"
    assert (ndimage.minimum_filter(cells, 13, mode=mode) <= found).all()
    assert (found <= ndimage.maximum_filter(cells, 13, mode=mode)).all()


def test_a_mean_of_tiny_cells_beside_large_ones_is_not_0():
    cells = np.full((30, 40), 1e-25)
    cells[3, 3] = 1
    assert after_a_step("disc(u, 3)", cells).min() == np.float32(1e-25)


def test_a_python_rule_gets_exact_means_too():
    @rule("sees", near=Ring(5))
    def sees(u: Cell, near: float, p: Values):
        return 1.0 if near != 0 else 0.0

    cells = np.zeros((50, 60))
    cells[20, 20] = 1
    assert tca.create(sees, cells=cells).step().to_numpy().sum() == (np.hypot(*np.mgrid[-6:7, -6:7]) < 5.5).sum()


def test_life_can_be_written_with_a_ring():
    cells = soup(48, 64)
    formula = tca.create("next u = n == 3 or (u and n == 2); n = 8*hard_ring(u, 0.5, 1.5)", cells=np.float32(cells))
    for _ in range(50):
        count = ndimage.convolve(cells, [[1, 1, 1], [1, 0, 1], [1, 1, 1]], mode="wrap")
        cells = 1 * ((count == 3) | (cells == 1) & (count == 2))
    assert np.array_equal(formula.step(50).to_numpy(), cells)


@pytest.mark.parametrize("outer", [2.1, 2.3, 3.7, 4.5, 7.5, 11])
def test_counts_of_whole_cells_are_exact(outer):
    cells = 1 * (np.random.default_rng(1).random((60, 200)) < np.linspace(0, 1, 200))
    kernel = 1 * (np.hypot(*np.mgrid[-11:12, -11:12]) < outer)
    counts, size, mean = ndimage.correlate(cells, kernel, mode="wrap"), kernel.sum(), f"hard_ring(u, 0, {outer})"
    for text in (f"{size}*{mean}", f"near*n; near = {mean}; n = {size}"):
        assert np.array_equal(after_a_step(text, cells), counts)
    assert np.array_equal(after_a_step(f"{size}*(1 - {mean})", cells), size - counts)
    assert np.array_equal(after_a_step(f"-u*{size}*({mean} if x < 2 else 0)", cells), -cells * counts)
    assert np.array_equal(after_a_step(f"{mean} == 5/{size}", cells), counts == 5)


@pytest.mark.parametrize(("edge", "mode"), [("wrap", "wrap"), ("free", "edge")])
@pytest.mark.parametrize("shape", [(5, 17), (1, 9), (16, 16), (7,)])
def test_a_ring_may_be_larger_than_the_world(shape, edge, mode):
    cells = np.random.default_rng(2).random(shape, np.float32)
    offsets = np.mgrid[(slice(-8, 9),) * len(shape)]
    weights = np.clip(8.5 - np.sqrt((offsets**2).sum(axis=0)), 0, 1)
    whole = ndimage.correlate(np.pad(cells.astype(float), 8, mode), weights / weights.sum())
    found = after_a_step(f"disc(u, 8); {len(shape)}D", cells, edge=edge)
    assert np.allclose(found, whole[(slice(8, -8),) * len(shape)], atol=1e-6)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("next u = hard_ring(u, 0.2, 0.9)", "from 0.2 to 0.9 holds no cells"),
        ("next u = u; start u = rings(u, 1)", "holds no cells"),
        ("next u = rings(u, 9, 0)", "holds no cells"),
        ("next u = disc(u, 2000) + disc(u, 1999) + disc(u, 1998)", "too large"),
    ],
)
def test_a_ring_that_has_no_mean_is_refused(text, words):
    with pytest.raises(TcaError, match=words):
        tca.create(text).step()


@pytest.mark.parametrize(
    "rate",
    [
        "laplace(u^3 - u - laplace(u))",
        "-bilaplace(u)",
        "laplace(laplace(laplace(u)))/9",
        "-laplace5(laplace5(u))/4",
        "blur(u) - u",
        "ddx((1 + x)*ddx(u)) + ddy((1 + y)*ddy(u))",
        "-laplace(x*laplace(x*u))",
        "2*bend - bend.e - bend.w; bend = u.e + u.w - 2*u",
        "-bilaplace(u); 1D",
        "-(u.e2 - 4*u.e + 6*u - 4*u.w + u.w2)",
        "(16*sides(u) - 30*u - u.ll - u.rr)/12",
    ],
)
@pytest.mark.parametrize("size", [(24, 17), (3, 2)])
def test_nothing_flows_through_a_free_edge(rate, size):
    world = tca.create(f"u' = {rate}; dt = 0.02; start u = x*x + y + random()/9", size=size, edge="free", seed=1)
    first = world.to_numpy()
    assert not np.allclose(world.step(2000).to_numpy(), first, atol=0.01)
    assert world.describe()["mean"] == pytest.approx(first.mean(), abs=2e-5)


def test_oil_and_water_keep_their_shares_in_a_closed_box():
    world = tca.create("cahn-hilliard", share=0.3, edge="free", size=(64, 64), seed=1)
    first = world.describe()["mean"]
    assert world.step(30_000).describe()["mean"] == pytest.approx(first, abs=1e-4)


@pytest.mark.parametrize(("edge", "mode"), [("free", "reflect"), ("repeat", "nearest")])
def test_wide_differences_see_a_mirror_or_the_border_repeated(edge, mode):
    cells = np.random.default_rng(3).random(20, np.float32)
    expected = ndimage.correlate(cells.astype(float), [1, -4, 6, -4, 1], mode=mode)
    assert np.allclose(after_a_step("bilaplace(u); 1D", cells, edge=edge), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("text", "largest", "expected"), [("sigmoid(disc(u, 3)) > 0.5", 1, 0), ("exp(-disc(u, 3))", 1e6, 1)]
)
def test_a_smooth_curve_of_a_mean_is_not_spoiled_by_cells_far_away(text, largest, expected):
    cells = largest * soup(40, 90) * (np.arange(90) < 30)
    assert (after_a_step(text, cells)[:, 40:80] == expected).all()


def test_empty_space_stays_empty_under_a_smooth_curve_that_would_feed_on_noise():
    cells = np.zeros((256, 256))
    cells[3, 3] = 1
    found = tca.create("next u = 1 - exp(-10*disc(u, 3))", cells=cells).step(15).to_numpy()
    assert (found[60:200, 60:200].any(), found.min(), found.max()) == (False, 0, pytest.approx(1, abs=1e-3))
