"""`tca census`: runs soups, and counts the objects that they leave."""

import json
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from functools import partial

from tca.api.pattern import Pattern
from tca.api.results import SOUPS, Census, soup_rle
from tca.api.searches import DENSITY, SIDE, given_soups
from tca.commands.shared.options import add_value
from tca.commands.shared.progress import progress_bar, reading
from tca.commands.shared.search_options import (
    add_search,
    add_sheet,
    add_soups,
    check_search,
    rule_and_soups,
    search,
    write_sheet,
)
from tca.errors import TcaError, located, printable
from tca.files.soup_files import soups_in
from tca.objects.soups.census import first_tally, tallies
from tca.objects.soups.run import Soups, soup_rule
from tca.objects.soups.tally import VERDICTS, Tally
from tca.sim.discrete.rule import CellRule
from tca.sim.names import counted
from tca.sim.parameters import Integer


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", help="your own soups, as one RLE after another")
    add_value(parser, "--soups", "N", SOUPS, f"how many to run; {SOUPS.default:,} by default")
    add_soups(parser)
    add_value(parser, "--size", "N", SIDE, "the side of the random square; usually 16")
    add_value(parser, "--density", "D", DENSITY, "the share of its cells that are alive; 0.5 by default", default=0.5)
    add_sheet(parser, "one of each object")
    add_value(parser, "--soup", "N", Integer(0, 0, SOUPS.high), "print one soup as RLE, and run none")
    add_search(parser)


def _chosen(options: Namespace) -> tuple[CellRule, Soups]:
    named, soups = rule_and_soups(options)
    soups = soups._replace(side=options.size, density=options.density)
    if options.file is None:
        rule = soup_rule(named)
        return rule, soups.checked(rule)
    if soups != Soups(soups.seed):
        raise TcaError("--symmetry, --size and --density are for random soups, and not for those of a file")
    with reading([options.file]):
        found = soups_in(options.file)
    with located(printable(options.file)):
        rules = {own for _, own, _ in found}
        if options.rule is None and (len(rules) > 1 or found[0][1].grid):
            raise TcaError("soups are run under one rule, on the endless plane; choose it with --rule")
        rule = soup_rule(found[0][1] if options.rule is None else named)
        patterns = (Pattern(cells, own, turn if own == rule else 0) for cells, own, turn in found)
        return rule, given_soups(patterns, rule)


def main(options: Namespace) -> None:
    check_search(options)
    rule, soups = _chosen(options)
    if options.output and rule.ndim != 2:
        raise TcaError("-o: only objects of two dimensions can be written")
    if options.soup is not None:
        if 0 < len(soups.given) <= options.soup:
            raise TcaError(f"--soup: the file's soups are numbered from 0 to {len(soups.given) - 1}")
        print(soup_rle(rule, soups, options.soup), end="")
        return
    count = options.soups or len(soups.given) or int(SOUPS.default)
    count = min(count, len(soups.given) or count)
    with progress_bar("Counting"):
        total = first_tally(rule, soups, count)
    stop = None
    rest = range(total.soups, count)
    if rest and not (total.mostly_settles or soups.given):
        note = f"{VERDICTS[total.behaviour].lower()} under this rule, so the census stopped after {total.soups}"
        print(f"tca: {note}", file=sys.stderr)
    else:
        with progress_bar("Counting") as show:

            def take(tally: Tally) -> None:
                total.add(tally)
                show(total.soups / count)

            stop = search(options, partial(tallies, rule, soups, rest), take)
    with progress_bar("Timing the longest-lived"):
        census = Census.of(total, rule, soups)
    if options.json:
        print(json.dumps(census.facts()))
    else:
        _print_table(census, total, "" if soups.given else f", seed {soups.seed}")
    write_sheet(options, lambda: census.rle)
    sys.stdout.flush()
    if stop:
        raise stop


def _print_table(census: Census, total: Tally, seed: str) -> None:
    """The summary comes last, where it does not scroll away."""
    if census.objects:
        print(f"{'count':>11}  {'object':23}{'first soup':>11}  apgcode")
    for code, count in census.objects.items():
        print(f"{count:11,}  {total.specimens[code].title:23}{total.first_soups[code]:11}  {code}")
    lived = [f"#{number} ({counted(at, 'generation')})" for number, at in census.longest_lived.items()]
    lists = {"Soups that did not settle": census.unsettled_soups}
    lists |= {f"Soups with a {title}": numbers for title, numbers in census.engines.items()}
    lines = [f"Longest-lived soups: {', '.join(lived)}"] if lived else []
    lines += [f"{heading}: #{', #'.join(map(str, numbers))}" for heading, numbers in lists.items() if numbers]
    for line in lines:
        print(textwrap.fill(line, 80, subsequent_indent="  "))
    summary = f"{counted(total.soups, 'soup')} left {counted(total.counts.total(), 'object')}"
    unsettled = f", and {total.unsettled:,} did not settle" if total.unsettled else ""
    symmetry = f", {census.symmetry}" if census.symmetry != "C1" else ""
    print(f"{printable(census.rule)}{symmetry}{seed}: {summary}{unsettled}")
