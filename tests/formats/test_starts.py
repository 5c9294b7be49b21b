"""Arrays and ordinary pictures, as starts."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

CELLS = np.pad(np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], np.uint8), 2).repeat(8, 0).repeat(8, 1)
LIGHT, CLEAR = 255 * CELLS, np.zeros_like(CELLS)
PICTURES = {
    "light.png": Image.fromarray(LIGHT),
    "ink.png": Image.fromarray(255 - LIGHT),
    "clear.png": Image.fromarray(np.dstack([CLEAR, CLEAR, CLEAR, LIGHT])),
    "deep.png": Image.fromarray(CELLS.astype(np.uint16) * 60_000 + 300),
    "float.tiff": Image.fromarray(CELLS.astype(np.float32)),
    "palette.gif": Image.fromarray(LIGHT).convert("P"),
    "bits.bmp": Image.fromarray(LIGHT).convert("1"),
    "photo.jpg": Image.fromarray(LIGHT).convert("RGB"),
    "scan.tiff": Image.fromarray(255 - LIGHT),
    "web.webp": Image.fromarray(LIGHT),
}


def converted(tca, *arguments):
    outcome = tca("run", *arguments, "-o", "out.npy", "--force")
    assert (outcome.status, outcome.err) == (0, "")
    return np.load("out.npy")


@pytest.mark.parametrize("name", PICTURES)
def test_what_stands_out_from_the_background_is_alive(tca, name):
    PICTURES[name].save(name)
    assert np.array_equal(converted(tca, name), CELLS)
    data = Path(name).read_bytes()
    Path(name).write_bytes(data[:30])
    assert tca("info", name).refused(name, "damaged")


def test_a_dark_shape_on_a_clear_ground_may_touch_the_border(tca):
    PICTURES["clear.png"].crop((16, 16, 40, 40)).save("tight.png")
    assert np.array_equal(converted(tca, "tight.png"), CELLS[16:40, 16:40])


def test_the_array_of_a_pattern_that_died_opens(tca):
    converted(tca, "diehard", "--steps", 130)
    assert tca("info", "out.npy", "--json").json["population"] == 0


def test_a_picture_is_scaled_to_the_size_and_gives_a_field_its_shades(tca):
    Image.fromarray(51 * CELLS).save("dim.png")
    cells = converted(tca, "dim.png", "--rule", "wave-2d", "--set", "max_intensity=5", "--size", 7)
    assert np.allclose(cells, CELLS[::8, ::8])


@pytest.mark.parametrize("cells", [CELLS, CELLS > 0, CELLS.astype(">f8"), np.asfortranarray(CELLS.astype(int))])
def test_an_array_of_zeros_and_ones_is_life(tca, cells):
    np.save("a.npy", cells)
    assert tca("info", "a.npy", "--json").json["rule"] == "B3/S23"
    assert np.array_equal(converted(tca, "a.npy"), CELLS)


@pytest.mark.parametrize(("cells", "rule"), [(CELLS * 2, "brians-brain"), (CELLS / 4, "wave-2d")])
def test_any_other_array_waits_for_a_rule(tca, cells, rule):
    np.save("a.npy", cells)
    assert tca("run", "a.npy", "--steps", 1).refused("--rule")
    tca("run", "a.npy", "-o", "a.tca")
    assert np.array_equal(converted(tca, "a.tca"), cells)
    assert np.array_equal(converted(tca, "a.npy", "--rule", rule), cells)


def test_an_array_never_runs_code_or_claims_more_than_it_holds(tca):
    np.save("objects.npy", np.array([{}], object))
    assert tca("info", "objects.npy").refused("real numbers")
    np.save("a.npy", CELLS)
    Path("a.npy").write_bytes(Path("a.npy").read_bytes().replace(b"(56, 56), }      ", b"(56, 56000000), }"))
    assert tca("info", "a.npy").refused("cannot be read")


def test_a_dash_prints_rle_and_json_gives_the_position(tca):
    before, after = (tca("run", "glider", "--steps", steps, "--json").json["position"] for steps in (0, 8))
    assert after == [before[0] + 2, before[1] + 2]
    printed = tca("run", "glider", "--steps", 8, "-o", "-").out
    assert f"Pos={after[0]},{after[1]} Gen=8" in printed
    assert printed.endswith("x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n")
    assert not Path("-").exists()
    assert tca("run", "wave", "-o", "-").status == tca("run", "glider", "-o", "-", "--json").status == 1
