"""The state of the editor of cells. It outlives the dialog, so the cursor and what was copied are there next time.

*Floating* cells are those that the user has pasted or lifted, and has yet to put down. They are not in the world, and
they move with the cursor.
"""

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
"""The x and y of a cell."""
MAX_ZOOM = 4
MIN_ZOOM = -800
"""The editor can zoom out this far, since a pattern that HashLife runs may be hundreds of powers of two across."""
MAX_FITTED_ZOOM = 2
"""The editor comes no closer than this when it fits a pattern to the pane."""
FITTED_SHARE = 0.75
"""A pattern that is fitted to the pane takes at most this share of each side."""


@dataclass
class EditorState:
    """The cursor, the selection, the floating cells and the clipboard of the editor of cells."""

    cursor: Place = (0, 0)
    middle: Place = (0, 0)
    """The cell in the middle of the pane."""
    zoom: int = MAX_FITTED_ZOOM
    """A cell is 2 to this power columns across."""
    drawn_state: int = 1
    """The state that drawing gives to cells."""
    corner: Place | None = None
    """The corner of the selection that is opposite the cursor, if there is a selection."""
    floating: Pattern | None = None
    phase: int = 0
    """How often the floating cells have been advanced. Each time is one whole cycle of the rule's steps."""
    earlier_phases: list[Pattern] = field(default_factory=list)
    """The floating cells as they were before each of those steps, with their places counted from the cursor."""
    hole: Region | None = None
    """The region that the floating cells were lifted from, if they were."""
    copied: Pattern | None = None
    copied_under: Rule | None = None
    """The rule of the pane that `copied` came from."""
    is_hexagonal: bool = False
    start: Recipe | None = None
    """The recipe that the last edited pane began from. If a pane's start differs, the editor knows it is another."""

    @property
    def box(self) -> Region:
        """The selection, or if there is none, the cursor's cell."""
        return Region(self.corner or self.cursor, (1, 1)) | Region(self.cursor, (1, 1))

    @property
    def selection(self) -> Region | None:
        return self.box if self.corner else None

    @property
    def view(self) -> EditView:
        """An immutable copy of all that has to be drawn."""
        return EditView(
            self.cursor, self.middle, self.zoom, self.selection, self.floating, self.hole, self.is_hexagonal
        )

    def move_to(self, place: Place) -> None:
        """Move the cursor, and any floating cells with it."""
        if self.floating:
            self.floating = self.floating.moved((place[0] - self.cursor[0], place[1] - self.cursor[1]))
        self.cursor = place

    def magnify(self, by: int) -> None:
        """Zoom in by some powers of two, or out if `by` is negative, and centre the view on the cursor."""
        self.zoom = min(max(self.zoom + by, MIN_ZOOM), MAX_ZOOM)
        self.middle = self.cursor

    def fit(self, region: Region, size: Size) -> None:
        """Centre the view and the cursor on a region, and zoom until it fits in a picture of this size."""
        # Logarithms are subtracted, since the number of cells may be too large to divide by as a float.
        zooms_that_fit = [
            math.log2(FITTED_SHARE * max(1, pixels)) - math.log2(max(1, cells))
            for pixels, cells in zip(size, region.size, strict=True)
        ]
        self.zoom = min(MAX_FITTED_ZOOM, math.floor(min(zooms_that_fit)))
        self.middle = middle_of(region)
        self.move_to(self.middle)

    def pick_up(self, cells: Pattern) -> None:
        """Float some cells, centred on the cursor."""
        x, y = cells.bounds.middle
        self.let_go()
        self.floating = cells.moved((self.cursor[0] - x, self.cursor[1] - y))

    def lift(self, cells: Pattern) -> None:
        """Float the cells of the selection where they are, and move the cursor to their middle."""
        self.hole = self.selection
        self.corner = None
        self.floating = cells
        self.cursor = middle_of(cells.bounds)

    def let_go(self) -> None:
        """Forget the selection and the floating cells."""
        self.corner = None
        self.floating = None
        self.hole = None
        self.phase = 0
        self.earlier_phases = []

    def replace_floating(self, cells: Pattern, phase: int) -> None:
        """Replace the floating cells, and move the cursor to the middle of the new ones."""
        self.floating = cells
        self.cursor = middle_of(cells.bounds)
        self.phase = phase
        self.earlier_phases = []

    def rotate(self) -> None:
        """Turn the floating cells round the cursor."""
        if self.floating:
            self.floating = self.floating.turned(*self.cursor)
        self.earlier_phases = []

    def flip(self) -> None:
        """Mirror the floating cells."""
        if self.floating:
            self.floating = self.floating.flipped()
        self.earlier_phases = []


def middle_of(region: Region) -> Place:
    """Return the middle of a region as an x and a y. In one dimension, y is 0."""
    middle = region.middle
    return middle[0], middle[1] if len(middle) > 1 else 0
