"""Each classic part does what its entry says, in bgolly."""

from pathlib import Path

import numpy as np
import pytest

from tca.files.library import parts
from tests import oracle

pytestmark = oracle.needs_bgolly
PARTS = {part.name: part for part in parts()}


def after(cells, steps):
    Path("a.rle").write_text(oracle.encode(cells, "B3/S23"))
    return oracle.result("a.rle", "QuickLife", steps)[1]


def cells_of(part):
    return part.cells.cells(part.cells.bounds)


@pytest.mark.parametrize("part", PARTS.values(), ids=PARTS)
def test_its_period(part):
    cells, period = cells_of(part), part.period
    if not period:
        first, later = (after(cells, steps).sum() for steps in (6000, 8000))
        assert later > first if part.kind == "Puffers" else later == first > 100
    elif part.kind in ("Guns", "Puffers"):
        gains = np.diff([int(after(cells, turns * period).sum()) for turns in range(8, 12)])
        assert len(set(gains)) == 1
        assert gains[0] > 0
    else:
        shorter = [period // factor for factor in (2, 3, 5, 7, 23) if period % factor == 0]
        assert np.array_equal(after(cells, period), cells)
        assert part.kind == "Spaceships" or not any(np.array_equal(after(cells, each), cells) for each in shorter)


def test_the_snark_turns_a_glider_and_recovers():
    snark = cells_of(PARTS["Snark"])
    both = np.pad(snark, ((0, 3), (0, 0)))
    both[20:23, 2:5] = [[0, 1, 1], [1, 0, 1], [0, 0, 1]]
    result = after(both, 400)
    assert result.sum() == snark.sum() + 5
    assert np.array_equal(result[: len(snark), : snark.shape[1]], snark)
