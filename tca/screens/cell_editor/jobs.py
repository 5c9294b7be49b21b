"""Runs the cell editor's slow work on another thread, without letting later input overtake it."""

from collections.abc import Callable
from typing import Any, TypeVar

from tca.experiment.simulation import Simulation
from tca.screens.context import Context

T = TypeVar("T")


class Jobs:
    """The work that the editor is waiting for, and the keys and clicks that have arrived meanwhile.

    Even toggling a cell must read the world, which only the runner's threads may do. A fast typist's next key
    depends on the result, so it is deferred, and is then replayed in order.
    """

    def __init__(self, lab: Context) -> None:
        self._lab = lab
        self._unfinished_count = 0
        self._deferred_inputs: list[Callable[[], object]] = []

    @property
    def is_busy(self) -> bool:
        return self._unfinished_count > 0

    def defer(self, handle_input: Callable[[], object]) -> None:
        """Put off a key or a click until every job has finished."""
        self._deferred_inputs.append(handle_input)

    def run(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """Do `work` on another thread, and then give its result to `then` on this one."""
        self._unfinished_count += 1
        # `always` is called before `then`. So it uses `call_later`, to make the deferred input wait for `then` too.
        self._lab.in_background(work, then, always=lambda: self._lab.app.call_later(self._finish_job))

    def read_world(self, reader: Callable[[Any], T], then: Callable[[T], object]) -> None:
        """Give the focused pane's world to `reader` once every edit has been applied, and its result to `then`."""

        def catch_up_and_read(simulation: Simulation) -> T:
            simulation.catch_up()
            return reader(simulation.world)

        (future,) = self._lab.runner.read([(self._lab.experiment.focused, catch_up_and_read)])
        self.run(future.result, then)

    def _finish_job(self) -> None:
        self._unfinished_count -= 1
        if self.is_busy:
            return
        inputs = self._deferred_inputs
        self._deferred_inputs = []
        for handle_input in inputs:  # If one starts another job, the rest defer themselves again.
            handle_input()
