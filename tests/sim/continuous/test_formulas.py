"""Formulas, beside plain numpy in float64."""

import copy
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from llvmlite import binding
from scipy import ndimage

import tca
from tca.errors import RuleError, TcaError
from tca.experiment import family
from tca.rules import Cell, Values, chance, rule
from tca.sim import catalog
from tca.sim.continuous.formulas.functions import FUNCTIONS
from tca.sim.continuous.formulas.rule import typed_rule, with_formula
from tca.sim.continuous.formulas.starters import STARTERS
from tca.sim.continuous.rule import channels_of
from tca.sim.continuous.stepping import loop_writer, step_loop
from tca.sim.geometry.edges import EDGES
from tca.sim.jit.thread_count import ThreadCount
from tca.sim.resolver import resolve
from tca.sim.world import Size
from tests.sim.continuous import plain_formulas as formulas

GRAY_SCOTT = """u' = Du*laplace(u) - u*v^2 + feed*(1 - u)
v' = Dv*laplace(v) + u*v^2 - (feed + kill)*v
Du = 0.16; Dv = 0.08; feed = 0.035; kill = 0.06
start u = 1; start v = random() * (hypot(x - 0.5, y - 0.5) < 0.1)"""
NINE = np.array([[1, 4, 1], [4, -20, 4], [1, 4, 1]]) / 6


def field(world):
    return world.simulation.world


def noise(*shape, seed=0):
    return np.random.default_rng(seed).uniform(-1, 1, shape).astype(np.float32)


def test_gray_scott_as_the_manual_spells_it():
    world = tca.create(GRAY_SCOTT, size=(60, 40), seed=1, feed=0.03)
    u, v = field(world).present.astype(float)
    y, x = np.ogrid[:40, :60]
    assert (u == 1).all()
    assert np.array_equal(v > 0, np.hypot(x / 60 - 0.5, y / 40 - 0.5) < 0.1)
    for _ in range(50):
        spread_u, spread_v = (ndimage.convolve(each, NINE, mode="wrap") for each in (u, v))
        u, v = u + 0.16 * spread_u - u * v * v + 0.03 * (1 - u), v + 0.08 * spread_v + u * v * v - 0.09 * v
    assert np.allclose(field(world.step(50)).present, [u, v], atol=1e-5)


def random_expression(rng, depth, at):
    """Its text, and its value by numpy. `at` gives a variable, moved right and down."""
    if not depth or rng.random() < 0.1:
        name, right, down = rng.choice(["u", "v"]), rng.integers(-3, 4), rng.integers(-2, 3)
        way = f"{'n' if down < 0 else 's'}{abs(down)}" * bool(down) + f"{'w' if right < 0 else 'e'}{abs(right)}" * bool(
            right
        )
        return [
            (name + f".{way}" * bool(way), at(name, right, down)),
            (name, at(name, 0, 0)),
            (f"{(number := round(rng.uniform(0, 3), 2))}", number),
            ("k", -0.7),
            ("x", at("x", 0, 0)),
            ("(y + time)", at("y", 0, 0)),
        ][rng.integers(6)]
    (a, x), (b, y), (c, z) = (random_expression(rng, depth - 1, at) for _ in range(3))
    choices = [
        (f"({a} + {b})", lambda: x + y),
        (f"({a} - {b}*{c})", lambda: x - y * z),
        (f"({a}/(2 + {b}^2))", lambda: x / (2 + y**2)),
        (f"(-{a}**2)", lambda: -(x**2)),
        (f"({a} if u > v else {b})", lambda: np.where(at("u", 0, 0) > at("v", 0, 0), x, y)),
        (
            f"({a}*(0 < u <= 0.5 or not v > 0))",
            lambda: x * (((u := at("u", 0, 0)) > 0) & (u <= 0.5) | (at("v", 0, 0) <= 0)),
        ),
        (f"min({a}, {b}, {c})", lambda: np.minimum(np.minimum(x, y), z)),
        (f"clamp({a}, -0.5, abs({b}))", lambda: np.clip(x, -0.5, np.abs(y))),
        (f"sin({a})", lambda: np.sin(x)),
        (f"cos({a})", lambda: np.cos(x)),
        (f"tanh({a})", lambda: np.tanh(x)),
        (f"exp(-abs({a}))", lambda: np.exp(-np.abs(x))),
        (f"log(1 + hypot({a}, {b}))", lambda: np.log(1 + np.hypot(x, y))),
        (f"((1 + abs({a}))^k)", lambda: (1 + np.abs(x)) ** -0.7),
        (f"atan({a})", lambda: np.arctan(x)),
    ]
    text, value = choices[rng.integers(len(choices))]
    return text, value()


