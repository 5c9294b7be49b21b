"""The interface behind which every kind of automaton runs."""

import copy
from abc import ABC, abstractmethod
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from tca.sim.arrays import Array, Random
from tca.sim.errors import TcaError

if TYPE_CHECKING:
    from tca.sim.recipe import Recipe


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


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def clipped(self, other: "Box") -> "Box":
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Box(x, y, max(0, right - x), max(0, bottom - y))


class World(ABC):
    """A recipe's running state. Only one thread at a time may use it."""

    recipe: "Recipe"
    generation: int = 0
    states: int = 0
    """How many states a cell has; 0 if its value is continuous."""
    memory: int = 1
    """How many generations a one-dimensional world can show."""

    is_endless: bool = False
    """Whether a view may wander past the extent."""
    clocks: Array = np.zeros(0)
    """One for each generator."""
    _batch = 1

    @abstractmethod
    def step(self, steps: int = 1) -> None: ...

    def advance(self, steps: int, seconds: float) -> int:
        """Take up to `steps`, for about `seconds`, and return how many were taken."""
        left, now = steps, monotonic()
        deadline = now + seconds
        while left and now <= deadline:
            batch = min(left, self._batch)
            self.step(batch)
            left, started, now = left - batch, now, monotonic()
            if now - started > seconds:
                self._batch = max(1, self._batch // 2)
            elif batch == self._batch and now - started < seconds / 2:
                self._batch *= 2
        return steps - left

    @property
    def steps_under_way(self) -> float:
        """How far it has got with a long jump that does not yet show in `generation`."""
        return 0

    @property
    def occupied(self) -> Box:
        """Where its cells are now."""
        return self.extent

    @property
    @abstractmethod
    def extent(self) -> Box:
        """What a view should frame."""

    @abstractmethod
    def window(self, box: Box, quantity: int = 0) -> Array:
        """The cells in `box`, indexed [y, x]. In one dimension y is time: 0 is now, -1 a step ago."""

    @abstractmethod
    def cells(self) -> Array:
        """The first quantity of every cell, with x as the last axis."""

    @abstractmethod
    def statistics(self) -> dict[str, Any]:
        """`size`, and either `population` or `min`, `max` and `mean`."""

    @abstractmethod
    def touch(self, x: int, y: int, up: bool = True) -> None:
        """Disturb the cells at a place."""

    def draw(self, x: int, y: int, state: int) -> None:
        """Put a state in a cell. Where cells are continuous, 0 presses down and the rest lift."""
        self.touch(x, y, state > 0)

    def span(self, quantity: int, stretched: bool) -> tuple[float, float]:
        """The values for a palette to cover: all that are allowed or, `stretched`, those in use."""
        return 0, self.states - 1

    def retune(self, recipe: "Recipe", may_cut: bool = False) -> None:
        """Carry on from the present cells under a recipe that starts alike. Only with `may_cut` can any be lost."""
        self.recipe = recipe

    def smooth(self) -> None:  # noqa: B027
        """Blur the cells, if they are continuous."""

    def reverse(self) -> None:  # noqa: B027
        """Swap the present and the past, if the rule is `reversible`."""

    def synchronize(self) -> None:
        self.clocks = np.zeros_like(self.clocks)

    def ding(self, rng: Random) -> None:
        """Touch a random place."""
        x, y, width, height = self.extent
        across, down = rng.random(2)
        self.touch(x + int(across * width), y + int(down * height), up=bool(rng.integers(2)))

    def state(self) -> dict[str, Any]:
        """Its numbers and arrays, by name. The arrays are its own, not copies."""
        return {"generation": self.generation}

    def restore(self, saved: dict[str, Any]) -> None:
        """Take up a `state` that has been through a file."""
        for name, own in self.state().items():
            value = saved.get(name)
            if name == "clocks" and isinstance(value, np.ndarray) and value.ndim == 1:
                value = np.pad(value, (0, len(own)))[: len(own)]  # Generators may have come or gone since.
            if isinstance(own, np.ndarray):
                if not isinstance(value, np.ndarray) or (value.shape, value.dtype) != (own.shape, own.dtype):
                    raise TcaError(f"the saved cells ({name}) do not fit {self.recipe.rule.name}")
                if not np.isfinite(value).all() or (own.dtype == np.uint8 and value.max(initial=0) >= self.states):
                    raise TcaError(f"the saved cells ({name}) are out of range")
                own[...] = value
            elif type(value) is type(own) and 0 <= value < 2**62:  # type: ignore[operator]
                setattr(self, name, value)
            else:
                raise TcaError(f"the saved {name} is damaged")

    def copy(self) -> Self:
        twin = copy.copy(self)
        vars(twin).update({name: array.copy() for name, array in self._arrays.items()})
        return twin

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self._arrays.values())

    @property
    def _arrays(self) -> dict[str, Array]:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}


def describe(world: World) -> dict[str, Any]:
    rule = world.recipe.rule
    return {"rule": rule.name, "ndim": rule.ndim, "generation": world.generation, **world.statistics()}
