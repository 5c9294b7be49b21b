"""Collisions, beside the Life Lexicon, bgolly and a search of every place."""

from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import tca as library
from tests import oracle
from tests.plain import life

BLINKER, BLOCK, BEEHIVE, GLIDER, POND = "xp2_7", "xs4_33", "xs6_696", "xq4_153", "xs8_6996"
LEXICON = [
    ({}, 28),
    ({BEEHIVE: 1}, 1),
    ({BLOCK: 3, GLIDER: 2, "xs6_356": 1}, 3),  # The B-heptomino.
    ({BLINKER: 1}, 3),
    ({BLOCK: 1}, 6),
    ({"xs5_253": 1}, 1),
    ({"xs7_178c": 1}, 1),
    ({GLIDER: 1}, 2),
    ({BEEHIVE: 4}, 5),  # The honey farm.
    ({BLINKER: 6}, 1),  # The interchange.
    ({"xs7_2596": 1}, 1),
    ({BLOCK: 4}, 2),  # Lumps of muck, and four skewed blocks.
    ({BLOCK: 6, BLINKER: 5, POND: 2}, 3),  # The pi-heptomino.
    ({POND: 1}, 2),
    ({BEEHIVE: 2}, 1),  # The teardrop.
    ({BLINKER: 4}, 3),  # The traffic light.
    ({BLINKER: 8, BLOCK: 4, BEEHIVE: 1, "xs6_356": 1, GLIDER: 4}, 1),  # The mess.
]


def test_two_gliders_give_the_lexicons_71(tca):
    found = tca("collide", "glider", "glider", "--json").json
    censuses = [each["census"] for each in found]
    assert len(found) == 71
    assert [(census, censuses.count(census)) for census, _ in LEXICON] == LEXICON
    ways = [[library.identify(part).displacement for part in library.pattern(each["rle"]).objects()] for each in found]
    assert Counter(np.dot(*pair) for pair in ways) == {0: 38, -2: 33}


@oracle.needs_bgolly
@pytest.mark.parametrize(
    ("first", "second", "rule", "algorithm"),
    [
        ("glider", "glider", "B3/S23", "QuickLife"),
        ("lightweight-spaceship", "blinker", "B36/S23", "QuickLife"),
        ("xq1_11_66_22", "xq1_11_66_22", "345/2/4", "Generations"),
    ],
)
def test_each_replays_in_bgolly(tmp_path, first, second, rule, algorithm):
    found = library.collide(library.pattern(first, rule=rule), library.pattern(second, rule=rule))
    settled = [each for each in found if each.settled_at]
    assert settled
    for each in settled:
        (tmp_path / "a.rle").write_text(each.rle)
        _, cells = oracle.result(tmp_path / "a.rle", algorithm, each.settled_at)
        _, before = oracle.result(tmp_path / "a.rle", algorithm, each.settled_at - 1)
        assert library.identify(library.create(rule, cells=before)).settled_at == 1
        if each.census:
            left = library.identify(library.create(rule, cells=cells))
            assert (left.census or {left.apgcode: 1}, left.settled_at or 0) == (each.census, 0)
        else:
            assert not cells.any()


def canonical(cells):
    images = [{(a * x, b * y)[::c] for x, y in cells} for a, b, c in product((1, -1), repeat=3)]
    return min(sorted((x - min(each)[0], y - min(y for _, y in each)) for x, y in each) for each in images)


def first_touch(ship, target):
    """The cells in the last generation before they change each other, if they ever do."""
    for _ in range(70):
        ship_next, target_next = life(ship, 1), life(target, 1)
        if life(ship | target, 1) != ship_next | target_next:
            return tuple(canonical(ship | target))
        ship, target = ship_next, target_next
    return None


