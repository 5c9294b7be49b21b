"""Reads the .mcl files of Mirek Wójtowicz's MCell.

    #MCell 4.20
    #GAME Generations
    #RULE 345/2/4
    #BOARD 100x100
    #WRAP 1
    #D A comment
    #L 2A$2B$2C

#GAME is the family of rules, #BOARD is the size of the grid, and the #L lines hold run-length encoded cells. Golly
reads three of the families too, and for those tca places the cells as Golly does. A #GOLLY line gives the rule in
Golly's spelling, whatever the family. In those three families, the first of #GOLLY and #RULE is the one that counts.

If tca cannot run the rule, the cells get a *stand-in*: a rule that shows them, and whose `fault` says what is wrong.
"""

import re
from dataclasses import replace

import numpy as np

from tca.errors import TcaError, errors_located_at, excerpt
from tca.formats.document import Document
from tca.formats.patterns.common import make_document, no_cells_error
from tca.formats.patterns.runs import RunText
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.pattern.tree import Tree
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.spelled_rule import SpelledRule
from tca.sim.geometry.grid import PLANE, TORUS, Grid
from tca.sim.geometry.region import Region
from tca.sim.notations import LIFE, parse_in_notation
from tca.sim.notations.mcell.margolus import even_sides
from tca.sim.notations.mcell.tables import RulesTable
from tca.sim.notations.mcell.weighted import MAX_WEIGHT, WeightedLife
from tca.sim.recipe import Recipe
from tca.sim.resolver import NO_RULE, Resolver
from tca.sim.saved import SavedGrid
from tca.sim.stand_in import CellStandIn
from tca.sim.world import Size

GOLLY_FAMILIES = ("life", "generations", "larger than life")
NOTATION_OF_FAMILY = {
    "1-d binary": "mcell.lines",
    "1-d totalistic": "mcell.lines",
    "cyclic ca": "mcell.cyclic",
    "general binary": "mcell.tables",
    "margolus": "mcell.margolus",
    "neumann binary": "mcell.tables",
    "rules table": "mcell.tables",
    "vote for life": "golly",
    "weighted generations": "mcell.weighted",
    "weighted life": "mcell.weighted",
}
"""The module in `sim/notations/` that reads the rules of each family that only MCell has."""
MARGIN_CELLS = 80
"""The space that is left on each side of a pattern whose file names no board."""
MAX_1D_BOARD_CELLS = 2**24
BOARD_SIZE = re.compile(r"\s*(?P<width>\d{1,10})\s*x\s*(?P<height>\d{1,10})", re.IGNORECASE)
ACTIVE_DIVERSITY = re.compile(r"#(\w+),ACT=1")
DIVERSITIES = {"NOISE": "noise", "BHOLE": "a black hole", "SNOVA": "a supernova", "STRIN": "a stream of cells"}
"""The disturbances that a #DIV line can have MCell add to a running world. tca only warns of them."""


class McellFile:
    """The lines of an .mcl file, sorted by their keys."""

    def __init__(self, text: str) -> None:
        self.values: dict[str, str] = {}
        """The first value of each key, such as "#GAME". A #RULE may run over several lines, which are joined."""
        self.locations: dict[str, str] = {}
        """The first line with each key, as in "line 3"."""
        self.comments: list[str] = []
        cell_lines = []
        active_diversities: set[str] = set()
        previous_key = ""
        for line_number, line in enumerate(map(str.strip, text.split("\n")), 1):
            key, value = _split_line(line, line_number, previous_key)
            previous_key = key or previous_key
            cell_lines.append(value if key == "#L" else "")  # The empty lines keep the line numbers right in errors.
            if key == "#D":
                self.comments.append(value)
            elif key == "#DIV":
                active_diversities.update(ACTIVE_DIVERSITY.findall(value.upper()))
            if key == "#RULE":
                self.values[key] = self.values.get(key, "") + value.strip()
            else:
                self.values.setdefault(key, value)
            self.locations.setdefault(key, f"line {line_number}")
        if not any(cell_lines):
            raise no_cells_error(text)
        self.runs = RunText("\n".join(cell_lines), first_prefix="a")
        self.caveat = _warn_of_diversities(active_diversities)

    def pattern_with(self, cells: Tree) -> SavedPattern:
        return SavedPattern(Pattern.of_tree(cells), comments=tuple(self.comments), caveat=self.caveat)

    def board_size(self) -> tuple[int, int] | None:
        if "#BOARD" not in self.values:
            return None
        size = BOARD_SIZE.fullmatch(self.values["#BOARD"])
        if not size:
            raise TcaError(f"{self.locations['#BOARD']}: a board is given as 100x100")
        return int(size["width"]), int(size["height"])

    def wraps(self, default: bool) -> bool:
        if "#WRAP" not in self.values:
            return default
        return self.values["#WRAP"].strip() != "0"


def _split_line(line: str, line_number: int, previous_key: str) -> tuple[str, str]:
    """Return a line's key, in capitals, and its value."""
    if line and not line.startswith("#"):
        if previous_key == "#D":  # A comment may run on without its key.
            return "#D", line
        raise TcaError(f"line {line_number}: {excerpt(line)} does not begin with #, as every line of MCell does")
    key, _, value = line.partition(" ")
    return key.upper(), value