@pytest.mark.parametrize("seed", range(60))
def test_random_formulas_agree_with_numpy(seed):
    rng = np.random.default_rng(seed)
    height, width = rng.integers(1, [12, 90])
    cells, edge = noise(2, height, width, seed=seed), rng.choice(["wrap", "free"])
    padded = np.pad(cells.astype(float), ((0, 0), (3, 3), (3, 3)), "wrap" if edge == "wrap" else "edge")

    def at(name, right, down):
        if name in "xy":
            return np.arange(width) / width if name == "x" else np.arange(height)[:, None] / height
        return padded["uv".index(name), 3 + down : 3 + down + height, 3 + right : 3 + right + width]

    (a, x), (b, y) = (random_expression(rng, 3, at) for _ in "uv")
    world = tca.create(f"next u = {a}\nv' = {b}; k = -0.7; dt = 0.5", cells=cells, edge=edge).step()
    assert np.allclose(field(world).present, np.broadcast_arrays(x, cells[1] + 0.5 * y, cells[0])[:2], 1e-4, 2e-5)


@pytest.mark.parametrize(
    ("text", "expected", "low", "high"),
    [
        ("exp(u)", np.exp, -80, 40),
        ("log(u)", np.log, 1e-9, 1e9),
        ("sin(u)", np.sin, -3000, 3000),
        ("cos(u)", np.cos, -3000, 3000),
        ("tan(u)", np.tan, -1.5, 1.5),
        ("tanh(u)", np.tanh, -60, 60),
        ("sinh(u)", np.sinh, -9, 9),
        ("cosh(u)", np.cosh, -9, 9),
        ("asin(u) + 2*acos(u)", lambda u: np.arcsin(u) + 2 * np.arccos(u), -1, 1),
        ("atan2(u, 0.3 - u^2)", lambda u: np.arctan2(u, 0.3 - u**2), -2, 2),
        ("pow(abs(u), 1.7) + u^(2 + height) + u^-2", lambda u: abs(u) ** 1.7 + u**3 + u**-2.0, -3, 3.1),
        ("2^u + (width/4000)^u", lambda u: 2**u + (4001 / 4000) ** u, -9, 9),
        ("u % 3 + u // 2", lambda u: u % 3 + u // 2, -20.01, 20),
        ("floor(u) + 2*ceil(u) + 4*round(u)", lambda u: np.floor(u) + 2 * np.ceil(u) + 4 * np.rint(u), -5, 5),
        ("trunc(u) + 2*sign(u)", lambda u: np.trunc(u) + 2 * np.sign(u), -5, 5),
        ("bell(u, 1, 2) + sigmoid(u)", lambda u: np.exp(-((u - 1) ** 2) / 8) + 1 / (1 + np.exp(-u)), -99, 99),
        ("smoothstep(u, 0, 2)", lambda u: 3 * np.clip(u / 2, 0, 1) ** 2 - 2 * np.clip(u / 2, 0, 1) ** 3, -1, 3),
        ("(u and 3) + (0 or u) + -2^2", lambda u: 3 * (u != 0) + u - 4, -1, 1),
    ],
)  # fmt: skip
def test_functions_are_good_to_a_few_parts_in_a_million(text, expected, low, high):
    u = (np.geomspace if low > 0 else np.linspace)(low, high, 4001).astype(np.float32)
    found = tca.create(f"1D; next u = {text}", cells=u).step().to_numpy()
    assert np.allclose(found, expected(u.astype(float)), rtol=3e-6, atol=0 if text == "exp(u)" else 1e-6)


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("laplace(u)", NINE / 4),
        ("ddx(u)", [[-0.25, 0, 0.25]]),
        ("ddy(u)", [[-0.25], [0], [0.25]]),
        ("sides(u) + 2*corners(u)", [[2, 1, 2], [1, 0, 1], [2, 1, 2]]),
        ("laplace9(u) - laplace5(u)", [[0.75, 0, 0.75], [0, -3, 0], [0.75, 0, 0.75]]),
        ("bilaplace(u)", np.array([[0, 1, 1, 1, 0], [1, -2, -10, -2, 1], [1, -10, 36, -10, 1]])[[0, 1, 2, 1, 0]] / 48),
        ("blur(u)", np.array([[1, 4, 7, 4, 1], [4, 16, 26, 16, 4], [7, 26, 41, 26, 7]])[[0, 1, 2, 1, 0]] / 273),
        ("laplace(laplace(u))", ndimage.convolve(np.pad(NINE, 1), NINE, mode="constant") / 16),
        ("m.n.e; m = u.s2 + u.c", [[0, 0, 1], [0, 0, 0], [0, 0, 1]]),
    ],
)
def test_neighbourhoods_have_their_weights(text, weights):
    cells = noise(9, 70)
    found = tca.create(f"dx = 2; next u = {text}", cells=cells).step().to_numpy()
    assert np.allclose(found, ndimage.correlate(cells.astype(float), weights, mode="wrap"), atol=2e-6)


