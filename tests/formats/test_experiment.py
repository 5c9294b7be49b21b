import json
import os
import signal
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tca import formats
from tca.errors import TcaError
from tca.files.opener import open_document, with_checked_looks
from tca.settings.folders import resume_path
from tests.panes import snapshot
from tests.pseudo_terminal import TCA, Terminal
from tests.screens.driving import asynchronous, lab

SAMPLE = Path(__file__).with_name("version-1.tca")
KINDS = [
    "--rule diverse-wave-oscillators --set generators=20,0,1,2;50 --set edge=absorb",
    "--rule boiling-wave-2d --set generator=on",
    "--rule reversible --set generators=9",
    "--rule B03/S23:K40*,30",
    "--rule two-step-brain",
    "--rule 345/2/4 --set edge=endless --size 30x30",
    "--rule 4D20..40/25..30",
    "acorn",
]


@pytest.mark.parametrize("suffix", [".tca", ".png"])
@pytest.mark.parametrize("kind", KINDS)
def test_reopening_continues_bit_for_bit(tca, kind, suffix):
    tca("run", *kind.split(), "--seed", 3, "--steps", 17, "-o", f"half{suffix}")
    reopened = tca("run", f"half{suffix}", "--steps", 20, "-o", "reopened.npy", "--json").json
    assert tca("run", *kind.split(), "--seed", 3, "--steps", 37, "-o", "straight.npy", "--json").json == reopened
    assert Path("reopened.npy").read_bytes() == Path("straight.npy").read_bytes()


def test_without_cells_it_opens_at_its_start(tca):
    start = tca("run", "--preset", "ooze", "--seed", 3, "--json").json
    tca("run", "--preset", "ooze", "--seed", 3, "--steps", 9, "--no-cells", "-o", "a.tca")
    assert tca("run", "a.tca", "--json").json == start
    assert Path("a.tca").stat().st_size < 2000


def test_the_sample_of_version_1_opens_whole():
    document = open_document(SAMPLE)
    heat, line, glider = (recipe.create() for recipe in document.recipes)
    assert (document.focus, heat.recipe.look["palette"], heat.recipe.values["generators"]) == (2, "moss", "")
    assert (heat.generation, heat.cells().tolist()) == (3, [[1.5] * 6] * 4)
    assert "".join(map(str, line.cells())) == "0001101111000"
    assert (glider.generation, glider.population, glider.bounds.origin, glider.saved().author) == (
        8,
        5,
        (2, 2),
        "Richard Guy",
    )


def rewritten(change):
    with zipfile.ZipFile(SAMPLE) as old, zipfile.ZipFile("changed.tca", "w") as new:
        manifest = json.loads(old.read("experiment.json"))
        change(manifest)
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == "experiment.json" else old.read(name))
    return "changed.tca"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda manifest: manifest.update(version=4), "newer"),
        (lambda manifest: manifest.pop("panes"), "damaged"),
        (lambda manifest: manifest["panes"][0].update(size=[7, 7]), "do not fit"),
        (lambda manifest: manifest["panes"][0]["look"].update(palette=[1]), "palette"),
        (lambda manifest: [p.update(rule="/tmp/evil.py", user_rule=True) for p in manifest["panes"]], "not loaded"),
    ],
)
def test_a_newer_or_damaged_file_is_refused(tca, change, cause):
    assert tca("run", rewritten(change), "--json").refused("changed.tca", cause)


@settings(max_examples=400)
@given(st.integers(0, 10**6), st.binary(min_size=1, max_size=3), st.booleans())
def test_any_damage_opens_or_is_refused(place, junk, cuts):
    data = bytearray(SAMPLE.read_bytes())
    place %= len(data)
    data[place : None if cuts else place + len(junk)] = junk
    with suppress(TcaError):
        assert len([recipe.create() for recipe in with_checked_looks(formats.read(bytes(data))).recipes]) == 3


@asynchronous
async def test_the_whole_lab_comes_back_with_its_random_state():
    async def zapped(t):
        await t.press("X")
        return [(pane.recipe.values, snapshot(pane).world.cells().tobytes()) for pane in t.experiment.panes]

    async with lab("--panes", 4, paused=True) as t:
        await t.press("d right S")
        await t.choose("Experiment, every pane")
        await t.until("Saved tca-grid-1.tca")
        await t.press("escape")
        expected = await zapped(t)
    async with lab("tca-grid-1.tca", "--seed", 99) as t:
        assert await zapped(t) == expected


@pytest.mark.sweep(sample=1)
@pytest.mark.parametrize("ending", ["quit", "hangup"])
def test_the_lab_keeps_its_experiment_for_resume(tca, ending):
    with Terminal([*TCA, "glider", "--fps", 3]) as terminal:
        terminal.until("gen ")
        terminal.press("g", "400", "enter")
        terminal.until("At generation 400")
        terminal.press("q") if ending == "quit" else terminal.hang_up()
        terminal.process.wait(20) if ending == "hangup" else terminal.wait()
    assert np.array_equal(tca("info", resume_path(), "--json").json["position"], [100, 100])
    with Terminal([*TCA, "--resume"]) as terminal:
        terminal.until("gen 400")


def test_a_kill_while_saving_leaves_the_old_file_whole(tca):
    tca("run", "glider", "-o", "a.tca")
    before = Path("a.tca").read_bytes()
    with Terminal([*TCA, "run", "--rule", "hodge", "--size", "3000x3000", "-o", "a.tca", "--force"]) as terminal:
        terminal.until(lambda: any(name.startswith(".a.tca") for name in os.listdir()))  # noqa: PTH208
        terminal.process.send_signal(signal.SIGKILL)
    assert Path("a.tca").read_bytes() == before
