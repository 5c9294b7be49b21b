"""What reading a file gives."""

from dataclasses import dataclass, field, replace

from tca.sim.errors import printable
from tca.sim.parameters import Settings
from tca.sim.recipe import Recipe

LARGEST_FILE = 256 * 2**20
LARGEST_TEXT = 64 * 2**20
"""Bytes, before or after unpacking."""


@dataclass(frozen=True)
class Document:
    format: str
    recipes: tuple[Recipe, ...]
    """One for each pane."""
    lab: Settings = field(default_factory=dict)
    """How the lab stood: its focus and the like. Not yet checked."""

    @property
    def focus(self) -> int:
        return int(self.lab["focus"]) if self.lab.get("focus") in range(len(self.recipes)) else 0

    def named(self, name: str) -> "Document":
        """Give the file's name to a lone recipe that has none of its own."""
        if len(self.recipes) > 1 or self.recipes[0].name:
            return self
        return replace(self, recipes=(replace(self.recipes[0], name=printable(name)),))
