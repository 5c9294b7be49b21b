"""Puts cells on a bounded grid. Cells are lost only if the caller asks for the pattern to be cut."""

from tca.errors import TcaError
from tca.sim.discrete.pattern import Pattern
from tca.sim.geometry.grid import Grid
from tca.sim.geometry.region import Region, check_array_size


class DoesNotFitError(TcaError):
    """A pattern is larger than its grid. The error carries both, so that the lab can offer to cut the pattern."""

    def __init__(self, cells: Pattern, grid: Grid) -> None:
        pattern_size = _describe_size(cells.bounds.size)
        super().__init__(f"the pattern is {pattern_size}, which does not fit a grid of {_describe_size(grid.size)}")
        self.cells = cells
        self.grid = grid


def _describe_size(size: tuple[int, ...]) -> str:
    return "x".join(str(side or "∞") for side in size)


def _room_on_grid(cells: Pattern, grid: Grid) -> Region:
    """Return the region of the grid, cut along each endless axis to just the span of the pattern."""
    axes = zip(grid.size, Region.centred(grid.size).spans, cells.bounds.spans, strict=True)
    return Region.of_spans([grid_span if side else pattern_span for side, grid_span, pattern_span in axes])


def _moved_to_middle(cells: Pattern, room: Region) -> Pattern:
    axes = zip(room.origin, room.size, cells.bounds.size, strict=True)
    return cells.moved_to(tuple(start + room_side // 2 - pattern_side // 2 for start, room_side, pattern_side in axes))


def is_on_grid(cells: Pattern, grid: Grid) -> bool:
    """Tell whether every live cell lies on the grid where it is."""
    if not any(grid.size) or not cells.bounds.volume:
        return True
    return (cells.bounds & _room_on_grid(cells, grid)) == cells.bounds


def place_on_grid(cells: Pattern, grid: Grid) -> Pattern:
    """Return the very same pattern if it lies on the grid, and otherwise move it to the grid's middle.

    Raises `DoesNotFitError` if it is too large.
    """
    if is_on_grid(cells, grid):
        return cells
    room = _room_on_grid(cells, grid)
    if any(pattern_side > room_side for pattern_side, room_side in zip(cells.bounds.size, room.size, strict=True)):
        raise DoesNotFitError(cells, grid)
    return _moved_to_middle(cells, room)


def cut_to_grid(cells: Pattern, grid: Grid) -> Pattern:
    """Cut a pattern to fit a grid, either where it is or about its middle, whichever keeps more cells."""
    room = check_array_size(_room_on_grid(cells, grid))
    cut_in_place = Pattern.of(cells.within(room), room.origin)
    cut_from_middle = Pattern.of(_moved_to_middle(cells, room).within(room), room.origin)
    return cut_from_middle if cut_from_middle.population > cut_in_place.population else cut_in_place
