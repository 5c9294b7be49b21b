from pathlib import Path

import numpy as np
import pytest

import tca as library
from tca.files.export import Export, save
from tca.settings.folders import rules_folder
from tca.sim.stand_in import field_stand_in
from tests.outside import ROOT
from tests.screens.driving import asynchronous, lab

DRIFT = """from tca.rules import Cell, Real, Values, rule

@rule("drift", rate=Real(0.01, 0, 1, help="How fast"), start="zero")
def drift(u: Cell, p: Values) -> float:
    return u.c + p.rate
"""


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.py")), ids=lambda path: path.stem)
def test_each_example_makes_a_pattern(tca, path):
    facts = tca("run", "--rule", path, "--steps", 1500, "--seed", 1, "--json").json
    assert facts["rule"] == path.stem.replace("_", "-")
    assert facts["max"] - facts["min"] > 0.25


def test_gray_scott_follows_its_equations(tca):
    tca("run", "--rule", ROOT / "examples/gray_scott.py", "-o", "start.npy")
    tca("run", "--rule", ROOT / "examples/gray_scott.py", "--steps", 50, "-o", "end.npy")
    v, u = np.load("start.npy").astype(float), np.ones((100, 200))
    for _ in range(50):
        lu, lv = (sum(np.roll(a, s, axis) for s in (1, -1) for axis in (0, 1)) - 4 * a for a in (u, v))
        u, v = u + 0.16 * lu - u * v * v + 0.03 * (1 - u), np.minimum(v + 0.08 * lv + u * v * v - 0.087 * v, 1)
    assert np.allclose(np.load("end.npy"), v, atol=1e-4)


def test_a_rule_in_the_folder_is_found_by_name_and_a_missing_one_is_named(tca):
    rules_folder().mkdir(parents=True)
    (rules_folder() / "mine.py").write_text(DRIFT.replace("\n", "\r\n"), "utf-8-sig")
    assert tca("run", "--rule", "Drift", "--set", "rate=0.02", "--steps", 10, "-o", "a.tca").status == 0
    assert tca("run", "a.tca", "--steps", 10, "--json").json["mean"] == pytest.approx(0.4)
    (rules_folder() / "mine.py").rename("drift.py")  # Beside the file is not enough: data never runs code.
    assert tca("info", "a.tca").refused("'drift'", "--rule")
    assert tca("run", "a.tca", "--rule", "drift.py", "--json").json["generation"] == 10


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("+ p.rate", "+", "line 5|syntax"),
        ("p.rate\n", "p.rat\n", "line 5|rat"),
        ("u.c + p.rate", "u.c, u.c", "line 3|1 variable"),
        ("u.c + p.rate", "float(open.__name__ == 'x')", "line 5|cannot be compiled"),
        ("Real(0.01,", "Real(5,", "line 3|outside"),
        ('"zero"', '"nought"', "line 3|nought"),
        ("@rule", "# @rule", "no rule"),
    ],
)
def test_a_mistake_gets_its_file_and_line(tca, old, new, words):
    Path("mine.py").write_text(DRIFT.replace(old, new))
    assert tca("run", "--rule", "mine.py").refused("mine.py", *words.split("|"))


@asynchronous
async def test_saving_the_file_reloads_the_pane_and_a_mistake_leaves_it_running():
    Path("mine.py").write_text(DRIFT)
    async with lab(paused=True) as t:
        await t.press("o")
        await t.type("mine")
        await t.pilot.pause(0.3)
        assert not t.lab.resolver.python_rules
        await t.press("enter")
        await t.until(lambda: t.recipe.title == "Drift")
        await t.press("p")
        await t.choose("rate", 0.25)
        await t.press("escape . .")
        Path("mine.py").write_text(DRIFT.replace("+ p.rate", "+ p.speed"))
        await t.until("mine.py: line 5")
        await t.press(".")
        Path("mine.py").write_text(DRIFT.replace("+ p.rate", "- 2 * p.rate"))
        await t.until("Reloaded")
        await t.press(".")
        assert (t.world.generation, t.world.statistics()["mean"]) == (4, 0.25)


def test_random_follows_the_seed_and_survives_saving(tca):
    Path("mine.py").write_text("from random import random\n" + DRIFT.replace("p.rate\n", "p.rate * random()\n"))
    straight = tca("run", "--rule", "mine.py", "--seed", 4, "--steps", 9, "--json").json
    tca("run", "--rule", "mine.py", "--seed", 4, "--steps", 5, "-o", "half.tca")
    assert tca("run", "half.tca", "--rule", "mine.py", "--steps", 4, "--json").json == straight
    assert straight["mean"] == pytest.approx(0.045, abs=0.001)


def test_a_pane_whose_rule_is_missing_keeps_everything_and_lets_the_others_open(tca):
    Path("mine.py").write_text(DRIFT)
    mine = library.create("mine.py", rate=0.125, seed=1).step(2)
    save(Export([library.open("glider").simulation, mine.simulation]), Path("both.tca"))
    assert library.open("both.tca", pane=1).step(4).population == 5
    assert tca("run", "both.tca", "--steps", 1).refused("needs your rule 'drift'")
    assert tca("run", "both.tca", "-o", "again.tca").status == 0
    back = library.open("again.tca", pane=2, rule="mine.py")
    assert back.simulation.history.start.first_generation == 0
    assert (back.step(3).to_numpy() == mine.step(3).to_numpy()).all()


def test_a_rule_may_have_a_parameter_called_kaleidoscope(tca):
    Path("drift.py").write_text(DRIFT.replace("rate", "kaleidoscope"))
    tca("run", "--rule", "drift.py", "--set", "kaleidoscope=0.02", "--set", "start=ding", "--seed", 1, "-o", "a.tca")
    cells = library.open("a.tca", rule="drift.py").to_numpy()
    assert not np.array_equal(cells, np.flip(cells))
    assert tca("run", "a.tca", "--rule", "drift.py", "--steps", 10, "-o", "b.npy").status == 0
    assert np.median(np.load("b.npy")) == pytest.approx(0.2)
    assert (
        field_stand_in("drift", 2, "missing", 1, {"kaleidoscope": 0.02}).parameters["kaleidoscope"].parse(0.02) == 0.02
    )


@pytest.mark.parametrize("name", ["rest", "border", "look", "lively", "name", "reversible", "seed", "rule", "palette"])
def test_a_parameter_may_have_the_name_of_an_option(tca, name):
    Path("mine.py").write_text(DRIFT.replace("rate", name))
    assert tca("run", "--rule", "mine.py", "--set", f"{name}=0.125", "--steps", 2, "-o", "a.tca").status == 0
    assert tca("run", "a.tca", "--rule", "mine.py", "--steps", 2, "--json").json["mean"] == 0.5


@pytest.mark.parametrize("name", ["start", "formation", "edge", "time", "_rate"])
def test_a_parameter_with_a_name_that_tca_needs_is_refused(tca, name):
    Path("mine.py").write_text(DRIFT.replace(', start="zero"', "").replace("rate", name))
    assert tca("run", "--rule", "mine.py").refused(name, "something else")
