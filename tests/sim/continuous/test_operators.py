"""Every operator and function of a formula beside numpy, on whole numbers, boundaries and large values."""

import itertools
import platform

import numpy as np
import pytest

import tca
from tca.sim.continuous.formulas.functions import GROUPS

SIZES = [0, 1e-42, 1e-30, 1e-7, 0.1, 0.2, 0.3, 0.5, 0.7, 1.5, 2.5, *range(1, 13), 27, 49, 64, 100, 1000, 20_000, 21_000]
SIZES += [np.pi / 2, np.pi, 25_000, 26_000, 123_456.7, 2**23 + 1, 2**24 - 1, 2**24, 1e8, 3e12, 1e18]
VALUES = np.array([sign * size for size in SIZES for sign in (1, -1)][1:], np.float32)
VALUES = np.concatenate([VALUES[1:], [0], *(np.nextafter(np.float32([1, -1, 3]), way) for way in (-9, 9))], dtype="f4")
U, V = np.array(list(itertools.product(VALUES, repeat=2))).T
IS_FLUSHED = platform.machine() == "x86_64"
NOT_A_CELL = -12345
"""Stands for a result that is too large for a cell, or is not a number."""


def step(text, u, v, **settings):
    formula = f"1D; next u = result if abs(result) <= 1e18 else {NOT_A_CELL}; next v = v; result = {text}"
    return tca.create(formula, cells=np.array([u, v], np.float32), **settings).step().to_numpy()


def as_cells(function, *arguments):
    with np.errstate(all="ignore"):
        results = np.asarray(function(*arguments)).astype(np.float32)
    return np.where(np.abs(results) <= np.float32(1e18), results, NOT_A_CELL)


def wrapped(x, limit):
    above, below = np.where(x <= 2 * limit, x - 2 * limit, -limit), np.where(x >= -2 * limit, x + 2 * limit, limit)
    return np.select([x > limit, x < -limit], [above, below], x)


EXACT = {
    "u + v": np.add,
    "u - v": np.subtract,
    "u*v": np.multiply,
    "u/v": np.divide,
    "u % v": np.mod,
    "u % 3": lambda u, v: u % np.float32(3),
    "u % 0.1": lambda u, v: u % np.float32(0.1),
    "u % 2": lambda u, v: u % np.float32(2),
    "u % 0.5": lambda u, v: u % np.float32(0.5),
    "u % -4": lambda u, v: u % np.float32(-4),
    "7 % v": lambda u, v: np.float32(7) % v,
    "u // 2": lambda u, v: u // np.float32(2),
    "-u": lambda u, v: -u,
    "u < v": np.less,
    "u <= v": np.less_equal,
    "u > v": np.greater,
    "u >= v": np.greater_equal,
    "u == v": np.equal,
    "u != v": np.not_equal,
    "u and v": lambda u, v: np.where(u, v, 0),
    "u or v": lambda u, v: np.where(u, u, v),
    "not u": lambda u, v: u == 0,
    "pick(u, v, 3)": lambda u, v: np.where(u, v, 3),
    "min(u, v)": np.minimum,
    "max(u, v)": np.maximum,
    "clamp(u, -1, abs(v))": lambda u, v: np.clip(u, -1, abs(v)),
    "wrap(u, abs(v))": lambda u, v: wrapped(u, abs(v)),
    "abs(u)": lambda u, v: abs(u),
    "sign(u)": lambda u, v: np.sign(u),
    "floor(u)": lambda u, v: np.floor(u),
    "ceil(u)": lambda u, v: np.ceil(u),
    "round(u)": lambda u, v: np.rint(u),
    "trunc(u)": lambda u, v: np.trunc(u),
    "sqrt(u)": lambda u, v: np.sqrt(u),
    "hypot(u, v)": lambda u, v: np.hypot(u.astype(float), v),
    "sqrt(u*u - v*v)": lambda u, v: np.sqrt(u * u - v * v),
    "floor(10*u - 6)": lambda u, v: np.floor(10 * u - 6),
}
CLOSE = {
    "exp(u)": lambda u, v: np.exp(u),
    "log(u)": lambda u, v: np.log(u),
    "sin(u)": lambda u, v: np.sin(u),
    "cos(u)": lambda u, v: np.cos(u),
    "tan(u)": lambda u, v: np.tan(u),
    "asin(u)": lambda u, v: np.arcsin(u),
    "acos(u)": lambda u, v: np.arccos(u),
    "atan(u)": lambda u, v: np.arctan(u),
    "atan2(u, v)": np.arctan2,
    "sinh(u)": lambda u, v: np.sinh(u),
    "cosh(u)": lambda u, v: np.cosh(u),
    "tanh(u)": lambda u, v: np.tanh(u),
    "pow(u, v)": np.power,
    "u^3": lambda u, v: u**3,
    "u^-1": lambda u, v: 1 / u,
    "u^1.5": lambda u, v: u**1.5,
    "10^u": lambda u, v: 10**u,
    "sigmoid(u)": lambda u, v: 1 / (1 + np.exp(-u)),
    "bell(u, 1, 2)": lambda u, v: np.exp(-((u - 1) ** 2) / 8),
    "smoothstep(u, -1, 3)": lambda u, v: (t := np.clip((u + 1) / 4, 0, 1)) ** 2 * (3 - 2 * t),
}


