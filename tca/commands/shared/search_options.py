"""What `tca census` and `tca hunt` share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from typing import TypeVar

from tca.commands.shared.options import add_json, add_value
from tca.errors import TcaError
from tca.files.options import OpenOptions
from tca.interrupts import CtrlCDeferred
from tca.objects.workers import Workers, workers_for
from tca.sim.arrays import SEEDS
from tca.sim.parameters import Integer
from tca.sim.rule import Rule

T = TypeVar("T")


def add_search(parser: ArgumentParser) -> None:
    parser.add_argument("--rule", metavar="TEXT", default="B3/S23", help="a name, a rule string or a .rule file")
    add_value(parser, "--seed", "N", Integer(0, 0, SEEDS**2), "the same seed gives the same result")
    add_value(parser, "--jobs", "N", Integer(1, 1, 4096), "the cores to use; all by default")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler to run on")
    add_json(parser)


def rule_and_seed(options: Namespace) -> tuple[Rule, int]:
    if options.jobs and options.scheduler is not None:
        raise TcaError("--jobs is for this machine and --scheduler for a cluster; choose one")
    open_options = OpenOptions(seed=options.seed)
    rule = open_options.resolver.recipe(options.rule).rule
    if rule.grid:
        raise TcaError(f"--rule: soups are run on the endless plane, so leave out the grid {rule.grid}")
    return rule, open_options.seed_or_random()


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
