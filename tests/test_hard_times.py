"""Homes that cannot be written, full disks, and poor terminals."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.pseudo_terminal import TCA, Terminal

NOWHERE = dict.fromkeys(
    ("HOME", *(f"XDG_{kind}_HOME" for kind in ("CONFIG", "STATE", "DATA", "CACHE"))), "/dev/null/home"
)


def on_a_full_disk(*arguments):
    return ["sh", "-c", f"ulimit -f 0; exec {shlex.join([*TCA, *arguments])}"]


@pytest.mark.parametrize(("command", "env"), [(TCA, NOWHERE), (on_a_full_disk(), {})], ids=["read-only", "full"])
def test_the_lab_runs_and_says_what_it_could_not_keep(command, env):
    with Terminal(command, env=env) as terminal:
        terminal.until("step ")
        terminal.press("1", "t", "\x1b[F", "left")
        terminal.until(lambda: re.search("directory|large", terminal.text) and re.search(r"fps +29", terminal.text))
        terminal.press("q")
        assert terminal.wait() == 0
        assert b"could not be kept" in terminal.output


def test_the_saver_runs_with_no_home():
    with Terminal([*TCA, "saver", "--rule", "hodge"], env=NOWHERE, emulate=False) as terminal:
        terminal.until(lambda: "▀".encode() in terminal.output)
        terminal.press("q")
        assert terminal.wait() == 0


def test_a_full_disk_leaves_the_old_file_whole():
    Path("a.tca").write_text("old")
    result = subprocess.run(on_a_full_disk("run", "glider", "-o", "a.tca", "--force"), capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (1, "tca: a.tca: File too large\n")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"a.tca": "old"}


@pytest.mark.parametrize("command", [[], ["saver"]], ids=["lab", "saver"])
def test_a_dumb_terminal_is_pointed_elsewhere(command):
    with Terminal([*TCA, *command], env={"TERM": "dumb"}) as terminal:
        assert terminal.wait() == 1
        assert b"tca preview" in terminal.output
        assert b"\x1b" not in terminal.output


@pytest.mark.parametrize("arguments", [[], ["saver"], ["preview", "--play"]], ids=["lab", "saver", "preview"])
@pytest.mark.parametrize(
    ("env", "forbidden"),
    [
        ({"TERM": "linux"}, rb"[34]8;[25];"),
        ({"LC_ALL": "POSIX", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, rb"[\x80-\xff]|Traceback"),
    ],
    ids=["linux", "ascii"],
)
def test_a_poor_terminal_gets_only_what_it_understands(arguments, env, forbidden):
    with Terminal([*TCA, *arguments, "--rule", "hodge"], env=env, emulate=False) as terminal:
        terminal.until(lambda: len(terminal.output) > 100_000)
        assert not re.search(forbidden, terminal.output)


def test_a_progress_bar_suits_the_linux_console():
    with Terminal([*TCA, "run", "--rule", "hodge", "--steps", 10**8], env={"TERM": "linux"}) as terminal:
        terminal.until("%")
        assert not re.search(rb"[34]8;[25];", terminal.output)
