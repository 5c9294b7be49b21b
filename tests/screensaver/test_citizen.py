"""The saver and the lab as guests in a real terminal."""

import fcntl
import json
import os
import re
import shlex
import signal
import struct
import subprocess
import sys
import termios
from pathlib import Path

import psutil
import pytest

from tca.settings.folders import log_path, scene_memory_path, shown_scenes
from tca.sim.names import titled
from tca.terminal.depth import Depth
from tca.terminal.detection import depth_from
from tests.outside import needs
from tests.pseudo_terminal import TCA, Terminal
from tests.ssh import SSHD, over_ssh

SCENE = ["--rule", "wave-2d", "--seed", "1", "--fps", "10"]
PROGRAMS = {"saver": [*TCA, "saver", *SCENE], "lab": [*TCA, *SCENE]}
both = pytest.mark.parametrize("command", PROGRAMS.values(), ids=PROGRAMS)
needs_ssh = pytest.mark.skipif(not SSHD, reason="needs OpenSSH's sshd")


def drawing(terminal):
    start = len(terminal.output)
    terminal.until(lambda: sum(terminal.output.count(char.encode(), start) for char in "▀▄░▒▓") > 50)
    return terminal


def running(command, **options):
    return drawing(Terminal(command, emulate=False, answers=True, **options))


def left_for_the_shell(terminal):
    settings = termios.tcgetattr(terminal.slave)
    settings[3] &= ~termios.ICANON
    termios.tcsetattr(terminal.slave, termios.TCSANOW, settings)
    return struct.unpack("i", fcntl.ioctl(terminal.slave, termios.FIONREAD, b"    "))[0]


def ends_cleanly(terminal, status=0):
    assert terminal.wait() == status, bytes(terminal.output[-2000:])
    assert terminal.is_restored()
    assert b";1R" not in terminal.output  # An echoed reply.
    assert left_for_the_shell(terminal) == 0
    return True


@pytest.mark.sweep(sample=2)
@pytest.mark.parametrize("key", ["x", "\x1b", "\x1b[A", "\x1b[<35;9;9M", "é", "\x03"], ids=ascii)
def test_any_key_or_movement_ends_the_saver(key):
    with running(PROGRAMS["saver"]) as terminal:
        terminal.press(key)
        assert ends_cleanly(terminal)


@both
def test_late_replies_do_not_reach_the_shell(command):
    with running(command) as terminal:
        terminal.answers, start = False, len(terminal.output)
        terminal.run_for(0.6)
        terminal.press("q")
        terminal.run_for(0.6)
        assert 1 <= terminal.output.count(b"\x1b[6n", start) <= 3
        terminal.press("\x1b[1;1R" * terminal.output.count(b"\x1b[6n", start))
        terminal.answers = True
        assert ends_cleanly(terminal)


@pytest.mark.sweep(sample=2)
@both
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT], ids=lambda number: number.name)
def test_a_signal_restores_the_terminal(command, number):
    with running(command) as terminal:
        terminal.process.send_signal(number)
        assert ends_cleanly(terminal, 128 + number)


@pytest.mark.parametrize("arguments", [["saver"], []], ids=PROGRAMS)
def test_a_crash_restores_the_terminal(arguments):
    sabotage = "import tca.terminal.scheduler as s; s.FrameScheduler.accept = lambda *_: 1 / 0"
    sabotage += "; from tca.cli import main; main()"
    with Terminal([sys.executable, "-c", sabotage, *arguments, *SCENE], emulate=False, answers=True) as terminal:
        assert ends_cleanly(terminal, 1)
        assert b"ZeroDivisionError" in terminal.output
        assert b"errors.log" in terminal.output.replace(b"\r\n", b"")
        assert b"Traceback" not in terminal.output
    assert "Traceback" in log_path().read_text()
    log_path().unlink()


@pytest.mark.sweep(sample=1)
@both
def test_resizes_down_to_one_cell(command):
    with running(command) as terminal:
        for size in ((1, 1), (2, 30), (120, 1), (5, 3), (90, 30)):
            terminal.resize(*size)
            terminal.run_for(0.25)
        terminal.output.clear()
        terminal.until(lambda: b"\x1b[28;1H" in terminal.output)
        terminal.press("q")
        assert terminal.wait() == 0


@both
def test_it_exits_when_the_terminal_goes_even_if_no_signal_comes(command):
    # As a child of a leader that ignores the hangup, it gets no SIGHUP.
    with running(["sh", "-c", f"trap '' HUP; {shlex.join(command)}; exit 0"]) as terminal:
        terminal.hang_up()
        assert terminal.process.wait(20) == 0


@both
def test_ctrl_z_and_fg(command):
    with Terminal(["sh", "-i"], emulate=False, answers=True, env={"PS1": "ready>"}) as terminal:
        terminal.press(shlex.join(command), "enter")
        drawing(terminal).press("\x1a")
        terminal.until(lambda: b"Stopped" in terminal.output)
        assert terminal.is_restored()
        terminal.press("fg", "enter")
        drawing(terminal).press("q")
        terminal.until(lambda: terminal.output.endswith(b"ready>"))
        assert terminal.is_restored()


