"""`tca census`: runs soups, and counts the objects that they leave."""

import json
import sys
import textwrap
from argparse import ArgumentParser, Namespace

from tca.api.pattern import Pattern
from tca.api.results import SOUPS, Census, soup_rle
from tca.api.search_runs import CensusSearch
from tca.api.searches import DENSITY, SIDE, given_soups
from tca.commands.shared.options import add_value
from tca.commands.shared.progress import progress_bar, reading
from tca.commands.shared.search_options import (
    add_search_options,
    add_sheet_options,
    add_soup_options,
    check_search_options,
    rule_and_soups,
    run_search,
    write_sheet,
)
from tca.errors import TcaError, errors_located_at, printable
from tca.files.soup_files import read_soups
from tca.objects.soups.run import Soups, soup_rule
from tca.objects.soups.tally import VERDICTS, Tally
from tca.sim.discrete.rule import CellRule
from tca.sim.names import counted
from tca.sim.parameters import Integer
from tca.sim.rule import Rule

WRAP_COLUMNS = 80
"""The width at which lists of soups are wrapped."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", help="your own soups, as one RLE after another")
    add_value(parser, "--soups", "N", SOUPS, f"how many to run; {SOUPS.default:,} by default")
    add_soup_options(parser)
    add_value(parser, "--size", "N", SIDE, "the side of the random square; usually 16")
    add_value(parser, "--density", "D", DENSITY, "the share of its cells that are alive; 0.5 by default", default=0.5)
    add_sheet_options(parser, "one of each object")
    add_value(parser, "--soup", "N", Integer(0, 0, SOUPS.high), "print one soup as RLE, and run none")
    add_search_options(parser)


def main(options: Namespace) -> None:
    check_search_options(options)
    rule, soups = _chosen_rule_and_soups(options)
    if options.output and rule.ndim != 2:
        raise TcaError("-o: only objects of two dimensions can be written")
    if options.soup is not None:
        _print_soup(rule, soups, options.soup)
        return

    with progress_bar("Counting"):
        search = CensusSearch(rule, soups, options.soups)
    interruption = None
    if search.stops_early:
        verdict = VERDICTS[search.total.behaviour].lower()
        print(f"tca: {verdict} under this rule, so the census stopped after {search.total.soups}", file=sys.stderr)
    else:
        with progress_bar("Counting") as show_progress:
            interruption = run_search(search, options, lambda _: show_progress(search.share_done))
    with progress_bar("Timing the longest-lived"):
        census = search.census()

    if options.json:
        print(json.dumps(census.facts()))
    else:
        _print_objects(census, search.total)
        _print_notable_soups(census)
        _print_summary(census, search.total, shows_seed=not soups.given)  # Last, so that it does not scroll away.
    write_sheet(options, lambda: census.rle)
    sys.stdout.flush()
    if interruption:
        raise interruption


def _chosen_rule_and_soups(options: Namespace) -> tuple[CellRule, Soups]:
    named_rule, soups = rule_and_soups(options)
    soups = soups._replace(side=options.size, density=options.density)
    if options.file is None:
        rule = soup_rule(named_rule)
        return rule, soups.checked(rule)
    if soups.has_random_options:
        raise TcaError("--symmetry, --size and --density are for random soups, and not for those of a file")
    return _read_soups(options.file, None if options.rule is None else named_rule)


def _read_soups(file: str, named_rule: Rule | None) -> tuple[CellRule, Soups]:
    """Read the user's own soups. They run under the rule that `--rule` named, or else under the one in the file."""
    with reading([file]):
        entries = read_soups(file)
    with errors_located_at(printable(file)):
        if named_rule is None:
            rules_in_file = [saved_rule for _, saved_rule, _ in entries]
            named_rule = rules_in_file[0]
            if len(set(rules_in_file)) > 1 or rules_in_file[0].grid:
                raise TcaError("soups are run under one rule, on the endless plane; choose it with --rule")
        rule = soup_rule(named_rule)
        patterns = (
            Pattern(cells, saved_rule, turn if saved_rule == rule else 0) for cells, saved_rule, turn in entries
        )
        return rule, given_soups(patterns, rule)


def _print_soup(rule: CellRule, soups: Soups, number: int) -> None:
    if soups.given and number >= len(soups.given):
        raise TcaError(f"--soup: the file's soups are numbered from 0 to {len(soups.given) - 1}")
    print(soup_rle(rule, soups, number), end="")


def _print_objects(census: Census, total: Tally) -> None:
    if census.objects:
        print(f"{'count':>11}  {'object':23}{'first soup':>11}  apgcode")
    for apgcode, count in census.objects.items():
        print(f"{count:11,}  {total.specimens[apgcode].title:23}{total.first_soups[apgcode]:11}  {apgcode}")


def _print_notable_soups(census: Census) -> None:
    def print_list(heading: str, items: list[str]) -> None:
        if items:
            print(textwrap.fill(f"{heading}: {', '.join(items)}", WRAP_COLUMNS, subsequent_indent="  "))

    lifetimes = [f"#{number} ({counted(age, 'generation')})" for number, age in census.longest_lived.items()]
    print_list("Longest-lived soups", lifetimes)
    print_list("Soups that did not settle", [f"#{number}" for number in census.unsettled_soups])
    for title, numbers in census.engines.items():
        print_list(f"Soups with a {title}", [f"#{number}" for number in numbers])


def _print_summary(census: Census, total: Tally, shows_seed: bool) -> None:
    heading = printable(census.rule)
    if census.symmetry != "C1":
        heading += f", {census.symmetry}"
    if shows_seed:
        heading += f", seed {census.seed}"
    summary = f"{counted(total.soups, 'soup')} left {counted(total.counts.total(), 'object')}"
    if total.unsettled:
        summary += f", and {total.unsettled:,} did not settle"
    print(f"{heading}: {summary}")