def assert_same(found, expected, u=U, v=V, rtol=0):
    # Intel's processors are told to take the numbers under 10⁻³⁸ for 0.
    is_fair = (abs(u) > 1e-38) | (u == 0) if IS_FLUSHED else np.ones(len(u), bool)
    is_fair &= (abs(v) > 1e-38) | (v == 0) if IS_FLUSHED else True
    is_wrong = is_fair & ~np.isclose(found, expected, rtol=rtol, atol=2e-38)
    assert not list(zip(u[is_wrong], v[is_wrong], found[is_wrong], expected[is_wrong], strict=True))


def test_every_plain_function_is_tried_here():
    tried = " ".join([*EXACT, *CLOSE])
    assert [each.name for each in GROUPS["Shapes"] + GROUPS["Mathematics"] if f"{each.name}(" not in tried] == []


@pytest.mark.parametrize("text", EXACT)
def test_these_give_just_what_numpy_does_in_32_bits(text):
    assert_same(step(text, U, V), as_cells(EXACT[text], U, V))


def test_a_quotient_is_rounded_down_exactly_while_a_cell_can_hold_it():
    found, expected = step("u // v", U, V), as_cells(np.floor_divide, U.astype(float), V.astype(float))
    is_whole = abs(expected) < 2**24
    assert_same(found[is_whole], expected[is_whole], U[is_whole], V[is_whole])
    assert_same(found, expected, rtol=2e-7)


@pytest.mark.parametrize("text", CLOSE)
def test_these_are_good_to_a_part_in_a_million(text):
    assert_same(step(text, U, V), as_cells(CLOSE[text], U.astype(float), V.astype(float)), rtol=1e-6)


@pytest.mark.parametrize("text", ["u^v", "u^p; p = 1", "p^v; p = 1"])
def test_a_power_of_whole_numbers_is_exact(text):
    pairs = [(a, b) for a in range(-300, 4097) for b in range(25) if abs(a**b) <= 2**24]
    for p in (None,) if text == "u^v" else (0, 2, 3, 7, 10):
        chosen = [pair for pair in pairs if p is None or pair[text.startswith("u")] == p]
        found = step(text, *np.transpose(chosen), **({} if p is None else {"p": p}))
        assert found.tolist() == [a**b for a, b in chosen]


@pytest.mark.parametrize(("text", "power"), [("u^(1/3)", 3), ("u^p; p = 0.5", 2), ("u^(0.25 + v)", 4)])
def test_a_whole_root_is_exact(text, power):
    roots = np.arange(60)
    assert step(text, roots**power, 0 * roots).tolist() == roots.tolist()


@pytest.mark.parametrize("text", ["u % 3", "u % 0.1", "u // 3", "floor(u^p); p = 2", "hypot(u, 4)", "sin(u)"])
def test_a_start_gives_what_a_step_does(text):
    cells = "start u = pick(column < 9, column - 2, 1e8)"
    started = tca.create(f"1D; next u = u; {cells}; start u = {text}", size=10).to_numpy()
    stepped = tca.create(f"1D; next u = {text}; {cells}", size=10).step().to_numpy()
    assert np.allclose(started, stepped, rtol=2e-7, atol=0)


def test_an_angle_may_grow_vast_in_the_middle_of_a_run():
    world = tca.create("next u = sin(v); next v = 10*v; start u = 0; start v = 1", size=(9, 9)).step(9)
    assert (world.generation, world.to_numpy()[0, 0]) == (9, pytest.approx(np.sin(1e8)))
