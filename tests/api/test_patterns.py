"""Patterns as values, beside sets of cells."""

import copy
import io
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import tca
from tests.plain import life

NOTHING = tca.pattern([[0]])
DOT = tca.pattern([[1]])
cell_sets = st.frozensets(st.tuples(st.integers(-6, 6), st.integers(-6, 6)), max_size=30)
moves = st.tuples(*[st.integers(-20, 20) | st.integers(-(10**5), 10**5)] * 2)


def of(cells):
    pattern = NOTHING
    for x, y in cells:
        pattern |= DOT.shifted(x, y)
    return pattern


def cells_of(pattern):
    return {(x, y) for x, y in pattern.cells.places.tolist()}


@given(cell_sets, cell_sets, moves)
def test_the_algebra_is_that_of_sets(first, second, move):
    a, b = of(first), of(second).shifted(*move)
    second = {(x + move[0], y + move[1]) for x, y in second}
    assert [cells_of(each) for each in (a | b, a & b, a - b)] == [first | second, first & second, first - second]
    assert (a == b, a.population, bool(a)) == (first == second, len(first), bool(first))
    assert len({a | b, b | a, (a - b) | b}) == 1
    assert cells_of((a | b).flipped()) == {(-x, y) for x, y in first | second}
    assert cells_of((a | b).rotated(5)) == {(-y, x) for x, y in first | second}
    assert (a | b).rotated(-1) == (a | b).rotated(3)
    assert tca.pattern(b.rle) == b == pickle.loads(pickle.dumps(b)) == copy.deepcopy(b)


@given(cell_sets, st.integers(0, 30))
def test_it_advances_and_splits_into_parts_that_make_the_whole(cells, steps):
    later = of(cells).after(steps)
    assert cells_of(later) == life(cells, steps)
    parts = [cells_of(part) for part in later.objects()]
    assert sorted(cell for part in parts for cell in part) == sorted(cells_of(later))


@given(cell_sets, st.frozensets(st.tuples(st.integers(0, 1), st.integers(0, 1)), min_size=1))
def test_find_gives_each_copy_that_nothing_touches(whole, part):
    def stands_alone(dx, dy):
        own = {(x + dx, y + dy) for x, y in part}
        return {(x + a, y + b) for x, y in own for a in (-1, 0, 1) for b in (-1, 0, 1)} & whole == own

    assert of(whole).find(of(part)) == [(dx, dy) for dy in range(-8, 8) for dx in range(-8, 8) if stands_alone(dx, dy)]


@given(cell_sets, moves.filter(lambda move: max(map(abs, move)) < 99), st.sampled_from(["life", "345/2/4", "B36/S23"]))
def test_a_pattern_is_identified_as_its_world_is(cells, move, rule):
    pattern = tca.pattern(of(cells) | tca.pattern("glider").shifted(*move), rule=rule)
    quick = tca.identify(pattern, 0.3 if "/4" in rule else 20)
    if quick.kind in ("settles", "dies"):  # Only these are found another way for a pattern.
        assert quick == tca.identify(tca.create(rule, cells=pattern))


def test_objects_are_whole_even_when_loose_or_about_to_meet():
    names = ["pulsar", "pentadecathlon", "queen-bee-shuttle", "lightweight-spaceship"]
    parts = [tca.pattern(name).after(8).shifted(0, 60 * row) for row, name in enumerate(names)]
    parts += [tca.pattern("glider").shifted(0, 400), tca.pattern("block").shifted(20, 420)]
    assert (parts[0] | parts[1] | parts[2] | parts[3] | parts[4] | parts[5]).objects() == parts
    assert [part.population for part in tca.pattern("2ob2o$2ob2o!").objects()] == [4, 4]


@pytest.mark.parametrize("rule", ["B0123478/S34678", "B3/S23|B36/S234", "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"])
def test_a_pattern_remembers_whose_turn_it_is(rule):
    start = tca.pattern(np.random.default_rng(2).integers(2, size=(8, 8)), rule=rule)
    assert start.after(1).after(2) == tca.pattern(start.after(1).rle).after(2) == start.after(3)
    assert tca.create(rule, cells=start.after(1)).step(2).pattern == start.after(3) != NOTHING


def test_marked_patterns_go_into_life_and_back(tmp_path):
    marked = tca.pattern("x = 5, y = 3, rule = LifeHistory\n.C2BF$2.ED$3AB!")
    glider = tca.pattern("glider")
    assert tca.pattern(marked, rule="life") == NOTHING | marked == glider
    assert tca.pattern(marked.rle, rule="B3/S23") == glider
    assert tca.pattern("x = 3, y = 1, rule = LifeSuper\nIJC!", rule="LifeHistory").to_numpy().tolist() == [[1, 0, 3]]
    assert tca.pattern(glider, rule="LifeHistory").after(4).population > 5


def test_it_comes_from_anything_and_shows_itself(tmp_path):
    (tmp_path / "a$b.rle").write_text(tca.pattern("xq4_153").rle)
    assert tca.pattern(tmp_path / "a$b.rle") == tca.pattern(str(tmp_path / "a$b.rle")) == tca.pattern("3o$2bo$bo!")
    assert tca.pattern("\ufeffx = 3, y = 1\r\n\r\n3o!\r\n").bounds == (0, 0, 3, 1)
    assert tca.create("life", cells=DOT.shifted(7, 9)).pattern.bounds == (7, 9, 1, 1)
    assert len(set(np.asarray(Image.open(io.BytesIO(DOT._repr_png_())).convert("L")).ravel())) > 1


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda: DOT | 3, "needs a pattern"),
        (lambda: DOT.shifted(0.5, 0), "shift"),
        (lambda: DOT.after(-1), "generations"),
        (lambda: DOT.find(NOTHING), "a live cell"),
        (lambda: DOT | tca.pattern([[2]], rule="/2/3"), "state 2"),
        (lambda: tca.create("wave").pattern, "has no pattern"),
        (lambda: tca.pattern("x = one\n2o!"), "the text"),
    ],
)
def test_mistakes(work, cause):
    with pytest.raises(tca.TcaError, match=cause):
        work()


@pytest.mark.parametrize(("cells", "rule"), [(np.ones((3, 3)), "r2b7t8s6t9"), (np.ones((2, 2, 2)), "3D5..7/6")])
def test_objects_keep_their_places_under_lattice_rules(cells, rule):
    still = tca.pattern(cells, rule=rule).shifted(-70, 9)
    assert (still | still.shifted(200, 0)).objects() == [still, still.shifted(200, 0)]


def test_a_wide_pattern_comes_apart():
    assert len(tca.pattern("r-pentomino").after(10**9).objects()) == 25


def test_a_soup_keeps_its_turn_and_a_grid_is_never_dropped():
    soup = tca.pattern("#CXRLE Pos=0,0 Gen=1\nx = 2, y = 2, rule = B3/S3|B3/S23\n2o$o!")
    assert tca.census(soup.rule, soups=[soup]).objects == {"xs4_33": 1}
    assert tca.identify(tca.pattern("3o!", rule="B3/S23|B/S012345678")).mod == 2
    with pytest.raises(tca.TcaError, match="without the grid"):
        tca.pattern("glider", rule="B3/S23:T8,8")