@pytest.mark.parametrize("name", ["block", "blinker", "boat"])
def test_every_way_is_listed_once(name):
    def cells_of(pattern):
        return {(x, y) for x, y in pattern.cells.places.tolist()}

    glider, target = library.pattern("glider"), library.pattern(name)
    expected = {
        first_touch(cells_of(glider.after(lead).shifted(lane - 10, -10)), cells_of(target.rotated(turns)))
        for lane, lead, turns in product(range(-12, 13), range(2), range(4))
    }
    found = [first_touch(*map(cells_of, each.pattern.objects())) for each in library.collide(target, glider)]
    assert sorted(found) == sorted(expected - {None})


def test_a_lattice_rule_gives_the_same_collisions():
    ship = library.pattern("glider", rule="R1,C0,S2-3,B3")
    assert library.collide(ship, "block") == library.collide("glider", "block")


def billiards(cells, generations):
    """A lone cell crosses its block, and two that meet head-on turn aside."""
    for generation in generations:
        blocks = {}
        for x, y in cells:
            blocks.setdefault((x - (x + generation) % 2, y - (y + generation) % 2), set()).add((x, y))
        cells = set()
        for (left, top), own in blocks.items():
            (x, y), (other_x, other_y) = min(own), max(own)
            if len(own) == 1:
                own = {(2 * left + 1 - x, 2 * top + 1 - y)}
            elif len(own) == 2 and x != other_x and y != other_y:
                own = {(x, other_y), (other_x, y)}
            cells |= own
    return cells


def test_margolus_ships_collide_on_their_own_blocks(tca):
    def parting(first, second):
        """The last generation at which the two are not as they would be alone, run backwards from far ahead."""
        ends = billiards({first, second}, range(60))
        alone = [set().union(*(billiards({end}, range(59, at - 1, -1)) for end in ends)) for at in range(60)]
        return max((at for at in range(60) if alone[at] != billiards({first, second}, range(at))), default=-1) + 1

    Path("ball.rle").write_text("x = 1, y = 1, rule = M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15\no!")
    found = tca("collide", "ball.rle", "ball.rle", "--json").json
    assert len(found) == 1  # They bounce only when they meet head-on.
    for each in found:
        balls = map(tuple, library.pattern(each["rle"]).cells.places.tolist())
        assert (each["settled_at"], sum(each["census"].values())) == (parting(*balls), 2)
        for code in each["census"]:
            assert library.identify(library.open(code, rule="billiard-balls")).kind == "spaceship"


@pytest.mark.long
def test_it_is_filtered_written_and_shared_among_workers(tca, monkeypatch):
    every = tca("collide", "glider", "glider", "--json").json
    monkeypatch.setattr("tca.objects.collide.collisions.QUICK_BATCH", 20)
    assert tca("collide", "glider", "glider", "--json", "--jobs", 2).json == every
    assert len(tca("collide", "glider", "glider", "--leaves", "nothing", "--json").json) == 28
    ponds = tca("collide", "glider", "glider", "--leaves", "Pond", "--leaves", BLOCK, "-o", "ponds.rle")
    assert "3 of 71 collisions" in ponds.out
    assert library.open("ponds.rle").population == 30
    assert tca("collide", "glider", "glider", "-o", "ponds.rle").refused("already exists")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("block blinker", "neither"),
        ("glider gosper-gun", "gosper-gun: it is not a small"),
        ("glider glider --leaves blok", "block"),
        ("glider glider --rule 3D5/6", "no collisions"),
        ("glider glider --rule R1,C0,S3-4,B4-5,NL", "triangles"),
        ("glider glider -o a.png", ".rle"),
    ],
)
def test_mistakes(tca, arguments, cause):
    assert tca("collide", *arguments.split()).refused(cause)


@pytest.mark.long
@oracle.needs_bgolly
@pytest.mark.parametrize("pair", ["glider glider", "glider beehive", "lightweight-spaceship glider"])
def test_the_collisions_on_a_sheet_never_disturb_each_other(tca, pair):
    listed = tca("collide", *pair.split(), "--json", "-o", "sheet.rle").json
    generation = 60 * 5000
    alone = sum(library.pattern(each["rle"]).after(generation).population for each in listed)
    assert any(code.startswith("xq") for each in listed for code in each["census"])
    assert oracle.population_at("sheet.rle", "HashLife", generation) == alone