def _warn_of_diversities(active: set[str]) -> str:
    if "SYSTEM" not in active:  # That is the switch for them all.
        return ""
    ignored = " and ".join(description for name, description in DIVERSITIES.items() if name in active)
    return f"tca ignores this file's diversities: MCell would add {ignored} as it runs" if ignored else ""


def read(text: str, resolver: Resolver) -> Document:
    file = McellFile(text)
    family = file.values.get("#GAME", "life").strip().lower()
    if "#GOLLY" in file.values or family in GOLLY_FAMILIES:
        return _read_as_golly_does(file, family, resolver)
    if family in NOTATION_OF_FAMILY:
        return _read_as_mcell_does(file, family)
    fault = f"{file.locations['#GAME']}: tca cannot run MCell's family {excerpt(file.values['#GAME'])}"
    stand_in = CellStandIn(text=NO_RULE, fault=fault)
    return make_document("MCell", file.pattern_with(file.runs.build_tree(stand_in)), stand_in)


def _read_as_golly_does(file: McellFile, family: str, resolver: Resolver) -> Document:
    rule_keys = ("#GOLLY", "#RULE") if family in GOLLY_FAMILIES else ("#GOLLY",)
    first_rule_key = next((key for key in file.values if key in rule_keys), None)
    rule_text = file.values[first_rule_key].strip() if first_rule_key else LIFE
    rule_location = file.locations[first_rule_key] if first_rule_key else ""
    board_size = file.board_size()
    if board_size and ":" not in rule_text:
        grid_kind = TORUS if file.wraps(default=False) else PLANE
        rule_text += f":{grid_kind}{board_size[0]},{board_size[1]}"
    rule = resolver.pattern_rule(rule_text, rule_location)
    cells = file.runs.build_tree(rule)
    if rule.grid and cells.population:
        margins = (np.add(rule.grid.size, 1) - cells.bounds.size) // 2
        corner = Region.centred(rule.grid.size).origin + margins
        cells = cells.moved(tuple(corner.tolist()))
    return make_document("MCell", file.pattern_with(cells), rule)


def _read_as_mcell_does(file: McellFile, family: str) -> Document:
    """Centre the cells on the file's board, which is enlarged if they do not fit."""
    rule = _parse_rule_or_stand_in(file, family)
    # MCell lets cells have states that the rule lacks. They act as its last state does. The stand-in serves only to
    # have the cells decoded in 2D, even if the real rule is 1D.
    cells = file.runs.build_tree(CellStandIn(text=""), max_state=rule.states - 1)
    extent = np.maximum([end for _, end in cells.bounds.spans], 1)
    board = np.maximum(file.board_size() or extent + 2 * MARGIN_CELLS, extent)
    left, top = ((board - extent) // 2).tolist()
    wraps = file.wraps(default=True) or family == "margolus"
    if not isinstance(rule, CellRule):
        return _one_row_document(file, rule, cells, Size(*board.tolist()), left, wraps)
    sides = tuple(board.tolist())
    grid = Grid(TORUS if wraps else PLANE, even_sides(sides) if family == "margolus" else sides)
    cells = cells.moved(Region.centred(grid.size).origin).moved((left, top))
    return make_document("MCell", file.pattern_with(cells), rule.with_grid(grid))


def _one_row_document(file: McellFile, rule: SpelledRule, cells: Tree, board: Size, left: int, wraps: bool) -> Document:
    """Start a 1D rule from the top row of the cells, `left` cells in from the edge of the board."""
    with errors_located_at(file.locations.get("#BOARD", "its board")):
        size = board.within(MAX_1D_BOARD_CELLS)
    row = cells.cells(Region((-left, 0), (size.width, 1)))[None]
    origin = SavedGrid(1, row, row, comments=tuple(file.comments), caveat=file.caveat)
    recipe = Recipe.of(rule, edge="wrap" if wraps else "zero")
    return Document("MCell", (replace(recipe, size=size, origin=origin),))


def _parse_rule_or_stand_in(file: McellFile, family: str) -> SpelledRule:
    if "#RULE" not in file.values:
        raise TcaError(f"{file.locations['#GAME']}: this family needs a #RULE, and the file has none")
    rule_text = file.values["#RULE"]
    if family == "vote for life":
        rule_text = f"Vote{rule_text}"
    try:
        return _apply_mcell_quirks(parse_in_notation(NOTATION_OF_FAMILY[family], rule_text))
    except TcaError as error:
        return CellStandIn.of(rule_text, 2, file.locations["#RULE"], error)


def _apply_mcell_quirks(rule: SpelledRule) -> SpelledRule:
    """Change a rule to what MCell really runs.

    Under these two families MCell never fills empty space, and in Weighted Life it ignores the heaviest totals.
    """
    if isinstance(rule, RulesTable):
        return replace(rule, results=(0, *rule.results[1:]))
    if isinstance(rule, WeightedLife):
        heeded_totals = frozenset(range(MAX_WEIGHT + 1))
        return replace(rule, survivals=rule.survivals & heeded_totals, births=(rule.births & heeded_totals) - {0})
    return rule