@pytest.mark.parametrize(("edge", "mode"), [("wrap", "wrap"), ("free", "nearest")])
def test_rings_are_weighted_means(edge, mode):
    cells, distances = noise(40, 50), np.hypot(*np.mgrid[-9:10, -9:10])
    within = 2 * distances / 8 % 1
    kernels = {
        "hard_ring(u, 2.5, r)": (distances >= 2.5) & (distances < 8),
        "disc(u, r)": np.clip(8.5 - distances, 0, 1),
        "rings(u, r, 1, 0.5)": (4 * within * (1 - within)) ** 4 * np.select([distances < 4, distances < 8], [1, 0.5]),
    }
    for text, weights in kernels.items():
        found = tca.create(f"next u = {text}; r = 8", cells=cells, edge=edge).step().to_numpy()
        assert np.allclose(found, ndimage.correlate(cells.astype(float), weights / weights.sum(), mode=mode), atol=1e-6)


@pytest.mark.parametrize("edge", EDGES)
@pytest.mark.parametrize("shape", [(11, 80), (37,)])
def test_an_acceleration_on_every_edge(edge, shape, monkeypatch):
    text = f"{len(shape)}D; u'' = 0.3*(sides(u) - {2 * len(shape)}*u) + 0.1*(u.past.e - u); dt = 0.5"
    world = field(tca.create(text, cells=noise(*shape), edge=edge))

    def plain(p, u):
        east = np.roll(u.past, -1, 1) if edge == "wrap" else np.c_[u.past[:, 1:], u.past[:, -1]]
        return u.coast + 0.25 * (0.3 * (u.del5 if shape[1:] else u.delta) + 0.1 * (east - u.c))

    monkeypatch.setitem(formulas.FORMULAS, "plain", plain)
    world.step(2)
    for _ in range(4):
        expected = formulas.step("plain", world.present.copy(), world.previous.copy(), world.recipe.values, 0, None, 1)
        world.step()
        assert np.allclose(world.present, expected, atol=1e-5)


