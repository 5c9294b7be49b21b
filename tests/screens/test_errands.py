"""A hobbyist's errands, in the real program under a terminal emulator. bgolly confirms each file."""

from pathlib import Path

import numpy as np

from tests import oracle
from tests.pseudo_terminal import KEYS, TCA, Terminal

pytestmark = oracle.needs_bgolly
STRIDES = {"UP": "\x1b[1;2A", "DOWN": "\x1b[1;2B", "RIGHT": "\x1b[1;2C", "LEFT": "\x1b[1;2D"}
GLIDER = "enter right down enter down enter left enter left enter"


def press(terminal, keys):
    """All at once, as over SSH. An arrow in capitals has shift."""
    terminal.press(*(STRIDES.get(key) or KEYS.get(key, key) for key in keys.split()))


def saved(terminal):
    """Through the Save dialog, whose rows here are the pictures, the films, the experiment and then RLE."""
    press(terminal, "S")
    terminal.until("Pattern as .rle")
    press(terminal, "down " * (7 if "every pane" in terminal.text else 5) + "enter")
    terminal.until("Saved")
    return max(Path().glob("*.rle"), key=lambda path: path.stat().st_mtime)


def future(path, steps):
    start = oracle.bgolly("QuickLife", "-m", 0, path).stdout.replace(",", "").split()[-2].rstrip(":")
    return oracle.result(path, "QuickLife", int(start) + steps)[1]


def test_from_launch_draw_a_glider_and_watch_it_fly():
    with Terminal(TCA, answers=True) as terminal:
        terminal.until("Hodge")
        press(terminal, f"N {GLIDER} space")
        terminal.until("gen 2")
        press(terminal, "space")
        terminal.until("paused")
        path = saved(terminal)
    assert future(path, 0).sum() == 5
    assert np.array_equal(future(path, 0), future(path, 400))


def test_collide_two_gliders_step_back_move_one_and_run_again():
    with Terminal([*TCA, "--rule", "life"], answers=True) as terminal:
        terminal.until("cells")
        press(terminal, f"N {GLIDER} a c v r r RIGHT DOWN enter")
        terminal.until("10 cells")
        press(terminal, "g 4 0 enter")
        terminal.until("gen 40")
        first = future(saved(terminal), 200)
        press(terminal, "k" + " ," * 40)
        terminal.until("10 cells · gen 0")
        press(terminal, "left left up up s right right right right down down down down m right enter space")
        terminal.until(lambda: "paused" not in terminal.text and "gen 3" in terminal.text)
        press(terminal, "space home")
        terminal.until("10 cells · gen 0")
        path = saved(terminal)
    glider, expected = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]]), np.zeros((12, 13), int)
    expected[:3, :3], expected[9:, 10:] = glider, np.rot90(glider, 2)
    assert np.array_equal(future(path, 0), expected)
    assert not np.array_equal(future(path, 200), first)


def test_put_an_eater_in_the_stream_of_the_gosper_gun():
    with Terminal([*TCA, "gosper-gun"], answers=True) as terminal:
        terminal.until("cells")
        press(terminal, "k home o e a t enter DOWN DOWN RIGHT RIGHT enter")
        terminal.until("43 cells")
        path = saved(terminal)
    assert np.array_equal(future(path, 300), future(path, 330))


@oracle.needs_library
def test_cut_a_gun_out_of_one_of_gollys_patterns_rotate_it_and_save_it_alone():
    source = oracle.GOLLY / "Patterns/Life/Oscillators/glider-stream-crystal.rle"
    with Terminal([*TCA, source], answers=True) as terminal:
        terminal.until("cells")
        press(
            terminal, "k home 0 LEFT LEFT DOWN down down down + + + down down down s " + "RIGHT " * 6 + "DOWN down r S"
        )
        terminal.until("Saved")
    (path,) = Path().glob("*.rle")
    assert np.array_equal(future(path, 0), np.rot90(future(source, 0)[202:211, 5:41], -1))
    assert [int(future(path, steps).sum() - future(path, 60).sum()) for steps in (90, 120)] == [5, 10]
