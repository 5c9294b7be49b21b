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
    """A width and a height, in cells or in pixels."""

    width: int
    height: int

    @classmethod
    def of(cls, sides: str) -> "Size | None":
        """Convert the value of a `Sides` parameter, such as "200x100". An automatic size gives None."""
        if not sides:
            return None
        width, height = sides.split("x")
        return cls(int(width), int(height))

    def within(self, limit: int) -> "Size":
        """Return this size, or raise an error if it has more than `limit` cells."""
        if self.width * self.height > limit:
            raise TcaError(f"{self.width}x{self.height} is past this rule's limit of {limit:,} cells")
        return self


class World(ABC):
    """A running automaton: the cells of a recipe at some generation. Only one thread at a time may use it.

    Every world has all of these methods. The abilities that only some have are in `protocols.py`.
    """

    recipe: "Recipe"
    generation: int
    steps_under_way: float = 0
    """The steps of a long jump that have been worked out, but do not yet show in `generation`."""
    _batch = 1
    """The number of steps that `advance` takes between looks at the clock."""

    @abstractmethod
    def __init__(self, recipe: "Recipe") -> None:
        """Make the first cells from the recipe's seed, or take the given cells of its `origin` if it has one."""

    @abstractmethod
    def step(self, steps: int = 1) -> None:
        """Take exactly this many steps, however long that takes."""

    def advance(self, steps: int, seconds: float) -> int:
        """Take at most this many steps, stopping after about this many seconds. Return the number taken."""
        steps_left = steps
        now = monotonic()
        deadline = now + seconds
        while steps_left and now <= deadline:
            batch = min(steps_left, self._batch)
            self.step(batch)
            steps_left -= batch
            started = now
            now = monotonic()
            # Keep a batch between a half and the whole of the time allowed, so that the cost of a call is spread thin.
            if now - started > seconds:
                self._batch = max(1, self._batch // 2)
            elif batch == self._batch and now - started < seconds / 2:
                self._batch *= 2
        return steps - steps_left

    @property
    def is_endless(self) -> bool:
        """Whether space goes on past the `extent`."""
        return False

    @property
    @abstractmethod
    def extent(self) -> Region:
        """The box that a view should frame."""

    @abstractmethod
    def window(self, box: Region, quantity: int = 0) -> Array:
        """Return the cells in a box, indexed [y, x].

        A quantity is something that a view can show of each cell, such as a variable or its rate of change. Here and
        below, `quantity` is an index into the rule's `quantities`.
        """

    @abstractmethod
    def limits(self, quantity: int = 0) -> tuple[float, float]:
        """Return the lowest and the highest value that a palette should allow for."""

    def rounding_error(self, quantity: int = 0) -> float:
        """Return how far apart a quantity's values may be through rounding alone, or 0 if no further than usual."""
        return 0

    @abstractmethod
    def cells(self) -> Array:
        """Return a copy of the first quantity of every cell, with x as the last axis."""

    def cells_of(self, quantity: int) -> Array:
        """Return a copy of any one quantity of every cell, with x as the last axis."""
        return self.cells()

    @abstractmethod
    def statistics(self) -> dict[str, Any]:
        """Return the world's `size`, and either its `population` or its `min`, `max` and `mean`."""

    @abstractmethod
    def draw(self, x: int, y: int, state: int) -> None:
        """Put a state in a cell. Where cells are continuous, state 0 presses down and any other lifts."""

    @abstractmethod
    def ding(self, rng: Random) -> None:
        """Disturb a random place."""

    @abstractmethod
    def retune(self, recipe: "Recipe", may_cut: bool = False) -> None:
        """Carry on from the present cells under another recipe, for which `Recipe.starts_like` holds.

        Cells that lie outside the new recipe's grid are dropped if `may_cut` is set, and are an error otherwise.
        """

    @abstractmethod
    def saved(self) -> "Origin":
        """Return cells from which the same recipe carries on exactly. They may share the world's memory."""

    @abstractmethod
    def copy(self) -> Self:
        """Return a world that is the same now, and runs independently."""

    @property
    @abstractmethod
    def nbytes(self) -> int:
        """The memory that the cells take."""
