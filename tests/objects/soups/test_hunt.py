import json
import os
import signal
from pathlib import Path

import pytest

import tca as library
from tca.settings.folders import finds_folder
from tests.objects.identify.test_identify import check_in_bgolly
from tests.objects.soups.test_census import started
from tests.oracle import needs_bgolly
from tests.plain import life, live

pytestmark = pytest.mark.sweep

RULES = 600 if os.environ.get("TCA_CONFORMANCE") else 40


def flies_in_life(path):
    cells = now = live(library.open(path).simulation.world)
    for _ in range(40):
        now = life(now, 1)
        (x, y), (to_x, to_y) = min(cells), min(now, default=(0, 0))
        if {(a + to_x - x, b + to_y - y) for a, b in cells} == now:
            return (x, y) != (to_x, to_y)
    return False


@pytest.mark.long
@needs_bgolly
def test_every_ship_flies_in_bgolly_and_the_new_ones_do_not_in_life(tca):
    found, path = tca("hunt", "--rule", "life", "--rules", RULES, "--seed", 1, "--json").json, Path("ship.rle")
    assert len({trial["rule"] for trial in found} - {"B3/S23"}) == len(found) == RULES
    for trial in found:
        for ship in trial["ships"]:
            path.write_text(ship["rle"])
            assert f"rule = {trial['rule']}\n" in ship["rle"]
            check_in_bgolly(path, ship["period"], ship["displacement"])
            assert ship["is_new"] != flies_in_life(path)
    has_new = [any(ship["is_new"] for ship in trial["ships"]) for trial in found]
    assert has_new == sorted(has_new, reverse=True)
    assert sum(has_new) >= 3
    new = {each["rle"] for trial in found for each in trial["ships"] + trial["oscillators"] if each["is_new"]}
    assert {path.read_text() for path in finds_folder().iterdir()} == new


@pytest.mark.long
def test_it_ends_when_the_rules_run_out(tca):
    """With four neighbours there are three births and five survivals to change."""
    found = tca("hunt", "--rule", "B2/S013V", "--rules", 3, "--seed", 1, "--jobs", 1, "--json").json
    assert all(trial["rule"].endswith("V") for trial in found)
    assert len(tca("hunt", "--rule", "W30", "--rules", 500, "--seed", 1, "--jobs", 1, "--json").json) == 127


def test_rules_that_cannot_be_hunted_are_refused(tca):
    assert tca("hunt", "--rule", "wireworld").refused("cannot be mutated")
    assert tca("hunt", "--rule", "3D5..7/6").refused("two dimensions")


@pytest.mark.long
def test_ctrl_c_keeps_what_was_found():
    process, _ = started("hunt", "--rules", 10**6, "--seed", 1, "--json")
    while not any(finds_folder().glob("*.rle")):
        assert process.poll() is None
    os.killpg(process.pid, signal.SIGINT)
    out, err = process.communicate()
    assert (process.returncode, err) == (130, "")
    found = [each for trial in json.loads(out) for each in trial["ships"] + trial["oscillators"] if each["is_new"]]
    assert {each["rle"] for each in found} == {path.read_text() for path in finds_folder().iterdir()}
