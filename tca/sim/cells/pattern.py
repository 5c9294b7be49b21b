"""Discrete cells from a file, and what the file says about them."""

from dataclasses import dataclass

from tca.sim.cells.region import Region
from tca.sim.cells.tree import Tree
from tca.sim.rule import Rule


@dataclass(frozen=True, eq=False)
class Pattern:
    tree: Tree
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    frame: Region | None = None
    """What a saved camera counts its zoom and pan from, if that is not the box round the cells."""

    def suits(self, rule: Rule) -> bool:
        return rule.runs_patterns and max(self.tree.bounds.size[rule.ndim :], default=0) <= 1
