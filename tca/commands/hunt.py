"""`tca hunt`: searches the rules near one rule for new spaceships."""

import json
import shlex
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from tca.api.searches import HUNTED
from tca.commands.shared.options import add_value
from tca.commands.shared.progress import progress_bar
from tca.commands.shared.search_options import add_search, add_soups, check_search, rule_and_soups, search
from tca.errors import printable
from tca.files import finds
from tca.formats.patterns import rle
from tca.objects.cycles.specimen import Specimen
from tca.objects.soups.hunt import RULES, Trial, hunted_rule, ranked, trials
from tca.objects.soups.tally import VERDICTS
from tca.settings.folders import finds_folder
from tca.sim.names import counted
from tca.sim.resolver import Resolver

SHOWN = 10


def add_arguments(parser: ArgumentParser) -> None:
    add_value(parser, "--rules", "N", HUNTED, f"how many to try; {RULES} by default", default=RULES)
    add_soups(parser)
    add_search(parser)


def main(options: Namespace) -> None:
    check_search(options)
    named, soups = rule_and_soups(options)
    start = hunted_rule(named)
    soups = soups.checked(start)
    found = list[Trial]()
    with_ships = kept = 0
    with progress_bar("Hunting") as show:

        def take(trial: Trial) -> None:
            nonlocal with_ships, kept
            found.append(trial)
            with_ships += bool(trial.new_ships)
            finds.keep(trial)
            kept += 1
            show(len(found) / options.rules, f"{counted(len(found), 'rule')}, {with_ships:,} with new spaceships")

        stop = search(options, partial(trials, start, soups, options.rules), take)
    if options.json:
        print(json.dumps(list(map(_facts, ranked(found)))))
    else:
        best = [trial for trial in ranked(found) if trial.finds][:SHOWN]
        _print_best(best)
        if best and kept == len(found):
            print(f"All finds are in {printable(str(finds_folder()))}, and M lists them in the lab")
        summary = f"{with_ships:,} of {counted(len(found), 'rule')} have new spaceships"
        print(f"Near {start.name}, seed {soups.seed}: {summary}")
    sys.stdout.flush()
    if stop:
        raise stop


def _facts(trial: Trial) -> dict[str, Any]:
    def about(each: Specimen) -> dict[str, Any]:
        text = rle.text_of(finds.pattern_of(each), Resolver().cell_rule(trial.rule))
        motion = {"displacement": each.displacement, "speed": each.speed} if each.is_ship else {}
        return {"apgcode": each.apgcode, "period": each.period, **motion, "rle": text, "is_new": each in trial.finds}

    oscillators = [about(each) for each in trial.finds if not each.is_ship]
    ships = list(map(about, trial.ships))
    return {"rule": trial.rule, "behaviour": trial.behaviour, "ships": ships, "oscillators": oscillators}


def _print_best(best: list[Trial]) -> None:
    """Each with the command that opens its first find."""
    for trial in best:
        titles = list(dict.fromkeys(each.title for each in trial.finds))
        more = f" and {len(titles) - 2} more" if titles[2:] else ""
        print(f"{', '.join(titles[:2])}{more}; {VERDICTS[trial.behaviour].lower()}")
        print(" ", shlex.join(["tca", trial.finds[0].apgcode, "--rule", trial.rule]))
