"""A progress bar on stderr, for work that turns out to be long."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

from tca.experiment.simulation import Simulation
from tca.sim.errors import TcaError

QUIET_SECONDS = 0.7
WIDTH = 30


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    started, shown = monotonic(), False

    def show(share: float) -> None:
        nonlocal shown
        if sys.stderr.isatty() and (elapsed := monotonic() - started) > QUIET_SECONDS:
            shown, filled = True, int(WIDTH * min(share, 1))
            print(
                f"\r{label} {'━' * filled}{'·' * (WIDTH - filled)} {share:4.0%} {elapsed:.0f} s",
                end="",
                file=sys.stderr,
                flush=True,
            )

    try:
        yield show
    finally:
        print("\r\x1b[K" * shown, end="", file=sys.stderr, flush=True)


def advance(simulation: Simulation, steps: int) -> None:
    """Step in slices, so that Ctrl-C is heard."""
    world = simulation.world
    if steps and world.recipe.rule.fault:
        raise TcaError(world.recipe.rule.fault)
    with progress_bar("Running") as show:
        done = 0
        while done < steps:
            done += simulation.advance(steps - done, 0.1)
            show((done + world.steps_under_way) / steps)
