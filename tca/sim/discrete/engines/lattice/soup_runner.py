"""Runs soups under lattice rules. When the population has begun to repeat, the soup has probably settled.

A *beat* is a number of generations that the commonest periods divide. A *window* is here a run of generations, a whole
number of beats long, over which the soup is watched to prove that it has settled.
"""

import math
from collections.abc import Callable

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.engine import PopulationLog
from tca.sim.discrete.engines.lattice.engine import Lattice, nonzero_cells
from tca.sim.discrete.engines.lattice.step import CompiledStep
from tca.sim.discrete.engines.soup_runner import Envelope, SoupRunner
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.pattern.builders import unique_rows
from tca.sim.geometry.grid import PLANE, Grid

MIN_BEATS_BEFORE_LOOKING = 8
"""The beats of populations that are gathered before the first look for a period in them."""
MAX_WINDOW_DIVISOR = 8
"""A window is at most one beat longer than the generations so far divided by this, so that proofs stay cheap."""
PATIENCE_GENERATIONS = 1500
"""The age from which a window is offered even if the population shows no period.

Oscillators of several periods give the population their least common multiple, which may be too long to be seen.
"""


class LatticeSoupRunner(SoupRunner):
    """The soup runner for rules that run on a `Lattice`."""

    def __init__(
        self,
        step: CompiledStep,
        cells: Pattern,
        beat: int,
        megabytes: int,
        pause: Callable[[], object],
        find_period: Callable[[Array], int | None],
    ) -> None:
        """Start from `cells`, which must have as many dimensions as the rule.

        `pause` is called between slices of work, and may raise to stop it. `find_period` is given the population of
        every generation so far, and returns the period with which they now repeat or grow, if there is one.
        """
        self._step = step
        self._endless_grid = Grid(PLANE, (0,) * cells.ndim)
        self._beat = beat
        self._megabytes = megabytes
        self._pause = pause
        self._find_period = find_period
        self._start_from(cells)

    def _start_from(self, cells: Pattern) -> None:
        self._lattice = Lattice(self._step, self._endless_grid, cells, is_quiet=True, megabytes=self._megabytes)
        self._population_batches = [np.array([cells.population])]
        self.generation = 0

    @property
    def population(self) -> int:
        return int(self._population_batches[-1][-1])

    def fill(self, cells: Array) -> None:
        self._start_from(Pattern.of(cells))

    def _advance_at_most(self, steps: int) -> None:
        """Do one slice of work toward so many steps, and note the population after each step that was taken."""
        self._pause()
        log = PopulationLog(np.empty(steps, np.int64))
        taken = self._lattice.advance(self.generation, steps, log)
        self._population_batches.append(log.populations[:taken])
        self.generation += taken

    def run(self, earliest: int, latest: int, max_cells: float = math.inf) -> int:
        while self.generation < latest:
            # Looking for a period is costly, so the soup doubles its age between looks.
            next_look = min(latest, max(earliest, 2 * self.generation, MIN_BEATS_BEFORE_LOOKING * self._beat))
            next_look = math.ceil(next_look / self._beat) * self._beat
            while self.generation < next_look:
                self._advance_at_most(next_look - self.generation)
                if self.population > max_cells:
                    return 0
            if self.generation >= earliest:
                window = self._window_to_try()
                if window:
                    return window
        return 0

    def _window_to_try(self) -> int:
        """Return a whole number of beats that covers the period of the populations, or 0 if it is too soon to try."""
        max_beats = 1 + self.generation // MAX_WINDOW_DIVISOR // self._beat
        period = self._find_period(np.concatenate(self._population_batches))
        if period:
            return self._beat * min(max_beats, math.ceil(period / self._beat))
        if self.generation >= PATIENCE_GENERATIONS:
            return self._beat * max_beats
        return 0

    def watch_window(self, window: int) -> Envelope:
        corners, blocks = self._lattice.blocks()
        first_places, first_states = nonzero_cells(corners, blocks)
        place_lists = [first_places]
        ever_alive = blocks.copy()
        for _ in range(window):
            new_corners, blocks = self._lattice.blocks()
            if new_corners.tobytes() != corners.tobytes():  # The chunks have changed, so their cells no longer line up.
                place_lists.append(nonzero_cells(corners, ever_alive)[0])
                corners = new_corners
                ever_alive = blocks.copy()
            ever_alive |= blocks
            self._advance_at_most(1)
        place_lists.append(nonzero_cells(corners, ever_alive)[0])
        places, place_numbers = unique_rows(np.concatenate(place_lists))
        states = np.zeros(len(places), np.uint8)
        states[place_numbers[: len(first_states)]] = first_states
        return Envelope(window, places, states)
