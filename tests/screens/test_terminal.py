"""The real program under a pseudo-terminal."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.pseudo_terminal import TCA, Terminal


def step_of(terminal):
    return int(re.search(r"step ([\d,]+)", terminal.text)[1].replace(",", ""))


def pause(terminal):
    terminal.until(lambda: "step" in terminal.text and step_of(terminal) > 3)
    terminal.press("space")
    terminal.until("paused")
    terminal.run_for(0.5)


def life(steps):
    """The world of `LIFE`, worked out here."""
    cells = (np.random.default_rng([7]).random((100, 200)) < 0.35).astype(int)
    for _ in range(steps):
        around = sum(np.roll(cells, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)) - cells
        cells = ((around == 3) | (around == 2) & (cells == 1)).astype(int)
    return cells


LIFE = [*TCA, "--rule", "analog-life", "--seed", 7, "--set", "palette=mono"]


def shows_life(terminal, columns, rows, hidden=np.s_[:0]):
    top, left = (100 - 2 * rows) // 2, (200 - columns) // 2
    expected = life(step_of(terminal))[top : top + 2 * rows, left : left + columns]
    pixels = terminal.pixels(0, 0, columns, rows)
    same = (pixels >= 0) & ((pixels > 0x808080) == expected)
    same[hidden] = True
    return same.all()


def test_the_screen_shows_the_world_with_a_dialog_open_and_after_resizes():
    with Terminal(LIFE) as terminal:
        pause(terminal)
        terminal.until(lambda: shows_life(terminal, 80, 22))
        before = step_of(terminal)
        terminal.press(".", "w")
        terminal.until(lambda: "edge" in terminal.text and step_of(terminal) == before + 1)
        terminal.until(lambda: shows_life(terminal, 41, 22))
        terminal.resize(130, 40)
        terminal.until(lambda: "step" in terminal.screen.display[38] and shows_life(terminal, 91, 38))
        terminal.press("escape")
        terminal.until(lambda: shows_life(terminal, 130, 38))
        terminal.press("q")
        assert terminal.wait() == 0
        assert terminal.is_restored()


@pytest.mark.long
def test_a_toast_over_the_picture_leaves_the_rest_of_it_whole(profile_file):
    profile_file.write_text("[lab]\nfps = [bold]\n")
    with Terminal(LIFE, 120, 30) as terminal:
        pause(terminal)
        assert "line 2" in terminal.text
        terminal.until(lambda: shows_life(terminal, 120, 28, hidden=np.s_[40:, 52:]))
        terminal.until(lambda: shows_life(terminal, 120, 28))
    assert profile_file.read_text() == "[lab]\nfps = [bold]\n"


def test_the_first_screen_has_nine_living_panes_and_the_mouse_picks_and_zooms():
    def panes():
        return [terminal.pixels(27 * x + 1, 1 + 22 * y // 3, 24, 5) for y in range(3) for x in range(3)]

    with Terminal([*TCA, "--seed", 1, "--fps", 4, "--panes", 9]) as terminal:
        terminal.until(lambda: all(pane.min() >= 0 and len(np.unique(pane)) > 1 for pane in panes()))
        before = panes()
        terminal.until(lambda: all((new != old).any() for new, old in zip(panes(), before, strict=True)))
        terminal.click(40, 11)
        terminal.until(lambda: "Zhabo Tide" in terminal.screen.display[22])
        terminal.click(40, 11)
        terminal.until(lambda: "Hodge" not in terminal.text)
        terminal.click(40, 11, button=2)
        terminal.until("Hodge")


def test_a_rule_is_found_tuned_and_saved_by_keys_typed_in_one_burst():
    with Terminal([*TCA, "--rule", "wave", "--fps", 4]) as terminal:
        terminal.until("step")
        terminal.press("r", "hodge", "enter", "p", "7.5", "enter", "right")
        terminal.until(lambda: re.search(r"added each step +7\.55 ", terminal.text))
        terminal.press("99", "enter")
        terminal.until("outside 0.01 to 10")
        Path("tca-hodge-1.png").write_text("mine")
        terminal.press("escape", "S", "enter")
        terminal.until("Saved tca-hodge-2.png")
        terminal.press("escape", "u", "u")
        terminal.until("Undid change to Hodge")
    assert Path("tca-hodge-1.png").read_text() == "mine"
    with Image.open("tca-hodge-2.png") as image:
        assert image.size == (800, 400)


@pytest.mark.sweep(sample=1)
@pytest.mark.parametrize(
    ("arguments", "env", "forbidden"),
    [
        (["--colors", "256"], {}, rb"[34]8;2;"),
        (["--colors", "16"], {}, rb"[34]8;[25];"),
        ([], {"NO_COLOR": "1"}, rb"\x1b\[(\d+;)*([349][0-8]|10[0-7])[;m]"),
    ],
    ids=["256", "16", "mono"],
)
def test_no_colour_is_sent_that_the_terminal_lacks(arguments, env, forbidden):
    with Terminal([*TCA, "--rule", "hodge", "--fps", 4, *arguments], env=env) as terminal:
        terminal.until("▀")
        terminal.press("c")
        terminal.until("palette")
        assert not re.search(forbidden, terminal.output)


def test_a_paused_lab_is_drawn_again_after_ctrl_z():
    with Terminal(["sh", "-i"], env={"PS1": "ready>"}) as terminal:
        terminal.press(shlex.join(map(str, LIFE)), "enter")
        pause(terminal)
        terminal.press("\x1a")
        terminal.until("Stopped")
        assert "paused" not in terminal.text  # Like GNU screen, pyte has no second screen.
        terminal.press("fg", "enter")
        terminal.until(lambda: "paused" in terminal.text and shows_life(terminal, 80, 22), timeout=10)


def test_a_reply_in_the_middle_of_a_paste_leaves_it_whole():
    with Terminal([*TCA, "replicator"], answers=True) as terminal:
        terminal.until("gen ")
        terminal.answers = False
        terminal.press("\x1b[200~#N Pa\x1b[1;1Rsted block, quite still\nx = 2, y = 2\n2o\x1b[1;")
        terminal.run_for(0.2)
        terminal.press("1R$2o!\x1b[201~", "\x1b[1;1R" * 2)  # The last two are for what was asked meanwhile.
        terminal.answers = True
        terminal.until(lambda: "Pasted block, quite" in terminal.text and "4 cells" in terminal.text)