def test_it_runs_without_textual_names_its_scene_and_leaves_it_for_the_lab(profile_file):
    profile_file.write_text("[saver]\nfps = fast\n")
    script = Path(sys.executable).with_name("tca-screensaver")
    with Terminal([sys.executable, "-X", "importtime", script, "--preset", "zhabo-tide", "--fps", 3]) as terminal:
        terminal.until("ZHABO TIDE")
        terminal.until(lambda: "ZHABO TIDE" not in terminal.text)
        terminal.press("x")
        assert terminal.wait() == 0
        assert b"numba" in terminal.output
        assert b" textual" not in terminal.output
        assert re.search(rb"profile.toml.*line 2.*defaults", terminal.output)
    with Terminal([*TCA, "--last", "--fps", 2]) as terminal:
        terminal.until(lambda: re.search(r"Zhabo Tide.*step 1,[5-9]\d\d", terminal.text))


def test_duration_ends_it():
    with Terminal(
        [sys.executable, "-m", "screensaver", "--duration", 1.5, "--interval", 0.3, "--panes", 4]
    ) as terminal:
        assert ends_cleanly(terminal)


@pytest.mark.long
def test_a_choice_in_the_form_is_what_the_saver_uses(profile_file, tca):
    with Terminal([*TCA, "saver", "--settings", "--fps", 2]) as terminal:
        terminal.until("seconds a scene")
        terminal.press(*["down"] * 3, "right", "right")
        terminal.until(lambda: profile_file.exists() and 'palettes = "retro"' in profile_file.read_text())
    assert all(scene["retro"] for scene in json.loads(tca("saver", "--list", 5, "--json").out))


@pytest.mark.long
def test_the_next_launch_opens_with_a_spare_and_the_browser_has_the_scenes(tca):
    with Terminal([*TCA, "saver", "--interval", 0.5, "--fps", 3], emulate=False, answers=True) as terminal:
        terminal.until(lambda: len(shown_scenes()) > 3, timeout=120)
        terminal.press("x")
        assert terminal.wait() == 0
    (spares,) = json.loads(scene_memory_path().read_text())["spares"].values()
    (first,) = json.loads(tca("saver", "--list", 1, "--json").out)
    assert first["command"] in [spare["command"] for spare in spares]
    with Terminal([*TCA, "--fps", 2]) as terminal:
        terminal.until("quit")
        terminal.press("o")
        terminal.until("From the screensaver")
        terminal.until(titled(shown_scenes()[0].stem.partition("-")[2])[:12])


@pytest.mark.long
def test_the_lab_starts_the_saver_when_idle_and_comes_back_unchanged(profile_file):
    profile_file.write_text("[lab]\nidle = 4\n[saver]\nfps = 2\n")
    with Terminal(PROGRAMS["lab"], 40, 12) as terminal:
        paused_screens = []

        def screen():
            return terminal.screen.display[10], terminal.pixels(0, 0, 40, 10).tolist()

        def shows_saver():
            if "paused" in terminal.text and terminal.pixels(0, 0, 40, 10).min() >= 0:
                paused_screens.append(screen())  # A last frame may still arrive after the pause.
            return terminal.pixels(0, 0, 40, 12).min() >= 0 and not re.search("quit|keys", terminal.text)

        terminal.press("space")
        terminal.until(lambda: shows_saver() and paused_screens)
        terminal.press("s")
        terminal.until(lambda: screen() in paused_screens)


def saver_among(pid):
    return any(
        "screensaver" in " ".join(child.cmdline()[:3])
        for child in psutil.Process(pid).children(recursive=True)
        if child.status() != "zombie"
    )


def set_up(tca, host):
    lines = tca("saver", "--setup", host).out
    assert str(Path(sys.executable).parent) in lines
    return lines.replace("300", "1")


@needs("tmux")
def test_the_tmux_lines_start_it_on_idle_and_its_key_goes_nowhere(tca, tmp_path):
    Path("tmux.conf").write_text(set_up(tca, "tmux"))
    tmux = ["tmux", "-L", f"tca-test-{os.getpid()}", "-f", "tmux.conf"]
    try:
        with Terminal([*tmux, "new", "stty raw; cat > typed"], emulate=False, answers=True) as terminal:
            drawing(terminal).press("x")
            terminal.until(lambda: not saver_among(terminal.process.pid))
            subprocess.run([*tmux, "set", "-g", "lock-after-time", "0"], check=True)
            terminal.run_for(0.3)
            terminal.press("ok")
            terminal.until(lambda: Path("typed").read_text() == "ok", timeout=5)
    finally:
        subprocess.run([*tmux, "kill-server"], check=False)


