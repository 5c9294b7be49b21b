"""Worlds whose whole state is a few arrays, and such cells from a file."""

import copy
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array, Random
from tca.sim.protocols import Discrete
from tca.sim.recipe import Origin
from tca.sim.rule import Rule
from tca.sim.world import World


@dataclass(frozen=True, eq=False)
class SavedGrid(Origin):
    """A grid as another program saved it."""

    ndim: int
    present: Array
    """Indexed [channel, y, x]."""
    previous: Array
    diversity: Array | None = None
    time: float = 0
    generation: int = 0
    comments: tuple[str, ...] = ()
    caveat: str = ""
    is_under_the_start: bool = False
    has_own_size = True

    def suits(self, rule: Rule) -> bool:
        is_discrete = self.present.dtype.kind != "f"
        return rule.makes(ArrayWorld) and (rule.ndim, rule.makes(Discrete)) == (self.ndim, is_discrete)


@dataclass(frozen=True, eq=False)
class SavedState(Origin):
    """All that an `ArrayWorld` knew, so that it can carry on bit for bit."""

    rule: Rule
    state: dict[str, Any]
    has_own_size = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "generation", int(self.state["generation"]))

    def suits(self, rule: Rule) -> bool:
        return rule.world_type is self.rule.world_type


class ArrayWorld(World):
    @abstractmethod
    def state(self) -> dict[str, Any]:
        """Its numbers, by the names of their attributes, and its arrays, which are its own and not copies."""

    @abstractmethod
    def touch(self, x: int, y: int, up: bool) -> None:
        """Raise or lower the cells at a place."""

    def ding(self, rng: Random) -> None:
        (x, y), (width, height) = self.extent
        across, down = rng.random(2)
        self.touch(x + int(across * width), y + int(down * height), up=bool(rng.integers(2)))

    def saved(self) -> SavedState:
        return SavedState(self.recipe.rule, self.state())

    def _restore(self, saved: dict[str, Any]) -> None:
        """Take up a `state` that has been through a file."""
        for name, own in self.state().items():
            value = saved.get(name)
            if name == "clocks" and isinstance(value, np.ndarray) and value.ndim == 1:
                value = np.pad(value, (0, len(own)))[: len(own)]  # Generators may have come or gone since.
            if isinstance(own, np.ndarray):
                if not isinstance(value, np.ndarray) or (value.shape, value.dtype) != (own.shape, own.dtype):
                    raise TcaError(f"the saved cells ({name}) do not fit {self.recipe.rule.name}")
                if not np.isfinite(value).all() or (own.dtype == np.uint8 and value.max(initial=0) > self.limits()[1]):
                    raise TcaError(f"the saved cells ({name}) are out of range")
                own[...] = value
            elif type(value) is type(own) and 0 <= value < 2**62:  # type: ignore[operator]
                setattr(self, name, value)
            else:
                raise TcaError(f"the saved {name} is damaged")

    def copy(self) -> Self:
        twin = copy.copy(self)
        vars(twin).update({name: value.copy() for name, value in vars(self).items() if isinstance(value, np.ndarray)})
        return twin

    @property
    def nbytes(self) -> int:
        return sum(value.nbytes for value in vars(self).values() if isinstance(value, np.ndarray))
