"""Worlds whose whole state is a few arrays, and the two forms in which files hold such a world's cells."""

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

MAX_SAVED_NUMBER = 2**62
"""A saved generation or time must be less than this, so that compiled code can count on from it in 64 bits."""


@dataclass(frozen=True, eq=False)
class SavedGrid(Origin):
    """A grid of cells from another program, from a picture or from an array."""

    ndim: int
    present: Array
    """The cells, indexed [channel, y, x]."""
    previous: Array
    """The cells a step earlier, which waves and reversible rules need."""
    diversity: Array | None = None
    """The fixed random factors by which cells differ from one another, in the program Capow's diverse rules."""
    time: float = 0
    generation: int = 0
    comments: tuple[str, ...] = ()
    caveat: str = ""
    is_under_the_start: bool = False
    has_own_size = True

    def suits(self, rule: Rule) -> bool:
        is_discrete = self.present.dtype.kind != "f"
        return rule.makes(ArrayWorld) and rule.ndim == self.ndim and rule.makes(Discrete) == is_discrete


@dataclass(frozen=True, eq=False)
class SavedState(Origin):
    """Everything that an `ArrayWorld` knew, so that it can carry on bit for bit."""

    rule: Rule
    state: dict[str, Any]
    has_own_size = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "generation", int(self.state["generation"]))

    def suits(self, rule: Rule) -> bool:
        return rule.world_type is self.rule.world_type


class ArrayWorld(World):
    """A world of a fixed size, which is wholly described by a few arrays and numbers."""

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """Return the world's arrays, not copied, and its numbers. Each number's key is the name of its attribute."""

    @abstractmethod
    def touch(self, x: int, y: int, up: bool) -> None:
        """Raise or lower the cells at a place."""

    def ding(self, rng: Random) -> None:
        box = self.extent
        across, down = rng.random(2)
        self.touch(box.x + int(across * box.width), box.y + int(down * box.height), up=bool(rng.integers(2)))

    def saved(self) -> SavedState:
        return SavedState(self.recipe.rule, self.state())

    def _restore(self, saved: dict[str, Any]) -> None:
        """Take up a `state` that has been through a file, and so may be damaged."""
        for name, present_value in self.state().items():
            saved_value = saved.get(name)
            if isinstance(present_value, np.ndarray):
                self._restore_array(name, present_value, saved_value)
            elif type(saved_value) is type(present_value) and 0 <= saved_value < MAX_SAVED_NUMBER:  # type: ignore[operator]
                setattr(self, name, saved_value)
            else:
                raise TcaError(f"the saved {name} is damaged")

    def _restore_array(self, name: str, array: Array, saved: object) -> None:
        if name == "clocks" and isinstance(saved, np.ndarray) and saved.ndim == 1:
            saved = np.pad(saved, (0, len(array)))[: len(array)]  # Generators may have come or gone since.
        if not isinstance(saved, np.ndarray) or saved.shape != array.shape or saved.dtype != array.dtype:
            raise TcaError(f"the saved cells ({name}) do not fit {self.recipe.rule.name}")
        has_unknown_state = array.dtype == np.uint8 and saved.max(initial=0) > self.limits()[1]
        if has_unknown_state or not np.isfinite(saved).all():
            raise TcaError(f"the saved cells ({name}) are out of range")
        array[...] = saved

    def _arrays(self) -> dict[str, Array]:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}

    def copy(self) -> Self:
        twin = copy.copy(self)
        for name, array in self._arrays().items():
            setattr(twin, name, array.copy())
        return twin

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self._arrays().values())