@needs("zsh")
def test_the_zsh_lines_start_it_on_idle(tca, tmp_path):
    Path(".zshrc").write_text(set_up(tca, "zsh"))
    with Terminal(["zsh", "-i"], env={"ZDOTDIR": str(tmp_path)}, emulate=False, answers=True) as terminal:
        drawing(terminal).press("x")
        terminal.until(lambda: not saver_among(terminal.process.pid))
        terminal.press("exit 7", "enter")
        assert terminal.wait() == 7


@needs("screen")
def test_the_screen_lines_start_it_on_idle(tca, tmp_path):
    Path("screenrc").write_text(set_up(tca, "screen"))
    Path("sockets").mkdir(mode=0o700)
    env = {"SCREENDIR": str(tmp_path / "sockets"), "LC_ALL": "C.UTF-8"}
    with Terminal(["screen", "-U", "-c", "screenrc", "head", "-n1"], env=env, emulate=False, answers=True) as terminal:
        drawing(terminal).press("x")
        terminal.run_for(0.5)
        terminal.press("enter")
        assert terminal.wait() == 0
        assert b"\x1b[?1003h" not in terminal.output


@pytest.mark.parametrize(
    ("environment", "depth"),
    [
        ("TERM=xterm-256color COLORTERM=truecolor", Depth.TRUE),
        ("TERM=xterm-256color", Depth.INDEXED),
        ("TERM=xterm-256color LC_TERMINAL=iTerm2", Depth.TRUE),
        ("TERM=xterm-kitty", Depth.TRUE),
        ("TERM=tmux-256color", Depth.TRUE),
        ("TERM=screen-256color STY=1 COLORTERM=truecolor", Depth.INDEXED),
        ("TERM=linux COLORTERM=truecolor", Depth.CONSOLE),
        ("TERM=xterm", Depth.INDEXED),
        ("TERM=putty", Depth.INDEXED),
        ("TERM=xterm-16color", Depth.BASIC),
        ("TERM=screen TMUX=1", Depth.TRUE),
        ("TERM=tmux-256color STY=1 TMUX=1", Depth.TRUE),
        ("TERM=screen.tmux-256color STY=1 TMUX=1", Depth.INDEXED),
        ("TERM=screen-256color LC_TERMINAL=iTerm2", Depth.INDEXED),
        ("TERM=vt100", Depth.MONO),
        ("TERM=xterm-kitty NO_COLOR=1", Depth.MONO),
    ],
)
def test_depth_from_the_environment(environment, depth):
    assert depth_from(dict(pair.split("=") for pair in environment.split())) == depth


@needs_ssh
@pytest.mark.parametrize(
    ("reply", "colour"), [("\x1bP1$r0;48:2::1:2:3m\x1b\\", b"8;2;"), ("", b"8;5;")], ids=["yes", "no"]
)
def test_over_ssh_the_terminal_is_asked_about_truecolor(reply, colour):
    with over_ssh(PROGRAMS["saver"]) as (command, _), Terminal(command, 30, 8, emulate=False) as terminal:
        terminal.until(lambda: b"\x1b[6n" in terminal.output)
        terminal.output.clear()
        terminal.press(reply, "\x1b[1;1R")
        terminal.answers = True
        assert colour in drawing(terminal).output


@pytest.mark.long
@needs_ssh
@both
def test_a_slow_link_lowers_the_quality_until_it_recovers(command, profile_file):
    profile_file.write_text("[saver]\nssh_kb_per_second = 90000")
    with (
        over_ssh([*command, "--colors", "truecolor"], 125_000) as (ssh, relay),
        Terminal(ssh, 200, 50, emulate=False, answers=True) as terminal,
    ):
        terminal.until(lambda: relay.carried > 300_000)
        assert terminal.output.count(b"8;5;") > 10 * terminal.output.count(b"8;2;")  # The lab's text keeps its colours.
        assert relay.most_waiting < 100_000  # One frame at its best has 280 kB.
        relay.rate = 1e9
        terminal.until(lambda: terminal.output[-20_000:].count(b"8;2;") > 500)
        terminal.press("q")
        assert terminal.wait() == 0


@pytest.mark.sweep(sample=1)
@both
def test_a_late_reply_about_colour_is_not_taken_for_keys(command):
    with Terminal(command, env={"COLORTERM": ""}, emulate=False) as terminal:
        drawing(terminal).press("\x1bP1$r0;48:2::1:")
        terminal.run_for(0.02)
        terminal.press("2:3m\x1b\\", "\x1b[1;1R" * terminal.output.count(b"\x1b[6n"))
        terminal.answers = True
        terminal.run_for(1)
        assert b"search" not in terminal.output  # The r would have opened the lab's list of rules.
        drawing(terminal).press("q")
        assert ends_cleanly(terminal)


def test_the_saver_leaves_no_frame_where_there_is_no_second_screen():
    with Terminal(PROGRAMS["saver"]) as terminal:
        drawing(terminal).press("x")
        assert terminal.wait() == 0
        assert not terminal.text.strip()
