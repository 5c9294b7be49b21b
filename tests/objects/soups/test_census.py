"""`tca census`. `make conformance` runs 100,000 soups beside Catagolue's figures, and `make test` a tenth of them."""

import json
import math
import os
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

import tca as library
from tests.pseudo_terminal import TCA

pytestmark = pytest.mark.sweep

SOUPS = 100_000 if os.environ.get("TCA_CONFORMANCE") else 10_000
FOR_EACH_BLOCK = {
    "xp2_7": 0.929,
    "xs6_696": 0.530,
    "xq4_153": 0.285,
    "xs7_2596": 0.156,
    "xs5_253": 0.144,
    "xs6_356": 0.0996,
    "xs4_252": 0.0315,
}
"""From Catagolue's census of B3/S23, April 2019."""


@pytest.mark.long
def test_life_agrees_with_catagolue(tca):
    census = tca("census", "--rule", "B3/S23", "--soups", SOUPS, "--seed", 1, "--json").json
    objects, tolerance = census["objects"], 0.02 * math.sqrt(100_000 / SOUPS)
    assert (census["rule"], census["soups"], census["behaviour"]) == ("B3/S23", SOUPS, "settles")
    assert census["unsettled"] < SOUPS / 2000
    assert sum(objects.values()) / SOUPS == pytest.approx(21.85, rel=tolerance)
    assert {code: objects[code] / objects["xs4_33"] for code in FOR_EACH_BLOCK} == pytest.approx(
        FOR_EACH_BLOCK, rel=tolerance
    )


def test_each_kind_of_object_keeps_a_soup_that_makes_it(tca):
    census = tca("census", "--soups", 200, "--seed", 2, "--jobs", 1, "--json").json
    assert list(census["samples"]) == list(census["objects"])
    for code in list(census["samples"])[-4:]:
        Path("soup.rle").write_text(census["samples"][code])
        assert code in library.identify(library.open("soup.rle")).census
    table = tca("census", "--soups", 200, "--seed", 2, "--jobs", 1).out.partition("Longest-lived")[0]
    *_, soup, rarest = table.split()
    assert tca("census", "--seed", 2, "--soup", soup).out == census["samples"][rarest]


@pytest.mark.long
def test_a_rule_file_gives_the_same_on_one_core_and_on_all(tca):
    Path("Drift.rule").write_text(
        "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n1,0,0,0,0,2\n2,0,0,0,0,1\n"
    )
    one, many = (
        tca("census", "--rule", "Drift.rule", "--soups", 90, "--seed", 1, *jobs) for jobs in (["--jobs", 1], [])
    )
    assert one == many
    assert "p2 oscillator" in one.out


def opened(text):
    Path("soup.rle").write_text(text)
    return library.open("soup.rle")


def test_an_oscillator_that_turns_is_counted(tca):
    """tlife's best-known oscillator has the period 160, and its population a quarter of that."""
    census = tca("census", "--rule", "tlife", "--seed", 2, "--soups", 400, "--jobs", 1, "--json").json
    assert census["unsettled"] == 0
    assert "xp160_3v" in library.identify(opened(census["samples"]["xp160_3v"])).census


@pytest.mark.long
def test_each_soup_that_did_not_settle_has_its_number(tca):
    arguments = "census", "--rule", "B37/S23", "--seed", 1, "--soups", 12, "--jobs", 1
    numbers = json.loads(tca(*arguments, "--json").out)["unsettled_soups"]
    assert f"did not settle: #{', #'.join(map(str, numbers))}\n" in tca(*arguments).out
    Path("soup.rle").write_text(tca(*arguments, "--soup", numbers[0]).out)
    assert library.open("soup.rle").step(20_000).population > 20_000


def test_an_explosive_rule_is_reported_after_a_few_soups(tca):
    outcome = tca("census", "--rule", "seeds", "--soups", 10**9, "--json")
    census = json.loads(outcome.out)
    assert (outcome.status, census["behaviour"], census["objects"]) == (0, "explodes", {})
    assert census["unsettled"] == census["soups"] < 50
    assert "soups explode" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--rule wave", "no soups"),
        ("--rule mca:0/", "fills empty space"),
        ("--soups 0", "--soups"),
        ("--jobs 2 --scheduler tcp://127.0.0.1:1", "choose one"),
    ],
)
def test_bad_input_is_refused(tca, arguments, words):
    assert tca("census", *arguments.split()).refused(words)


def started(*arguments):
    """In a process group of its own, once its workers have been busy for a while."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen([*TCA, *map(str, arguments)], **pipes, text=True, start_new_session=True)
    family = psutil.Process(process.pid)
    while sum(child.cpu_times().user for child in family.children()) < 3:
        assert process.poll() is None, process.communicate()
        time.sleep(0.05)
    return process, family.children()


@pytest.mark.long
def test_ctrl_c_prints_what_was_counted():
    process, _ = started("census", "--soups", 10**9, "--seed", 1, "--json")
    os.killpg(process.pid, signal.SIGINT)
    out, err = process.communicate()
    assert (process.returncode, err) == (130, "")
    assert json.loads(out)["objects"]["xs4_33"] > 100


@pytest.mark.long
def test_no_worker_outlives_a_census_that_is_killed():
    process, workers = started("census", "--soups", 10**9)
    process.kill()
    assert process.communicate(timeout=20) == ("", "")  # The workers hold these pipes too.
    assert len(workers) >= 2
