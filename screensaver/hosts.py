"""The lines that start the screensaver when a terminal is idle."""

import shlex
import sys
from pathlib import Path

from tca.errors import TcaError, excerpt
from tca.sim.names import find

HOSTS = ("tmux", "screen", "zsh")
IDLE_SECONDS = 300


def _command() -> list[str]:
    """An absolute path, because these hosts do not have the user's PATH."""
    script = Path(sys.executable).with_name("tca-screensaver")
    return [str(script)] if script.exists() else [sys.executable, "-m", "screensaver"]


def _quoted(text: str) -> str:
    """For the configuration of tmux or screen."""
    return '"' + "".join(f"\\{char}" if char in '\\"$' else char for char in text) + '"'


def setup_lines(host: str) -> str:
    command = _command()
    lines = {
        "tmux": [
            "# Add to ~/.tmux.conf, then run: tmux source-file ~/.tmux.conf",
            f"set -g lock-after-time {IDLE_SECONDS}",
            f"set -g lock-command {_quoted(shlex.join(command))}",
        ],
        "screen": [
            "# Add to ~/.screenrc",
            f"blankerprg {' '.join(map(_quoted, command))} --blanker",
            f"idle {IDLE_SECONDS} blanker",
        ],
        "zsh": [
            "# Add to ~/.zshrc",
            f"TMOUT={IDLE_SECONDS}",
            "TRAPALRM() {",
            "  [[ -n $BUFFER ]] && return  # A command is being typed.",
            f"  {shlex.join(command)} </dev/tty >/dev/tty",
            "  zle && zle reset-prompt",
            "  return 0",
            "}",
        ],
    }
    if not (known := find(host, HOSTS)):
        raise TcaError(
            f"--setup: choose tmux, screen or zsh, not {excerpt(host)}; bash and fish have no safe way, so use tmux"
        )
    return "\n".join(lines[known])
