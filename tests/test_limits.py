"""Each row of docs/limits.md has a test here, under the words of its first column."""

import gzip
import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

import tca as library
from tca.formats.capow import szdd
from tca.objects.collide.placings import StampSurroundings
from tca.sim.discrete.pattern import Pattern
from tests.formats.test_ready import vti
from tests.formats.test_rule_files import FALL, HUGE
from tests.outside import ROOT
from tests.screens.driving import asynchronous, lab

OPTIONS = {
    "Panes": [("family.tca " * 3, "nine panes")],
    "A continuous world": [
        ("--size 100000x100000", "limit"),
        ("run --rule wave-2d --size 4097x4096", "16,777,216"),
        ("run --rule wave --size 65537", "65,536"),
    ],
    "A bounded discrete grid": [
        ("run --rule life --size 16385x16384", "268,435,456"),
        ("run --rule B3/S23:T100000,100000", "268,435,456"),
        ("run --rule 6D1/1 --size 30x30", "268,435,456"),
        ("run --rule life --size 2097152x1 --steps 1", "2,097,152"),
    ],
    "Memory for an endless pattern": [
        ("run --rule life --set edge=endless --set memory_mb=4 --size 3000x3000 --steps 1", "4 MB")
    ],
    "`--steps`": [(f"run glider --steps {10**60 + 1}", "outside")],
    "A rule string": [("run --rule B" + "3" * 100_000, "100,000")],
    "States": [("run --rule 1/2/257", "256"), ("run --rule mca:2/,10", "9")],
    "Modern CA": [("run --rule mca:257*2/", "256"), ("run --rule mca:" + "(" * 34, "32")],
    "Larger than Life": [
        ("run --rule R501,C0,S1,B1", "500"),
        ("run --rule R251,C0,S1,B1,NL", "250"),
        ("run --rule R51,C0,S1,B1,NG", "50"),
    ],
    "Dimensions": [("run --rule 7D1/1", "six")],
    "Lenia": [
        ("run --rule lenia:17", "6 channels"),
        ("run --rule lenia:11" + ",11" * 48, "48"),
        ("run --rule lenia --set rings=1" + ",1" * 12, "12"),
        ("run --rule lenia --set radius=401", "400"),
    ],
    "Generators": [("run --rule wave --set generators=" + "1;" * 41, "40")],
    "A picture, read or written": [("run glider --resolution 8193x8192 -o a.png", "67,108,864")],
    "A film": [
        ("run glider --frames 1001 -o a.gif", "1000"),
        ("run glider --frames 301 --resolution 1000x1000 -o a.gif", "300,000,000"),
    ],
    "A preview": [("preview glider --size 2001x5", "2000")],
    "A series": [("run glider --steps 10000000 -o a.csv", "10,000,000")],
    "An apgcode": [
        ("info xs4_" + "3" * 100_000, "100,000"),
        ("info xs4_" + "yz" * 400 + "1" + "z" * 1000 + "1", "67,108,864"),
    ],
    "A census; a hunt": [
        (f"census --soups {10**15 + 1}", "outside"),
        ("hunt --rules 1000001", "outside"),
        ("census --size 257", "256"),
        ("census --rule 3D5/6 --size 41", "65,536"),
    ],
    "Collisions": [
        ("collide glider xs8_33" + "yz" * 26 + "33", "not a small"),
        ("collide glider xs8_33" + "yz" * 25 + "yd33", "too large"),
    ],
}
CREATURE = {"params": {"R": 13, "T": 10, "b": "1", "m": 0.15, "s": 0.015}, "cells": "1025A!"}
FILES = {
    "A file": [
        (b"CA", 256 * 2**20 + 1, "256 MB"),
        (b"x = 1", 64 * 2**20 + 1, "64 MB"),
        (gzip.compress(b"b" * (2**26 + 1)), 0, "64 MB"),
    ],
    "An experiment or a picture": [(b"PK\3\4", 2**33 + 1, "8192 MB")],
    "A compressed Capow file": [(szdd.MAGIC + b"\0\1\0\0\4", 0, "64 MB")],
    "Live cells in RLE or MCell": [(b"33554433o!", 0, "33,554,432"), (b"#MCell\n#L 33554433A", 0, "33,554,432")],
    "A run count": [(b"1" * 19 + b"bo!", 0, "10^18")],
    "A macrocell's depth": [(b"[M2]\n901 0 0 0 0", 0, "900")],
    "A bounded discrete grid": [(b"x=1,y=1,rule=B3/S23:T0,20000\no20000bo!", 0, "268,435,456")],
    "Lenia": [(json.dumps(CREATURE).encode(), 0, "1,024")],
}
TESTED = {*OPTIONS, *FILES}


def tries(row):
    TESTED.add(row)
    return lambda test: test


def cases(table):
    return [pytest.param(*case, id=row) for row, each in table.items() for case in each]


def test_every_row_has_a_test():
    assert set(re.findall(r"(?m)^\| (.+?) \|", (ROOT / "docs" / "limits.md").read_text())) - {"What"} == TESTED


