"""Patterns, beside the same operations on plain arrays. Small ones are kept as arrays, and large ones as trees."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tca import formats
from tca.sim.discrete.pattern import Pattern, pattern
from tca.sim.discrete.saved import pattern_in
from tca.sim.geometry.region import Region

BOARD = Region.centred((401, 401))
places = st.tuples(st.integers(-70, 70), st.integers(-70, 70))
regions = st.builds(Region, places, st.tuples(st.integers(1, 60), st.integers(1, 60)))


@pytest.fixture(scope="module", params=[pattern.MAX_SMALL_VOLUME, 0], ids=["arrays", "trees"], autouse=True)
def _either_form(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pattern, "MAX_SMALL_VOLUME", request.param)
        yield


@st.composite
def patterns(draw):
    region, rng = draw(regions), np.random.default_rng(draw(st.integers(0, 99)))
    cells = rng.integers(4, size=region.shape) * (rng.random(region.shape) < draw(st.sampled_from([0, 0.02, 0.7])))
    made = Pattern.of(cells, region.origin)
    return Pattern.of_tree(made.tree) if draw(st.booleans()) else made


def holds(cells, array):
    return np.array_equal(cells.within(BOARD), array) and cells.population == np.count_nonzero(array)


@given(patterns(), patterns(), regions)
def test_joining_erasing_and_cropping(cells, other, region):
    under, over, mask = cells.within(BOARD), other.within(BOARD), np.zeros(BOARD.shape, np.uint8)
    mask[region.within(BOARD)] = 1
    assert holds(cells | other, np.where(over, over, under))
    assert holds(cells - other, np.where(over, 0, under))
    assert holds(cells & region, under * mask)
    assert holds(Pattern.rectangle(region, 3), 3 * mask)
    mask[region.grown(-1).within(BOARD)] = 0
    assert holds(Pattern.outline(region), mask)


@given(patterns(), st.integers(-9, 9), st.integers(-9, 9))
def test_turning_and_flipping(cells, x, y):
    assert holds(cells.moved((x, y)).turned(x, y).moved((-x, -y)), np.rot90(cells.within(BOARD), -1))
    assert cells.flipped().bounds == cells.bounds
    assert np.array_equal(cells.flipped().array, cells.array[:, ::-1])


@given(patterns(), patterns(), places)
def test_patterns_are_equal_when_their_cells_are_however_they_were_made(cells, other, place):
    for same in (
        Pattern.of(cells.within(BOARD), BOARD.origin),
        Pattern.of_tree(cells.tree),
        Pattern.from_places(cells.places, cells.states),
        cells.moved(place).moved((-place[0], -place[1])),
        pickle.loads(pickle.dumps(cells)),
    ):
        assert same == cells
        assert hash(same) == hash(cells)
    for changed in (cells | other, cells.flipped(), cells.with_states(lambda states: states * 2 % 5)):
        assert (changed == cells) == np.array_equal(changed.within(BOARD), cells.within(BOARD))


def test_a_pattern_does_not_change_with_the_array_that_it_came_from():
    array = np.ones((2, 2), np.uint8)
    block = Pattern.of(array)
    array[0, 0] = 0
    assert block.population == 4
    with pytest.raises(ValueError, match="read-only"):
        block.array[0, 0] = 0


@given(places, places)
def test_a_line_joins_its_ends_with_one_cell_for_each_step(start, end):
    cells = Pattern.line(start, end).within(BOARD)
    assert cells[start[1] + 200, start[0] + 200] == cells[end[1] + 200, end[0] + 200] == 1
    assert cells.sum() == 1 + np.abs(np.subtract(start, end)).max()


def test_a_macrocell_of_far_more_than_a_billion_cells_is_never_expanded():
    levels = "".join(f"{level} {level - 3} {level - 3} {level - 3} {level - 3}\n" for level in range(4, 41))
    blocks = pattern_in(formats.read(f"[M2]\n#R B3/S23\n$.**$.**$\n{levels}".encode()).recipes[0])
    assert blocks.population == 4 * 2**74
    x, y = blocks.tree.origin
    half = Region.box(x + 2, y, 2**39 - 2, 2**40)
    cut = blocks & half
    assert cut.population == 4 * 2**73 - 2 * 2**37
    rest = blocks - Pattern.rectangle(half)
    moved = rest | cut.turned(0, 0).moved((3, 2**41 + 5))
    assert moved.population == blocks.population
    assert len(moved.tree.children) < 2000
    assert rest | cut == blocks == pickle.loads(pickle.dumps(blocks)) != moved
