"""The options that `tca census`, `tca hunt` and `tca collide` share, and the loop that runs their searches."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from tca.api.arguments import SEED
from tca.api.search_runs import Search
from tca.api.searches import JOBS, SYMMETRY, endless_rule
from tca.commands.shared.options import add_flag, add_json, add_value
from tca.errors import TcaError, excerpt
from tca.files.options import OpenOptions
from tca.interrupts import CtrlCDeferred
from tca.objects.soups.run import Soups
from tca.objects.soups.symmetries import SYMMETRIES
from tca.objects.workers import workers_for
from tca.settings.atomic import is_folder, refuse_existing, write_atomically
from tca.sim.notations import LIFE
from tca.sim.rule import Rule

Batch = TypeVar("Batch")


def add_search_options(parser: ArgumentParser) -> None:
    parser.add_argument("--rule", metavar="TEXT", help="a name, a rule string or a .rule file")
    add_value(parser, "--jobs", "N", JOBS, "the cores to use; all by default")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler to run on")
    add_json(parser)


def add_soup_options(parser: ArgumentParser) -> None:
    add_value(parser, "--seed", "N", SEED, "the same seed gives the same result")
    add_value(parser, "--symmetry", "NAME", SYMMETRY, f"of the soups: {', '.join(SYMMETRIES)}", default="C1")


def add_sheet_options(parser: ArgumentParser, what: str) -> None:
    """Add the options that write the results as a sheet: one pattern that has them all side by side."""
    parser.add_argument("-o", "--output", metavar="FILE.rle", type=Path, help=f"write {what} as one labelled pattern")
    add_flag(parser, "--force", "replace the output if it exists")


def check_search_options(options: Namespace) -> None:
    """Refuse options that cannot work. This comes before the search, so that no work is lost."""
    if options.jobs and options.scheduler is not None:
        raise TcaError("--jobs is for this machine and --scheduler for a cluster; choose one")
    if output := vars(options).get("output"):  # A hunt has no such option.
        if output.suffix.casefold() != ".rle":
            raise TcaError("-o: the name must end in .rle")
        if not is_folder(output.parent):
            raise TcaError(f"-o: there is no folder {excerpt(str(output.parent))}")
        if not options.force:
            refuse_existing(output, "--force")


def write_sheet(options: Namespace, make_rle: Callable[[], str]) -> None:
    """Write the sheet, if one was asked for. Laying it out can be slow, so only then is `make_rle` called."""
    if options.output:
        with write_atomically(options.output, options.force) as file:
            file.write(make_rle().encode())


def rule_and_soups(options: Namespace) -> tuple[Rule, Soups]:
    rule = endless_rule(LIFE if options.rule is None else options.rule)
    return rule, Soups(OpenOptions(seed=options.seed).seed_or_random(), options.symmetry)


def run_search(
    search: Search[Batch], options: Namespace, after_batch: Callable[[Batch], object]
) -> BaseException | None:
    """Run a search on the workers that the options choose, and call `after_batch` when each batch has been added.

    If Ctrl-C or an error cuts it short after some results, that exception is returned. The caller shows the results
    that there are, and then raises it.
    """
    has_results = False
    try:
        with workers_for(options.jobs, options.scheduler) as workers:
            for batch in search.batches(workers):
                with CtrlCDeferred():  # A batch is taken whole.
                    has_results = True
                    search.add(batch)
                    after_batch(batch)
    except (KeyboardInterrupt, TcaError) as error:
        if not has_results:
            raise
        return error
    return None
