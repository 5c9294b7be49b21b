"""MCell's families, Golly's suffixes and neighbourhoods, and von Neumann's rules."""

import zipfile
from pathlib import Path

import numpy as np
import pytest

import tca
from tca.files.export import pillow_image
from tca.render.views import draw
from tca.sim.arrays import random_from
from tca.sim.known_rules import ALIASES
from tca.sim.notations import parse_rule
from tca.sim.world import Size
from tests import oracle
from tests.oracle import needs_bgolly
from tests.outside import LIBRARIES, needs_libraries
from tests.screens.driving import asynchronous, lab
from tests.sim.notations.plain_families import FAMILIES

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


@pytest.mark.parametrize("family", FAMILIES)
def test_a_typed_rule_runs_as_its_plain_statement_and_is_saved(family):
    text, step = FAMILIES[family]
    world = tca.create(text, size=(38, 22), seed=1)
    cells = world.to_numpy()
    for generation in range(6):
        cells = step(cells, generation).astype(np.uint8)
    assert cells.any()
    world.step(3).save("kept.tca")
    assert np.array_equal(tca.open("kept.tca").step(3).to_numpy(), cells)


@pytest.mark.parametrize("family", FAMILIES)
def test_mutants_differ_and_can_be_spelled(family):
    rule = parse_rule(FAMILIES[family][0], typed=True)
    mutants = [rule.mutated(random_from(seed), 0.2) for seed in range(8)]
    assert all(parse_rule(mutant.name, typed=True) == mutant for mutant in mutants)
    assert sum(mutant != rule and bool(mutant.difference(rule)) for mutant in mutants) > 4


@pytest.mark.parametrize(
    ("shape", "picture"),
    [
        ("2", "00100 01110 11011 01110 00100"),
        ("B", "01010 10101 01010 10101 01010"),
        ("D", "10101 01010 10001 01010 10101"),
        ("+", "00100 00100 11011 00100 00100"),
        ("X", "10001 01010 00000 01010 10001"),
        ("#", "01010 11111 01010 11111 01010"),
        ("H", "11100 11110 11011 01111 00111"),
        ("A", "10100 01100 11011 00110 00101"),
        ("3", "00100 00100 11000 00010 00001"),
        ("@891891", "10001 00100 01010 00100 10001"),
    ],
)
def test_one_cell_gives_birth_to_its_neighbourhood_turned_round(shape, picture):
    tca.create(f"R2,C0,S,B1,N{shape}", cells=[[1]]).save("one.rle")
    assert " ".join("".join(map(str, row)) for row in tca.open("one.rle").step().to_numpy()[::-1, ::-1]) == picture


@needs_bgolly
@pytest.mark.parametrize("name", ["JvN29", "Nobili32", "Hutton32"])
def test_von_neumanns_rules_agree_with_bgolly_on_random_cells(name):
    world = tca.create(name, cells=random_from(1).integers(parse_rule(name).states, size=(400, 400)))
    world.save("soup.rle")
    for generation in (1, 4):
        world.step(generation - world.generation)
        assert np.array_equal(oracle.cropped(world.simulation.world), oracle.result("soup.rle", "JvN", generation)[1])


@pytest.mark.parametrize("suffix", ["History", "Super", "Investigator"])
@pytest.mark.parametrize("base", ["B36/S23", "B2-a/S12", "B2/S34H"])
def test_a_suffix_leaves_the_living_cells_as_they_are_without_it(base, suffix):
    cells = np.pad(random_from(2).integers(2, size=(20, 20)), 12)
    plain, marked = (tca.create(rule, cells=cells, edge="fixed").step(10) for rule in (base, base + suffix.lower()))
    assert str(marked.rule) == base + suffix
    assert np.array_equal(marked.to_numpy() % 2, plain.to_numpy())
    assert (marked.to_numpy() == 2).any() == (suffix != "Investigator")


def test_in_super_a_glider_keeps_its_colour_and_leaves_its_own_trail():
    for state, trail in ((9, {10}), (11, {12}), (17, set())):
        cells = tca.create("LifeSuper", cells=np.multiply(GLIDER, state)).step(8).to_numpy()
        assert (set(cells.ravel()) - {0}, (cells == state).sum()) == ({state, *trail}, 5)


def test_in_investigator_fixed_cells_kill_and_give_birth():
    assert tca.create("LifeInvestigator", cells=[[1, 1, 3], [1, 1, 0]]).step().to_numpy().tolist() == [
        [1, 0, 3],
        [1, 0, 0],
    ]
    assert tca.create("LifeInvestigator", cells=[[9]]).step().population == 9


@needs_libraries
def test_names_mean_what_mcells_library_has_under_them():
    folders = {
        path.name.lower().replace(" ", "-").replace("'", ""): path for path in LIBRARIES.glob("mcell/patterns/*/*")
    }
    shared = [name for name in ALIASES if name in folders and folders[name].parent.name != "Life"]
    assert len(shared) > 15
    for name in shared:
        if name not in (
            "amoeba",
            "gnarl",
            "conways-life",
            "pascals-triangle",
        ):  # MCell has other rules of these names too.
            files = sorted(folders[name].glob("*.mcl"))
            assert str(parse_rule(name)) in {str(tca.open(path).rule).partition(":")[0] for path in files}, name


