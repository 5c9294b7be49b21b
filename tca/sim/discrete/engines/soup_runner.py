"""The interface for running one soup after another, each until it seems to have settled.

A soup runner only guesses, cheaply, that a soup has settled. The proof is made from an `Envelope`, in
`tca/objects/settling`.
"""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

from tca.sim.arrays import Array


class Envelope(NamedTuple):
    """Every cell that is alive at some time in a *window*, which here is a run of generations.

    If the rule takes several different steps in turn, the window begins at the first of them.
    """

    window: int
    """The length of the window, in generations."""
    places: Array
    """A row of coordinates for each cell, counted from an origin that the soup runner chooses."""
    states: Array
    """The state of each cell at the start of the window, which is 0 for a cell that is born later."""


class SoupRunner(ABC):
    """An endless grid that is reused for one soup after another, and that notices when a soup starts to repeat.

    It looks for repetition once in each *beat*, a number of generations that the commonest periods divide.
    """

    generation: int
    """The generations since the grid was last filled."""

    @property
    @abstractmethod
    def population(self) -> int: ...

    @abstractmethod
    def fill(self, cells: Array) -> None:
        """Clear the grid, and start again at generation 0 from these cells."""

    @abstractmethod
    def run(self, earliest: int, latest: int, max_cells: float = math.inf) -> int:
        """Advance until the soup seems to repeat, or else to the first beat at or after generation `latest`.

        Repetition before generation `earliest` is ignored. A runner may give up once it has over `max_cells` cells.

        Returns the length of a window in which to try to prove that the soup has settled, or 0 if nothing repeats.
        """

    @abstractmethod
    def watch_window(self, window: int) -> Envelope:
        """Advance by `window` generations, and return the cells that were alive during them."""
