import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tca.sim import catalog
from tests.pseudo_terminal import TCA


def test_run_describes_the_cells_that_it_saves(tca):
    facts = tca("run", "--preset", "Zhabo Worms", "--steps", 5, "--size", "30x20", "--json", "-o", "a.npy").json
    cells = np.load("a.npy")
    assert (facts["rule"], facts["ndim"], facts["generation"], facts["size"]) == ("activator-inhibitor", 2, 5, [30, 20])
    assert cells.shape == (20, 30)
    assert (facts["min"], facts["max"], facts["mean"]) == pytest.approx((cells.min(), cells.max(), cells.mean()))


def test_the_same_seed_gives_the_same_run(tca):
    runs = [tca("run", "--rule", "HEAT_2d", "--steps", 9, "--seed", seed, "--json").json for seed in (4, 4, 5)]
    assert runs[0] == runs[1] != runs[2]


def test_set_reaches_the_rule(tca):
    settings = ["--set", "Start=zero", "--set", "increment=0.5", "--set", "Max Intensity=100"]
    assert tca("run", "--rule", "heat-2d", *settings, "--steps", 10, "--json").json["mean"] == 5


def test_a_picture_has_the_chosen_scale(tca):
    tca("run", "--rule", "hodge", "--size", "30x20", "--scale", 3, "-o", "a.PNG")
    with Image.open("a.PNG") as image:
        assert (image.format, image.size) == ("PNG", (90, 60))


def test_an_output_is_replaced_only_on_request(tca):
    Path("a.npy").write_text("precious")
    assert tca("run", "--rule", "wave", "-o", "a.npy").refused("a.npy", "--force")
    assert Path("a.npy").read_text() == "precious"
    assert tca("run", "--rule", "wave", "-o", "a.npy", "--force").status == 0
    assert np.load("a.npy").shape == (200,)
    assert [path.name for path in Path().iterdir()] == ["a.npy"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run --preset zabo-worms", "zhabo-worms"),
        ("run --rule hodg", "hodge"),
        ("run --rule wave --set dtt=1", "dtt dt"),
        ("run --rule wave --set dt=99", "dt 99 10"),
        ("run --rule wave --set dt=nan", "dt number"),
        ("run --rule wave --set dt", "NAME=VALUE"),
        ("run --rule wave --set edge=round", "wrap absorb"),
        ("run --rule wave --set palette=embr", "ember"),
        ("run --rule wave --steps -1", "--steps"),
        ("run --rule wave --size 0x5", "--size"),
        ("run --rule hodge --size 100000x100000", "limit"),
        ("run --rule wave -o a.xyz", "a.xyz .png"),
        ("run --rule wave -o missing/a.png", "missing/a.png directory"),
        ("run", "nothing"),
        ("run --frobnicate", "--frobnicate"),
        ("info missing.CA", "missing.CA"),
        ("run .", "directory"),
        ("rules wav", "wave"),
        ("rulez", "rules"),
        ("--panes 5", "--panes 1 4 9"),
        ("--rule wave", "terminal preview run"),
    ],
)
def test_bad_input_gets_a_short_error(tca, arguments, words):
    assert tca(*arguments.split()).refused(*words.split())
    assert not list(Path().iterdir())


def test_rules_lists_everything_and_explains_each(tca):
    listing = tca("rules", "--json").json
    names = [entry["name"] for entry in listing["rules"] + listing["presets"]]
    assert {*catalog.rules(), *catalog.presets()} <= set(names)
    for name in names:
        assert name in tca("rules").out
        for parameter in tca("rules", name, "--json").json["parameters"]:
            assert parameter["help"]
            assert (
                parameter.get("min", 0)
                <= (parameter["default"] if "min" in parameter else 0)
                <= parameter.get("max", 0)
            )
    assert "max_intensity = 30.325" in tca("rules", "zhabo_worms").out


@pytest.mark.parametrize("arguments", ["--help", "rules", "run --rule wave"])
def test_quick_commands_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "tca", *arguments.split()]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "tca.cli" in imports
    assert "numba" not in imports
    assert "llvmlite" not in imports
    assert "textual" not in imports


def test_a_closed_pipe_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*TCA, "rules"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, b"")


def test_a_picture_with_no_steps_begins_past_the_opening(tca):
    def generation(*arguments):
        tca("run", "--preset", "zhabo-tide", *arguments, "--force", "-o", "a.png")
        return tca("info", "a.png", "--json").json["generation"]

    assert (generation(), generation("--steps", 0)) == (catalog.presets()["zhabo-tide"].look["head_start"], 0)


def test_rules_shows_a_rules_own_settings_and_the_rest_on_request(tca):
    own, whole = (tca("rules", "hodge", *more).out for more in ((), ("--all",)))
    assert ["stimulus_1 =" in own, "palette =" in own, "palette =" in whole] == [True, False, True]


def test_a_folder_of_lenias_catalogues_has_patterns_and_other_json_has_none(tca):
    Path("a").mkdir()
    Path("a/settings.json").write_text('{"params": 1}')
    assert tca("preview", "a").refused("no patterns")
    tca("run", "--rule", "skimmer", "-o", "a/creature.json")
    assert "creature" in tca("preview", "a").out


def test_a_long_default_is_cut_and_not_dropped(tca):
    assert re.search(r"table = [0-9a-f]{13}…", tca("rules", "standard").out)
