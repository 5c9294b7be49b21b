"""`tca hunt`: searches the rules near one rule for new spaceships."""

import json
import shlex
import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from tca.api.search_runs import HuntSearch
from tca.api.searches import RULES_TO_HUNT
from tca.commands.shared.options import add_value
from tca.commands.shared.progress import progress_bar
from tca.commands.shared.search_options import (
    add_search_options,
    add_soup_options,
    check_search_options,
    rule_and_soups,
    run_search,
)
from tca.errors import printable
from tca.files import finds
from tca.formats.patterns import rle
from tca.objects.cycles.specimen import Specimen
from tca.objects.soups.hunt import USUAL_RULE_COUNT, RuleTrial, checked_start_rule
from tca.objects.soups.tally import VERDICTS
from tca.settings.folders import finds_folder
from tca.sim.names import counted
from tca.sim.resolver import Resolver

MAX_RULES_SHOWN = 10
MAX_TITLES_SHOWN = 2
"""The kinds of find that are named for each rule. The others are only counted."""


def add_arguments(parser: ArgumentParser) -> None:
    add_value(
        parser,
        "--rules",
        "N",
        RULES_TO_HUNT,
        f"how many to try; {USUAL_RULE_COUNT} by default",
        default=USUAL_RULE_COUNT,
    )
    add_soup_options(parser)
    add_search_options(parser)


def main(options: Namespace) -> None:
    check_search_options(options)
    named_rule, soups = rule_and_soups(options)
    start = checked_start_rule(named_rule)
    search = HuntSearch(start, soups.checked(start), options.rules)
    trials_saved = 0
    with progress_bar("Hunting") as show_progress:

        def save_finds(trial: RuleTrial) -> None:
            nonlocal trials_saved
            finds.save_finds(trial)
            trials_saved += 1
            label = f"{counted(len(search.trials), 'rule')}, {search.rules_with_new_ships:,} with new spaceships"
            show_progress(search.share_done, label)

        interruption = run_search(search, options, save_finds)

    if options.json:
        print(json.dumps([_trial_facts(trial) for trial in search.best_first()]))
    else:
        best = [trial for trial in search.best_first() if trial.finds][:MAX_RULES_SHOWN]
        for trial in best:
            _print_trial(trial)
        if best and trials_saved == len(search.trials):  # A failure to save ends the hunt, with one trial unsaved.
            print(f"All finds are in {printable(str(finds_folder()))}, and M lists them in the lab")
        summary = f"{search.rules_with_new_ships:,} of {counted(len(search.trials), 'rule')} have new spaceships"
        print(f"Near {start.name}, seed {soups.seed}: {summary}")
    sys.stdout.flush()
    if interruption:
        raise interruption


def _trial_facts(trial: RuleTrial) -> dict[str, Any]:
    return {
        "rule": trial.rule,
        "behaviour": trial.behaviour,
        "ships": [_specimen_facts(ship, trial) for ship in trial.ships],
        "oscillators": [_specimen_facts(find, trial) for find in trial.finds if not find.is_ship],
    }


def _specimen_facts(specimen: Specimen, trial: RuleTrial) -> dict[str, Any]:
    facts: dict[str, Any] = {"apgcode": specimen.apgcode, "period": specimen.period}
    if specimen.is_ship:
        facts["displacement"] = specimen.displacement
        facts["speed"] = specimen.speed
    facts["rle"] = rle.write_text(finds.pattern_of(specimen), Resolver().cell_rule(trial.rule))
    facts["is_new"] = specimen in trial.finds
    return facts


def _print_trial(trial: RuleTrial) -> None:
    """Print what was found under one rule, and the command that opens its first find."""
    titles = list(dict.fromkeys(find.title for find in trial.finds))
    summary = ", ".join(titles[:MAX_TITLES_SHOWN])
    if len(titles) > MAX_TITLES_SHOWN:
        summary += f" and {len(titles) - MAX_TITLES_SHOWN} more"
    print(f"{summary}; {VERDICTS[trial.behaviour].lower()}")
    print(" ", shlex.join(["tca", trial.finds[0].apgcode, "--rule", trial.rule]))
