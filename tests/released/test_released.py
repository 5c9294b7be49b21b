"""Files that a release wrote, beside what that release made of them: settings, cells, and the cells 12 steps on."""

import json
from pathlib import Path

import numpy as np
import pytest

from tca.experiment.history import History
from tca.experiment.simulation import Simulation
from tca.files.opener import open_document
from tca.render.look import settings_of
from tca.settings.profile import Profile
from tests.screens.driving import asynchronous, lab

RELEASES = [Path(__file__).with_name(version) for version in ("0.1.0", "0.3.0", "0.4.0")]
MIGRATED = {"free-edge.tca": {"edge": "repeat"}}
"""Settings that mean now what others meant then."""
PANES = {
    folder / name: panes
    for folder in RELEASES
    for name, panes in json.loads((folder / "panes.json").read_text()).items()
}


@pytest.mark.parametrize("is_saved_again", [False, True])
@pytest.mark.parametrize("path", PANES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_stored_file_opens_whole_and_carries_on_the_same(tca, path, is_saved_again):
    name = path.name
    tca("run", path, "-o", "again.tca")
    document = open_document("again.tca" if is_saved_again else path)
    with np.load(path.with_name("cells.npz")) as cells:
        for index, (history, expected) in enumerate(zip(document.histories, PANES[path], strict=True)):
            simulation, recipe = Simulation(history), history.recipe
            assert (recipe.title, recipe.rule.name) == (expected["title"], expected["rule"])
            assert simulation.generation == expected["generation"]
            assert settings_of(recipe).items() >= (expected["settings"] | MIGRATED.get(name, {})).items()
            assert np.allclose(simulation.world.cells(), cells[f"{name} {index} 0"], rtol=1e-6, atol=1e-6)
            simulation.step(12)
            assert np.allclose(simulation.world.cells(), cells[f"{name} {index} 12"], rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("is_saved_again", [False, True])
@pytest.mark.parametrize("path", PANES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_stored_history_replays_to_the_stored_cells(tca, path, is_saved_again):
    tca("run", path, "-o", "again.tca")
    with np.load(path.with_name("cells.npz")) as cells:
        for index, history in enumerate(open_document("again.tca" if is_saved_again else path).histories):
            replay = Simulation(History.of(history.start, history.events).at(history.generation))
            replay.catch_up()
            assert np.allclose(replay.world.cells(), cells[f"{path.name} {index} 0"], rtol=1e-4, atol=1e-4)


@asynchronous
async def test_the_lab_comes_back_as_it_was():
    async with lab(RELEASES[0] / "family.tca") as t:
        experiment = t.experiment
        assert (len(experiment.panes), experiment.focus, experiment.mode, experiment.paused) == (4, 1, "family", True)
        assert experiment.breeder.settings["strength"] == 0.3


@asynchronous
async def test_a_drawing_with_no_history_is_its_own_start():
    async with lab(RELEASES[0] / "drawing.tca") as t:
        await t.press(". . home")
        assert (t.world.generation, t.world.population) == (3, 5)


@pytest.mark.parametrize("folder", RELEASES)
def test_the_profile_opens_whole(folder):
    profile = Profile.load(folder / "profile.toml")
    assert (profile.fault, profile["lab"]["fps"], profile["saver"]["scanlines"]) == ("", 20, True)
    assert (profile["randomize"]["interval"], profile["randomize"]["favourites"]) == (12.5, ("drawing.tca",))
    kept = {"dry-life": "B37/S23"}
    if folder.name >= "0.4":
        kept |= {"my-heat": "u' = k*laplace(u)\nk = 0.2", "my-spots": {"rule": "gray-scott", "feed": 0.04}}
    assert (profile["snapshot"]["resolution"], profile["rules"]) == ("640x480", kept)
