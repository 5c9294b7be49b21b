"""Experiments that someone changed are kept, and favourites are never lost."""

import os
import shutil
import signal
import sys
from pathlib import Path

import numpy as np
import pytest

from tca.errors import TcaError
from tca.files import autosave
from tca.files.autosave import list_autosaves
from tca.files.opener import open_document
from tca.settings.folders import resume_path
from tca.settings.profile import Profile
from tests.files.test_python_rules import DRIFT
from tests.plain import live
from tests.pseudo_terminal import TCA, Terminal
from tests.released.test_released import RELEASES
from tests.screens.driving import asynchronous, lab

EMPTY = ["--rule", "life", "--set", "start=zero"]


def populations():
    return [open_document(kept.path).recipes[0].create().population for kept in list_autosaves()]


def draw_a_cell(terminal):
    terminal.until("0 cells")
    terminal.press("space", "k")
    terminal.until("toggle cell")
    terminal.press("enter")
    terminal.until("1 cell ")


def test_a_mere_look_does_not_replace_a_drawing():
    with Terminal([*TCA, *EMPTY]) as terminal:
        draw_a_cell(terminal)
        terminal.press("q")
        assert terminal.wait() == 0
    with Terminal([*TCA, "acorn"]) as terminal:
        terminal.until("gen ")
        terminal.press("+", "space", ".", "]", "3", "q")
        assert terminal.wait() == 0
    with Terminal([*TCA, "--resume"]) as terminal:
        terminal.until("1 cell ")
    assert populations() == [1]


@pytest.mark.long
def test_a_lab_that_is_killed_has_kept_its_work():
    with Terminal([*TCA, *EMPTY]) as terminal:
        draw_a_cell(terminal)
        terminal.until(list_autosaves, timeout=30)
        terminal.process.send_signal(signal.SIGKILL)
    assert populations() == [1]


def test_more_ctrl_cs_do_not_cancel_the_last_save():
    slow = "from tca import cli; import tca.files.autosave as k; s = k.save; k.save = lambda *a, **b: "
    slow += "(k.time.sleep(2), s(*a, **b))"
    with Terminal([sys.executable, "-c", f"{slow}; cli.main()", *EMPTY]) as terminal:
        draw_a_cell(terminal)
        terminal.press("\x03")
        terminal.until(lambda: b"keeping your experiment" in terminal.output)
        terminal.press("\x03\x03")
        assert terminal.wait() == 0
    assert populations() == [1]


@asynchronous
async def test_each_lab_keeps_its_own_and_only_what_can_be_made_again_makes_room(monkeypatch):
    monkeypatch.setattr(autosave, "MAX_AUTOSAVES", 2)
    async with lab(*EMPTY, paused=True) as t:
        for x in range(2):
            t.draw([(x, 0)])
            t.lab.autosave.save()
    async with lab("--rule", "hodge", paused=True) as t:
        await t.paste("x = 3, y = 1, rule = B2/S\n3o!")
        await t.until("3 cells")
        await t.press("C")
        t.lab.autosave.save()
    for rule in ("maze", "coral", "seeds", "lava"):
        async with lab("--rule", rule, paused=True) as t:
            await t.press("d")
            t.lab.autosave.save()
    assert [kept.name for kept in list_autosaves()] == ["lava", "seeds", "pasted", "life"]
    assert populations()[2:] == [3, 2]
    assert resume_path().resolve() == list_autosaves()[0].path.resolve()


@pytest.mark.parametrize("keys", ["x", "s", "o a c o r n enter d"])
@asynchronous
async def test_a_drawing_that_is_replaced_is_kept_apart(keys):
    async with lab(*EMPTY, paused=True) as t:
        t.draw([(3, 4)])
        await t.press(keys)
        await t.until(lambda: t.lab.panel is None)
        t.lab.autosave.save()
    _, older = list_autosaves()
    assert live(open_document(older.path).recipes[0].create()) == {(3, 4)}


