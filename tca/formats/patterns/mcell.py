"""Mirek Wójtowicz's MCell (.mcl)."""

import re
from dataclasses import replace

import numpy as np

from tca.errors import TcaError, excerpt, located
from tca.formats.document import Document
from tca.formats.patterns.common import document
from tca.formats.patterns.runs import Runs
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.pattern.tree import Tree
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.spelled_rule import SpelledRule
from tca.sim.geometry.grid import Grid
from tca.sim.geometry.region import Region
from tca.sim.notations import LIFE, parse_in
from tca.sim.notations.mcell.margolus import even_sides
from tca.sim.notations.mcell.tables import RulesTable
from tca.sim.notations.mcell.weighted import HEAVIEST, WeightedLife
from tca.sim.recipe import Recipe
from tca.sim.resolver import NO_RULE, Resolver
from tca.sim.saved import SavedGrid
from tca.sim.stand_in import CellStandIn
from tca.sim.world import Size

GOLLYS_GAMES = ("life", "generations", "larger than life")
"""Golly reads these too, and they are placed on the board as it places them."""
OWN_GAMES = {
    **dict.fromkeys(("1-d binary", "1-d totalistic"), "mcell.lines"),
    **dict.fromkeys(("general binary", "neumann binary", "rules table"), "mcell.tables"),
    **dict.fromkeys(("weighted generations", "weighted life"), "mcell.weighted"),
    "cyclic ca": "mcell.cyclic",
    "margolus": "mcell.margolus",
    "vote for life": "golly",
}
"""With the notation of each."""
MARGIN = 80
"""Round a pattern that names no board."""
DIVERSITIES = {"NOISE": "noise", "BHOLE": "a black hole", "SNOVA": "a supernova", "STRIN": "a stream of cells"}


class Fields:
    def __init__(self, text: str) -> None:
        self.values: dict[str, str] = {}
        self.places: dict[str, str] = {}
        self.comments = list[str]()
        cells = []
        active = set()
        last = ""
        for number, line in enumerate(map(str.strip, text.split("\n")), 1):
            key, rest = ("#D", line) if line[:1] not in "#" and last == "#D" else line.partition(" ")[::2]
            if line and not key.startswith("#"):
                raise TcaError(f"line {number}: {excerpt(line)} does not begin with #, as every line of MCell does")
            key = key.upper()
            last = key or last
            cells.append(rest if key == "#L" else "")
            self.comments += [rest] if key == "#D" else []
            active |= set(re.findall(r"#(\w+),ACT=1", rest.upper())) if key == "#DIV" else set()
            self.values[key] = self.values.get(key, "") + rest.strip() if key == "#RULE" else self.values.get(key, rest)
            self.places.setdefault(key, f"line {number}")
        if not any(cells):
            raise TcaError(f"line {len(text.rstrip().splitlines())}: the file ends before any cells")
        self.runs = Runs("\n".join(cells), first_prefix="a")
        ignored = " and ".join(about for name, about in DIVERSITIES.items() if {name, "SYSTEM"} <= active)
        self.caveat = ignored and f"tca ignores this file's diversities: MCell would add {ignored} as it runs"

    def pattern(self, tree: Tree) -> SavedPattern:
        return SavedPattern(Pattern.of_tree(tree), comments=tuple(self.comments), caveat=self.caveat)

    @property
    def board(self) -> tuple[int, int] | None:
        if "#BOARD" not in self.values:
            return None
        if not (board := re.fullmatch(r"(?i)\s*(\d{1,10})\s*x\s*(\d{1,10})", self.values["#BOARD"])):
            raise TcaError(f"{self.places['#BOARD']}: a board is given as 100x100")
        return int(board[1]), int(board[2])


def read(text: str, resolver: Resolver) -> Document:
    fields = Fields(text)
    game = fields.values.get("#GAME", "life").strip().lower()
    is_own = game in OWN_GAMES and "#GOLLY" not in fields.values
    if is_own and "#RULE" not in fields.values:
        raise TcaError(f"{fields.places['#GAME']}: this family needs a #RULE, and the file has none")
    return _own_game(fields, game) if is_own else _gollys_game(fields, game, resolver)


def _gollys_game(fields: Fields, game: str, resolver: Resolver) -> Document:
    keys = [key for key in fields.values if key == "#GOLLY" or (key == "#RULE" and game in GOLLYS_GAMES)]
    text, place = (fields.values[keys[0]].strip(), fields.places[keys[0]]) if keys else (LIFE, "")
    if not keys and game not in GOLLYS_GAMES:
        fault = f"{fields.places['#GAME']}: tca cannot run MCell's family {excerpt(fields.values['#GAME'])}"
        stand_in = CellStandIn(text=NO_RULE, fault=fault)
        return document("MCell", fields.pattern(fields.runs.tree(stand_in)), stand_in)
    if (board := fields.board) and ":" not in text:
        text += f":{'P' if fields.values.get('#WRAP', '0').strip() == '0' else 'T'}{board[0]},{board[1]}"
    rule = resolver.pattern_rule(text, place)
    tree = fields.runs.tree(rule)
    if rule.grid and tree.population:
        corner = Region.centred(rule.grid.size).origin + (np.add(rule.grid.size, 1) - tree.bounds.size) // 2
        tree = tree.moved(tuple(corner.tolist()))
    return document("MCell", fields.pattern(tree), rule)


def _own_game(fields: Fields, game: str) -> Document:
    """A pattern that is larger than its board gets a larger board."""
    text = ("Vote" if game == "vote for life" else "") + fields.values["#RULE"]
    try:
        rule = _as_mcell_runs(parse_in(OWN_GAMES[game], text))
    except TcaError as error:
        rule = CellStandIn.of(text, 2, fields.places["#RULE"], error)
    # MCell lets cells have states that the rule lacks. They act as its last state does.
    tree = fields.runs.tree(CellStandIn(text=""), highest=rule.states - 1)
    extent = np.maximum([end for _, end in tree.bounds.spans], 1)
    board = np.maximum(fields.board or extent + 2 * MARGIN, extent)
    left, top = ((board - extent) // 2).tolist()
    wraps = fields.values.get("#WRAP", "1").strip() != "0" or game == "margolus"
    if not isinstance(rule, CellRule):
        with located(fields.places.get("#BOARD", "its board")):
            size = Size(*board.tolist()).within(2**24)
        row = tree.cells(Region((-left, 0), (size.width, 1)))[None]
        cells = SavedGrid(1, row, row, comments=tuple(fields.comments), caveat=fields.caveat)
        return Document("MCell", (replace(Recipe.of(rule, edge="wrap" if wraps else "zero"), size=size, origin=cells),))
    sides = tuple(board.tolist())
    grid = Grid("T" if wraps else "P", even_sides(sides) if game == "margolus" else sides)
    corner = Region.centred(grid.size).origin
    return document("MCell", fields.pattern(tree.moved(corner).moved((left, top))), rule.on(grid))


def _as_mcell_runs(rule: SpelledRule) -> SpelledRule:
    """MCell never fills empty space under these two families, and ignores the heaviest totals."""
    if isinstance(rule, RulesTable):
        return replace(rule, results=(0, *rule.results[1:]))
    if isinstance(rule, WeightedLife):
        totals = frozenset(range(HEAVIEST + 1))
        return replace(rule, survivals=rule.survivals & totals, births=rule.births & totals - {0})
    return rule
