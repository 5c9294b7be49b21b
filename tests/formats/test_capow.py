from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tca import formats
from tca.errors import TcaError
from tca.formats.capow import szdd
from tca.render.look import settings_of
from tca.render.palettes import ramp
from tca.render.views import draw
from tca.sim.world import Size
from tests.formats import capow_writer as writer
from tests.formats.capow_writer import capow, line_cells, plane_cells, record
from tests.outside import capow_file, needs_capow_files

# name: rule, edge, M, bands, (min, max, mean, column 10 of row 20), anchor 0, some parameters
FIGURES = {
    "Zhabo Hawaian Shirt": (
        *("activator-inhibitor", "zero", 5, 28, (0, 3.41519, 1.429883, 1.047827), (101, 64, 46)),
        {"a_diffusion": 0.06083347, "b_base": 0.03205312, "density": 0.6456965, "min_b": 0.4819208},
    ),
    "Turing Stripes-Dots AIS": (
        *("activator-inhibitor-saturation", "wrap", 4, 48, (0.01655937, 1.764432, 0.670144, 0.1097681)),
        *((109, 217, 129), {"b_diffusion": 0.14285, "saturation": 0.2}),
    ),
    "Quadratic Wave Wall": (
        *("quadratic-wave-2d", "zero", 3, 16, (-3, 3, 0.5018068, 0.7735723), (155, 219, 131)),
        {"nonlinearity": 0.15, "dx_ratio": 2},
    ),
    "Boiling Wave blue yell": (
        *("boiling-wave-2d", "wrap", 1, 18, (-1, 1, 0.07505369, 0.7808428), (33, 184, 125)),
        {"wave": 0.5, "nonlinearity": 1000, "growth": 1.1, "floor": 0.001, "threshold": 0.01},
    ),
    "Winfree Pink Blue": (
        *("winfree", "wrap", 1, 18, (-0.3101641, 0.5814494, 0.1228911, 0.3800527), (134, 165, 32)),
        {"a_diffusion": 0.25, "b_diffusion": 0.65, "threshold": 0.1, "gain": 1},
    ),
    "Activator Wave Mitochondria": (
        *("activator-wave", "wrap", 4, 170, (2.530775, 3.580529, 2.980624, 2.604571), (205, 245, 50)),
        {"b_diffusion": 0.03679081, "b_base": 0, "min_b": 0.05023298},
    ),
}


@needs_capow_files
@pytest.mark.parametrize("name", FIGURES)
def test_real_files_give_the_reference_figures(name, tca):
    rule, edge, limit, bands, figures, anchor, parameters = FIGURES[name]
    info = tca("info", capow_file(name), "--json").json
    tca("run", capow_file(name), "-o", "cells.npy")
    assert (info["rule"], info["ndim"], info["size"], info["generation"]) == (rule, 2, [500, 250], 0)
    assert (info["min"], info["max"], info["mean"], np.load("cells.npy")[20, 10]) == pytest.approx(figures, rel=2e-6)
    expected = parameters | {"max_intensity": limit}
    assert info["parameters"]["edge"] == edge
    assert {key: info["parameters"][key] for key in expected} == pytest.approx(expected, rel=1e-6)
    look = settings_of(formats.load(capow_file(name)).recipes[0])
    assert (look["bands"], look["palette"][:7]) == (bands, f"#{bytes(anchor).hex()}")


def stepped_from_the_older_level(name):
    (recipe,) = formats.load(capow_file(name)).recipes
    saved = recipe.origin
    world = replace(recipe, origin=replace(saved, present=saved.previous)).create()
    world.step()
    return world.present, saved


