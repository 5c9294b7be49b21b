"""Cells that come from a file rather than from a start."""

from dataclasses import dataclass
from typing import Any

from tca.sim.arrays import Array
from tca.sim.rule import Rule


@dataclass(frozen=True, eq=False)
class SavedGrid:
    """A grid as another program saved it."""

    ndim: int
    present: Array
    """Indexed [variable, y, x]."""
    previous: Array
    diversity: Array | None = None
    time: float = 0
    generation: int = 0

    def suits(self, rule: Rule) -> bool:
        return rule.ndim == self.ndim and rule.discrete == (self.present.dtype.kind != "f")


@dataclass(frozen=True, eq=False)
class SavedState:
    """All that a world of tca's own knew, so that it can carry on bit for bit."""

    rule: Rule
    state: dict[str, Any]

    @property
    def generation(self) -> int:
        return int(self.state["generation"])

    def suits(self, rule: Rule) -> bool:
        return type(rule) is type(self.rule) and rule.ndim == self.rule.ndim
