"""The patterns of Golly 5 and of MCell. `make test` takes a sample, and `make conformance` takes them all."""

import csv
import hashlib
import os

import pytest

import tca
from tests.outside import LIBRARIES, needs_libraries

EVERY = 1 if os.environ.get("TCA_CONFORMANCE") else 13
GOLLY, MCELL = LIBRARIES / "golly-5", LIBRARIES / "mcell"
CANNOT_RUN = {
    "unit-fraction-orthogonal-spaceships.zip": "never runs scripts",
    "animated-pixel-art-sample.zip": "too intricate",  # Its table has 253 states.
}
pytestmark = [pytest.mark.sweep, needs_libraries]


def rows_of(folder):
    path = folder / "expected.tsv"
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t")) if path.exists() else []


def sample(rows, kind):
    """Some of every kind."""
    kinds = dict.fromkeys(row[kind] for row in rows)
    return [row for each in kinds for row in [row for row in rows if row[kind] == each][::EVERY]]


def unlisted(folder, patterns):
    listed = {folder / patterns / row["path"] for row in rows_of(folder) if not row.get("note")}
    return sorted(path for path in (folder / patterns).rglob("*") if path.is_file() and path not in listed)


@pytest.fixture(autouse=True)
def gollys_rules(monkeypatch):
    monkeypatch.setattr("tca.files.user_resolver.golly_folders", lambda: [GOLLY / "Rules"])


def test_the_lists_are_whole():
    assert (len(rows_of(GOLLY)), sum(not row["note"] for row in rows_of(MCELL))) == (546, 599)


@pytest.mark.parametrize("row", sample(rows_of(GOLLY), "algorithm"), ids=lambda row: row["path"])
def test_a_pattern_of_golly_5_has_its_populations(row):
    world = tca.open(GOLLY / "Patterns" / row["path"])
    assert (world.population, world.step(32).population) == (int(row["pop0"]), int(row["pop32"]))


@pytest.mark.parametrize(
    "row", sample([row for row in rows_of(MCELL) if not row["note"]], "family"), ids=lambda row: row["path"]
)
def test_a_pattern_of_mcells_runs_cell_for_cell(row):
    world = tca.open(MCELL / "patterns" / row["path"])
    assert (world.population, world.step(16).population) == (int(row["pop0"]), int(row["pop16"]))
    assert hashlib.md5(world.to_numpy().tobytes()).hexdigest() == row["md5_16"]


@pytest.mark.parametrize(
    "path", [*unlisted(GOLLY, "Patterns"), *unlisted(MCELL, "patterns")[::EVERY]], ids=lambda path: path.name
)
def test_every_other_file_opens_and_runs(path):
    if path.name in CANNOT_RUN:
        with pytest.raises(tca.TcaError, match=CANNOT_RUN[path.name]):
            tca.open(path).step()
    else:
        world = tca.open(path)
        assert world.population > 0
        assert world.step(2).generation >= 2
