"""The state of the editor of cells. It outlives the dialog, so the cursor and what was copied are there next time."""

import math
from dataclasses import dataclass, field
from typing import TypeAlias

from tca.render.views.edit_view import EditView
from tca.sim.discrete.pattern import Pattern
from tca.sim.geometry.region import Region
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule
from tca.sim.world import Size

Place: TypeAlias = tuple[int, int]
CLOSEST = 4
FARTHEST = -800


@dataclass
class EditorState:
    cursor: Place = (0, 0)
    middle: Place = (0, 0)
    zoom: int = 2
    drawn_state: int = 1
    corner: Place | None = None
    """The selection runs from here to the cursor."""
    floating: Pattern | None = None
    phase: int = 0
    """How often the floating cells have been stepped."""
    earlier: list[Pattern] = field(default_factory=list)
    """What they were before each step, counted from the cursor."""
    hole: Region | None = None
    copied: Pattern | None = None
    copied_under: Rule | None = None
    is_hexagonal: bool = False
    start: Recipe | None = None
    """Of the pane that the cursor belongs to."""

    @property
    def box(self) -> Region:
        """The selection, or else the cursor's cell."""
        return Region(self.corner or self.cursor, (1, 1)) | Region(self.cursor, (1, 1))

    @property
    def selection(self) -> Region | None:
        return self.corner and self.box

    @property
    def view(self) -> EditView:
        return EditView(
            self.cursor, self.middle, self.zoom, self.selection, self.floating, self.hole, self.is_hexagonal
        )

    def move_to(self, place: Place) -> None:
        """Floating cells go with the cursor."""
        if self.floating:
            self.floating = self.floating.moved((place[0] - self.cursor[0], place[1] - self.cursor[1]))
        self.cursor = place

    def magnify(self, by: int) -> None:
        self.zoom, self.middle = min(max(self.zoom + by, FARTHEST), CLOSEST), self.cursor

    def fit(self, region: Region, size: Size) -> None:
        ratios = (
            math.log2(0.75 * max(1, pixels)) - math.log2(max(1, cells))
            for pixels, cells in zip(size, region.size, strict=True)
        )
        self.zoom, self.middle = min(2, math.floor(min(ratios))), middle_of(region)
        self.move_to(self.middle)

    def pick_up(self, cells: Pattern) -> None:
        """Float some cells under the cursor."""
        x, y = cells.bounds.middle
        self.let_go()
        self.floating = cells.moved((self.cursor[0] - x, self.cursor[1] - y))

    def lift(self, cells: Pattern) -> None:
        """Float the cells of the selection, where they are."""
        self.hole, self.corner, self.floating, self.cursor = self.selection, None, cells, middle_of(cells.bounds)

    def let_go(self) -> None:
        self.corner = self.floating = self.hole = None
        self.phase, self.earlier = 0, []

    def carry(self, cells: Pattern, phase: int) -> None:
        """Float these in place of the floating cells, with the cursor on them."""
        self.floating, self.cursor, self.phase, self.earlier = cells, middle_of(cells.bounds), phase, []

    def rotate(self) -> None:
        self.floating = self.floating and self.floating.turned(*self.cursor)
        self.earlier = []

    def flip(self) -> None:
        self.floating = self.floating and self.floating.flipped()
        self.earlier = []


def middle_of(region: Region) -> Place:
    x, y, *_ = *region.middle, 0
    return x, y
