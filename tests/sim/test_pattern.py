"""Cutting and joining trees, beside the same on plain arrays."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tca import formats
from tca.sim.discrete.pattern import tree_edits
from tca.sim.discrete.pattern.builders import from_array
from tca.sim.region import Region

BOARD = Region.centred((401, 401))
places = st.tuples(st.integers(-70, 70), st.integers(-70, 70))
regions = st.builds(Region, places, st.tuples(st.integers(1, 60), st.integers(1, 60)))


@st.composite
def trees(draw):
    region, rng = draw(regions), np.random.default_rng(draw(st.integers(0, 99)))
    cells = rng.integers(4, size=region.shape) * (rng.random(region.shape) < draw(st.sampled_from([0, 0.02, 0.7])))
    return from_array(cells, region.origin)


def holds(tree, cells):
    return np.array_equal(tree.cells(BOARD), cells) and tree.population == np.count_nonzero(cells)


@given(trees(), trees(), regions)
def test_joining_erasing_and_cropping(tree, other, region):
    under, over, mask = tree.cells(BOARD), other.cells(BOARD), np.zeros(BOARD.shape, np.uint8)
    mask[region.within(BOARD)] = 1
    assert holds(tree_edits.overlaid(tree, other), np.where(over, over, under))
    assert holds(tree_edits.erased(tree, other), np.where(over, 0, under))
    assert holds(tree_edits.inside(tree, region), under * mask)
    assert holds(tree_edits.rectangle(region, 3), 3 * mask)
    mask[region.grown(-1).within(BOARD)] = 0
    assert holds(tree_edits.outline(region), mask)


@given(trees(), st.integers(-9, 9), st.integers(-9, 9))
def test_turning_and_flipping(tree, x, y):
    assert holds(tree_edits.turned(tree.moved((x, y)), x, y).moved((-x, -y)), np.rot90(tree.cells(BOARD), -1))
    assert holds(tree_edits.flipped(tree.moved((x, 0)), x).moved((-x, 0)), tree.cells(BOARD)[:, ::-1])


@given(places, places)
def test_a_line_joins_its_ends_with_one_cell_for_each_step(start, end):
    cells = tree_edits.line(start, end).cells(BOARD)
    assert cells[start[1] + 200, start[0] + 200] == cells[end[1] + 200, end[0] + 200] == 1
    assert cells.sum() == 1 + np.abs(np.subtract(start, end)).max()


def test_a_macrocell_of_far_more_than_a_billion_cells_is_never_expanded():
    levels = "".join(f"{level} {level - 3} {level - 3} {level - 3} {level - 3}\n" for level in range(4, 41))
    tree = (
        formats.read(f"[M2]\n#R B3/S23\n$.**$.**$\n{levels}".encode()).recipes[0].origin.tree
    )  # A block in each leaf.
    assert tree.population == 4 * 2**74
    half = Region((tree.origin[0] + 2, tree.origin[1]), (2**39 - 2, 2**40))
    cut = tree_edits.inside(tree, half)
    assert cut.population == 4 * 2**73 - 2 * 2**37
    moved = tree_edits.overlaid(
        tree_edits.erased(tree, tree_edits.rectangle(half)), tree_edits.turned(cut, 0, 0).moved((3, 2**41 + 5))
    )
    assert (moved.population, len(moved.children) < 2000) == (tree.population, True)
