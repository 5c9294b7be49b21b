"""One number for each generation: the population, or the mean of a continuous world."""

from collections.abc import Iterator
from time import monotonic

from tca.experiment.history import History
from tca.experiment.simulation import Simulation
from tca.sim.discrete.world import PatternWorld
from tca.sim.protocols import Discrete
from tca.sim.rule import Rule
from tca.sim.world import World

MOST_POINTS = 256


def measure_of(rule: Rule) -> str:
    return "population" if rule.makes(Discrete) else "mean"


def _measured(world: World, quantity: int = 0) -> float:
    if quantity:
        return float(world.cells_of(quantity).mean(dtype=float))
    return world.population if isinstance(world, PatternWorld) else world.statistics()[measure_of(world.recipe.rule)]


def series_ahead(simulation: Simulation, steps: int, quantity: int = 0) -> Iterator[list[float]]:
    """The present number and that after each step, some at a time. It steps the simulation."""
    end = simulation.generation + steps
    world = simulation.world
    yield [_measured(world, quantity)]
    while left := end - simulation.generation:
        # A pattern counts as it goes. The last step before an edit is left to the simulation, which makes the edit.
        if isinstance(world, PatternWorld) and (free := simulation.steps_before_edit(left) - 1):
            yield world.populations(free).tolist()
        else:
            simulation.step()
            yield [_measured(world, quantity)]


class Graph:
    """The series of a whole history, worked out again from its start, a little at a time."""

    def __init__(self, history: History) -> None:
        self._start = history.start
        self._events = history.events
        self._simulation: Simulation | None = None
        self.points: list[tuple[int, float]] = []

    def is_of(self, history: History) -> bool:
        return history.start is self._start and history.events == self._events

    def extend(self, end: int, seconds: float) -> None:
        """Toward a generation, for about `seconds`. The further that is, the further apart the points are."""
        simulation = self._simulation = self._simulation or Simulation(History.of(self._start, self._events))
        first = self._start.first_generation
        deadline = monotonic() + seconds
        stride = 1 << ((end - first) // MOST_POINTS).bit_length()
        points = [point for point in self.points if (point[0] - first) % stride == 0] or [
            (first, _measured(simulation.world))
        ]
        while simulation.generation < end and monotonic() < deadline:
            stop = min(end, simulation.generation + stride - (simulation.generation - first) % stride)
            simulation.advance(stop - simulation.generation, seconds)
            if simulation.generation == stop:
                points.append((stop, _measured(simulation.world)))
        is_done = simulation.generation == end != points[-1][0]
        self.points = [*points, (end, _measured(simulation.world))] if is_done else points
