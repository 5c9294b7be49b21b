"""A grid as another program saved it."""

from dataclasses import dataclass

from tca.sim.arrays import Array
from tca.sim.rule import Rule


@dataclass(frozen=True, eq=False)
class SavedGrid:
    ndim: int
    present: Array
    """Indexed [variable, y, x]."""
    previous: Array
    diversity: Array | None = None
    time: float = 0

    def suits(self, rule: Rule) -> bool:
        return rule.ndim == self.ndim and rule.discrete == (self.present.dtype.kind != "f")
