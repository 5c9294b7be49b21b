"""Which encoder a terminal gets, and what the programs then send it."""

import fcntl
import re
import runpy
import shlex
import struct
import sys
import termios

import numpy as np
import pytest

from tca.sim.world import Size
from tca.terminal.depth import Depth
from tca.terminal.display import Display
from tca.terminal.encoders import kitty
from tca.terminal.replies import ReplyFilter
from tests.outside import needs
from tests.pseudo_terminal import KITTY, SIXEL, TCA, Terminal
from tests.ssh import SSHD, over_ssh

# As these programs really reply.
XTERM = b"\x1bP>|XTerm(379)\x1b\\\x1b[?1;0;16S\x1b[?2;0;1000;1000S\x1b[6;17;8t\x1b[?63;1;2;4;6;9;15;22c"
PLAIN_XTERM = b"\x1bP>|XTerm(379)\x1b\\\x1b[?1;3S\x1b[?2;3S\x1b[?64;1;2;6;9;15;16;17;18;21;22;28c"
REAL_KITTY = b"\x1b_Gi=31;OK\x1b\\\x1bP>|kitty(0.26.5)\x1b\\\x1b[6;17;8t\x1b[?62;c"
TMUX_WITH_SIXEL = b"\x1bP>|tmux 3.5\x1b\\\x1b[?1;2;4c"
IMAGES = {SIXEL: b"\x1bP0;1q", KITTY: b"\x1b_Ga=T"}
ERASE = b"\x1b_Ga=d"


@pytest.mark.parametrize(
    ("graphics", "replies", "environment", "outside_tmux", "name"),
    [
        ("auto", XTERM, "", "", "sixel images"),
        ("auto", PLAIN_XTERM, "", "", "half blocks"),
        ("auto", REAL_KITTY, "", "", "kitty images"),
        ("auto", b"\x1b[?4;6c", "", "", "half blocks"),  # The first number is the model.
        ("auto", b"\x1b[?65;1;9c", "VTE_VERSION=7000", "", "sextants"),
        ("auto", None, "TERM=xterm-kitty", "", "kitty images"),
        ("sixel", None, "", "", "sixel images"),
        ("auto", TMUX_WITH_SIXEL, "TMUX=1", "8 XTerm(379) 256,RGB,sixel", "sixel images"),
        ("auto", TMUX_WITH_SIXEL, "TMUX=1", "0 XTerm(379) 256,RGB,sixel", "half blocks"),  # As under WSL.
        ("auto", b"\x1bP>|Zellij(4301)\x1b\\\x1b[?62;4c", "", "", "half blocks"),
        ("auto", b"\x1bP>|Zellij(4500)\x1b\\\x1b[?62;4;52c", "", "", "sixel images"),
        ("sixel", TMUX_WITH_SIXEL, "TMUX=1", "8 XTerm(379) 256,RGB", "half blocks"),
        ("kitty", TMUX_WITH_SIXEL, "TMUX=1", "8 kitty(0.26.5) 256,RGB", "sextants"),
        ("auto", TMUX_WITH_SIXEL, "", "", "half blocks"),  # Over SSH, from inside tmux.
        ("kitty", None, "STY=1 TERM=screen", "", "half blocks"),
        ("kitty", None, "TERM=linux", "", "half blocks"),
    ],
)
def test_only_what_gets_through_is_chosen(monkeypatch, graphics, replies, environment, outside_tmux, name):
    monkeypatch.setattr("os.environ", dict(pair.split("=") for pair in f"TERM=xterm {environment}".split()))
    monkeypatch.setattr("tca.terminal.abilities._outside_tmux", lambda: outside_tmux)
    assert Display(Depth.TRUE, graphics, replies).encoder(Size(80, 24)).name == name


def test_sixel_keeps_to_the_limits_that_the_terminal_gave():
    encoder = Display(Depth.TRUE, "auto", XTERM).encoder(Size(80, 24))
    assert (encoder.max_colours, encoder.max_size) == (16, (1000, 1000))


@pytest.mark.parametrize("replies", [XTERM, PLAIN_XTERM, REAL_KITTY])
def test_replies_are_never_taken_for_keys_however_they_are_split(replies):
    filtered = ReplyFilter()
    keys = b"".join(filtered.feed(bytes([byte]))[0] for byte in b"a" + replies + b"\x1b[Ab")
    assert (keys, filtered.heard) == (b"a\x1b[Ab", replies)


def started(*arguments, attributes, **options):
    return Terminal([*TCA, *arguments], emulate=False, answers=True, attributes=attributes, **options)


def sends(terminal, marker):
    start = len(terminal.output)
    terminal.until(lambda: terminal.output.find(marker, start) >= 0)
    return True


@pytest.mark.parametrize("attributes", IMAGES, ids=["sixel", "kitty"])
def test_a_preview_asks_and_takes_the_best(attributes):
    with started("preview", "glider", attributes=attributes) as terminal:
        assert terminal.wait() == 0
        assert [marker in terminal.output for marker in IMAGES.values()] == [each == attributes for each in IMAGES]
        assert terminal.is_restored()


