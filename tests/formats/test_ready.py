"""Ready's files: its own library beside its own results, and small files written here."""

import base64
import csv
import json
import os
import zlib
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

import tca
from tca.errors import TcaError
from tests.outside import LIBRARIES, needs_libraries
from tests.screens.driving import asynchronous, lab

pytestmark = pytest.mark.sweep

READY = LIBRARIES / "ready"
ROWS = list(csv.DictReader((READY / "expected.tsv").read_text().splitlines(), delimiter="\t")) if READY.is_dir() else []
NOISE = """<initial_pattern_generator apply_when_loading="true">
<overlay chemical="a"><overwrite/><white_noise low="1" high="2"/><everywhere/></overlay></initial_pattern_generator>"""


def library(wanted):
    rows = [row for row in ROWS if wanted(row)]
    sample = rows if os.environ.get("TCA_CONFORMANCE") else rows[::8]
    return pytest.mark.parametrize("row", sample, ids=lambda row: row["file"])


def field(world):
    return world.simulation.world


def vti(formula="delta_a = 0;", start=NOISE, extent="0 3 0 1 0 0", cells="", kind="formula", head="", more=""):
    Path("a.vti").write_text(f"""<?xml version="1.0"?>
<VTKFile type="ImageData" byte_order="LittleEndian" {head}><RD format_version="6">
<description>Made up. It has &lt;b&gt;two&lt;/b&gt; sentences.</description>
<rule name="Trial" type="{kind}" wrap="1"><param name="timestep">0.5</param><param name="lambda">3</param>
<formula number_of_chemicals="1"><![CDATA[{formula}]]></formula></rule>{start}{more}</RD>
<ImageData WholeExtent="{extent}"><Piece><PointData>{cells}</PointData></Piece></ImageData></VTKFile>""")
    return "a.vti"


def zipped(data):
    packed = zlib.compress(data)
    header = np.array([1, len(data), len(data), len(packed)], "<u4").tobytes()
    text = (base64.b64encode(header) + base64.b64encode(packed)).decode()
    return {
        "cells": f'<DataArray type="Float32" format="binary">{text}</DataArray>',
        "head": 'compressor="vtkZLibDataCompressor"',
        "start": "",
    }


@needs_libraries
@library(lambda row: row["small"])
def test_a_small_world_matches_ready_after_eight_steps(row):
    cells = field(tca.open(READY / "small" / f"{row['small']}.vti").step(8)).present[:, ::-1]
    expected = np.load(READY / "small-after-8.npz")[row["small"]].reshape(cells.shape)
    assert (np.abs(cells - expected).max(axis=(1, 2)) <= 1e-4 * np.abs(expected).max(axis=(1, 2))).all()


@needs_libraries
@library(lambda row: row["means_0"])
def test_a_start_and_its_first_steps_have_readys_means(row):
    world = field(tca.open(READY / "Patterns" / row["file"]))
    for column, steps in (("means_0", 0), ("means_20", 20)):
        world.step(steps)
        # This one takes the fifth root of a sum that is 0 but for rounding, so no two compilers agree on it.
        share = 3e-3 if steps and row["file"].endswith("/smoke.vti") else 1e-4
        if row[column]:
            error = np.abs(world.present.mean(axis=(1, 2), dtype=float) - np.array(row[column].split(","), float))
            assert (error <= share * np.abs(world.present).max(axis=(1, 2)) + 1e-9).all()


@needs_libraries
@library(lambda row: row["note"] != "three dimensions")
def test_a_file_opens_at_its_size_and_runs(row):
    world = field(tca.open(READY / "Patterns" / row["file"], seed=1))
    assert ("x".join(map(str, world.shape[::-1])), len(world.present)) == (row["size"], int(row["chemicals"]))
    world.step(max(20, world.recipe.look["head_start"]))
    assert np.isfinite(world.present).all()


