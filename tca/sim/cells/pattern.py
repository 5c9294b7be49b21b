"""Discrete cells from a file, and what the file says about them."""

from dataclasses import dataclass

from tca.sim.cells.tree import Tree
from tca.sim.rule import Rule


@dataclass(frozen=True, eq=False)
class Pattern:
    tree: Tree
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()

    def suits(self, rule: Rule) -> bool:
        return rule.runs_patterns and max(self.tree.bounds.size[rule.ndim :], default=0) <= 1