def test_chance_is_that_of_a_python_rule_and_each_random_is_another():
    @rule("drawn", start="zero")
    def drawn(u: Cell, v: Cell, p: Values):
        return chance(u), chance(v, 3)

    ours = field(tca.create("next u = chance(u); next v = chance(v, 3)", seed=2**40 + 5).step(3)).present
    assert np.array_equal(ours, field(tca.create(drawn, seed=2**40 + 5).step(3)).present)
    world = field(tca.create("next u = random(); next v = random(); next w = normal(); start u = random()", seed=1))
    first = world.cells()
    world.step()
    u, v, w = world.present
    assert np.abs(np.corrcoef([each.ravel() for each in (first, u, v, w)]) - np.eye(4)).max() < 0.03
    assert (first.mean(), u.mean(), w.mean(), w.std()) == pytest.approx((0.5, 0.5, 0, 1), abs=0.02)


@pytest.mark.parametrize("name", ["gray-scott", "ripple-tank", "ising", "oscillators-2d", "lenia"])
def test_threads_and_the_splitting_of_steps_change_no_cell(name, monkeypatch):
    alone = tca.create(name, size=(501, 333), seed=1).step(40)
    step_loop.compile_loop(is_shared=True)
    monkeypatch.setattr(ThreadCount, "threads", lambda self, seconds: 3)
    shared = tca.create(name, size=(501, 333), seed=1).step(1).step(32).step(7)
    assert np.array_equal(field(alone).present, field(shared).present)
    assert field(alone).time == field(shared).time


@pytest.mark.parametrize("threads", [1, 2])
def test_a_world_that_blows_up_stops_at_its_last_finite_cells(threads, monkeypatch):
    step_loop.compile_loop(is_shared=True)
    monkeypatch.setattr(ThreadCount, "threads", lambda self, seconds: threads)
    world = tca.create("u' = 9*u; start u = x > 0.9 and y > 0.9")
    with pytest.raises(TcaError, match=r"after step 18.*lower dt"):
        world.step(1000)
    assert (world.generation, world.to_numpy().max()) == (18, pytest.approx(1e18))
    with pytest.raises(TcaError, match="after step 0"):
        tca.create("next u = sqrt(u - 9)").step()