@needs_libraries
@library(lambda row: row["note"] == "three dimensions")
def test_a_3d_file_of_the_library_is_refused_by_name(tca, row):
    assert tca("run", READY / "Patterns" / row["file"]).refused("3D")


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("delta_a = lambda * a_n;", lambda a: a + 1.5 * np.roll(a, 1, 0)),
        ("a = 2.0f * a; delta_a = a - a_e;", lambda a: 2 * a + (2 * a - np.roll(a, -1, 1)) / 2),
        ("a = 7 / 2 + 7 / 2.0f - -7 / 2;", lambda a: 9.5),
        ("float4 t = 1; for (int i = 1; i <= 3; i++) { t *= a + i; } a = t;", lambda a: (a + 1) * (a + 2) * (a + 3)),
        ("if (a > 1.5f) a = 0; else if (a > 1.2f) a = 1;", lambda a: np.select([a > 1.5, a > 1.2], [0, 1], a)),
        ("a = -pow(a, 2) - (a - 1) / (a * 2); // a = 0;", lambda a: -(a**2) - (a - 1) / (a * 2)),
        ("float k = 1; { float k = 5; a = k; } a += k;", lambda a: 6),
        ("a = 0; for (int i = 0; i < 3; i++) for (int i = 0; i < 2; i++) a++;", lambda a: 6),
        ("a = 0; for (int lambda = 0; lambda < 2; lambda++) a++; a *= lambda;", lambda a: 6),
        ("a = (int) a * 7 / (int) 4.0f + (a > 0 ? 1 : 2) / 2 + max(1, 3) / 2; a /= 4;", lambda a: 0.5),
        ("a = fmod(-a, 0.7f) + step(1.5f, a);", lambda a: np.fmod(-a, 0.7) + (a >= 1.5)),
        ("float x = y_pos, pi = x_pos; a = x + 10 * pi;", lambda a: np.array([[0.5], [0]]) + 2.5 * np.arange(4)),
    ],
)
def test_a_formula_means_what_it_does_in_c(formula, expected):
    world = field(tca.open(vti(formula), seed=3))
    before = world.cells().astype(float)
    world.step()
    assert np.allclose(world.cells(), expected(before), atol=1e-5)


def test_terms_that_cancel_give_no_sign():
    world = tca.create("next u = sign(k*(u.n + u.s) - k*(u.e + u.w)); k = 0.7071; start u = 0.7").step()
    assert not world.to_numpy().any()


def test_stored_cells_are_the_right_way_up():
    world = tca.open(vti(**zipped(np.arange(8, dtype="<f4").tobytes())))
    assert world.to_numpy().tolist() == [[4, 5, 6, 7], [0, 1, 2, 3]]


def test_an_overlay_may_have_its_parts_in_any_order():
    start = NOISE.replace("<overwrite/>", '<pixel x="1" y="0" z="0"/><add/>').replace("<everywhere/>", "")
    assert np.argwhere(tca.open(vti(start=start)).to_numpy()).tolist() == [[1, 1]]


