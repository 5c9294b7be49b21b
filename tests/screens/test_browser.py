import gzip
import threading
import zipfile
from pathlib import Path

import pytest

from tca import formats
from tca.files.autosave import list_autosaves
from tca.files.file_list import FileList
from tests.screens.driving import asynchronous, lab

BLINKER, BLOCK = "x = 3, y = 1\n3o!", "x = 2, y = 2\n2o$2o!"


@pytest.fixture(autouse=True)
def patterns():
    Path("mine/deep/er").mkdir(parents=True)
    for number in range(1, 13):
        Path(f"mine/row-{number}.rle").write_text(f"x = 1, y = 1, rule = B/S012345678\n{number}o!")
    Path("mine/deep/er/turner.rle").write_bytes(f"\ufeff#C Found in a Teacup.\r\n{BLINKER}".encode())
    Path("mine/deep/copier.rle.gz").write_bytes(gzip.compress(b"x = 3, y = 1, rule = b36/s23\n3o!"))
    Path("mine/deep/broken.rle").write_text("<html>")
    Path("mine/deep/loop").symlink_to("..")
    with zipfile.ZipFile("mine/deep/box.zip", "w") as archive:
        archive.writestr("a/first.rle", BLINKER)
        archive.writestr("a/square.rle", f"#C Quite still.\n{BLOCK}")


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("turner", "turner.rle"),
        ("TRNR", "turner.rle"),
        ("tunrer", "turner.rle"),
        ("teacup", "turner.rle"),
        ("B36/S23", "copier.rle.gz"),
        ("highlife", "copier.rle.gz"),
        ("quite still", "square.rle"),
        ("box", "first.rle square.rle"),
        ("row-1", "row-1.rle row-10.rle row-11.rle row-12.rle"),
        ("zebra", ""),
    ],
)
def test_search_covers_subfolders_zips_comments_and_rules(query, names):
    listing = FileList.of_folder(Path("mine"))
    listing.explore()
    ((_, found),) = listing.sections(query)
    assert [each.name for each in found] == names.split()


@asynchronous
async def test_a_folder_opens_with_a_running_preview_its_comments_and_a_verdict():
    async with lab("mine") as t:
        await t.until(lambda: t.recipe.title == "row-1")
        await t.type("teacup")
        await t.until("oscillator, period 2, blinker")
        assert "Found in a Teacup." in t.text
        await t.until(lambda: t.world.generation > 2)
        await t.press("ctrl+u")
        await t.type("broken")
        await t.until("line 1: this is a web")
        await t.press("enter")
        await t.until(lambda: t.app._notifications)
        await t.press("ctrl+u")
        await t.type("square")
        await t.press("enter")
        await t.until(lambda: t.lab.panel is None and t.world.population == 4)


@asynchronous
async def test_the_grid_shows_a_page_of_thumbnails_and_leaves_no_trace():
    async with lab("acorn", paused=True) as t:
        await t.press("o")
        await t.type("mine/row")
        await t.press("tab")
        await t.until(lambda: [pane.recipe.title for pane in t.experiment.panes] == [f"row-{n}" for n in range(1, 10)])
        await t.press("down down down right")
        await t.until(lambda: t.recipe.title == "row-11")
        await t.press("escape")
        assert ([pane.recipe.title for pane in t.experiment.panes], t.experiment.paused) == (["Acorn"], True)
        assert t.experiment.undo() is None


@asynchronous
async def test_open_remembers_its_place_and_one_key_goes_to_the_next_file():
    async with lab(*sorted(Path("mine").glob("row*")), paused=True) as t:
        await t.press("down down enter")
        await t.until(lambda: t.lab.panel is None and t.world.population == 11)
        await t.press("j o")
        await t.until(lambda: t.lab.panel._highlighted_file.name == "row-12.rle")
    async with lab("mine/row-9.rle", paused=True) as t:
        for keys, population in (("j", 10), ("J J J", 7), ("o up enter", 6)):
            await t.press(keys)
            await t.until(lambda n=population: t.lab.panel is None and t.world.population == n)


@asynchronous
async def test_no_file_is_parsed_on_the_interfaces_thread_and_keys_wait_for_it(monkeypatch):
    threads, may_finish, read = set(), threading.Event(), formats.read

    def slow_read(*arguments):
        threads.add(threading.current_thread())
        assert may_finish.wait(30)
        return read(*arguments)

    async with lab("acorn", paused=True) as t:
        monkeypatch.setattr(formats, "read", slow_read)
        await t.press("o")
        await t.type("mine/row-3")
        await t.press("enter .")
        await t.until("Opening…")
        may_finish.set()
        await t.until(lambda: (t.recipe.title, t.world.generation) == ("row-3", 1))
    assert threading.main_thread() not in threads


