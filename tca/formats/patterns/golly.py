"""Warns of a saved pattern that Golly will not open as it is, though the file's format allows it."""

from tca.sim.discrete.decisions import TreeRule
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.notations.alternating import Alternating
from tca.sim.notations.lifelike import LifeRule
from tca.sim.notations.mcell.parts import PartedRule
from tca.sim.notations.ranged import RangedRule

MAX_RLE_COORDINATE = 2**31 - 1
"""The farthest from the origin that Golly can place a cell of an RLE file."""
MAX_MACROCELL_COORDINATE = 2**58 - 1
"""The farthest from the origin that a cell of a macrocell file can be, if Golly is to leave it in its place."""


def golly_warning(pattern: SavedPattern, rule: CellRule, extension: str) -> str:
    """Say why Golly will not open this pattern as it was saved, or return "" if there is nothing to warn of."""
    if pattern.cells.ndim != 2:
        return ""
    if isinstance(rule, PartedRule):
        return "Golly cannot run this family of MCell's rules"
    if isinstance(rule, Alternating) or _has_hexagonal_letters(rule):
        return "Golly cannot run this rule, though LifeViewer can"
    if isinstance(rule, TreeRule) and rule.is_written_into_patterns and extension != ".rle":
        return "Golly needs the .rule file too; use .rle to give it both in one file"
    if isinstance(rule, RangedRule):
        if rule.grid and min(rule.grid.size) < 2 * rule.reach:
            return f"Golly will change the grid, since it needs {2 * rule.reach} cells or more along each side"
        if extension == ".mc":
            return "Golly cannot load Larger than Life from .mc; use .rle for it"
    farthest = max(abs(edge) for span in pattern.cells.bounds.spans for edge in span)
    if extension == ".rle" and farthest > MAX_RLE_COORDINATE:
        return "Golly cannot place RLE past 2^31 cells from the origin; use .mc for it"
    if extension == ".mc" and farthest > MAX_MACROCELL_COORDINATE:
        return "Golly will move this pattern, which lies too far out"
    return ""


def _has_hexagonal_letters(rule: CellRule) -> bool:
    """Tell whether a rule is spelled with o, m and p, as B2o/S2m34H is."""
    return isinstance(rule, LifeRule) and rule.style == "counts" and bool(rule.shape) and rule.has_letters