@pytest.mark.parametrize(("arguments", "limit"), cases(OPTIONS))
def test_an_option_past_its_limit_is_refused(tca, arguments, limit):
    shutil.copy(Path(__file__).with_name("released") / "0.1.0" / "family.tca", ".")
    assert tca(*arguments.split()).refused(limit)


@pytest.mark.parametrize(("data", "length", "limit"), cases(FILES))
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


@tries("A rule table")
def test_a_rule_file_past_its_limits_is_refused(tca, monkeypatch):
    monkeypatch.setattr("tca.sim.discrete.decisions.MAX_ENTRIES", 9)
    long = "@TABLE\nn_states:{}\nneighborhood:Moore\nsymmetries:none\n" + "1,1,1,1,1,1,1,1,1,1\n" * 500_001
    for text, limit in (
        (HUGE, "50,505"),
        (long.format(2), "line 5: the table would expand past the limit of 500,000"),
        (long.format(256), "line 5: the table would expand past the limit of 19,531"),
        (" " * (32 * 2**20 + 1), "32 MB"),
        (FALL, "9 entries"),
    ):
        Path("a.rule").write_text(text)
        assert tca("run", "--rule", "a.rule").refused(limit)


def zip_of(count):
    with zipfile.ZipFile("a.zip", "w") as archive:
        for number in range(count):
            archive.writestr(f"{number}.rle", "o!")


@pytest.mark.long
@tries("A zip")
def test_a_zip_of_too_many_files_is_refused(tca):
    zip_of(100_001)
    assert tca("info", "a.zip").refused("100,000")


@pytest.mark.long
@tries("A contact sheet or a table")
def test_a_table_of_too_many_patterns_is_refused(tca):
    zip_of(50_001)
    assert tca("info", ".").refused("50,000")


@tries("`record`, in Python")
def test_too_many_frames_are_refused():
    with pytest.raises(library.TcaError, match="4 GB"):
        library.create("life", size=(1024, 1024)).record(4097)


@tries("A preview in the browser")
@asynchronous
async def test_a_large_file_is_not_previewed():
    Path("large.rle").write_text(f"#C {' ' * 2**23}\n3o!")
    async with lab(".", size=(120, 30)) as t:
        await t.until("large to preview")
        await t.press("enter")
        await t.until("3 cells")


@tries("A random fill; a line")
@asynchronous
async def test_too_large_a_fill_or_a_line_is_refused():
    with pytest.raises(library.TcaError, match="1,048,576"):
        Pattern.line((0, 0), (2**20 + 1, 0))
    Path("far.rle").write_text("o4096$4095bo!")
    async with lab("far.rle", paused=True) as t:
        await t.press("k a %")
        await t.until("16,777,216")


@tries("A formula")
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("u' = u" + " + u" * 5000, "at most 20,000 characters"),
        ("u' = " + "(" * 51 + "u" + ")" * 51, "more than 50 deep"),
        ("; ".join(f"u{n}' = 1" for n in range(33)), "at most 32 variables"),
        ("u' = 1" + "".join(f"; k{n} = 1" for n in range(401)), "at most 400 parameters"),
        ("u' = " + "+".join(f"disc(u, {n + 1})" for n in range(49)), "at most 48 rings"),
        ("u' = u.e17", "further than 16"),
        ("u' = disc(u, 2001)", "at most 2,000"),
        ("u' = " + "blur(sin(" * 8 + "u" + "))" * 8, "15,000 operations"),
        ("u' = " + "+".join(f"u^{n}.5" for n in range(170)), "15,000 operations"),
        ("u' = 0;" + "start u = sin(u)^u;" * 130, "15,000 operations"),
        ("u' = disc(u, 2000) + disc(u, 1999) + disc(u, 200)", "two of radius 2,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_formula_past_a_limit_is_refused(tca, text, words):
    assert words in tca("run", "--rule", text, "--steps", 1).err


@tries("Copying as RLE")
@asynchronous
async def test_a_pattern_too_large_for_a_clipboard_is_refused():
    async with lab("--rule", "life", "--size", "900x900", paused=True) as t:
        t.draw([(0, 0)])
        await t.press("y")
        await t.until("too many for a clipboard")


@tries("A Ready file")
def test_a_ready_file_of_too_many_elements_is_refused(tca):
    """test_ready.py has its other limits."""
    assert tca("run", vti(more="<b/>" * 100_000)).refused("100,000")


@tries("`objects` and `find`; a stamp's forecast")
def test_a_pattern_too_large_to_take_apart():
    glider = library.pattern("glider")
    for work in (library.Pattern.objects, lambda whole: whole.find(glider)):
        with pytest.raises(library.TcaError, match="4,194,304"):
            work(library.pattern("4194305o!"))
    scenes = (StampSurroundings(library.pattern(f"{count}o!").cells, glider.rule, 0) for count in (19_995, 19_996))
    assert [scene.can_forecast(glider.cells) for scene in scenes] == [True, False]


@tries("Labels")
def test_only_so_many_labels_are_drawn():
    Path("a.rle").write_text("o!\n[[ " + 'LABEL 1 1 1 "a" ' * 5001 + "]]")
    assert len(library.open("a.rle").simulation.world.labels) == 5000
