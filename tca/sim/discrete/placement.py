"""Puts cells on a bounded grid without losing any."""

from tca.errors import TcaError
from tca.sim.discrete.pattern import Pattern
from tca.sim.geometry.grid import Grid
from tca.sim.geometry.region import Region, within_limit


class DoesNotFitError(TcaError):
    def __init__(self, cells: Pattern, grid: Grid) -> None:
        pattern, room = ("x".join(str(side or "∞") for side in size) for size in (cells.bounds.size, grid.size))
        super().__init__(f"the pattern is {pattern}, which does not fit a grid of {room}")
        self.cells = cells
        self.grid = grid


def _room(cells: Pattern, grid: Grid) -> Region:
    """The grid, with each endless side just long enough for the pattern."""
    spans = zip(Region.centred(grid.size).spans, cells.bounds.spans, strict=True)
    return Region.of_spans([own if own[1] > own[0] else used for own, used in spans])


def _centred(cells: Pattern, room: Region) -> Pattern:
    axes = zip(*room, *cells.bounds, strict=True)
    return cells.moved(tuple(start + side // 2 - first - length // 2 for start, side, first, length in axes))


def is_on_grid(cells: Pattern, grid: Grid) -> bool:
    return not any(grid.size) or not cells.bounds.volume or cells.bounds & _room(cells, grid) == cells.bounds


def placed(cells: Pattern, grid: Grid) -> Pattern:
    """Cells that lie on the grid stay where they are. Otherwise they move to its middle."""
    if is_on_grid(cells, grid):
        return cells
    bounds = cells.bounds
    room = _room(cells, grid)
    if any(length > side for length, side in zip(bounds.size, room.size, strict=True)):
        raise DoesNotFitError(cells, grid)
    return _centred(cells, room)


def cut_to(cells: Pattern, grid: Grid) -> Pattern:
    """The cells that lie on the grid, either where they are or from the middle of the pattern, whichever are more."""
    room = within_limit(_room(cells, grid))
    parts = (Pattern.of(each.within(room), room.origin) for each in (cells, _centred(cells, room)))
    return max(parts, key=lambda part: part.population)
