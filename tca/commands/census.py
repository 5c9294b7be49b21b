"""`tca census`: runs random soups, and counts the objects that they leave."""

import json
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from functools import partial

from tca.commands.shared.options import add_value
from tca.commands.shared.progress import progress_bar
from tca.commands.shared.search_options import add_search, rule_and_seed, search
from tca.errors import printable
from tca.files.finds import rle_of
from tca.objects.census import first_tally, tallies
from tca.objects.identity import commonest_first
from tca.objects.soups import soup_of, soup_rule
from tca.objects.tally import VERDICTS, Tally
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.names import counted
from tca.sim.parameters import Integer

SOUPS = Integer(10_000, 1, 10**15)


def add_arguments(parser: ArgumentParser) -> None:
    add_value(parser, "--soups", "N", SOUPS, f"how many to run; {SOUPS.default:,} by default", default=SOUPS.default)
    add_search(parser)
    add_value(parser, "--soup", "N", Integer(0, 0, SOUPS.high), "print one soup of this seed as RLE, and run none")


def main(options: Namespace) -> None:
    named, seed = rule_and_seed(options)
    rule = soup_rule(named)
    if options.soup is not None:
        print(_soup_rle(rule, seed, options.soup), end="")
        return
    with progress_bar("Counting"):
        total = first_tally(rule, seed, options.soups)
    stop = None
    rest = range(total.soups, options.soups)
    if rest and not total.mostly_settles:
        note = f"{VERDICTS[total.behaviour].lower()} under this rule, so the census stopped after {total.soups}"
        print(f"tca: {note}", file=sys.stderr)
    else:
        with progress_bar("Counting") as show:

            def take(tally: Tally) -> None:
                total.add(tally)
                show(total.soups / options.soups)

            stop = search(options, partial(tallies, rule, seed, rest), take)
    (_print_json if options.json else _print_table)(total, rule, seed)
    sys.stdout.flush()
    if stop:
        raise stop


def _soup_rle(rule: CellRule, seed: int, number: int) -> str:
    cells = Pattern.of(soup_of(rule, seed, number))
    return rle_of(SavedPattern(cells, name=f"Soup {number} of seed {seed}"), rule)


def _print_json(total: Tally, rule: CellRule, seed: int) -> None:
    objects = commonest_first(total.counts)
    facts = {"rule": rule.name, "seed": seed, "soups": total.soups, "unsettled": total.unsettled}
    samples = {code: _soup_rle(rule, seed, total.first_soups[code]) for code in objects}
    facts |= {"unsettled_soups": total.unsettled_soups, "behaviour": total.behaviour}
    print(json.dumps(facts | {"objects": objects, "samples": samples}))


def _print_table(total: Tally, rule: CellRule, seed: int) -> None:
    """The summary comes last, where it does not scroll away."""
    if total.counts:
        print(f"{'count':>11}  {'object':23}{'first soup':>11}  apgcode")
    for code, count in commonest_first(total.counts).items():
        print(f"{count:11,}  {total.specimens[code].title:23}{total.first_soups[code]:11}  {code}")
    if total.unsettled:
        print(textwrap.fill(f"Soups that did not settle: {', '.join(map(str, total.unsettled_soups))}", 80))
    summary = f"{counted(total.soups, 'soup')} left {counted(total.counts.total(), 'object')}"
    unsettled = f", and {total.unsettled:,} did not settle" if total.unsettled else ""
    print(f"{printable(rule.name)}, seed {seed}: {summary}{unsettled}")