@asynchronous
async def test_the_users_files_come_first_and_a_zip_opens_as_a_list():
    Path("zebra.rle").write_text(BLOCK)
    async with lab("--rule", "life", size=(120, 40), paused=True) as t:
        await t.press("o")
        assert 0 < t.text.index("zebra.rle") < t.text.index("Acorn")
        await t.type("mine/deep/box")
        await t.press("enter down enter")
        await t.until(lambda: t.lab.panel is None and t.recipe.title == "square")


def test_several_files_make_a_contact_sheet_and_a_table(tca):
    sheet = tca("preview", "mine/deep", "--size", "80x24", "--colors", "mono")
    assert (sheet.status, sheet.err.count("\n"), "web page" in sheet.err) == (1, 1, True)
    assert max(map(len, sheet.out.splitlines())) <= 80
    assert [sheet.out.count(word) for word in (".rle", "3×1", "2×2", "cannot be opened")] == [5, 3, 1, 1]
    table = tca("info", "mine/row-2.rle", "gosper-gun").out.splitlines()
    assert [row.split()[:4] for row in table] == [
        ["file", "rule", "size", "cells"],
        ["row-2.rle", "B/S012345678", "2×1", "2"],
        ["gosper-gun", "B3/S23", "36×9", "36"],
    ]
    Path("mine/deep/broken.rle").unlink()
    assert [each["population"] for each in tca("info", "mine", "--json").json] == [*range(1, 13), 3, 4, 3, 3]
    Path("empty").mkdir()
    assert tca("info", "empty").refused("no patterns")
    assert tca("preview", "mine", "--play").refused("one file")


@asynchronous
async def test_the_next_file_is_never_code_that_was_only_highlighted():
    Path("build.py").write_text("open('ran', 'w')")
    async with lab("glider", paused=True) as t:
        await t.press("o escape j")
        assert "no patterns in this folder" in t.text
    assert not Path("ran").exists()


@asynchronous
async def test_a_file_that_loads_late_does_not_replace_a_new_drawing(monkeypatch):
    may_finish, read = threading.Event(), formats.read
    async with lab("mine/row-1.rle", paused=True) as t:
        monkeypatch.setattr(formats, "read", lambda *arguments: may_finish.wait(30) and read(*arguments))
        await t.press("j")
        t.draw([(7, 7), (9, 9), (11, 11)])
        may_finish.set()
        await t.until(lambda: len(t.app.workers) == 1)
        assert t.world.population == 4


@asynchronous
async def test_work_that_was_undone_is_not_written_over_by_later_work():
    async with lab("mine/row-1.rle", paused=True) as t:
        for title in ("row-2", "row-3"):
            await t.press("j")
            await t.until(lambda title=title: t.recipe.title == title)
            t.draw([(7, 7)])
            t.lab.autosave.save()
            await t.press("u u")
    assert sorted(kept.name for kept in list_autosaves()) == ["row-2", "row-3"]


@asynchronous
async def test_a_preview_is_not_bred_and_an_experiment_opens_with_its_own_view(tca):
    tca("run", "glider", "--set", "detail=3", "--set", "pace=2000", "-o", "own.tca")
    async with lab("--panes", 4) as t:
        t.experiment.breeder.settings["breeding"] = True
        await t.press("o")
        await t.until(lambda: t.recipe.title == "Glider")
        assert not t.experiment.breeder.settings["breeding"]
        await t.press("enter")
        assert (t.recipe.look["detail"], t.experiment.breeder.settings["breeding"]) == (3, True)


def test_damage_in_a_zip_is_reported_and_hides_nothing_else(tca):
    Path("zips").mkdir()
    with zipfile.ZipFile("zips/mixed.zip", "w") as archive:
        for name, data in (("a.rle", BLINKER), ("b.rle.gz", b"\x1f\x8bnonsense"), ("c.rle", BLOCK)):
            archive.writestr(name, data)
    with zipfile.ZipFile("zips/unbounded.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.rle", BLINKER)
    Path("zips/cut.zip").write_bytes(b"PK\x03\x04")
    table = tca("info", "zips")
    assert [row.split()[0] for row in table.out.splitlines()[1:]] == ["mixed.zip/a.rle", "mixed.zip/c.rle"]
    assert (table.status, [word in table.err for word in ("cut.zip", "b.rle.gz", "bzip2")]) == (1, [True] * 3)


def test_an_apgcode_longer_than_any_file_name_is_no_folder(tca):
    code = "xs324_" + "33y0" * 80 + "33"
    assert tca("info", code, "--json").json["population"] == 324
    assert "324 cells" in tca("preview", code).out


@pytest.mark.parametrize(("parts", "kept", "words"), [(9, None, "Too large to preview"), (1, 400, "gzip data is cut")])
@asynchronous
async def test_a_packed_file_is_too_large_to_preview_by_its_unpacked_size(parts, kept, words):
    Path("mine/packed.rle.gz").write_bytes((gzip.compress(b"x = 1, y = 1\no!" + bytes(2**20)) * parts)[:kept])
    async with lab("mine") as t:
        await t.until(words)