@needs_capow_files
@pytest.mark.parametrize(
    ("name", "region"),
    [
        ("Zhabo Hawaian Shirt", np.s_[:, 1:-1, 1:-1]),
        ("Turing Stripes-Dots AIS", np.s_[:]),
        ("Winfree Pink Blue", np.s_[:]),
        ("Activator Wave Mitochondria", np.s_[1]),
    ],
)
def test_the_older_level_steps_to_the_newer(name, region):
    stepped, saved = stepped_from_the_older_level(name)
    assert np.abs(saved.previous - saved.present).max() > 1e-4
    assert np.abs(stepped - saved.present)[region].max() < 1e-6


@needs_capow_files
def test_the_boiling_file_smooths_and_resets_where_it_should():
    stepped, saved = stepped_from_the_older_level("Boiling Wave blue yell")
    smoothing = saved.previous[1] <= 0.01
    assert smoothing.mean() > 0.05
    assert np.abs(stepped[0] - saved.present[0])[smoothing].max() < 1e-6
    (recipe,) = formats.load(capow_file("Boiling Wave blue yell")).recipes
    world = recipe.create()
    world.step()
    for u, multiplier in (saved.present, world.present):
        assert np.array_equal(np.abs(u) == 1, multiplier == np.float32(0.001))


@needs_capow_files
def test_a_real_file_is_drawn_in_its_own_colours():
    (recipe,) = formats.load(capow_file("Winfree Pink Blue")).recipes
    look, data = settings_of(recipe), capow_file("Winfree Pink Blue").read_bytes()
    start = data.index(bytes([0, 2, 0, 0, 134, 165, 32, 0])) + 4
    anchors = np.frombuffer(data[start : start + 2048], np.uint8).reshape(512, 4)[:, :3].astype(int)
    band, within = divmod(int(1023 * (0.3800527 + 1) / 2), 1023 // 17)
    expected = anchors[band] + (anchors[band + 1] - anchors[band]) * within / (1023 // 17)
    assert draw(recipe.create(), Size(500, 250), look).pixels[20, 10] == int.from_bytes(bytes(expected.astype("u1")))
    assert ramp(look["palette"], 18)[[0, -1]].tolist() == [0x000080, 0x800000]


RULE_30 = [0, 1, 1, 1, 1, 0, 0, 0]
DIGITAL = record(10, [[bytes([s]) for s in (0, 0, 1, 0, 0, 0, 1, 1)]] * 2, table=RULE_30, states=2)
LINE = record(25, [line_cells(range(8), 2.5, (1.1, 0.9, 1)), line_cells(range(1, 9))], view=652)
PLANE = record(30, [plane_cells(np.arange(10_800) / 1000)] * 2, columns=3, rows=2, view=654)


def test_a_digital_file_runs_its_table_on_its_live_cells():
    world = formats.read(capow(DIGITAL)).recipes[0].create()
    world.step()
    assert world.cells().tolist() == [0, 1, 1, 1, 0, 0]


def test_a_line_keeps_its_velocities_factors_and_clock():
    (recipe,) = formats.read(capow(LINE)).recipes
    world = recipe.create()
    assert (recipe.rule.name, recipe.look["view"], world.time) == ("diverse-oscillators", "split", 7.5)
    assert world.present[:, 0].tolist() == [[0, 1, 2, 3, 4, 5], [2.5] * 6]
    assert world.diversity[:, 0] == pytest.approx([1.1, 0.9, 1])
    assert recipe.values["variance"] == pytest.approx(0.2)  # Past today's limit, and accepted.


def test_a_plane_is_the_corner_of_its_buffer():
    cells = formats.read(capow(PLANE)).recipes[0].create().cells()
    assert cells * 1000 == pytest.approx(np.array([[0, 1, 2], [120, 121, 122]]))


@pytest.mark.parametrize("code", range(12, 32))
def test_every_type_code_opens_without_cells(code):
    data = capow(record(code, path="C:\\Rules\\2D HODGE.dll", user=(0.1, 5, 100, 5), columns=30, rows=20, width=40))
    (recipe,) = formats.read(data).recipes
    assert recipe.values["start"] == "fourier"
    assert recipe.create().cells().shape == ((20, 30) if code in (16, 30, 31) else (40,))


def test_an_experiment_gives_a_recipe_for_each_pane(tca):
    Path("all.CAS").write_bytes(capow(DIGITAL, LINE, PLANE, record(19), focus=2))
    assert tca("info", "all.CAS", "--json").json["rule"] == "wave-2d"
    assert tca("info", "all.CAS", "--pane", 4, "--json").json["parameters"]["dx_ratio"] == 2
    assert tca("run", "all.CAS", "-o", "x.npy").refused("--pane")


def test_a_compressed_file_opens():
    data = capow(DIGITAL, LINE, focus=0)
    packed = writer.szdd(data)
    assert len(packed) < 0.8 * len(data)
    assert szdd.unpack(packed, 10**6) == data
    assert len(formats.read(packed).recipes) == 2


def test_a_compressed_copy_may_overlap_what_it_writes():
    # Two literals at 4080 and 4081, then nine bytes from 4080, then three of the ring's spaces.
    assert szdd.unpack(szdd.MAGIC + b"\0\x0e\0\0\0\x03ab\xf0\xf6\x00\x10", 99) == b"abababababa   "


def test_an_unknown_rule_is_described_but_not_run(tca):
    Path("x.CA").write_bytes(capow(record(16, path="C:\\x\\My \x1b[2J.DLL", view=654, columns=9, rows=9)))
    assert tca("info", "x.CA", "--json").json["size"] == [9, 9]
    assert "\x1b" not in tca("info", "x.CA").out
    assert tca("run", "x.CA", "--steps", 1).refused("no counterpart", "my")
    assert tca("run", "x.CA", "--steps", 1, "--rule", "hodge", "--json").json["generation"] == 1


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (capow(LINE)[:-5], "cut short"),
        (capow(LINE, LINE, focus=0)[:-5], "cut short"),
        (writer.szdd(capow(LINE))[:-40], "cut short"),
        (szdd.MAGIC + b"\0\xff\xff\xff\xff", "limit"),
        (writer.szdd(b"a letter to a friend"), "not a Capow file"),
        (b"\x89PNG\r\n", "x.CA"),
        (b"CA Version 7\r\nType 12", "versions 1 to 7"),
        (capow(record(12, version=9)), "version 9"),
        (capow(record(77)), "type 77"),
        (capow(record(12, dt=0)), "dt"),
        (capow(record(12, [line_cells([np.nan] * 6)] * 2)), "not numbers"),
        (capow(record(30, columns=10**9, rows=10**9)), "size"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause(tca, data, cause):
    Path("x.CA").write_bytes(data)
    assert tca("info", "x.CA").refused("x.CA", cause)


@settings(max_examples=300)
@given(st.sampled_from([DIGITAL, LINE]), st.integers(-700, 80), st.binary(min_size=1, max_size=4))
def test_a_damaged_file_opens_or_is_refused(original, place, junk):
    data = bytearray(capow(original))
    data[place : place + len(junk) or None] = junk
    with suppress(TcaError):
        assert np.isfinite(formats.read(bytes(data)).recipes[0].create().cells()).all()


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("2D Pair", "pair"),
        ("Wave Stretch Velocity", "wave"),
        ("2D Activator Inhibitor Min 9", "activator-inhibitor-min"),
    ],
)
def test_more_of_capows_rule_files_have_counterparts(name, rule):
    (recipe,) = formats.read(capow(record(16, path=f"{name}.DLL", user=(0.1,) * 8, columns=9, rows=9))).recipes
    assert (recipe.rule.name, recipe.rule.fault) == (rule, "")


def test_pair_saves_its_parameters_from_the_first_place():
    data = capow(record(16, path="2D Pair.DLL", user=(0.5, 20, 0.25), columns=9, rows=9))
    values = formats.read(data).recipes[0].values
    assert [values[name] for name in ("a_feedback", "b_level", "b_feedback")] == [0.5, 20, 0.25]
