import numpy as np
import pytest

from tca.errors import TcaError
from tca.sim.builtin.digital import SHAPES, elementary_values, reversible, standard
from tca.sim.geometry.edges import EDGES
from tca.sim.recipe import Recipe


def table_of(recipe):
    return np.array([int(digit, 16) for digit in recipe.values["table"]])


@pytest.mark.parametrize("rule", [standard, reversible], ids=lambda rule: rule.name)
@pytest.mark.parametrize(("radius", "states"), SHAPES)
def test_kernel_agrees_with_a_plain_lookup(rule, radius, states):
    for edge in EDGES:
        recipe = Recipe.of(rule, 3, radius=radius, states=states, edge=edge, **{"lambda": 0.6})
        world, table = recipe.create(), table_of(recipe)
        now, past = world.levels.astype(int)
        for _ in range(5):
            padded = np.pad(now, radius, {"wrap": "wrap", "free": "edge", "absorb": "edge"}.get(edge, "constant"))
            padded[:radius] *= edge != "absorb"
            windows = np.lib.stride_tricks.sliding_window_view(padded, 2 * radius + 1)
            result = table[windows @ states ** np.arange(2 * radius, -1, -1)]
            now, past = (result - past) % states if rule is reversible else result, now
        world.step(5)
        assert np.array_equal(world.cells(), now), edge


def test_rule_30_has_its_known_centre_column():
    world, column = Recipe.of(standard, start="one", **elementary_values(30)).create(), []
    for _ in range(14):
        column.append(world.cells()[100])
        world.step()
    assert column == [1, 1, 0, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1]  # OEIS A051023


def test_reversible_returns_exactly():
    world = Recipe.of(reversible, 4).create()
    start = world.cells()
    world.step(301)
    world.reverse()
    world.step(300)
    assert np.array_equal(world.cells(), start)


def test_moving_lambda_edits_the_table_one_way():
    recipe = Recipe.of(standard, 1)
    before = table_of(recipe)
    assert np.mean(before > 0) == pytest.approx(0.3, abs=0.03)
    for target in (0.1, 0.7):
        after = table_of(recipe.with_values({"lambda": target}))
        assert np.mean(after > 0) == pytest.approx(target, abs=0.03)
        kept = (before if target > 0.3 else after) > 0
        assert np.array_equal(before[kept], after[kept])


def test_symmetrize_gives_the_larger_index_the_entry_of_the_smaller():
    recipe = Recipe.of(standard, 1, states=4, **{"lambda": 0.8})
    before, after = table_of(recipe), table_of(recipe.with_values({"symmetrize": True}))
    for left, centre, right in np.ndindex(4, 4, 4):
        index, mirrored = 16 * left + 4 * centre + right, 16 * right + 4 * centre + left
        assert after[index] == before[min(index, mirrored)]


def test_radius_and_states_give_way_to_each_other():
    assert Recipe.of(standard, radius=3).values["states"] == 4
    assert Recipe.of(standard, radius=6).with_values({"states": 4}).values["radius"] == 3
    with pytest.raises(TcaError, match="at most 2 states"):
        Recipe.of(standard, radius=5, states=8)
    with pytest.raises(TcaError, match="8 digits from 0 to 1"):
        Recipe.of(standard, states=2, table="01201201")
