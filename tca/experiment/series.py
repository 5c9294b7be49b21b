"""One number for each generation: the population of a discrete world, or the mean of a continuous one."""

from collections.abc import Iterator
from time import monotonic

from tca.experiment.history import History
from tca.experiment.simulation import Simulation
from tca.sim.discrete.world import PatternWorld
from tca.sim.protocols import Discrete
from tca.sim.rule import Rule
from tca.sim.world import World

MAX_GRAPH_POINTS = 256
"""A graph has between half this many points and this many, which is about the width of a terminal."""


def statistic_name(rule: Rule) -> str:
    """Name the statistic that is graphed for a rule."""
    return "population" if rule.makes(Discrete) else "mean"


def _measure(world: World, quantity: int = 0) -> float:
    if quantity:
        return float(world.cells_of(quantity).mean(dtype=float))
    if isinstance(world, PatternWorld):
        return world.population
    value: float = world.statistics()[statistic_name(world.recipe.rule)]
    return value


def step_and_measure(simulation: Simulation, steps: int, quantity: int = 0) -> Iterator[list[float]]:
    """Step a simulation, and yield its present number and the number after each step, several at a time."""
    end = simulation.generation + steps
    world = simulation.world
    yield [_measure(world, quantity)]
    while steps_left := end - simulation.generation:
        # A pattern's world can take many steps in one call, and give the population after each. That bypasses the
        # simulation, so the last step before an edit is left to `simulation.step`, which also makes the edit.
        unbroken_steps = simulation.steps_before_edit(steps_left) - 1
        if isinstance(world, PatternWorld) and unbroken_steps:
            yield world.step_with_populations(unbroken_steps).tolist()
        else:
            simulation.step()
            yield [_measure(world, quantity)]


class Graph:
    """The series of a whole history, worked out again from its start, a little at a time."""

    def __init__(self, history: History) -> None:
        self.points: list[tuple[int, float]] = []
        """The generations that have been measured so far, each with its number."""
        self._start = history.start
        self._events = history.events
        self._simulation: Simulation | None = None

    def is_of(self, history: History) -> bool:
        """Say whether this graph still holds for a history, which it does until the start or the edits change."""
        return history.start is self._start and history.events == self._events

    def extend(self, end: int, seconds: float) -> None:
        """Work toward a generation for about so many seconds. The further it is, the further apart the points are."""
        if self._simulation is None:
            self._simulation = Simulation(History.of(self._start, self._events))
        simulation = self._simulation
        deadline = monotonic() + seconds
        first = self._start.first_generation
        # The spacing is a power of two, so that when it widens, the points that it needs are among the old ones.
        spacing = 2 ** ((end - first) // MAX_GRAPH_POINTS).bit_length()
        points = [(generation, value) for generation, value in self.points if (generation - first) % spacing == 0]
        if not points:
            points.append((first, _measure(simulation.world)))
        while simulation.generation < end and monotonic() < deadline:
            steps_to_next_point = spacing - (simulation.generation - first) % spacing
            stop = min(end, simulation.generation + steps_to_next_point)
            simulation.advance(stop - simulation.generation, seconds)
            if simulation.generation == stop:
                points.append((stop, _measure(simulation.world)))
        last_measured, _ = points[-1]
        if simulation.generation == end and last_measured != end:
            points.append((end, _measure(simulation.world)))
        self.points = points
