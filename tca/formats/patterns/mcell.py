"""Mirek Wójtowicz's MCell (.mcl)."""

import re
from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np

from tca.errors import TcaError, excerpt, located
from tca.formats.document import Document
from tca.formats.patterns.common import LIFE, NO_RULE, Resolver, document, rule_for
from tca.formats.patterns.runs import Runs, read_runs
from tca.sim.arrays import Array
from tca.sim.discrete.building import from_list
from tca.sim.discrete.grid import Grid
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.region import Region
from tca.sim.discrete.rule import CellRule, Unrunnable
from tca.sim.notations import parse_in
from tca.sim.recipe import Recipe
from tca.sim.saved import SavedGrid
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
        self.comments, cells, active, last = list[str](), [], set(), ""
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
        self.runs = read_runs("\n".join(cells), first_prefix="a")
        ignored = " and ".join(about for name, about in DIVERSITIES.items() if {name, "SYSTEM"} <= active)
        self.caveat = ignored and f"tca ignores this file's diversities: MCell would add {ignored} as it runs"

    def pattern(self, places: Array, states: Array, corner: tuple[int, ...]) -> Pattern:
        return Pattern(from_list(places, states, corner), comments=tuple(self.comments), caveat=self.caveat)

    @property
    def board(self) -> tuple[int, int] | None:
        if "#BOARD" not in self.values:
            return None
        if not (board := re.fullmatch(r"(?i)\s*(\d{1,10})\s*x\s*(\d{1,10})", self.values["#BOARD"])):
            raise TcaError(f"{self.places['#BOARD']}: a board is given as 100x100")
        return int(board[1]), int(board[2])


def read(text: str, resolve: Resolver) -> Document:
    fields = Fields(text)
    game = fields.values.get("#GAME", "life").strip().lower()
    is_own = game in OWN_GAMES and "#GOLLY" not in fields.values
    if is_own and "#RULE" not in fields.values:
        raise TcaError(f"{fields.places['#GAME']}: this family needs a #RULE, and the file has none")
    return _own_game(fields, game) if is_own else _gollys_game(fields, game, resolve)


def _gollys_game(fields: Fields, game: str, resolve: Resolver) -> Document:
    keys = [key for key in fields.values if key == "#GOLLY" or (key == "#RULE" and game in GOLLYS_GAMES)]
    text, place = (fields.values[keys[0]].strip(), fields.places[keys[0]]) if keys else (LIFE, "")
    if not keys and game not in GOLLYS_GAMES:
        fault = f"{fields.places['#GAME']}: tca cannot run MCell's family {excerpt(fields.values['#GAME'])}"
        stand_in = Unrunnable(text=NO_RULE, fault=fault)
        return document("MCell", fields.pattern(*fields.runs.cells(stand_in), (0, 0)), stand_in)
    if (board := fields.board) and ":" not in text:
        text += f":{'P' if fields.values.get('#WRAP', '0').strip() == '0' else 'T'}{board[0]},{board[1]}"
    rule = rule_for(text, place, resolve)
    places, states = fields.runs.cells(rule)
    corner = (0,) * rule.ndim
    if rule.grid and len(places):
        extent = np.ptp(places, axis=0) + 1
        corner = tuple((Region.centred(rule.grid.size).origin + (np.add(rule.grid.size, 1) - extent) // 2).tolist())
    return document("MCell", fields.pattern(places, states, corner), rule)


def _own_game(fields: Fields, game: str) -> Document:
    """A pattern that is larger than its board gets a larger board."""
    prefix = "Vote" if game == "vote for life" else ""
    rule = rule_for(prefix + fields.values["#RULE"], fields.places["#RULE"], partial(parse_in, OWN_GAMES[game]))
    places, states = _cells(fields.runs, rule)
    extent = places.max(axis=0, initial=0) + 1
    board = np.maximum(fields.board or extent + 2 * MARGIN, extent)
    places += (board - extent) // 2
    wraps = fields.values.get("#WRAP", "1").strip() != "0" or game == "margolus"
    if rule.ndim == 1:
        with located(fields.places.get("#BOARD", "its board")):
            size = Size(*board.tolist()).within(2**24)
        row, is_first = np.zeros((1, 1, size.width), np.uint8), places[:, 1] == (board - extent)[1] // 2
        row[0, 0, places[is_first, 0]] = states[is_first]
        cells = SavedGrid(1, row, row, comments=tuple(fields.comments), caveat=fields.caveat)
        return Document("MCell", (replace(Recipe.of(rule, edge="wrap" if wraps else "zero"), size=size, origin=cells),))
    rule = rule.on(Grid("T" if wraps else "P", tuple(board.tolist())))
    corner = Region.centred(cast(Grid, rule.grid).size).origin
    return document("MCell", fields.pattern(places, states, corner), rule)


def _cells(runs: Runs, rule: CellRule) -> tuple[Array, Array]:
    """MCell lets cells have states that the rule lacks. They act as its last state does."""
    places, states = runs.cells(Unrunnable(text=""))
    return places, np.minimum(states, rule.states - 1)
