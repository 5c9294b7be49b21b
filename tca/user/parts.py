"""Life's classic parts."""

import tomllib
from functools import cache
from typing import NamedTuple, cast

from tca import formats
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.tree import Tree
from tca.user.opening import LIBRARY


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
        Part(kind, name, period, about, credit, cast(Pattern, formats.read(rle.encode()).recipes[0].origin).tree)
        for kind, entries in kinds.items()
        for name, (period, credit, about, rle) in entries.items()
    ]