def test_every_frame_replaces_its_placement_under_an_id_that_konsole_can_read():
    with started("preview", "glider", "--play", "--duration", 0.5, attributes=KITTY) as terminal:
        assert terminal.wait() == 0
    frames = terminal.output.count(IMAGES[KITTY])
    numbers = re.findall(rb",i=(\d+),p=(\d+),", bytes(terminal.output))
    assert (len(numbers), len(set(numbers))) == (frames, 1)
    assert frames > 1


@pytest.mark.parametrize("process", [126, 127, 254, 4_000_000])
def test_kitty_ids_fit_in_31_bits_and_each_pane_has_a_placement_of_its_own(monkeypatch, process):
    monkeypatch.setattr("os.getpid", lambda: process)
    encoder = runpy.run_path(kitty.__file__)["Kitty"](Depth.TRUE, Size(10, 20), 5)
    images = [encoder.update(np.zeros((10, 5), np.int32), None, at)[0] for at in ((0, 0), (1999, 999))]
    first, second = (re.search(r"i=(\d+),p=(\d+)", image).groups() for image in images)
    assert first[1] != second[1]
    assert max(map(int, first + second)) < 2**31


@pytest.mark.parametrize(
    ("window", "reply", "height"),
    [
        ((640, 480), b"\x1b[6;30;14t", 30),
        ((640, 480), b"", 20),
        ((720, 432), b"\x1b[6;30;14t", 30),
        ((720, 432), b"", 18),
    ],
)
def test_the_terminals_own_word_on_its_pixels_comes_before_that_of_ssh(window, reply, height):
    program = "import sys; sys.stdin.readline(); from tca import cli; cli.main()"
    command = [sys.executable, "-c", program, "preview", "--rule", "hodge", "--size", "10x2"]
    with Terminal(command, emulate=False, answers=True, attributes=reply + SIXEL) as terminal:
        fcntl.ioctl(terminal.master, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, *window))
        terminal.press("enter")
        assert terminal.wait() == 0
    assert int(re.search(rb'q"1;1;\d+;(\d+)', terminal.output)[1]) == height


def test_a_preview_leaves_the_next_command_for_the_shell():
    with Terminal(["sh", "-i"], answers=True, env={"PS1": ""}) as terminal:
        terminal.press(f"{shlex.join(TCA)} preview glider --size 9x3\recho $((6 * 7))nd\r")
        terminal.until("42nd")


def test_a_preview_leaves_half_a_command_too():
    with Terminal(["sh", "-c", f"{shlex.join(TCA)} preview glider --size 60x3; cat"], answers=True) as terminal:
        terminal.press("git sta")
        terminal.until("Glider")
        terminal.until(lambda: terminal.output.count(b"git sta") == 2, timeout=10)


def test_one_key_changes_to_images_and_back_and_none_is_left():
    with started("gosper-gun", attributes=KITTY) as terminal:
        assert sends(terminal, b"gen ")
        assert b"\x1b_G" not in terminal.output
        terminal.press("P")
        assert sends(terminal, IMAGES[KITTY])
        for key, marker in (("?", ERASE), ("escape", IMAGES[KITTY]), ("P", ERASE), ("P", IMAGES[KITTY])):
            terminal.press(key)
            assert sends(terminal, marker)
        terminal.press("q")
        assert terminal.wait() == 0
        assert terminal.output.rfind(ERASE) > terminal.output.rfind(IMAGES[KITTY])


def test_the_saver_obeys_the_profile_and_never_draws_sixel_on_the_last_row(profile_file):
    profile_file.write_text('[saver]\ngraphics = "auto"\ntitle_card = false')
    with started("saver", "--rule", "life", attributes=SIXEL) as terminal:
        assert sends(terminal, IMAGES[SIXEL])
        terminal.press("x")
        assert terminal.wait() == 0
        assert set(re.findall(rb'q"1;1;(\d+;\d+)', terminal.output)) == {b"800;460"}
        assert terminal.output.count(IMAGES[SIXEL]) == len(re.findall(rb"\x1bP0;1q[^\x1b]*\x1b\\", terminal.output))


@pytest.mark.long
@pytest.mark.skipif(not SSHD, reason="needs OpenSSH's sshd")
def test_a_slow_link_gets_half_blocks_until_it_recovers():
    command = [*TCA, "--rule", "wave-2d", "--seed", 1, "--graphics", "auto", "--colors", "truecolor"]
    with (
        over_ssh(command, 125_000) as (ssh, relay),
        Terminal(ssh, emulate=False, answers=True, attributes=SIXEL) as terminal,
    ):
        terminal.until(lambda: terminal.output.count("▀".encode()) > 2000)
        relay.rate = 1e9
        assert sends(terminal, IMAGES[SIXEL])


@needs("screen")
def test_inside_gnu_screen_an_image_that_is_asked_for_becomes_text(tmp_path):
    (tmp_path / "sockets").mkdir(mode=0o700)
    env = {"SCREENDIR": str(tmp_path / "sockets"), "LC_ALL": "C.UTF-8"}
    command = f"{shlex.join(TCA)} preview pulsar --graphics kitty; read line"
    with Terminal(["screen", "-U", "-c", "/dev/null", "sh", "-c", command], env=env) as terminal:
        terminal.until("48 cells")
        assert set("".join(terminal.screen.display[:20])) <= set(" ▀▄")
        terminal.press("enter")
        assert terminal.wait() == 0
