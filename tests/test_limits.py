"""One case for each row of docs/limits.md."""

import gzip
import shutil
import zipfile
from pathlib import Path

import pytest

from tca.formats.capow import szdd
from tests.formats.test_rule_files import FALL, HUGE
from tests.screens.driving import asynchronous, lab


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        ("family.tca " * 3, "nine panes"),
        ("--size 100000x100000", "limit"),
        ("run --rule wave-2d --size 4097x4096", "16,777,216"),
        ("run --rule wave --size 65537", "65,536"),
        ("run --rule life --size 16385x16384", "268,435,456"),
        ("run --rule B3/S23:T100000,100000", "268,435,456"),
        ("run --rule 6D1/1 --size 30x30", "268,435,456"),
        ("run --rule life --set edge=endless --set memory_mb=4 --size 3000x3000 --steps 1", "4 MB"),
        (f"run glider --steps {10**60 + 1}", "outside"),
        ("run --rule B" + "3" * 100_000, "100,000"),
        ("run --rule 1/2/257", "256"),
        ("run --rule mca:2/,10", "9"),
        ("run --rule mca:257*2/", "256"),
        ("run --rule mca:" + "(" * 34, "32"),
        ("run --rule R501,C0,S1,B1", "500"),
        ("run --rule 7D1/1", "six"),
        ("run --rule wave --set generators=" + "1;" * 41, "40"),
        ("run glider --resolution 8193x8192 -o a.png", "67,108,864"),
        ("run glider --frames 1001 -o a.gif", "1000"),
        ("run glider --frames 301 --resolution 1000x1000 -o a.gif", "300,000,000"),
        ("preview glider --size 2001x5", "2000"),
    ],
    ids=lambda value: value[:40],
)
def test_an_option_past_its_limit_is_refused(tca, arguments, limit):
    shutil.copy(Path(__file__).with_name("released") / "0.1.0" / "family.tca", ".")
    assert tca(*arguments.split()).refused(limit)


@pytest.mark.parametrize(
    ("data", "length", "limit"),
    [
        (b"CA", 256 * 2**20 + 1, "256 MB"),
        (b"x = 1", 64 * 2**20 + 1, "64 MB"),
        (gzip.compress(b"b" * (2**26 + 1)), 0, "64 MB"),
        (b"PK\3\4", 2**33 + 1, "8192 MB"),
        (szdd.MAGIC + b"\0\1\0\0\4", 0, "64 MB"),
        (b"33554433o!", 0, "33,554,432"),
        (b"1" * 19 + b"bo!", 0, "10^18"),
        (b"[M2]\n901 0 0 0 0", 0, "900"),
        (b"x=1,y=1,rule=bosco\no20000$20000bo!", 0, "268,435,456"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_past_its_limit_is_refused(tca, data, length, limit):
    with Path("a").open("wb") as file:
        file.write(data)
        file.truncate(length or None)
    assert tca("run", "a", "--steps", 1).refused(limit)


def test_an_experiment_that_claims_too_much_is_refused(tca):
    with zipfile.ZipFile("a.tca", "w") as archive:
        archive.writestr("experiment.json", "{}")
        archive.filelist[0].file_size = 2**30 + 1
    assert tca("info", "a.tca").refused("1024 MB")


def test_a_rule_file_past_its_limits_is_refused(tca, monkeypatch):
    for text, limit in ((HUGE, "500,000"), (" " * (32 * 2**20 + 1), "32 MB"), (FALL, "9 entries")):
        monkeypatch.setattr("tca.sim.discrete.decisions.MOST_ENTRIES", 9)
        Path("a.rule").write_text(text)
        assert tca("run", "--rule", "a.rule").refused(limit)


@asynchronous
async def test_a_pattern_too_large_for_a_clipboard_is_refused():
    async with lab("--rule", "life", "--size", "900x900", paused=True) as t:
        await t.press("y")
        await t.until("too many for a clipboard")