def test_values_are_not_clamped_unless_the_formula_asks():
    free = tca.create("u' = 1; v' = -1; limit v = -2, 2; start u = 40").step(5)
    field(free).touch(0, 0, True)
    assert (free.to_numpy().min(), field(free).present[1].max()) == (45, -2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("u' = 2*v@", "'@' means nothing"),
        ("u' = 1 + lapalce(u)", "the nearest are laplace"),
        ("u' = 2 u", "to multiply, write *"),
        ("u' = (u + 1", "never closed"),
        ("u' = u + 1)", "never opened"),
        ("u' = u +", "missing at the end"),
        ("u' = 1 if u > 0", "no else"),
        ("u' = Feed; feed = 1", "did you mean feed?"),
        ("u' = a; a = b; b = a + u", "depends on itself"),
        ("u' = 1; u = 2", "write start u ="),
        ("u' = clamp(u)", "write it as clamp(x, low, high)"),
        ("u' = u.up", "after a dot"),
        ("1D; u' = u.n", "no cells above or below"),
        ("u' = ring(u^2, 1, 2)", "plain name of a variable"),
        ("u' = edge; edge = 1", "one of tca's settings"),
        ("u' = 1; dt = 0", "above 0"),
        ("a = 1", "needs an equation"),
        ("u' = __import__('os')", "no function is called '__import__'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_gets_its_cause(text, words):
    with pytest.raises(TcaError) as caught:
        tca.create(text)
    assert words in str(caught.value)


def test_the_command_line_puts_a_caret_under_a_mistake(tca):
    assert tca("run", "--rule", "u' = v\nv' = 2*u + drift*u").err.splitlines() == [
        "tca: the formula, line 2: nothing is called 'drift'",
        "  v' = 2*u + drift*u",
        "             ^",
    ]


PIECES = [*"uvkx()+-*/^%,.;=<'\n#", "1", "0", ".5", "1e9", "1D", "**", "==", "n", "e2", "past", "if", "else", "and"]
PIECES += ["not", "next", "start", "limit", "dt", "dx", *(f"{name}(" for name in FUNCTIONS)]


@settings(max_examples=1500)
@given(
    st.sampled_from(["", "u' =", "k = 2; next v = u; u'' = ", "1D\nu' = 1;"]),
    st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=9),
)
def test_any_text_runs_or_is_refused_with_a_place(start, pieces):
    text = " ".join([start, *pieces, ")" * sum(piece.endswith("(") for piece in pieces)])
    try:
        typed = typed_rule(text)
    except RuleError as error:
        assert 0 <= error.place <= len(text)  # noqa: PT017
        return
    assert typed_rule(typed.name).formula.updates == typed.formula.updates
    try:
        world = tca.create(typed, size=(9, 5)).step(2)
    except TcaError:
        return
    assert np.isfinite(field(world).present).all()


def test_a_formula_reads_the_same_however_it_was_saved():
    messy = "\ufeff" + GRAY_SCOTT.replace("\n", "  # note\r\n\r\n").replace("'", "’").replace(
        "laplace", "Laplace"
    ).replace("start", "START")
    Path("messy.rule").write_text(
        f"@rule Messy\r\nSome prose = this.\r\n@formula\r\n{messy[1:]}", "utf-8-sig", newline=""
    )
    clean = tca.create(GRAY_SCOTT, seed=1).step(5).to_numpy()
    for text in (messy, "messy.rule", "messy"):
        assert np.array_equal(tca.create(text, seed=1).step(5).to_numpy(), clean)


def test_a_formula_goes_into_experiments_pictures_and_pickles():
    world = tca.create(f"# Mine\n{GRAY_SCOTT}\nstart v = v*K/k; K = 1; k = 2", seed=4, kill=0.059, K=1.5).step(30)
    for name in ("a.tca", "a.png"):
        world.save(name)
    twins = [tca.open("a.tca"), tca.open("a.png"), pickle.loads(pickle.dumps(world)), copy.copy(world)]
    world.step(9)
    for twin in twins:
        assert np.array_equal(twin.step(9).to_numpy(), world.to_numpy())
        assert (twin.rule.description, twin.settings["K"], twin.settings["k"]) == ("Mine", 1.5, 2)


WITH_EQUATIONS = [
    name for name, each in catalog.rules().items() if channels_of(each) and name not in ("turmite", "lenia")
]


@pytest.mark.parametrize("name", [*WITH_EQUATIONS, "pearsons-map", "coat-filigree"])
def test_the_equations_that_a_built_in_rule_shows_are_what_it_runs(name):
    recipe = resolve(name, 3).sized(Size(64, 40))
    typed = with_formula(recipe, recipe.rule.equations(recipe.values) + "\nunused = 1")
    assert typed.rule.provenance.is_typed_formula
    ours, theirs = typed.create(), recipe.create()
    for world in (ours, theirs):
        world.step(3)
    assert np.allclose(ours.present, theirs.present, atol=1e-4 * np.abs(theirs.present).max())


def test_cells_carry_on_when_an_edit_adds_renames_or_drops_a_variable_or_sees_further():
    world = field(tca.create("a' = b; b' = -a", cells=noise(2, 20, 70)))
    a, b = world.present.copy()
    for text, expected in (
        ("a' = b; b' = -a.e3; c' = 0; start c = 7", [a, b, a * 0 + 7]),
        ("aa' = b; b' = -aa; c' = 0", [a, b, a * 0 + 7]),
        ("b' = 0", [b]),
    ):
        world.retune(resolve(text))
        assert np.array_equal(world.present, expected)


@pytest.mark.parametrize("name", STARTERS)
def test_each_starter_is_still_alive_after_a_while(name):
    cells = tca.create(STARTERS[name], seed=1).step(600).to_numpy()
    assert cells.std() > 0.003


@pytest.mark.parametrize("name", ["gray-scott", "wave", "hodge"])
def test_mutants_have_one_term_changed_and_live(name):
    master = resolve(name, 1)
    _, *mutants = family.draw_family(master, family.DEFAULT_MUTATION_RATES, np.random.default_rng(1), screens=True)
    before = master.rule.equations(master.values).splitlines()
    assert len({mutant.rule for mutant in mutants}) == 8
    for mutant in mutants:
        after = mutant.rule.equations(mutant.values).splitlines()
        (changed,) = (line for line, old in zip(after, before, strict=True) if line != old)
        assert family.describe_difference(mutant, master).split()[0].rstrip(":") in changed
        world = mutant.create()
        world.step(300)
        assert world.cells().std() > 0.01


def test_no_formula_loads_numba():
    program = "import sys, tca; from tca.sim.catalog import SHOWCASE\n"
    program += "for name in (*SHOWCASE, 'lenia'): tca.create(name).step(9)\nassert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_loop_for_intel_is_valid_assembly(monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    source = loop_writer.write_loop(is_shared=True)
    binding.parse_assembly(source).verify()
    assert source.count("call void @llvm.x86.sse.ldmxcsr") == 2


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("u' = laplace(u)/9; start u = random()", "u' = laplace(u)/9 + random(); start u = random()"),
        ("u' = a; a = -u; start u = b; b = normal()", "u' = a; a = random() - u; start u = b; b = normal()"),
        ("u' = -u; start u = a*random(); a = 2", "u' = -a*u; start u = a*random(); a = 2"),
        ("u' = -a*u; start u = a*random(); a = 2", "u' = -u; start u = a*random(); a = 2"),
    ],
)
def test_an_edit_of_an_equation_leaves_the_start_alone(before, after):
    recipe = resolve(before, 1)
    edited = with_formula(recipe, after)
    assert recipe.starts_like(edited)
    assert np.array_equal(recipe.create().cells(), edited.create().cells())


