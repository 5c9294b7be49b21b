"""The interface behind which every kind of automaton runs."""

from abc import ABC, abstractmethod
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from tca.errors import TcaError
from tca.sim.arrays import Array, Random
from tca.sim.geometry.region import Region

if TYPE_CHECKING:
    from tca.sim.recipe import Origin, Recipe


class Size(NamedTuple):
    width: int
    height: int

    @classmethod
    def of(cls, sides: str) -> "Size | None":
        """From the value of a `Sides` parameter."""
        return cls(*map(int, sides.split("x"))) if sides else None

    def within(self, limit: int) -> "Size":
        if self.width * self.height > limit:
            raise TcaError(f"{self.width}x{self.height} is past this rule's limit of {limit:,} cells")
        return self


class World(ABC):
    """A recipe's running state. Only one thread at a time may use it.

    Every world does all of this. What only some can do is in `protocols.py`.
    """

    recipe: "Recipe"
    generation: int
    steps_under_way: float = 0
    """How far it has got with a long jump that does not yet show in `generation`."""
    _batch = 1

    @abstractmethod
    def __init__(self, recipe: "Recipe") -> None:
        """At its start, or with the cells of the recipe's origin."""

    @abstractmethod
    def step(self, steps: int = 1) -> None: ...

    def advance(self, steps: int, seconds: float) -> int:
        """Take up to `steps`, for about `seconds`, and return how many were taken."""
        left = steps
        now = monotonic()
        deadline = now + seconds
        while left and now <= deadline:
            batch = min(left, self._batch)
            self.step(batch)
            left = left - batch
            started = now
            now = monotonic()
            if now - started > seconds:
                self._batch = max(1, self._batch // 2)
            elif batch == self._batch and now - started < seconds / 2:
                self._batch *= 2
        return steps - left

    @property
    def is_endless(self) -> bool:
        """Whether a view may go past the extent."""
        return False

    @property
    @abstractmethod
    def extent(self) -> Region:
        """What a view should frame."""

    @abstractmethod
    def window(self, box: Region, quantity: int = 0) -> Array:
        """One of the rule's `quantities` for the cells in `box`, indexed [y, x]."""

    @abstractmethod
    def limits(self, quantity: int = 0) -> tuple[float, float]:
        """The lowest and the highest value that a palette should allow for."""

    def rounding_error(self, quantity: int = 0) -> float:
        """How far apart the values of a quantity may be through rounding alone, if that is more than usual."""
        return 0

    @abstractmethod
    def cells(self) -> Array:
        """A copy of the first quantity of every cell, with x as the last axis."""

    def cells_of(self, quantity: int) -> Array:
        """Like `cells`, for any of the rule's `quantities`."""
        return self.cells()

    @abstractmethod
    def statistics(self) -> dict[str, Any]:
        """`size`, and either `population` or `min`, `max` and `mean`."""

    @abstractmethod
    def draw(self, x: int, y: int, state: int) -> None:
        """Put a state in a cell. Where cells are continuous, 0 presses down and the rest lift."""

    @abstractmethod
    def ding(self, rng: Random) -> None:
        """Disturb a random place."""

    @abstractmethod
    def retune(self, recipe: "Recipe", may_cut: bool = False) -> None:
        """Carry on from the present cells under a recipe that starts alike. Only with `may_cut` can any be lost."""

    @abstractmethod
    def saved(self) -> "Origin":
        """Cells from which the same recipe carries on exactly. They may share the world's memory."""

    @abstractmethod
    def copy(self) -> Self: ...

    @property
    @abstractmethod
    def nbytes(self) -> int: ...
