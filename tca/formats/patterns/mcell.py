"""Mirek Wójtowicz's MCell (.mcl)."""

import re

import numpy as np

from tca.errors import TcaError, excerpt
from tca.formats.document import Document
from tca.formats.patterns.common import LIFE, Resolver, document, rule_for
from tca.formats.patterns.runs import read_runs
from tca.sim.discrete.building import from_list
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.region import Region

GAMES = ("life", "generations", "larger than life")
"""The families whose rules are spelled as Golly spells them."""


def read(text: str, resolve: Resolver) -> Document:
    fields: dict[str, tuple[str, str]] = {}
    comments, cells = [], []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        key, _, rest = line.partition(" ")
        key = key.upper()
        if line and not line.startswith("#"):
            raise TcaError(f"line {number}: {excerpt(line)} does not begin with #, as every line of MCell does")
        cells.append(rest if key == "#L" else "")
        comments += [rest] if key == "#D" else []
        is_foreign = key == "#RULE" and fields.get("#GAME", ("life",))[0].lower() not in GAMES
        fields.setdefault(
            "#FOREIGN" if is_foreign else key.replace("#GOLLY", "#RULE"), (rest.strip(), f"line {number}")
        )
    if not any(cells):
        raise TcaError(f"line {len(text.rstrip().splitlines())}: the file ends before any cells")
    rule_text, place = fields.get("#RULE") or (fields["#GAME"] if "#FOREIGN" in fields else (LIFE, ""))
    if "#BOARD" in fields:
        if not (board := re.fullmatch(r"(?i)(\d+)\s*x\s*(\d+)", fields["#BOARD"][0])):
            raise TcaError(f"{fields['#BOARD'][1]}: a board is given as 100x100")
        if ":" not in rule_text:
            rule_text += f":{'P' if fields.get('#WRAP', ('0',))[0] == '0' else 'T'}{board[1]},{board[2]}"
    rule = rule_for(rule_text, place, resolve)
    places, states = read_runs("\n".join(cells), first_prefix="a").cells(rule)
    corner = (0,) * rule.ndim
    if rule.grid and len(places):
        extent = np.ptp(places, axis=0) + 1
        corner = tuple((Region.centred(rule.grid.size).origin + (np.add(rule.grid.size, 1) - extent) // 2).tolist())
    return document("MCell", Pattern(from_list(places, states, corner), comments=tuple(comments)), rule)
