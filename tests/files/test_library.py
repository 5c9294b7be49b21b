"""Each classic part does what its entry says, in bgolly."""

from pathlib import Path

import numpy as np
import pytest

from tca.files.library import CLASSIC_KINDS, built_in_pattern, kind_of, library_paths, period_of
from tests import oracle

pytestmark = oracle.needs_bgolly


def after(cells, steps):
    Path("a.rle").write_text(oracle.encode(cells, "B3/S23"))
    return oracle.result("a.rle", "QuickLife", steps)[1]


def cells_of(name):
    return built_in_pattern(name).cells.array


@pytest.mark.parametrize("name", [name for name in library_paths() if kind_of(name) in CLASSIC_KINDS])
def test_its_period(name):
    cells, kind = cells_of(name), kind_of(name)
    period = period_of(name) or int(kind not in ("puffers", "seeds"))
    if not period:
        first, later = (after(cells, steps).sum() for steps in (6000, 8000))
        assert later > first if kind == "puffers" else later == first > 100
    elif kind in ("guns", "puffers"):
        gains = np.diff([int(after(cells, turns * period).sum()) for turns in range(8, 12)])
        assert len(set(gains)) == 1
        assert gains[0] > 0
    else:
        shorter = [period // factor for factor in (2, 3, 5, 7, 23) if period % factor == 0]
        assert np.array_equal(after(cells, period), cells)
        assert kind == "spaceships" or not any(np.array_equal(after(cells, each), cells) for each in shorter)


def test_the_snark_turns_a_glider_and_recovers():
    snark = cells_of("snark")
    both = np.pad(snark, ((0, 3), (0, 0)))
    both[20:23, 2:5] = [[0, 1, 1], [1, 0, 1], [0, 0, 1]]
    result = after(both, 400)
    assert result.sum() == snark.sum() + 5
    assert np.array_equal(result[: len(snark), : snark.shape[1]], snark)


def test_any_of_them_opens_by_its_name(tca):
    assert tca("identify", "eater", "--json").json["apgcode"] == "xs7_178c"
