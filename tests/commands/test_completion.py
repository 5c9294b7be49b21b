"""Completion, in real shells."""

import sys
from pathlib import Path

import pytest

from tests.outside import needs
from tests.pseudo_terminal import Terminal

SHELLS = {"bash": ["bash", "--norc"], "zsh": ["zsh", "-f"], "fish": ["fish", "--no-config"]}


@pytest.mark.sweep(sample=1)
@pytest.mark.parametrize("shell", [pytest.param(name, marks=needs(name)) for name in SHELLS])
def test_commands_options_rules_settings_and_files_are_completed(tca, shell):
    Path("script").write_text(tca("completion", shell).out)
    Path("my-pattern.rle").touch()
    Path("bin").symlink_to(Path(sys.executable).parent)
    env = {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin", "HOME": str(Path.cwd())}
    with Terminal(SHELLS[shell], 120, 24, env=env) as terminal:
        terminal.press("source ./script; echo ready$HOME", "enter")
        terminal.until("ready/")
        for typed, whole in (
            ("tca iden", "tca identify"),
            ("tca saver --retr", "tca saver --retro"),
            ("tca run --rule belz", "--rule belzhab"),
            ("tca --rule hodge --set stimulus_1", "--set stimulus_1="),
            ("tca info my-pat", "tca info my-pattern.rle"),
            ("~/bin/tca cen", "~/bin/tca census"),
            ("tca run --rule=belz", "--rule=belzhab"),
            ("tca census --symmetry D8", "--symmetry D8_"),
            ("tca saver --setup tm", "--setup tmux"),
            ("tca --rule=hodge --set edge=abs", "--set edge=absorb"),
        ):
            terminal.press("\x15", typed, "\t")
            terminal.until(whole)


def test_an_unknown_shell_is_refused(tca):
    assert tca("completion", "csh").refused("bash, zsh, fish")
