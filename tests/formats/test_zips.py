"""Zips, and files whose rule is not in their own header."""

import zipfile
from pathlib import Path

import pytest

import tca

DOT = "x = 1, y = 1, rule = Drip\no!"


def drip(moved):
    """A lone cell moves. The neighbours are north, east, south and west."""
    return f"@RULE Drip\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,{moved},1\n1,0,0,0,0,0\n"


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile("a.zip", "w", compression) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return Path("a.zip")


def test_a_pattern_uses_the_rule_beside_it():
    path = zipped({"a/p.rle": DOT, "a/Drip.rule": drip("1,0,0,0"), "b/p.rle": DOT, "b/Drip.rule": drip("0,0,1,0")})
    assert [tca.open(path, pane=pane).step().describe()["position"] for pane in (1, 2)] == [[0, 1], [0, -1]]


def test_a_bad_member_does_not_keep_the_others_shut():
    path = zipped({"a.rle": "<html>", "b.rle": "3o!"})
    assert tca.open(path, pane=2).population == 3
    with pytest.raises(tca.TcaError, match="web page"):
        tca.open(path, pane=1)


@pytest.mark.parametrize("compression", [zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED])
def test_damage_is_named(compression):
    path = zipped({"a.rle": "bo$2bo$3o$" * 500 + "!"}, compression)
    path.write_bytes(path.read_bytes()[:45] + b"\xff" * 8 + path.read_bytes()[53:])
    with pytest.raises(tca.TcaError, match="damaged"):
        tca.open(path)


def test_an_empty_zip_holds_no_pattern():
    with pytest.raises(tca.TcaError, match="holds no pattern"):
        tca.open(zipped({}))


def test_an_mcell_rule_is_read_in_the_notation_of_its_game():
    Path("a.mcl").write_text("#MCell 4.20\n#GAME Rules table\n#RULE 1,0,0,0,1\n#L A")
    assert tca.open("a.mcl").step().population == 8  # A dead cell with one neighbour is born.
    Path("b.mcl").write_text("#MCell 4.20\n#GAME Cyclic CA\n#RULE 3D4/4\n#L A")
    with pytest.raises(tca.TcaError, match="the range"):
        tca.open("b.mcl").step()


@pytest.mark.parametrize("suffix", ["History", "Super"])
def test_a_glider_that_leaves_marks_is_a_glider(suffix):
    found = tca.identify(tca.open("glider", rule=f"Life{suffix}").step(9))
    assert (found.kind, found.period, found.name) == ("spaceship", 4, "glider")