@asynchronous
async def test_open_lists_what_is_kept_the_favourites_and_what_the_first_release_kept():
    resume_path().parent.mkdir(parents=True)
    shutil.copy(RELEASES[0] / "drawing.tca", resume_path())
    os.utime(resume_path(), (0, 0))
    async with lab(*EMPTY, paused=True) as t:
        t.draw([(3, 4)])
        t.lab.autosave.save()
        t.draw([(5, 4)])
        await t.press("*")
        await t.until("is now a favourite")
    assert populations() == [1, 5]
    for search, population in (("kept just", 1), ("favourite", 2), ("resume", 5)):
        async with lab("acorn", paused=True) as t:
            await t.press("o")
            await t.type(search)
            await t.press("enter")
            await t.until(lambda t=t: t.lab.panel is None)
            assert t.world.population == population


@asynchronous
async def test_a_named_rule_file_resumes_only_from_tcas_own_folder_and_only_unchanged(tca):
    Path("mine.py").write_text(f"open('ran', 'w').close()\n{DRIFT}")
    async with lab("--rule", "mine.py", paused=True) as t:
        await t.press(". . C")
        t.lab.autosave.save()
    assert tca("run", resume_path(), "--steps", 1, "-o", "shared.tca", "--json").json["mean"] == pytest.approx(0.03)
    Path("ran").unlink()
    shutil.copy(resume_path(), "copy.tca")
    assert tca("info", "copy.tca").refused("--rule")
    assert tca("info", "shared.tca").refused("--rule")
    Path("mine.py").write_text(Path("mine.py").read_text().replace("+ p.rate", "- p.rate"))
    assert tca("info", resume_path()).refused("mine.py", "changed")
    assert not Path("ran").exists()
    assert tca("run", resume_path(), "--rule", "mine.py", "--steps", 1, "--json").json["mean"] == pytest.approx(0.01)


@asynchronous
async def test_favourites_from_elsewhere_stay(profile_file):
    async with lab("acorn") as t:
        profile_file.write_text("[randomize]\nfavourites = [\n  'mine.rle',  # the best\n]\n")
        Profile.load().update_favourites(lambda paths: [*paths, "other.tca"])
        await t.press("*")
        await t.until("is now a favourite")
    names = [Path(path).name for path in Profile.load()["randomize"]["favourites"]]
    assert names == ["mine.rle", "other.tca", "tca-acorn-1.tca"]
    assert "# the best" in profile_file.read_text()


def test_a_broken_profile_is_named_when_a_rule_is_not_found(tca, profile_file):
    profile_file.write_text('[rules]\nmy-name = "B37/S23"\n[lab]\nfps = fast\n')
    assert tca("run", "--rule", "my-name").refused("profile.toml", "line 4")


@asynchronous
async def test_previews_and_changes_that_are_undone_do_not_push_work_out():
    async with lab(*EMPTY, paused=True) as t:
        t.draw([(3, 4)])
        await t.press("r")
        for _ in range(3):
            await t.press("down")
            await t.pilot.pause(0.2)
        await t.press("escape")
        t.lab.autosave.save()
        assert populations() == [1]
        await t.press("x u x u o a c o r n enter d u d u d")
        await t.until(lambda: t.lab.panel is None)
        t.lab.autosave.save()
    assert len(list_autosaves()) == 2
    assert 1 in populations()


@asynchronous
async def test_a_history_outlives_a_new_version_of_its_rule_file():
    Path("mine.py").write_text(DRIFT)
    async with lab("--rule", "mine.py", paused=True) as t:
        await t.press("d .")
        Path("mine.py").write_text(f"# A comment.\n{DRIFT}")
        await t.until("Reloaded")
        await t.press(".")
        t.lab.autosave.save()
    async with lab(resume_path()) as t:
        await t.press("home")
        assert (t.world.generation, np.abs(t.world.cells()).max()) == (0, pytest.approx(0.7))


@asynchronous
async def test_work_that_cannot_be_written_does_not_hold_up_later_work(monkeypatch):
    async with lab(*EMPTY, paused=True) as t:
        saver = autosave.Autosaver(t.lab.runner)
        await t.press("d")
        saver.note(t.experiment)
        ((work_number, snapshot),) = saver._unsaved.items()
        saver._unsaved[work_number + 1] = snapshot
        written = []

        def write(number, snapshot):
            if number == work_number:
                raise TcaError("too large")
            written.append(number)

        monkeypatch.setattr(saver, "_write", write)
        with pytest.raises(TcaError, match="too large"):
            saver.save()
        assert (written, list(saver._unsaved)) == ([work_number + 1], [work_number])