def test_a_rule_file_beside_a_pattern_comes_before_an_alias():
    Path("p.rle").write_text("x = 3, y = 1, rule = DryLife\n3o!")
    assert str(tca.open("p.rle").rule) == "B37/S23"
    Path("DryLife.rule").write_text("@RULE DryLife\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n")
    assert tca.open("p.rle").step().to_numpy().shape == (1, 3)


TABLE = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\nvar two={2}\n"


@pytest.mark.parametrize("line", ["1,0,0,0,0,two", "1,0,0,0,0,2;", "1,0,0,0,0,2 fades: slowly", "100002; fades"])
def test_a_table_may_end_a_line_as_gollys_do_and_travel_inside_a_pattern(line):
    Path("p.rle").write_text(f"x = 1, y = 1, rule = Fade\nA!\n{TABLE}{line}\n")
    tca.open("p.rle").save("again.rle")
    assert tca.open("again.rle").step().to_numpy().tolist() == [[2]]


def test_a_zip_gives_its_patterns_and_rules_and_never_its_scripts(tca):
    with zipfile.ZipFile("z.zip", "w") as archive:
        archive.writestr("init.py", "open('ran', 'w')")
        archive.writestr("rules/Fade.rule", f"{TABLE}1,0,0,0,0,2\n")
        archive.writestr("more/pair.rle", "x = 3, y = 1, rule = Fade\nA.A!")
        archive.writestr("row.cells", "OOO")
    assert tca("info", "z.zip", "--json").json["entries"] == ["1: row.cells", "2: pair.rle (more)"]
    assert tca("run", "z.zip", "--pane", 2, "--steps", 1, "-o", "-").out.splitlines()[2] == "B.B!"
    assert tca("run", "z.zip", "--pane", 3).refused("1 to 2")
    assert not Path("ran").exists()
    with zipfile.ZipFile("vast.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.rle", bytes(65 * 2**20))
    assert tca("info", "vast.zip").refused("a.rle", "limit")


def test_a_file_says_that_its_diversities_are_ignored(tca):
    Path("n.mcl").write_text("#MCell 4\n#RULE 23/3\n#DIV #SYSTEM,act=1\n#DIV #NOISE,act=1\n#DIV #BHOLE,act=0\n#L 3A")
    assert tca("info", "n.mcl", "--json").json["caveat"].endswith("MCell would add noise as it runs")
    assert "diversities" in tca("run", "n.mcl").err


@pytest.mark.parametrize("size", [None, Size(65, 47), Size(20, 11)])
def test_a_hexagon_of_cells_is_drawn_symmetric(size):
    world = tca.create("B2/S34H", cells=[[1, 1, 0], [1, 0, 1], [0, 1, 1]], colouring="plain", palette="mono")
    image = pillow_image(draw(world.simulation.world, size)) if size else world.to_image(scale=4)
    pixels = np.array(image.convert("L")) > 100
    rows, columns = pixels.nonzero()
    drawn = pixels[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    assert np.array_equal(drawn, drawn[:, ::-1])
    assert np.array_equal(drawn, drawn[::-1])


@pytest.mark.parametrize("steps", [7, 8])
@asynchronous
async def test_r_runs_a_block_rule_backwards(steps):
    async with lab("--rule", "critters", "--size", "20x12", paused=True) as t:
        start = t.world.cells()
        await t.press(" ".join("." * steps + "R" + "." * steps))
        assert t.world.generation == 2 * steps
        assert np.array_equal(t.world.cells(), start)


@pytest.mark.parametrize(
    ("rule", "keys", "edited"),
    [
        ("R1/T3/C3/NM", "down down + + -", "R1/T4/C3/NM"),
        ("R1,W6E", "down enter", "R1,W6F"),
        ("R2,C10,M1,S0,S1,B0,B3", "down down down right enter", "R2,C10,M1,S0,S1,B0,B1,B3"),
        ("tron", "down down +", "MS,D15;1;2;3;5;5;6;7;8;9;10;11;12;13;14;0"),
        ("LifeHistory", "down right right right enter", "B36/S23History"),
        ("C0,NM,S,B", "up right enter", "C0,NM,S249ab6a,B256a"),
    ],
)
@asynchronous
async def test_each_family_has_a_form_in_the_editor(rule, keys, edited):
    async with lab("--rule", rule, "--size", "40x30", paused=True) as t:
        await t.press(f"e {keys}")
        assert t.recipe.rule.name == edited


def test_a_rule_whose_empty_space_blinks_is_drawn_still():
    world = tca.create("critters", size=(8, 8), start="zero")
    before = world.to_image().tobytes()
    assert (world.step().population, world.to_image().tobytes()) == (64, before)
