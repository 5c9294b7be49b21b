"""The Python library."""

import base64
import copy
import doctest
import io
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from jupyter_client.manager import start_new_kernel
from PIL import Image

import tca
from tca.api import functions, pattern, searches
from tca.api import world as api_world
from tca.rules import Cell, Real, Values, rule
from tests.outside import ROOT

GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], np.uint8)
SOUP = np.random.default_rng(0).integers(2, size=(20, 30))
FADE = """
from tca.rules import Cell, Real, Values, rule

def half(x):
    return x / 2

@rule("fade", lift=Real(0, 0, 1))
def fade(u: Cell, p: Values):
    return half(u.c) + p.lift

"""


@rule("drift", rate=Real(0.125, 0, 1))
def drift(u: Cell, p: Values):
    return u.w + p.rate


def life_on_a_torus(cells):
    count = sum(np.roll(cells, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)) - cells
    return ((count == 3) | ((count == 2) & (cells == 1))).astype(np.uint8)


@pytest.mark.parametrize(
    "source",
    [tca, functions, api_world, pattern, searches, ROOT / "docs/python.md"],
    ids=["tca", "functions", "world", "pattern", "searches", "the manual"],
)
def test_the_examples_give_what_they_show(source):
    if isinstance(source, Path):
        example = doctest.DocTestParser().get_doctest(source.read_text().replace("```", ""), {}, "manual", None, 0)
        result = doctest.DocTestRunner().run(example)
    else:
        result = doctest.testmod(source, extraglobs={"tca": tca})
    assert (result.failed, result.attempted > 0) == (0, True)


def test_importing_and_opening_load_neither_numba_nor_textual():
    code = "import sys, tca; a = 'numpy' in sys.modules; tca.open('glider');"
    code += "print(a, {'numba', 'textual'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False set()\n"


def test_an_array_on_a_torus_is_recorded_as_numpy_would_step_it():
    world, expected = tca.create("life", cells=SOUP, edge="wrap"), SOUP
    assert np.array_equal(world.to_numpy(), SOUP)
    for frame in world.record(30):
        assert np.array_equal(frame, expected := life_on_a_torus(expected))
    assert (world.generation, world.population, str(world.rule)) == (30, expected.sum(), "B3/S23")


def test_an_array_keeps_its_shape_until_cells_leave_it():
    padded = np.pad(GLIDER, 3)
    world = tca.create("B3/S23", cells=padded).step(4)
    world.save("a.tca")
    for each in (world, tca.open("a.tca")):
        assert np.array_equal(each.to_numpy(), np.roll(padded, (1, 1), (0, 1)))
    assert np.array_equal(world.step(400).to_numpy(), GLIDER)


def test_the_frames_of_an_endless_world_line_up():
    frames = tca.create("B3/S23", cells=GLIDER).record(40)
    assert frames.sum(axis=(1, 2)).tolist() == [5] * 40
    assert np.array_equal(frames[4:], np.roll(frames[:-4], (1, 1), (1, 2)))


@pytest.mark.parametrize(
    ("name", "cells"),
    [("wave-2d", SOUP / 3), ("wave", SOUP[0] / 3), ("rule-90", SOUP[0]), ("3D4,5/5", SOUP.reshape(4, 5, 30))],
)
def test_cells_come_back_as_they_went_in_and_through_npy(name, cells):
    world = tca.create(name, cells=cells)
    assert np.allclose(world.to_numpy(), cells)
    world.save("a.npy")
    assert np.array_equal(tca.open("a.npy", rule=name).step(3).to_numpy(), world.step(3).to_numpy())


def test_rule_90_is_the_sum_of_two_neighbours():
    rows = tca.create("rule-90", cells=SOUP[0]).record(9)
    assert np.array_equal(rows[1:], np.roll(rows[:-1], 1, 1) ^ np.roll(rows[:-1], -1, 1))


def test_a_function_is_a_rule_and_its_experiment_reopens_with_it():
    world = tca.create(drift, cells=SOUP / 2, rate=0.25).step()
    assert np.array_equal(world.to_numpy(), np.roll(SOUP / 2, 1, 1) + 0.25)
    world.save("a.tca")
    with pytest.raises(tca.TcaError, match="needs your rule 'drift'"):
        tca.open("a.tca")
    assert np.array_equal(tca.open("a.tca", rule=drift).step().to_numpy(), np.roll(SOUP / 2, 2, 1) + 0.5)


def test_an_image_shows_the_whole_pattern_wherever_it_has_gone():
    image = tca.open("glider", palette="mono", zoom=3).step(4000).to_image(scale=4)
    assert np.array_equal(np.array(image.convert("L")) > 99, np.kron(GLIDER, np.ones((4, 4))))
    far = np.array(tca.open("gosper-gun", palette="mono", zoom=3).step(10**6).to_image().convert("L")) > 30
    assert all(far[rows, columns].any() for rows, columns in (np.s_[:100, :100], np.s_[-100:, -100:]))


def test_a_solid_array_with_edges_is_the_whole_world_and_settings_make_the_same_rule():
    cells = SOUP.reshape(10, 4, 15)
    assert np.array_equal(tca.create("3D4,5/5", cells=cells, edge="wrap").to_numpy(), cells)
    first = tca.create("rule-90", cells=SOUP[0])
    settings = {name: value for name, value in first.settings.items() if name != "start"}
    assert np.array_equal(tca.create(first.rule, cells=SOUP[0], **settings).record(3), first.record(3))


