import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.formats.test_patterns import CASES, EXPECTED
from tests.outside import capow_file, needs, needs_capow_files
from tests.pseudo_terminal import TCA, Terminal


def test_a_glider_is_fitted_and_captioned(tca):
    *picture, caption = tca("preview", "glider", "--size", "44x4", "--colors", "mono", "--steps", 4000).out.splitlines()
    halves = ["".join("#" if char in lit else " " for char in row).strip() for row in picture for lit in ("▀█", "▄█")]
    assert [row for row in halves if row] == ["#", "#", "###"]
    assert caption == "Glider · B3/S23 · 3×3 · 5 cells · gen 4,000"


@pytest.mark.parametrize("name", sorted(set(EXPECTED) - {"saved-web-page.rle"}))
def test_every_case_shows_within_the_size_even_if_it_cannot_run(tca, name):
    outcome = tca("preview", CASES / name, "--size", "31x9", "--colors", "mono", "--steps", 0)
    rows = outcome.out.splitlines()
    assert (outcome.err, len(rows), max(map(len, rows))) == ("", 9, 31)
    assert "".join(rows[:-1]).strip()


def test_a_pipe_gets_256_colours_at_the_size_that_fzf_asks_for(tca, monkeypatch):
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setenv("FZF_PREVIEW_COLUMNS", "20")
    monkeypatch.setenv("FZF_PREVIEW_LINES", "7")
    out = tca("preview", "pulsar").out
    assert (len(out.splitlines()), "48;5;" in out, "48;2;" in out) == (7, True, False)


def test_in_fzf_a_kitty_image_goes_before_an_error_and_leaves_room_for_its_caption(tca, monkeypatch):
    monkeypatch.setenv("FZF_PREVIEW_COLUMNS", "40")
    monkeypatch.setenv("FZF_PREVIEW_LINES", "7")
    assert tca("preview", "gone.rle", "--graphics", "kitty").out.startswith("\x1b_Ga=d")
    image, *blank, caption = tca("preview", "pulsar", "--graphics", "kitty").out.splitlines()
    assert (",r=6," in image, blank, "B3/S23" in caption) == (True, [""] * 6, True)
    image, *blank, names, _ = tca(
        "preview", "pulsar", "glider", "--size", "60x7", "--graphics", "kitty"
    ).out.splitlines()
    assert (",r=5," in image, blank, names.split()) == (True, [""] * 5, ["pulsar", "glider"])


def test_in_fzf_a_sheet_of_images_ends_with_the_preview(tca, monkeypatch):
    monkeypatch.setenv("FZF_PREVIEW_COLUMNS", "30")
    monkeypatch.setenv("FZF_PREVIEW_LINES", "25")  # Room for two pictures of ten rows, with their captions.
    out = tca("preview", "pulsar", "glider", "acorn", "--graphics", "kitty").out
    assert (out.count(",r=10,"), "glider" in out, "acorn" in out) == (2, True, False)


@needs_capow_files
def test_capows_files_preview_too(tca):
    assert "500×250" in tca("preview", capow_file("Winfree Pink Blue"), "--size", "70x9").out


@pytest.mark.parametrize("command", ["preview", "info"])
def test_a_pattern_needs_nothing_heavy(command):
    imports = subprocess.check_output(
        [sys.executable, "-X", "importtime", "-m", "tca", command, "acorn"], stderr=subprocess.STDOUT
    )
    assert not [name for name in (b"numba", b"textual", b"PIL", b"numpy.random", b"tca.sim.builtin") if name in imports]


def test_play_animates_in_place_and_restores_the_cursor():
    with Terminal([*TCA, "preview", "gosper-gun", "--play", "--size", "70x8"], answers=True) as terminal:
        terminal.until(lambda: "gen 1" in terminal.text and terminal.output.count(b"gen ") > 12)
        terminal.press("\x03")
        assert terminal.wait() == 130
        assert terminal.text.count("Gosper") == 1
        assert terminal.is_restored()


def test_long_work_shows_progress():
    with Terminal([*TCA, "run", "--rule", "wave-2d", "--steps", 10**9]) as terminal:
        terminal.until("Running")
        terminal.press("\x03")
        assert terminal.wait() == 130


@pytest.mark.sweep(sample=1)
@pytest.mark.parametrize("command", ["info", "preview", "run", "identify"])
def test_a_file_that_is_slow_to_come_shows_that_it_is_being_read(command):
    with Terminal(["sh", "-c", f"sleep 30 | {shlex.join([*TCA, command, '-'])}"]) as terminal:
        terminal.until("Reading")


@needs("fzf")
def test_fzf_shows_the_preview():
    command = f"ls {shlex.quote(str(CASES))}/named* | fzf --preview 'tca preview {{}}'"
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    with Terminal(["sh", "-c", command], 140, 24, env={"PATH": path, "LC_ALL": "C.UTF-8"}) as terminal:
        terminal.until("8 cells · gen 0")
        assert set("▀▄") & set(terminal.text)


def test_a_setting_reaches_a_files_preview_however_it_is_spelled(tca):
    fitted, *cropped = (
        tca("preview", "gosper-gun", "--size", "20x6", *more).out
        for more in ([], ["--set=detail=1"], ["--set=Detail=1"])
    )
    assert fitted != cropped[0] == cropped[1]


def test_play_follows_a_resize_and_gives_the_cursor_back_on_ctrl_z_and_ctrl_backslash():
    with Terminal(["sh", "-i"], 60, 12, answers=True, env={"PS1": "ready>"}) as terminal:
        terminal.press(shlex.join([*TCA, "preview", "gosper-gun", "--play"]), "enter")
        terminal.until(lambda: "cells" in terminal.screen.display[10] + terminal.screen.display[11])
        terminal.resize(90, 20)
        terminal.until(lambda: "cells" in terminal.screen.display[18])
        terminal.press("\x1a")
        terminal.until("Stopped")
        assert not terminal.screen.cursor.hidden
        terminal.press("fg", "enter")
        terminal.until(lambda: terminal.screen.cursor.hidden)
        terminal.press("\x1c")
        terminal.until(lambda: terminal.output.endswith(b"ready>"))
        assert terminal.is_restored()


def test_a_pipe_gets_braille_only_for_two_states_that_half_blocks_cannot_show_whole(tca):
    def dots(*arguments):
        text = tca("preview", *arguments, "--colors", "mono").out
        return sum((ord(char) - 0x2800).bit_count() for char in text if "⠀" <= char <= "⣿")

    assert dots("gosper-gun", "--size", "20x6") == 36
    assert dots("gosper-gun", "--size", "40x8") == dots("gosper-gun", "--size", "20x6", "--graphics", "blocks") == 0
    assert dots("langtons-loops", "--size", "9x4") == 0
