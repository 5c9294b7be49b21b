"""Puts cells on a bounded grid without losing any."""

from tca.errors import TcaError
from tca.sim.discrete.engines.lattice import within_limit
from tca.sim.discrete.pattern.builders import from_array
from tca.sim.discrete.pattern.tree import Tree
from tca.sim.grid import Grid
from tca.sim.region import Region


class DoesNotFitError(TcaError):
    def __init__(self, tree: Tree, grid: Grid) -> None:
        pattern, room = ("x".join(str(side or "∞") for side in size) for size in (tree.bounds.size, grid.size))
        super().__init__(f"the pattern is {pattern}, which does not fit a grid of {room}")
        self.tree, self.grid = tree, grid


def _room(tree: Tree, grid: Grid) -> Region:
    """The grid, with each endless side just long enough for the pattern."""
    spans = zip(Region.centred(grid.size).spans, tree.bounds.spans, strict=True)
    return Region.of_spans([own if own[1] > own[0] else used for own, used in spans])


def _centred(tree: Tree, room: Region) -> Tree:
    axes = zip(*room, *tree.bounds, strict=True)
    return tree.moved(tuple(start + side // 2 - first - length // 2 for start, side, first, length in axes))


def is_on_grid(tree: Tree, grid: Grid) -> bool:
    return not any(grid.size) or not tree.bounds.volume or tree.bounds & _room(tree, grid) == tree.bounds


def placed(tree: Tree, grid: Grid) -> Tree:
    """Cells that lie on the grid stay where they are. Otherwise they move to its middle."""
    if is_on_grid(tree, grid):
        return tree
    bounds, room = tree.bounds, _room(tree, grid)
    if any(length > side for length, side in zip(bounds.size, room.size, strict=True)):
        raise DoesNotFitError(tree, grid)
    return _centred(tree, room)


def cut_to(tree: Tree, grid: Grid) -> Tree:
    """The cells that lie on the grid, either where they are or from the middle of the pattern, whichever are more."""
    room = within_limit(_room(tree, grid))
    parts = (from_array(each.cells(room), room.origin) for each in (tree, _centred(tree, room)))
    return max(parts, key=lambda part: part.population)
