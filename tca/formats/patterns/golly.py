"""What Golly cannot read, though the format allows it."""

from tca.sim.discrete.decisions import TreeRule
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.notations.alternating import Alternating
from tca.sim.notations.lifelike import LifeRule
from tca.sim.notations.mcell.parts import PartedRule
from tca.sim.notations.ranged import RangedRule


def beyond_golly(pattern: SavedPattern, rule: CellRule, extension: str) -> str:
    """Why Golly will not open this file as it was saved, if it will not."""
    if pattern.cells.ndim != 2:
        return ""
    if isinstance(rule, PartedRule):
        return "Golly cannot run this family of MCell's rules"
    if isinstance(rule, Alternating) or (
        isinstance(rule, LifeRule) and rule.style == "counts" and rule.shape and rule.has_letters
    ):
        return "Golly cannot run this rule, though LifeViewer can"
    if isinstance(rule, TreeRule) and rule.is_carried and extension != ".rle":
        return "Golly needs the .rule file too; use .rle to give it both in one file"
    if isinstance(rule, RangedRule) and rule.grid and min(rule.grid.size) < 2 * rule.reach:
        return f"Golly will change the grid, since it needs {2 * rule.reach} cells or more along each side"
    farthest = max(abs(edge) for span in pattern.cells.bounds.spans for edge in span)
    if extension == ".mc" and isinstance(rule, RangedRule):
        return "Golly cannot load Larger than Life from .mc; use .rle for it"
    if extension == ".rle" and farthest >= 2**31:
        return "Golly cannot place RLE past 2^31 cells from the origin; use .mc for it"
    return "Golly will move this pattern, which lies too far out" if extension == ".mc" and farthest >= 2**58 else ""
