"""The limit on the time that identifying a world may take."""

from collections.abc import Callable
from time import monotonic

from tca.objects.pause import GivenUpError
from tca.sim.jit.kernels import Kernel
from tca.sim.world import World


class TimeLimit:
    """A limit in seconds, which also reports progress. Time that numba spends compiling does not count."""

    def __init__(self, world: World, seconds: float, progress: Callable[[int, float], object]) -> None:
        self.world = world
        """The world whose generation is reported."""
        self._seconds = seconds
        self._progress = progress
        self._started = _seconds_outside_compiler()

    def report(self) -> float:
        """Report progress, and return the share of the time that has gone. It is a `Pause` that ignores the limit."""
        share = (_seconds_outside_compiler() - self._started) / self._seconds
        self._progress(self.world.generation, min(1, share))
        return share

    def check(self) -> None:
        """Report progress, and raise `GivenUpError` if the time is up. It is the usual `Pause`."""
        if self.report() > 1:
            raise GivenUpError


def _seconds_outside_compiler() -> float:
    return monotonic() - Kernel.seconds_compiling