def test_the_size_of_clouds_is_part_of_the_start():
    recipe = resolve("u' = -u; start u = clouds(size); size = 9", 1)
    assert not recipe.starts_like(recipe.with_values({"size": 20}))


@pytest.mark.parametrize("text", ["next u = ddx(x) + ddy(y)", "next u = u; start u = ddx(x) + ddy(y)"])
def test_places_do_not_wrap_round_an_edge_that_does_not(text):
    world = tca.create(text, size=(20, 10), edge="free")
    world.step()
    x, y = (np.pad(np.arange(side) / side, 1, "edge") for side in (20, 10))
    assert np.allclose(field(world).cells(), (x[2:] - x[:-2]) / 2 + (y[2:] - y[:-2])[:, None] / 2, atol=1e-6)


@pytest.mark.parametrize("text", ["next u = sqrt(u - 5); limit u = 1", "next u = 1/(u - u); limit u = 1e18*1e18*1e18"])
def test_a_limit_does_not_hide_what_is_not_a_number(text):
    with pytest.raises(TcaError, match="look for a division by 0, or a root"):
        tca.create(text).step()


def test_dx_can_be_set_wherever_it_is_named():
    world = tca.create("u' = dx*u; start u = 1", dx=2)
    world.step()
    assert (field(world).cells() == 3).all()


def test_threads_that_give_up_waiting_change_no_cell(monkeypatch):
    alone = tca.create("gray-scott", size=(501, 333), seed=1).step(300)
    monkeypatch.setattr(loop_writer, "MAX_IDLE_POLLS", 2)
    monkeypatch.setattr(step_loop, "_loops", {})
    step_loop.compile_loop(is_shared=True)
    monkeypatch.setattr(ThreadCount, "threads", lambda self, seconds: 2)
    assert np.array_equal(tca.create("gray-scott", size=(501, 333), seed=1).step(300).to_numpy(), alone.to_numpy())
