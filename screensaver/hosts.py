"""The lines of configuration that make tmux, GNU screen or zsh start the screensaver when the terminal is idle."""

import shlex
import sys
from pathlib import Path

from tca.errors import TcaError, excerpt
from tca.sim.names import find

IDLE_SECONDS = 300
"""The idle time that the lines suggest."""


def _saver_command() -> list[str]:
    """Return the command that runs the screensaver. Its path is absolute, because the hosts lack the user's PATH."""
    script = Path(sys.executable).with_name("tca-screensaver")
    return [str(script)] if script.exists() else [sys.executable, "-m", "screensaver"]


def _quote(text: str) -> str:
    """Put some text in double quotes, as the configuration files of tmux and screen expect."""
    for special in ("\\", '"', "$"):
        text = text.replace(special, "\\" + special)
    return f'"{text}"'


def _tmux_lines(command: list[str]) -> list[str]:
    return [
        "# Add to ~/.tmux.conf, then run: tmux source-file ~/.tmux.conf",
        f"set -g lock-after-time {IDLE_SECONDS}",
        f"set -g lock-command {_quote(shlex.join(command))}",
    ]


def _screen_lines(command: list[str]) -> list[str]:
    return [
        "# Add to ~/.screenrc",
        f"blankerprg {' '.join(map(_quote, command))} --blanker",
        f"idle {IDLE_SECONDS} blanker",
    ]


def _zsh_lines(command: list[str]) -> list[str]:
    return [
        "# Add to ~/.zshrc",
        f"TMOUT={IDLE_SECONDS}",
        "TRAPALRM() {",
        "  [[ -n $BUFFER ]] && return  # A command is being typed.",
        f"  {shlex.join(command)} </dev/tty >/dev/tty",
        "  zle && zle reset-prompt",
        "  return 0",
        "}",
    ]


LINES_BY_HOST = {"tmux": _tmux_lines, "screen": _screen_lines, "zsh": _zsh_lines}
HOSTS = tuple(LINES_BY_HOST)


def setup_lines(host: str) -> str:
    """Return the text to add to a host's configuration file."""
    known_host = find(host, HOSTS)
    if not known_host:
        raise TcaError(
            f"--setup: choose tmux, screen or zsh, not {excerpt(host)}; bash and fish have no safe way, so use tmux"
        )
    return "\n".join(LINES_BY_HOST[known_host](_saver_command()))
