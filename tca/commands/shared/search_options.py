"""What `tca census`, `tca hunt` and `tca collide` share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from tca.api.arguments import SEED
from tca.api.searches import JOBS, SYMMETRY, endless_rule
from tca.commands.shared.options import add_flag, add_json, add_value
from tca.errors import TcaError, excerpt
from tca.files.options import OpenOptions
from tca.interrupts import CtrlCDeferred
from tca.objects.soups.run import Soups
from tca.objects.soups.symmetries import SYMMETRIES
from tca.objects.workers import Workers, workers_for
from tca.settings.atomic import is_folder, refuse_existing, writing
from tca.sim.notations import LIFE
from tca.sim.rule import Rule

T = TypeVar("T")


def add_search(parser: ArgumentParser) -> None:
    parser.add_argument("--rule", metavar="TEXT", help="a name, a rule string or a .rule file")
    add_value(parser, "--jobs", "N", JOBS, "the cores to use; all by default")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler to run on")
    add_json(parser)


def add_soups(parser: ArgumentParser) -> None:
    add_value(parser, "--seed", "N", SEED, "the same seed gives the same result")
    add_value(parser, "--symmetry", "NAME", SYMMETRY, f"of the soups: {', '.join(SYMMETRIES)}", default="C1")


def add_sheet(parser: ArgumentParser, what: str) -> None:
    parser.add_argument("-o", "--output", metavar="FILE.rle", type=Path, help=f"write {what} as one labelled pattern")
    add_flag(parser, "--force", "replace the output if it exists")


def check_search(options: Namespace) -> None:
    """Before the work, so that none is lost."""
    if options.jobs and options.scheduler is not None:
        raise TcaError("--jobs is for this machine and --scheduler for a cluster; choose one")
    if output := vars(options).get("output"):
        if output.suffix.casefold() != ".rle":
            raise TcaError("-o: the name must end in .rle")
        if not is_folder(output.parent):
            raise TcaError(f"-o: there is no folder {excerpt(str(output.parent))}")
        if not options.force:
            refuse_existing(output, "--force")


def write_sheet(options: Namespace, text: Callable[[], str]) -> None:
    if options.output:
        with writing(options.output, options.force) as file:
            file.write(text().encode())


def rule_and_soups(options: Namespace) -> tuple[Rule, Soups]:
    rule = endless_rule(LIFE if options.rule is None else options.rule)
    return rule, Soups(OpenOptions(seed=options.seed).seed_or_random(), options.symmetry)


def search(
    options: Namespace, results: Callable[[Workers], Iterator[T]], take: Callable[[T], object]
) -> BaseException | None:
    """Returns what cut it short, if that came after some results. The caller shows those, and then raises it."""
    has_begun = False
    try:
        with workers_for(options.jobs, options.scheduler) as workers:
            for result in results(workers):
                with CtrlCDeferred():  # A result is taken whole.
                    has_begun = True
                    take(result)
    except (KeyboardInterrupt, TcaError) as error:
        if not has_begun:
            raise
        return error
    return None
