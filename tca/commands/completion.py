"""`tca completion`: a shell's script, which passes the words typed so far back to this command.

Run by a user, the command prints the script. Run by that script, with `TCA_WORDS` set, it prints the completions.
"""

import os
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

from tca.errors import TcaError, printable
from tca.sim.names import match

WORDS_VARIABLE = "TCA_WORDS"
"""The environment variable that holds the words typed so far, one to a line.

The last is the one to complete. It has a dot after it, so that an empty word is not lost.
"""
SCRIPTS = {
    "bash": """_tca() {
  local IFS=$'\\n' words typed
  IFS=$' \\t' read -ra words <<< "${COMP_LINE:0:COMP_POINT}."
  COMPREPLY=($(TCA_WORDS="${words[*]:1}" @TCA@ completion bash 2>/dev/null))
  # Bash replaces only what follows the last = of a word.
  typed=${words[${#words[@]}-1]%.}
  [[ ${COMPREPLY[0]} == *= ]] && compopt -o nospace
  COMPREPLY=("${COMPREPLY[@]#"${typed%"$2"}"}")
}
complete -o default -F _tca tca""",
    "zsh": """_tca() {
  local -a found=(${(f)"$(TCA_WORDS="${(F)words[2,CURRENT]}." @TCA@ completion zsh 2>/dev/null)"})
  compadd -S '' -- ${(M)found:#*=}
  compadd -- ${found:#*=}
  [[ $words[CURRENT] == -* ]] || (( $#found && CURRENT > 2 )) || _files
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _tca tca""",
    "fish": """function __tca
  set -l words (commandline -opc) (commandline -ct).
  TCA_WORDS=(string join \\n -- $words[2..] | string collect) @TCA@ completion fish 2>/dev/null
end
complete -c tca -a '(__tca)'""",
}
"""The script for each shell, in which @TCA@ stands for this program.

A script cannot just run the first word that was typed: that might be an alias, or begin with ~ or a variable.
"""


def _preset_names(with_rules: bool) -> list[str]:
    """List the user's named rules and the presets, and perhaps all the built-in rules too."""
    from tca.settings.profile import Profile
    from tca.sim import catalog
    from tca.sim.known_rules import ALIASES, KNOWN

    others = [*catalog.rules(), *KNOWN, *ALIASES] if with_rules else []
    return [name for name in (*Profile.load()["rules"], *catalog.presets(), *others) if "&" not in name]


def _complete_setting(before: Sequence[str], typed: str) -> list[str]:
    """Complete `--set` with the names of settings, or the values of one, for the rule that has been named.

    Only built-in rules are looked up, so that the user's own code is never loaded.
    """
    from tca.render.look import parameters_of
    from tca.sim.parameters import Choice, Flag
    from tca.sim.resolver import resolve

    words: list[str] = []
    for word in before:
        if word.startswith("--"):
            words += word.split("=", 1)
        else:
            words.append(word)
    named = [value for option, value in pairwise(words) if option in ("--rule", "--preset")]
    name, equals, _ = typed.partition("=")
    with suppress(TcaError):
        parameters = parameters_of(resolve(named[-1] if named else "life").rule)
        if not equals:
            return [f"{name}=" for name in parameters]
        if isinstance(parameter := parameters.get(name), Choice):
            return [f"{name}={value}" for value in parameter.options]
        if isinstance(parameter, Flag):
            return [f"{name}=on", f"{name}=off"]
    return []


def _complete_value(option: str, typed: str, before: Sequence[str], parser: ArgumentParser) -> Iterable[str]:
    if option in ("--rule", "--preset"):
        return _preset_names(with_rules=option == "--rule")
    if option == "--set":
        return _complete_setting(before, typed)
    for action in parser._actions:
        if option in action.option_strings:
            return list(vars(action).get("completions", ()))  # `complete_with` puts them there.
    return ()


def _long_options(parser: ArgumentParser) -> list[str]:
    return [option for action in parser._actions for option in action.option_strings if option.startswith("--")]


def _candidates(
    words: Sequence[str], commands: Sequence[str], parser_for: Callable[[str], ArgumentParser]
) -> Iterable[str]:
    """List all that could stand in the place of the last word. Where there is nothing, the shell offers files."""
    *before, typed = words
    command = before[0] if before and before[0] in commands else "lab"
    if "--" in before:
        return ()
    if typed.startswith("--") and "=" in typed:
        option, _, typed_value = typed.partition("=")
        return [f"{option}={value}" for value in _complete_value(option, typed_value, before, parser_for(command))]
    if typed.startswith("-"):
        return _long_options(parser_for(command))
    if not before:
        return commands
    if before == ["rules"]:
        return _preset_names(with_rules=True)
    if before == ["completion"]:
        return SCRIPTS
    if before[-1].startswith("--"):
        return _complete_value(before[-1], typed, before, parser_for(command))
    return ()


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "shell", metavar="SHELL", help="bash, zsh or fish; add `source <(tca completion bash)` to its rc file"
    )


def main(options: Namespace) -> None:
    script = SCRIPTS[match(options.shell, SCRIPTS, "shell")]
    if WORDS_VARIABLE not in os.environ:
        print(script.replace("@TCA@", shlex.join([sys.executable, "-P", "-m", "tca"])))
        return
    # `commands` and `parser_for` are not options. `tca.cli` gives them to every parser as defaults.
    words = os.environ[WORDS_VARIABLE].removesuffix(".").split("\n")
    for choice in sorted(set(_candidates(words, options.commands, options.parser_for))):
        if choice.startswith(words[-1]):
            print(printable(choice))
