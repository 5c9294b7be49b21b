"""Life's classic parts."""

import tomllib
from functools import cache
from typing import NamedTuple, cast

from tca import formats
from tca.files.opener import LIBRARY
from tca.sim.discrete.pattern.saved import SavedPattern
from tca.sim.discrete.pattern.tree import Tree


class Part(NamedTuple):
    kind: str
    name: str
    period: int
    """0 if it never repeats."""
    about: str
    credit: str
    cells: Tree

    @property
    def note(self) -> str:
        return f"p{self.period}" if self.period > 1 else ""

    @property
    def description(self) -> str:
        return f"{self.about} {self.credit}."


@cache
def parts() -> list[Part]:
    kinds = tomllib.loads((LIBRARY / "parts.toml").read_text())
    return [
        Part(kind, name, period, about, credit, cast(SavedPattern, formats.read(rle.encode()).recipes[0].origin).tree)
        for kind, entries in kinds.items()
        for name, (period, credit, about, rle) in entries.items()
    ]
