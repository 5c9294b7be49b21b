"""`tca collide`: tries every way in which a spaceship can meet another object."""

import json
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from tca.api.functions import pattern
from tca.api.searches import collision_starts
from tca.commands.shared.options import complete_with
from tca.commands.shared.progress import progress_bar
from tca.commands.shared.search_options import add_search, add_sheet, check_search, search, write_sheet
from tca.errors import located, printable
from tca.files.sheets import collision_sheet
from tca.formats.patterns import rle
from tca.formats.patterns.run_writer import write_runs
from tca.objects.collide.collisions import Reaction, reactions, simplest_first
from tca.objects.cycles.names import NAMES
from tca.objects.identify.descriptions import in_words
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.names import counted, match, slug

NOTHING = "nothing"
OUTCOME_COLUMNS = 36


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs=2, help="two patterns that repeat; at least one must move")
    about = "list only those that leave this object, by its name or apgcode, or nothing; if repeated, all of them"
    leaves = parser.add_argument("--leaves", metavar="OBJECT", action="append", default=[], help=about)
    complete_with(leaves, [*map(slug, NAMES.values()), NOTHING])
    add_sheet(parser, "the collisions")
    add_search(parser)


def _apgcode(text: str) -> str:
    if text.lower().startswith(("xs", "xp", "xq", "ov_")):
        return text.lower()
    codes = {name: code for code, name in NAMES.items()} | {NOTHING: NOTHING}
    with located("--leaves"):
        return codes[match(text, codes, "object")]


def _leaves(reaction: Reaction, code: str) -> bool:
    return reaction.settled_at is not None and code in (reaction.census or {NOTHING})


def _outcome(reaction: Reaction, rule: CellRule) -> str:
    return "does not settle" if reaction.settled_at is None else in_words(reaction.census, rule)


def main(options: Namespace) -> None:
    check_search(options)
    wanted = list(map(_apgcode, options.leaves))
    found = list[Reaction]()
    with progress_bar("Colliding") as show:
        starts, rule = collision_starts(
            (printable(name), pattern(Path(name), rule=options.rule)) for name in options.file
        )

        def take(batch: tuple[float, list[Reaction]]) -> None:
            show(batch[0])
            found.extend(batch[1])

        stop = search(options, partial(reactions, starts, rule), take)
    listed = sorted((each for each in found if all(_leaves(each, code) for code in wanted)), key=simplest_first)
    if options.json:
        texts = (rle.text_of(SavedPattern(rule.near_origin(each.cells)), rule) for each in listed)
        facts = (
            {"rle": text, "settled_at": each.settled_at, "census": each.census}
            for text, each in zip(texts, listed, strict=True)
        )
        print(json.dumps(list(facts)))
    else:
        _print_table(listed, rule)
        print(f"{printable(rule.name)}: {f'{len(listed):,} of ' if wanted else ''}{counted(len(found), 'collision')}")
    write_sheet(options, partial(_sheet, listed, rule))
    sys.stdout.flush()
    if stop:
        raise stop


def _print_table(listed: list[Reaction], rule: CellRule) -> None:
    if listed:
        print(f"settles  {'leaves':{OUTCOME_COLUMNS}}  RLE")
    for each in listed:
        left, top = rule.near_origin(each.cells).origin
        runs = "".join(write_runs(each.cells, rule.states > 2)) + (f" at {left},{top}" if left or top else "")
        print(
            f"{f'{each.settled_at:,}' if each.settled_at else '':>7}  {_outcome(each, rule):{OUTCOME_COLUMNS}}  {runs}"
        )


def _sheet(listed: list[Reaction], rule: CellRule) -> str:
    labels = [textwrap.wrap(_outcome(each, rule), 20, max_lines=2, placeholder="…") for each in listed]
    return rle.text_of(replace(collision_sheet(listed, labels, rule), name="Collisions"), rule)
