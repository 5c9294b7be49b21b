"""`tca collide`: tries every way in which a spaceship can meet another object."""

import json
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from tca.api.functions import pattern
from tca.api.search_runs import CollisionSearch
from tca.api.searches import collision_starts
from tca.commands.shared.options import complete_with
from tca.commands.shared.progress import progress_bar
from tca.commands.shared.search_options import (
    add_search_options,
    add_sheet_options,
    check_search_options,
    run_search,
    write_sheet,
)
from tca.errors import errors_located_at, printable
from tca.files.sheets import collision_sheet
from tca.formats.patterns import rle
from tca.formats.patterns.run_writer import write_runs
from tca.objects.collide.collisions import Reaction
from tca.objects.cycles.names import COMMON_NAMES
from tca.objects.identify.descriptions import in_words
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.names import counted, match, slug

NOTHING = "nothing"
"""The value of `--leaves` that means that everything dies."""
APGCODE_PREFIXES = ("xs", "xp", "xq", "ov_")
OUTCOME_COLUMNS = 36
"""The width of the table's column that says what a collision leaves."""
LABEL_COLUMNS = 20
"""The width at which a label on the sheet is wrapped."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs=2, help="two patterns that repeat; at least one must move")
    about = "list only those that leave this object, by its name or apgcode, or nothing; if repeated, all of them"
    leaves = parser.add_argument("--leaves", metavar="OBJECT", action="append", default=[], help=about)
    complete_with(leaves, [*map(slug, COMMON_NAMES.values()), NOTHING])
    add_sheet_options(parser, "the collisions")
    add_search_options(parser)


def main(options: Namespace) -> None:
    check_search_options(options)
    wanted = [_apgcode_of(name) for name in options.leaves]
    with progress_bar("Colliding") as show_progress:
        patterns = [(printable(file), pattern(Path(file), rule=options.rule)) for file in options.file]
        starts, rule = collision_starts(patterns)
        search = CollisionSearch(starts, rule)
        interruption = run_search(search, options, lambda _: show_progress(search.share_done))

    listed = [reaction for reaction in search.simplest_first() if _leaves_all(reaction, wanted)]
    if options.json:
        print(json.dumps([_facts_of(reaction, rule) for reaction in listed]))
    else:
        _print_table(listed, rule)
        summary = counted(len(search.reactions), "collision")
        if wanted:
            summary = f"{len(listed):,} of {summary}"
        print(f"{printable(rule.name)}: {summary}")
    write_sheet(options, partial(_sheet_rle, listed, rule))
    sys.stdout.flush()
    if interruption:
        raise interruption


def _apgcode_of(name: str) -> str:
    """Turn a value of `--leaves` into an apgcode, or into `NOTHING`."""
    if name.lower().startswith(APGCODE_PREFIXES):
        return name.lower()
    apgcodes_by_name = {common_name: apgcode for apgcode, common_name in COMMON_NAMES.items()}
    apgcodes_by_name[NOTHING] = NOTHING
    with errors_located_at("--leaves"):
        return apgcodes_by_name[match(name, apgcodes_by_name, "object")]


def _leaves_all(reaction: Reaction, apgcodes: list[str]) -> bool:
    if reaction.settled_at is None:
        return not apgcodes
    left = reaction.census or {NOTHING}
    return all(apgcode in left for apgcode in apgcodes)


def _outcome_in_words(reaction: Reaction, rule: CellRule) -> str:
    return "does not settle" if reaction.settled_at is None else in_words(reaction.census, rule)


def _facts_of(reaction: Reaction, rule: CellRule) -> dict[str, object]:
    text = rle.write_text(SavedPattern(rule.near_origin(reaction.cells)), rule)
    return {"rle": text, "settled_at": reaction.settled_at, "census": reaction.census}


def _print_table(reactions: list[Reaction], rule: CellRule) -> None:
    if reactions:
        print(f"settles  {'leaves':{OUTCOME_COLUMNS}}  RLE")
    for reaction in reactions:
        runs = "".join(write_runs(reaction.cells, rule.states > 2))
        left, top = rule.near_origin(reaction.cells).origin
        if left or top:  # Under a rule of blocks, the place within a block matters.
            runs += f" at {left},{top}"
        settles = f"{reaction.settled_at:,}" if reaction.settled_at else ""
        print(f"{settles:>7}  {_outcome_in_words(reaction, rule):{OUTCOME_COLUMNS}}  {runs}")


def _sheet_rle(reactions: list[Reaction], rule: CellRule) -> str:
    labels = [
        textwrap.wrap(_outcome_in_words(reaction, rule), LABEL_COLUMNS, max_lines=2, placeholder="…")
        for reaction in reactions
    ]
    return rle.write_text(replace(collision_sheet(reactions, labels, rule), name="Collisions"), rule)
