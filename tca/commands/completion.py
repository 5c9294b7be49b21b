"""`tca completion`: a shell's script, which passes the words typed so far back to this command."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

from tca.errors import TcaError, printable
from tca.sim.names import match

WORDS = "TCA_WORDS"
"""The variable that holds them, one to a line. The last is the one to complete, and has a dot after it."""
SCRIPTS = {
    "bash": """_tca() {
  local IFS=$'\\n' words
  IFS=$' \\t' read -ra words <<< "${COMP_LINE:0:COMP_POINT}."
  COMPREPLY=($(TCA_WORDS="${words[*]:1}" "${words[0]}" completion bash))
  [[ ${COMPREPLY[0]} == *= ]] && compopt -o nospace
}
complete -o default -F _tca tca""",
    "zsh": """_tca() {
  local -a found=(${(f)"$(TCA_WORDS="${(F)words[2,CURRENT]}." $words[1] completion zsh)"})
  compadd -S '' -- ${(M)found:#*=}
  compadd -- ${found:#*=}
  [[ $words[CURRENT] == -* || $words[CURRENT-1] == --(rule|preset|set) ]] || _files
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _tca tca""",
    "fish": """function __tca
  set -l words (commandline -opc) (commandline -ct).
  TCA_WORDS=(string join \\n -- $words[2..] | string collect) $words[1] completion fish
end
complete -c tca -a '(__tca)'""",
}


def _rule_names(with_rules: bool) -> list[str]:
    from tca.settings.profile import Profile
    from tca.sim import catalog
    from tca.sim.notations.known import ALIASES, KNOWN

    others = [*catalog.rules(), *KNOWN, *ALIASES] if with_rules else []
    return [name for name in (*Profile.load()["rules"], *catalog.presets(), *others) if "&" not in name]


def _settings(words: Sequence[str]) -> list[str]:
    """Of the built-in rule that has been named. The user's own code is never loaded for this."""
    from tca.render.look import parameters_of
    from tca.sim.resolver import resolve

    named = [value for option, value in pairwise(words) if option in ("--rule", "--preset")]
    with suppress(TcaError):
        return [f"{name}=" for name in parameters_of(resolve(named[-1] if named else "life").rule)]
    return []


def _choices(
    words: Sequence[str], commands: Sequence[str], parser_for: Callable[[str], ArgumentParser]
) -> Iterable[str]:
    *before, typed = words
    command = before[0] if before and before[0] in commands else "lab"
    last = before[-1] if before else ""
    if typed.startswith("-"):
        return (option for action in parser_for(command)._actions for option in action.option_strings if option[2:])
    if last in ("--rule", "--preset") or before == ["rules"]:
        return _rule_names(last != "--preset")
    if last == "--set":
        return _settings(before)
    if last in ("--colors", "--graphics"):
        from tca.settings.profile import SECTIONS

        return SECTIONS["lab"][last[2:]].describe().split(", ")
    return SCRIPTS if before == ["completion"] else () if before else commands


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "shell", metavar="SHELL", help="bash, zsh or fish; add `source <(tca completion bash)` to its rc file"
    )


def main(options: Namespace) -> None:
    script = SCRIPTS[match(options.shell, SCRIPTS, "shell")]
    if WORDS not in os.environ:
        print(script)
        return
    words = os.environ[WORDS].removesuffix(".").split("\n")
    for choice in sorted(set(_choices(words, options.commands, options.parser_for))):
        if choice.startswith(words[-1]):
            print(printable(choice))