def test_saving_replaces_a_file_only_when_asked():
    Path("a.rle").write_text("mine")
    with pytest.raises(tca.TcaError, match="overwrite=True"):
        tca.open("glider").save("a.rle")
    assert Path("a.rle").read_text() == "mine"
    tca.open("glider").save(Path("a.rle"), overwrite=True)
    assert tca.open("a.rle").population == 5


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: tca.open("nothing.rle"), "nothing.rle: No such file"),
        (lambda: tca.open("glider", pane=2), "pane: '2' is outside 1 to 1"),
        (lambda: tca.create("wave-3d"), "wave-2d"),
        (lambda: tca.create(print), "@rule"),
        (lambda: tca.create(None), "rule"),
        (lambda: tca.open(3), "not the path"),
        (lambda: tca.create("life", size=(3, (4, 5))), "size"),
        (lambda: tca.create("wave", cells=np.array([-128], np.int8)), "max_intensity"),
        (lambda: tca.create("wave", egde="free"), "edge"),
        (lambda: tca.create("wave", size=(0, 5)), "size"),
        (lambda: tca.create("wave", size=(1, 2, 3)), "size"),
        (lambda: tca.create("wave", seed=-1), "seed"),
        (lambda: tca.create("life", cells=[[0, 2]]), "0 to 1"),
        (lambda: tca.create("life", cells=[[0.5]]), "whole numbers"),
        (lambda: tca.create("life", cells=[1, 1]), "2D"),
        (lambda: tca.create("life", cells=[[1], [1, 1]]), "one length"),
        (lambda: tca.create("life", cells="ooo"), "real numbers"),
        (lambda: tca.create("life", cells=SOUP, size=(5, 5)), "does not fit"),
        (lambda: tca.create("wave", cells=[np.nan]), "finite"),
        (lambda: tca.create("wave", cells=[1e9]), "max_intensity"),
        (lambda: tca.open("glider").step(-1), "steps"),
        (lambda: tca.open("glider").step(1.5), "whole number"),
        (lambda: tca.create("life").record(10**9), "limit"),
        (lambda: tca.open("glider").to_image(0), "scale"),
        (lambda: tca.open("glider").save("a.doc"), ".rle"),
    ],
)
def test_bad_input_raises_one_kind_of_error_that_names_the_cause(call, words):
    with pytest.raises(tca.TcaError, match=words):
        call()


def test_a_rule_typed_at_the_prompt_runs():
    typed = f"import tca{FADE}print(tca.create(fade, cells=[[0.5]]).step().to_numpy())\n"
    assert subprocess.run([sys.executable, "-i"], input=typed, capture_output=True, text=True).stdout == "[[0.25]]\n"


def test_in_a_notebook_a_rule_runs_can_be_redefined_and_shows_a_picture(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path))
    manager, client = start_new_kernel()

    def cell(code):
        outputs = []
        reply = client.execute_interactive(code, output_hook=outputs.append, timeout=120)["content"]
        assert reply["status"] == "ok", reply
        return next((each["content"]["data"] for each in outputs if each["msg_type"] == "execute_result"), None)

    try:
        run = "tca.create(fade, cells=[[0.5]], lift=0.125).step().to_numpy().item()"
        cell(f"import tca{FADE}")
        assert cell(run)["text/plain"] == "0.375"
        cell(FADE.replace("x / 2", "x / 4"))
        assert cell(run)["text/plain"] == "0.25"
        shown = cell("tca.open('gosper-gun')")
        assert "36 cells" in shown["text/plain"]
        assert len(Image.open(io.BytesIO(base64.b64decode(shown["image/png"]))).getcolors()) > 1
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("edge", ["wrap", "endless"])
def test_ctrl_c_leaves_the_cells_of_the_generation_that_it_reports(edge):
    world, reference = (tca.create("life", size=(600, 600), seed=1, edge=edge).step(2) for _ in range(2))
    threading.Timer(0.03, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        all(world.step(2000) for _ in range(10**6))
    assert np.array_equal(world.to_numpy(), reference.step(world.generation - 2).to_numpy())


@pytest.mark.parametrize("rule", ["B36/S23", "345/2/4", "Langtons-Loops", "gray-scott", "wave", "lenia", "rule-30"])
@pytest.mark.parametrize("twin_of", [copy.copy, copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
def test_a_copy_carries_on_the_same_and_leaves_the_original_alone(rule, twin_of):
    world = tca.create(rule, seed=1, size=(64, 48)).step(3)
    before, twin = world.to_numpy(), twin_of(world).step(4)
    assert (world.generation, twin.generation, twin.rule) == (3, 7, world.rule)
    assert np.array_equal(world.to_numpy(), before)
    assert np.array_equal(world.step(4).to_numpy(), twin.to_numpy())


def test_a_pickled_world_opens_in_another_process_with_the_rule_file_that_it_used():
    Path("Fall.rule").write_text("@RULE Fall\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n010001\n")
    pickled = pickle.dumps(tca.create("Fall.rule", cells=[[1]]))
    Path("Fall.rule").unlink()
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer).step(5).population)"
    assert subprocess.check_output([sys.executable, "-c", program], input=pickled) == b"6\n"


@pytest.mark.parametrize("name", tca.__all__)
def test_every_public_name_can_be_imported(name: str) -> None:
    assert getattr(tca, name).__name__ == name


def test_cells_that_are_refused_are_told_the_true_cause():
    with pytest.raises(tca.TcaError, match=r"one of these cells is 0\.5"):
        tca.create("life", cells=[[0, 0.5, 1]])
    with pytest.raises(tca.TcaError, match="past the limit of 1e18"):
        tca.create("u' = laplace(u)", cells=[[0, 1e20]])
