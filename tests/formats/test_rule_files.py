from pathlib import Path

import numpy as np
import pytest

from tca.files import rule_files
from tca.files.opener import open_document
from tca.settings.folders import compiled_rules_folder, rules_folder
from tca.sim.notations import parse_rule
from tca.sim.notations.rule_table import RINGS, SYMMETRIES
from tests import oracle
from tests.oracle import cropped, needs_bgolly, needs_library
from tests.screens.driving import asynchronous, lab

FALL = """@RULE Fall
Anything may be written here.
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:none
var a={0,1,2}
var b={a}
var c={a}
var d={a}
var e={1,2}
a,e,b,c,d,e  # Take after the cell above.
e,0,b,c,d,0
@COLORS
1 255 0 0 red
"""


def agrees(rule, cells, steps, algorithm, **options):
    Path("soup.rle").write_text(oracle.encode(cells, rule))
    world = open_document("soup.rle").recipes[0].create()
    world.step(steps)
    name, expected = oracle.result("soup.rle", algorithm, steps, **options)
    assert world.rule.name == name
    return np.array_equal(cropped(world), expected)


@needs_bgolly
@pytest.mark.parametrize(
    ("shape", "symmetry"), [(s, each) for s in RINGS for each in ("none", "permute", *SYMMETRIES[s].split())]
)
def test_random_tables_agree_with_bgolly(shape, symmetry):
    rng, size = np.random.default_rng(len(symmetry)), len(RINGS[shape]) + 1
    lines = [
        "@RULE Random",
        "@TABLE",
        "n_states:3",
        f"neighborhood:{shape}",
        f"symmetries:{symmetry}",
        "var x={1,2}",
        "var y={0,2}",
    ]
    lines += [f"var a{i}={{0,x}}" for i in range(size)]
    for _ in range(12):
        inputs = [rng.choice(["0", "1", "2", "x", "y", f"a{i}", f"a{i}", f"a{i}"]) for i in range(size)]
        inputs[rng.integers(size)] = "x"
        lines.append(",".join([*inputs, rng.choice(["0", "1", "2", "x"])]))
    Path("Random.rule").write_text("\n".join(lines) + "\n")
    for grid in ("", ":T19,17", ":K20*,18", ":P18,18"):
        assert agrees(f"Random{grid}", rng.integers(3, size=(16, 16)), 9, "RuleLoader", rules=".")


@needs_bgolly
@needs_library
@pytest.mark.parametrize(("rule", "states"), [("WireWorld", 4), ("LifeHistory", 7)])
def test_the_built_in_rules_equal_gollys_files(rule, states):
    assert parse_rule(rule.lower()).name == rule
    for steps in (1, 2, 30):
        assert agrees(rule, np.random.default_rng(steps).integers(states, size=(70, 70)), steps, "RuleLoader")


@needs_bgolly
@pytest.mark.parametrize("grid", ["", ":T50,41", ":P45,40"])
@pytest.mark.parametrize("shape", "MNC")
def test_larger_than_life_agrees_with_bgolly(shape, grid):
    rng = np.random.default_rng(ord(shape))
    for reach, states, middle in ((1, 0, 0), (2, 4, 1), (5, 2, 1), (9, 3, 0)):
        low = reach**2 // 2 + 1
        rule = f"R{reach},C{states},M{middle},S{low}..{2 * low + 1},B{low + 1}..{2 * low},N{shape}{grid}"
        assert agrees(rule, (rng.random((40, 40)) < 0.3).astype(int), 12, "Larger than Life")


def test_hrot_lists_and_the_short_form(tca):
    def cells(rule):
        tca("run", "--rule", rule, "--seed", 1, "--steps", 9, "-o", "a.npy", "--force")
        return np.load("a.npy")

    assert parse_rule("5,34,45,34,58").name == parse_rule("bosco").name == "R5,C0,M1,S34..58,B34..45,NM"
    assert parse_rule("r2,c2,s2,4,5,b3,nn").name == "R2,C0,S2,4-5,B3,NN"
    assert parse_rule("R5,C0,M1,S34..58,B34..45,NM:T4,0").name.endswith(":T4,0")
    assert np.array_equal(cells("R5,C0,S33-57,B34-45"), cells("5,34,45,34,58"))
    assert np.array_equal(cells("R1,C0,S2,4-5,B3,6,8"), cells("B368/S245"))
    assert np.array_equal(cells("R1,C3,S1,3,B2,NN"), cells("13/2/3V"))


def test_a_rule_is_found_beside_the_pattern_then_in_the_users_folder_and_is_compiled_once(tca, monkeypatch):
    Path("here").mkdir()
    Path("here/a.rle").write_text("x=2,y=1,rule=fall\nAB!")
    assert tca("run", "here/a.rle", "--steps", 1).refused("'fall'", "here", str(rules_folder()))
    rules_folder().mkdir(parents=True)
    (rules_folder() / "Fall.rule").write_text(FALL.replace("\n", "\r\n"), "utf-8-sig")
    (recipe,) = open_document("here/a.rle").recipes
    world = recipe.create()
    world.step(2**40)
    assert (world.bounds.origin, cropped(world).tolist(), recipe.rule.colours) == ((0, 2**40), [[1, 2]], {1: 0xFF0000})
    with monkeypatch.context() as patch:
        patch.setattr(rule_files, "compile_rule_file", None)
        assert tca("run", "here/a.rle", "--steps", 1, "--json").json["rule"] == "Fall"
    next(compiled_rules_folder().iterdir()).write_bytes(b"PK\3\4")
    assert tca("run", "here/a.rle", "--steps", 1, "--json").json["population"] == 2
    Path("here/Fall.rule").write_text(FALL.replace("e,0,b,c,d,0", ""))
    assert tca("run", "here/a.rle", "--steps", 1, "--json").json["population"] == 4
    named = tca("run", "--rule", "here/Fall.rule", "--size", "9x9", "--seed", 1, "--steps", 9, "--json")
    assert named.json["size"] == [9, 9]


