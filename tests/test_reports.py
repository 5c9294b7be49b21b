"""Files with which people found faults, and others of the same kinds."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import tca as library
from tca.experiment.edits import Draw, Retune
from tca.experiment.history import History
from tca.settings.folders import rules_folder
from tca.sim.notations import parse_rule
from tca.sim.resolver import resolve
from tests.oracle import needs_library

FOLDER = Path(__file__).with_name("reports")
CASES = json.loads((FOLDER / "expected.json").read_text())
MAZE = (FOLDER / "own-rule" / "Maze.rule").read_text()


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.long) if name == "long-period-bar.rle" else name for name in CASES]
)
def test_a_reported_file_gives_what_is_right(tca, monkeypatch, name):
    monkeypatch.chdir(FOLDER)
    assert tca(*CASES[name]["command"].split()[1:]).json.items() >= CASES[name]["expected"].items()


@pytest.mark.filterwarnings("ignore:.*Golly")
@pytest.mark.parametrize("extension", [".rle", ".mc"])
@pytest.mark.parametrize("rule", ["maze", "R1/T3/C3/NM", "mca:3/23 + 36/23", "billiard-balls", "bosco", "3D5..7/6"])
def test_a_saved_world_carries_on_the_same(rule, extension):
    world = library.create(rule, seed=1, bounds=12, density=0.5).step(3)
    world.save(f"a{extension}")
    assert np.array_equal(library.open(f"a{extension}").step(250).to_numpy(), world.step(250).to_numpy())


def test_the_grid_is_shown(tca):
    assert "B3/S12345:T200,100" in tca("preview", "--rule", "maze").out.splitlines()[-1]


@pytest.mark.parametrize(
    ("options", "rule"),
    [("--set edge=endless", "B3/S23"), ("--size 9x8", "B3/S23:T9,8"), ("--set edge=fixed", "B3/S23:P20,20")],
)
def test_a_size_or_an_edge_changes_the_grid_of_a_file(tca, options, rule):
    tca("run", "glider", "--size", "20x20", "-o", "a.rle")
    assert f"rule = {rule}\n" in tca("run", "a.rle", *options.split(), "-o", "-").out
    world = library.open("a.rle")
    assert library.create(world.rule, **world.settings).rule == world.rule


@pytest.mark.parametrize("name", ["Maze", "Coral", "Seeds", "Frogs", "WireWorld", "LifeHistory", "my maze"])
@pytest.mark.parametrize("extension", [".rle", ".mc", ".cells", ".tca"])
def test_a_rule_beside_a_pattern_wins_and_goes_with_it(tca, name, extension):
    """bgolly gives the population for Maze."""
    Path("own").mkdir()
    Path(f"own/{name}.rule").write_text(MAZE.replace("Maze", name))
    Path("own/dot.rle").write_text(f"x = 1, y = 1, rule = {name}\no!")
    tca("run", "own/dot.rle", "--steps", 4, "-o", f"moved{extension}")
    shutil.rmtree("own")
    assert tca("run", f"moved{extension}", "--steps", 6, "--json").json["population"] == 113


def test_a_rule_in_the_users_folder_wins_but_not_in_an_experiment_that_ran_without_it(tca):
    tca("run", "--rule", "wireworld", "-o", "built-in.tca")
    before = tca("run", "built-in.tca", "--steps", 9, "--json").json
    rules_folder().mkdir(parents=True)
    for name in ("Maze", "WireWorld"):
        (rules_folder() / f"{name}.rule").write_text(MAZE)
    assert tca("run", "xs1_1", "--rule", "maze", "--steps", 10, "--json").json["population"] == 113
    assert tca("run", "built-in.tca", "--steps", 9, "--json").json == before


@needs_library
def test_a_rule_that_comes_with_golly_is_only_named(tca):
    assert "@RULE" not in tca("run", "xs1_1", "--rule", "Banks-I", "-o", "-").out


@pytest.mark.parametrize("rule", ["NW1,RB0,RS8", "1,0,0,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1"])
def test_birth_in_empty_space_runs_as_typed(rule):
    assert library.create(rule, start="zero", size=(6, 5)).step(3).population == 30


def test_a_heavy_total_runs_as_typed():
    world = library.create("NW200,NN200,NE0,WW0,EE0,SW0,SS0,SE0,RB400", cells=[[1, 1]])
    assert world.step().describe()["population"] == 1


@pytest.mark.parametrize(
    ("rule", "size", "shape"),
    [("bosco:T7,7", None, (7, 7)), ("billiard-balls:P7,7", None, (7, 7)), ("3D5..7/6", (200, 101), (101, 101, 200))],
)
def test_a_grid_has_the_size_that_was_typed(rule, size, shape):
    assert library.create(rule, size=size).step().to_numpy().shape == shape


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run --rule critters:T7,7", "even"),
        ("run --rule critters --size 7x8", "even"),
        ("run --rule B3/S23:K10*+3,8", "+1"),
        ("run --rule B3/S23:K9*+1,8", "even"),
        ("run --rule B3/S23:T9,9 --size 8x8", "names its grid"),
        ("run --rule B3/S23:T9,9 --set edge=endless", "names its grid"),
        ("run --rule NW1,NW2,RB3", "twice"),
        ("run --rule NW1,RB-1", "from 0"),
        ("census --rule B3/S23:T20,20", ":T20,20"),
        ("hunt --rule B3/S23:T20,20", ":T20,20"),
    ],
)
def test_what_cannot_run_as_typed_is_refused(tca, arguments, words):
    assert tca(*arguments.split()).refused(words)


def test_a_density_takes_the_place_of_a_formation():
    assert library.create("seeds", density=1, size=(5, 5)).population == 25


def test_mcell_drops_what_mcell_drops(tca):
    for game, rule in (("Weighted Life", "NW1,RB0,RS0"), ("Rules table", "1,0,0,1,0,0,0,0,0,0,0,0,0,1")):
        Path("a.mcl").write_text(f"#MCell 4.20\n#GAME {game}\n#RULE {rule}\n#BOARD 9x9\n#L A")
        assert tca("run", "a.mcl", "--steps", 3, "--json").json["population"] == 1


def test_comments_after_the_cells_are_comments(tca):
    Path("a.rle").write_text("x = 1, y = 1\no! #C one\n#C two\nthree\n")
    assert "#C one\n#C two\n#C three\n" in tca("run", "a.rle", "-o", "-").out


def test_printed_rle_cannot_drive_the_terminal(tca):
    Path("a.rle").write_bytes(b"#N \x1b]0;title\x07\n#C \x1b[2J \x9b2J\tend\nx = 1, y = 1\no!")
    out = tca("run", "a.rle", "-o", "-").out
    assert out.replace("\n", "").replace("\t", "").isprintable()
    assert "\tend" in out


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (MAZE, "--rule"),
        ("from tca.rules import rule\n", "--rule"),
        ('<?xml version="1.0"?>\n<VTKFile type="ImageData"/>', "not one of Ready's"),
        ('<?xml version="1.0"?>\n<svg>', "XML"),
        ('<?xml version="1.0"?>\n<html>', "web page"),
    ],
)
def test_a_file_that_is_no_pattern_is_called_what_it_is(tca, text, words):
    Path("a").write_text(text)
    assert tca("info", "a").refused(words)


@pytest.mark.parametrize("code", ["yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "zz_LINEAR", "ov_p46"])
def test_a_code_with_no_cells_says_so(tca, code):
    assert tca("info", code).refused("holds no cells")


@pytest.mark.parametrize("before", ["#C @RULE Maze is at the end\n", ""])
def test_a_comment_that_mentions_a_rule_is_only_a_comment(tca, before):
    Path("a.rle").write_text(f"{before}x = 1, y = 1, rule = Maze\no!\n{MAZE}")
    assert tca("run", "a.rle", "--steps", 10, "--json").json["population"] == 113
    Path("b.rle").write_text("x = 1, y = 1\no!\n#C @RULE Other is needed\n#Cclose\n#N named\n")
    assert tca("run", "b.rle", "-o", "-").out.startswith("#C @RULE Other is needed\n#C close\n#C named\n")


def retuned(history, generation, rule=None, **values):
    recipe = history.at(generation).recipe.with_values(values)
    return history.at(generation).with_edit(Retune.to(recipe.with_rule(parse_rule(rule)) if rule else recipe))


@pytest.mark.parametrize(
    ("later", "earlier"), [("B3/S23:T100,100", "B36/S23"), ("B36/S23", "B3/S23:T100,100")], ids=["grid", "rule"]
)
def test_a_rule_and_its_grid_are_two_edits(later, earlier):
    history = retuned(retuned(History.of(resolve("life")), 20, later), 5, earlier)
    assert history.at(20).recipe.rule.name == "B36/S23:T100,100"


@pytest.mark.parametrize("order", [1, -1])
def test_values_that_follow_from_others_follow_an_edit_in_the_past(order):
    later, earlier = [{"symmetrize": True}, {"lambda": 0.9}][::order]
    history = retuned(retuned(History.of(resolve("standard", 1)), 20, **later), 5, **earlier)
    table = np.array([int(digit, 36) for digit in history.at(20).recipe.values["table"]]).reshape(16, 16, 16)
    assert np.array_equal(table, table.transpose())
    assert (table > 0).mean() == pytest.approx(0.9, abs=0.03)


def test_a_restart_passes_over_a_grid_that_the_rule_cannot_have():
    history = History.of(resolve("life")).at(1).with_edit(Draw(0, 0, 1))
    history = retuned(retuned(history, 3, "B3/S23:K90*,90"), 7, "bosco")
    assert history.restarted(history.recipe).at(9).recipe.rule == parse_rule("bosco")