def test_a_start_can_be_laid_over_stored_cells():
    start = NOISE.replace("overwrite", "add").replace(">", ' zero_first="false">', 1)
    cells = tca.open(vti(**zipped(np.full(8, 10, "<f4").tobytes()) | {"start": start})).to_numpy()
    assert 11 <= cells.min() < cells.max() <= 12


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"kind": "kernel"}, "OpenCL kernel"),
        ({"extent": "0 3 0 3 0 3"}, "3D"),
        ({"extent": "0 99999 0 99999 0 0"}, "16,777,216"),
        ({"formula": "a = 1;\nsystem(a);"}, "line 2 of its formula"),
        ({"formula": "for (int i = 0; i < 1; i += 0) a += 1;"}, "5,000 statements"),
        ({"formula": "a = a;" * 20_000}, "100,000 characters"),
        ({"more": "<b/>" * 100_000}, "100,000 elements"),
        (zipped(bytes(10**7)), "unpack to more"),
        (zipped(bytes(28)), "8 numbers"),
        (zipped(np.full(8, np.nan, "<f4").tobytes()), "not finite"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_cannot_run_is_refused_with_its_cause(parts, words):
    with pytest.raises(TcaError, match=words):
        tca.open(vti(**parts))


def test_entities_do_not_expand():
    text = Path(vti()).read_text().replace("?>", '?><!DOCTYPE a [<!ENTITY b "c">]>').replace("Made", "&b;")
    Path("a.vti").write_text(text)
    with pytest.raises(TcaError, match="DOCTYPE"):
        tca.open("a.vti")


def test_info_describes_a_mesh_that_it_refuses(tca):
    Path("a.vtu").write_text(Path(vti()).read_text().replace("ImageData", "UnstructuredGrid"))
    assert tca("run", "a.vtu").refused("mesh")
    facts = json.loads(tca("info", "a.vtu", "--json").out)
    assert (facts["rule"], facts["parameters"]["lambda"]) == ("Trial", 3)
    assert facts["comments"] == ["Made up. It has two sentences."]


@asynchronous
async def test_the_lab_keeps_its_look_edits_its_formula_reseeds_it_and_saves_it():
    look = '<render_settings><low value="-2"/><high value="5"/></render_settings>'
    async with lab(vti("delta_a = -lambda*a;", more=look), paused=True) as t:
        assert [t.recipe.look[name] for name in ("range", "range_low", "range_high")] == ["fixed", -2, 5]
        first = t.recipe.create().cells()
        await t.press("s")
        second = t.recipe.create().cells()
        assert second.shape == first.shape
        assert second.min() >= 1
        assert not np.array_equal(first, second)
        await t.press("e")
        await t.until("a' = -lambda*a")


def test_an_experiment_keeps_the_description_and_carries_on_the_same():
    world = tca.open(vti("delta_a = laplacian_a/5;"), seed=1).step(3)
    world.save("b.tca")
    again = tca.open("b.tca")
    assert field(again).recipe.comments == ("Made up. It has two sentences.",)
    assert np.array_equal(again.step(4).to_numpy(), world.step(4).to_numpy())


def test_another_rule_runs_on_the_files_own_start(tca):
    facts = json.loads(tca("run", vti(), "--rule", "u' = 0", "--json").out)
    assert 1 <= facts["min"] < facts["max"] <= 2


def test_run_gives_the_formula_with_its_present_numbers(tca):
    assert "lambda = 7" in json.loads(tca("run", vti(), "--set", "lambda=7", "--json").out)["rule"]


def test_stored_cells_stay_unless_the_file_asks_for_its_start():
    start = NOISE.replace(' apply_when_loading="true"', "")
    assert (tca.open(vti(**zipped(np.full(8, 10, "<f4").tobytes()) | {"start": start})).to_numpy() == 10).all()


@pytest.mark.parametrize("accuracy", ["low", "medium", "high"])
@pytest.mark.parametrize(("wrap", "mode"), [("1", "wrap"), ("0", "nearest")])
def test_the_bilaplacian_is_the_same_at_every_accuracy(accuracy, wrap, mode):
    text = Path(vti("a = bilaplacian_a;", extent="0 8 0 6 0 0")).read_text()
    Path("a.vti").write_text(
        text.replace('wrap="1"', f'wrap="{wrap}"').replace("<formula", f'<formula accuracy="{accuracy}"')
    )
    world = tca.open("a.vti")
    weights = np.array([[0, 1, 1, 1, 0], [1, -2, -10, -2, 1], [1, -10, 36, -10, 1]])[[0, 1, 2, 1, 0]] / 3
    expected = ndimage.correlate(world.to_numpy().astype(float), weights, mode=mode)
    assert np.allclose(world.step().to_numpy(), expected, atol=1e-4)