@pytest.mark.parametrize("name", ["../Fall", "sub/../../Fall", "{}/Fall", "..\\Fall"])
def test_a_name_never_leads_out_of_the_folders(tca, name, tmp_path):
    Path("here/sub").mkdir(parents=True)
    Path("Fall.rule").write_text(FALL)
    Path("here/a.rle").write_text(f"x=1,y=1,rule={name.format(tmp_path)}\nA!")
    assert tca("run", "here/a.rle", "--steps", 1).refused("line 1", "Fall")


HUGE = "@TABLE\nn_states:99\nneighborhood:Moore\nsymmetries:permute\n" + "0,1,2,3,4,5,6,7,8,9\n" * 20


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (FALL.replace("e,0,b,c,d,0", "e,0,b,c,0"), "line 13|6 entries"),
        (FALL.replace("e,0,b,c,d,0", "e,0,b,c,q,0"), "line 13|'q'"),
        (FALL.replace("e,0,b,c,d,0", "e,0,b,c,d,a"), "line 13|among the inputs"),
        (FALL.replace("{1,2}", "{1,3}"), "line 11|state 3"),
        (FALL.replace("none", "rotate8"), "line 6|rotate4"),
        (FALL.replace("vonNeumann", "Margolus"), "line 5|moore"),
        ("@RULE Fall\n", "neither"),
        ("@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n1 0 1\n2 0 1", "line 6|earlier node"),
        ("@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0", "line 6|cut short"),
        (HUGE, "line 6|limit"),
    ],
    ids=lambda value: value if "|" in value else "",
)
def test_a_faulty_file_gets_its_line_and_cause(tca, text, words):
    Path("Fall.rule").write_text(text)
    assert tca("run", "--rule", "Fall.rule").refused("Fall.rule", *words.split("|"))


@asynchronous
async def test_a_pattern_whose_rule_is_missing_stands_still_and_says_why():
    Path("a.rle").write_text("x=2,y=1,rule=Nowhere\nAL!")
    async with lab("a.rle") as t:
        await t.press(". d x u u")
        await t.until(lambda: "Nowhere" in t.text and str(rules_folder()) in t.text)
        assert (t.world.generation, t.world.population) == (0, 2)


@needs_bgolly
@pytest.mark.parametrize("grid", ["", ":T23,22", ":P25,20"])
@pytest.mark.parametrize(
    ("ranged", "plain"),
    [("R1,C0,S2,B0,3", "B03/S2"), ("R1,C0,S2-3,8,B0-1", "B01/S238"), ("R1,C0,M1,S2..9,B0..2,NM", "B012/S12345678")],
)
def test_larger_than_life_keeps_birth_on_zero_as_golly_does(ranged, plain, grid):
    cells = np.random.default_rng(1).integers(2, size=(16, 16))
    Path("plain.rle").write_text(oracle.encode(cells, plain + grid))
    Path("ranged.rle").write_text(oracle.encode(cells, ranged + grid))
    world = open_document("ranged.rle").recipes[0].create()
    for generation in (1, 6, 9):
        world.step(generation - world.generation)
        assert np.array_equal(cropped(world), oracle.result("plain.rle", "QuickLife", generation)[1])


@needs_bgolly
@pytest.mark.parametrize("line", ["0,a,b,a,b,a", "0,b,a,b,a,b", "0,b,a,b,a,a", "c,a,b,c,a,b"])
def test_overlapping_bound_variables_agree_with_bgolly(line):
    head = "@RULE Bound\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:rotate4reflect\n"
    Path("Bound.rule").write_text(f"{head}var b={{2,1,3}}\nvar c={{0,3}}\nvar a={{1,2}}\n{line}\n")
    assert agrees("Bound", np.random.default_rng(0).integers(4, size=(40, 40)), 2, "RuleLoader", rules=".")


def test_the_first_match_wins_across_batches(monkeypatch, tca):
    lines = np.random.default_rng(0).integers(4, size=(700, 6))
    lines[:, 0] |= 1
    table = "".join(f"{','.join(map(str, line))}\n" for line in lines)
    Path("Many.rule").write_text(f"@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n{table}")
    monkeypatch.setattr("tca.sim.notations.rule_table.BATCH_ENTRIES", 4 * 50)
    cells, results = np.random.default_rng(1).integers(4, size=(30, 30)), {tuple(a[:5]): a[5] for a in lines[::-1]}
    around = [cells, *(np.roll(cells, by, axis) for by, axis in ((1, 0), (-1, 1), (-1, 0), (1, 1)))]
    expected = [results.get(each, each[0]) for each in zip(*map(np.ravel, around), strict=True)]
    np.save("a.npy", cells)
    tca("run", "a.npy", "--rule", "Many.rule", "--set", "edge=wrap", "--steps", 1, "-o", "b.npy")
    assert np.load("b.npy").ravel().tolist() == expected
