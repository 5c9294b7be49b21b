"""Homes that cannot be written, full disks, and poor terminals."""

import ctypes
import os
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tca.settings.folders import finds_folder
from tca.sim.jit import kernels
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
        terminal.until(
            lambda: re.search("directory|large", terminal.text) and re.search(r"frames a second +29", terminal.text)
        )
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


@pytest.mark.sweep(sample=2)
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


@pytest.mark.parametrize("arguments", ["info glider", "run glider -o -", "--help", "--version", "rules"])
@pytest.mark.parametrize(("redirection", "cause"), [(">&-", "Bad file descriptor"), (">/dev/full", "No space left")])
def test_output_that_cannot_be_written_is_named(arguments, redirection, cause):
    result = subprocess.run(f"{shlex.join(TCA)} {arguments} {redirection}", shell=True, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert result.stderr.startswith(f"tca: standard output: {cause}")


def test_a_file_is_written_with_every_stream_closed():
    assert subprocess.run(f"{shlex.join(TCA)} run glider -o a.rle <&- >&- 2>&-", shell=True).returncode == 0
    assert Path("a.rle").read_text().endswith("3o!\n")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_leaves_no_draft(number):
    process = subprocess.Popen([*TCA, "run", "acorn", "--steps", "9000000", "-o", "a.csv"])
    while not list(Path().glob(".a.csv*")):
        time.sleep(0.02)
    process.send_signal(number)
    assert process.wait() in (-number, 128 + number)
    assert list(Path().glob("*a.csv*")) == []


def test_ctrl_c_is_not_lost_in_the_compiler(monkeypatch):
    """Python ignores an exception that is raised in a callback from C, and the compiler has those."""

    def compile_slowly(function, arguments):
        ctypes.CFUNCTYPE(None)(lambda: os.kill(os.getpid(), signal.SIGINT) or time.sleep(0.3))()
        return lambda arguments: None

    monkeypatch.setattr(kernels, "_compile", compile_slowly)
    with pytest.raises(KeyboardInterrupt):
        kernels.kernel(lambda: None)()


def test_a_hunt_that_cannot_keep_its_finds_prints_them_and_does_not_say_they_are_kept(tca):
    finds_folder().parent.mkdir(parents=True)
    finds_folder().write_text("")
    outcome = tca("hunt", "--rules", 60, "--seed", 1, "--jobs", 1)
    assert (outcome.status, "finds" in outcome.err) == (1, True)
    assert ("  tca x" in outcome.out, "All finds" in outcome.out) == (True, False)
