"""Soups of other kinds, and what a census says besides its counts."""

from pathlib import Path

import numpy as np
import pytest

import tca as library
from tca.objects.soups.run import Soups
from tca.sim.notations import life
from tests import oracle

IMAGES = {
    "half": lambda a: a[::-1, ::-1],
    "quarter": np.rot90,
    "rows": lambda a: a[::-1],
    "columns": lambda a: a[:, ::-1],
    "diagonal": lambda a: a.T,
    "other diagonal": lambda a: a[::-1, ::-1].T,
}
GROUPS = {
    "C1": "",
    "C2": "half",
    "C4": "half,quarter",
    "D2_+": "rows",
    "D2_x": "diagonal",
    "D4_+": "half,rows,columns",
    "D4_x": "half,diagonal,other diagonal",
    "D8": ",".join(IMAGES),
}
SHAPES = {"C1": (16, 16), "D2_x": (16, 16), "D2_+1": (31, 16), "D2_+2": (32, 16), "C2_2": (32, 31), "D4_+2": (32, 31)}
SHAPES |= dict.fromkeys(["C2_1", "C4_1", "D4_+1", "D4_x1", "D8_1"], (31, 31))
SHAPES |= dict.fromkeys(["C2_4", "C4_4", "D4_+4", "D4_x4", "D8_4"], (32, 32))


@pytest.mark.parametrize("name", SHAPES)
def test_each_soup_has_its_symmetry_and_no_more(name):
    soups = np.array([Soups(1, name).cells(life(), number) for number in range(200)])
    expected = next(names for start, names in GROUPS.items() if name.startswith(start))
    for soup in soups[:20]:
        assert ",".join(each for each, image in IMAGES.items() if np.array_equal(image(soup), soup)) == expected
    assert soups.shape[1:] == SHAPES[name]
    assert abs(soups.mean(axis=0)[soups.any(axis=0)] - 0.5).max() < 0.15


def test_size_and_density(tca):
    text = tca("census", "--size", 41, "--density", 0.2, "--seed", 1, "--soup", 3).out
    assert library.pattern(text).bounds[2:] == (41, 41)
    assert library.pattern(text).population == pytest.approx(0.2 * 41**2, rel=0.15)


@pytest.mark.long
@oracle.needs_bgolly
def test_a_symmetric_census_replays_in_bgolly(tca):
    facts = tca("census", "--symmetry", "d4_+2", "--soups", 60, "--seed", 2, "-o", "all.rle", "--json").json
    census = library.census("life", soups=60, seed=2, symmetry="D4_+2")
    assert (census.objects, facts["symmetry"]) == (facts["objects"], "D4_+2")
    for code, text in list(facts["samples"].items())[-6:]:
        Path("soup.rle").write_text(text)
        assert (
            code
            in library.identify(library.create("life", cells=oracle.result("soup.rle", "QuickLife", 9000)[1])).census
        )
    ages = sorted(
        (library.identify(library.create("life", cells=census.soup(n))).settled_at for n in range(60)), reverse=True
    )
    assert [each["settled_at"] for each in facts["longest_lived"]] == ages[:5]
    later = library.create("life", cells=oracle.result("all.rle", "QuickLife", 1200)[1])
    assert library.identify(later).census == dict.fromkeys(facts["objects"], 1)


def test_the_objects_are_labelled_and_listed(tca):
    tca("census", "--soups", 20, "--seed", 1, "-o", "all.rle")
    shown = tca("preview", "all.rle", "--size", "160x50").out
    assert all(word in shown for word in ("block", "blinker", "glider"))
    assert library.identify(library.open("all.rle", pane=2)).name in ("block", "blinker")


@pytest.mark.long
def test_soups_from_a_file_with_their_guns_and_puffers(tca):
    engine = library.pattern("infinite-growth")
    soups = [
        *map(library.pattern, ("r-pentomino", "gosper-gun", "diehard")),
        engine | engine.rotated(2).shifted(350, 300),
    ]
    Path("soups.rle").write_bytes(
        b"\xef\xbb\xbf" + "#C a soup!\n\n".join(s.rle for s in soups).replace("\n", "\r\n").encode()
    )
    facts = tca("census", "soups.rle", "--json").json
    assert (facts["soups"], facts["objects"]["xs4_33"], facts["unsettled_soups"]) == (4, 8, [1, 3])
    assert facts["engines"] == {"p30 gun": [1], "c/12 diagonal p288 puffer": [3]}
    assert facts["longest_lived"] == [{"soup": 0, "settled_at": 1103}, {"soup": 2, "settled_at": 130}]
    assert library.census(soups=soups).engines == facts["engines"]
    assert "Soups with a p30 gun: #1" in tca("census", "soups.rle").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("census --symmetry D9", "--symmetry"),
        ("census --symmetry C4_1 --rule B2/S34H", "would not keep"),
        ("hunt --symmetry C4_1 --rule B2/S34H", "would not keep"),
        ("census cut.rle", "ends with !"),
        ("census cut.rle --density 0.3", "for random soups"),
        ("census mixed.rle", "one rule"),
        ("census -o nowhere/a.rle", "no folder"),
    ],
)
def test_mistakes(tca, arguments, cause):
    Path("mixed.rle").write_text("3o!\nx = 2, y = 1, rule = B2/S\n2o!")
    Path("cut.rle").write_text("3o!\n2o$")
    assert tca(*arguments.split()).refused(cause)


@pytest.mark.long
def test_a_hunt_with_symmetry_finds_ships_that_fly():
    found = library.hunt("life", rules=12, seed=1, symmetry="D2_+1")
    ships = [ship for each in found for ship in each.ships]
    assert {library.identify(ship).kind for ship in ships} == {"spaceship"}
    assert found != library.hunt("life", rules=12, seed=1)


@pytest.mark.parametrize("name", ["D4_x1", "D4_x4"])
def test_two_diagonal_mirrors_fill_the_whole_square_from_two_independent_ones(name):
    soups = np.array([Soups(1, name).cells(life(), number) for number in range(200)])
    assert abs(soups.mean(axis=0) - 0.5).max() < 0.15
    assert (soups[:, :15, :15] == soups[:, :15, :-16:-1]).mean() == pytest.approx(0.5, abs=0.02)
