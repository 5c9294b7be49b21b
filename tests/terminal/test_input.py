"""Input that arrives in pieces or under another layout, and programs that start outside the foreground."""

import os
import shlex
import signal
import time
from pathlib import Path

import pytest

from tca.terminal.layouts import with_latin_shortcuts
from tca.terminal.replies import ReplyFilter
from tests.outside import needs
from tests.pseudo_terminal import TCA, Terminal

MOUSE = b"\x1b[<35;20;9M"


@pytest.mark.parametrize("sequence", [MOUSE, b"\x1b[1089::99;5u", b"\x1b[1;5A", b"\x1bOP", b"\x1b[200~", b"\x1b[M ab"])
def test_a_sequence_is_passed_on_whole_wherever_it_is_cut(sequence):
    for cut in range(1, len(sequence)):
        replies = ReplyFilter()
        assert [replies.feed(part)[0] for part in (sequence[:cut], sequence[cut:])] == [b"", sequence]


@pytest.mark.parametrize("cut", range(1, len(MOUSE)))
def test_the_rest_of_a_report_is_not_keys_however_late_it_comes(cut):
    replies = ReplyFilter()
    replies.feed(MOUSE[:cut])
    assert replies.flush() == (MOUSE[:cut] if cut <= 2 else b"")
    assert replies.feed(MOUSE[cut:] + b"q")[0] == MOUSE + b"q"


def test_a_key_after_escape_is_a_key():
    replies = ReplyFilter()
    replies.feed(b"\x1b")
    assert (replies.flush(), replies.feed(b"[")[0]) == (b"\x1b", b"[")


def test_a_mouse_report_in_two_parts_opens_no_dialog():
    with Terminal([*TCA, "glider"], answers=True) as terminal:
        terminal.until("menu")
        terminal.answers = False  # A terminal would not put a reply in the middle of a report.
        terminal.press("\x1b[<35")
        time.sleep(0.25)
        terminal.press(";20;9M", "g")
        terminal.until("generation")
        assert "Hunt" not in terminal.text


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        ("1089::99;5", "99;5"),
        ("968::99;69", "99;69"),
        ("1089;5", "99;5"),
        ("1089::99;;1089", "1089;;1089"),
        ("97:65;2;65", "97;2;65"),
        ("106::99;5", "106;5"),
        ("27", "27"),
    ],
    ids=["Russian", "Greek with caps lock", "no place", "typing", "shift", "Dvorak", "escape"],
)
def test_only_a_shortcut_that_is_not_latin_goes_by_its_place(sent, expected):
    assert with_latin_shortcuts(f"a\x1b[{sent}ub") == f"a\x1b[{expected}ub"


def test_ctrl_c_quits_under_a_cyrillic_layout():
    with Terminal([*TCA, "glider"], answers=True) as terminal:
        terminal.until("menu")
        assert b"\x1b[>29u" in terminal.output
        terminal.press("\x1b[1089::99;5u")
        assert terminal.wait() == 0


@pytest.mark.sweep(sample=1)
@needs("timeout")
@pytest.mark.parametrize(
    ("arguments", "shown"), [("saver --rule wave-2d", "▀"), ("glider", "menu"), ("preview glider --play", "gen ")]
)
def test_it_runs_under_timeout_in_a_script_and_gives_the_terminal_back(arguments, shown):
    command = f"timeout 200 sh -c 'echo $PPID > timer; exec {shlex.join(TCA)} {arguments}'"
    with Terminal(["sh", "-c", f"{command}; echo status $?; read word; echo got $word"], answers=True) as terminal:
        terminal.until(shown)
        os.kill(int(Path("timer").read_text()), signal.SIGALRM)  # Its time is up.
        terminal.until("status 124")
        terminal.press("it", "enter")
        terminal.until("got it")
        assert terminal.is_restored()


@pytest.mark.sweep(sample=1)
@needs("bash")
@pytest.mark.parametrize("prefix", ["", "timeout 200"])
def test_a_background_job_leaves_the_shell_alone_until_fg(prefix):
    with Terminal(["bash", "--norc", "-b"], answers=True) as terminal:
        terminal.press(f"{prefix} {shlex.join(TCA)} glider & sleep 2; echo slept$?", "enter")
        terminal.until("slept0")
        assert b"\x1b[?1049h" not in terminal.output
        if not prefix:  # A shell cannot resume any program that has stopped under `timeout`.
            terminal.press("fg", "enter")
            terminal.until("menu")


def test_after_a_double_dash_everything_is_a_file(tca):
    for name in ("-blinker.rle", "--version"):
        Path(name).write_text("x = 3, y = 1\n3o!")
        assert tca("info", "--json", "--", name).json["population"] == 3


def test_play_keeps_no_more_than_a_few_frames_on_a_slow_link():
    """The terminal here takes in 125 kB a second, and answers each question when it comes to it."""
    command = [*TCA, "preview", "--rule", "hodge", "--play"]
    with Terminal(command, 200, 50, emulate=False) as terminal:
        drawn, waiting, most_waiting, frames = 0, 0, 0, 0
        while frames < 12:
            terminal.run_for(0.04)
            done = min(drawn + 5000, len(terminal.output))
            questions = terminal.output.count(b"\x1b[6n", 0, done) - terminal.output.count(b"\x1b[6n", 0, drawn)
            terminal.press("\x1b[1;1R" * questions)
            drawn, waiting = done, len(terminal.output) - done
            most_waiting, frames = max(most_waiting, waiting), terminal.output.count(b"step ")
        assert most_waiting < 100_000
