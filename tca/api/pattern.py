"""The pattern that the library hands out."""

# Some imports are inside functions, so that commands which do not need them start sooner.

from dataclasses import dataclass, field

from tca.api.arguments import checked_integer
from tca.errors import TcaError, excerpt
from tca.formats.patterns import rle
from tca.formats.patterns.common import check_states
from tca.sim.arrays import Array
from tca.sim.discrete import pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern, adapt_cells_to
from tca.sim.geometry.region import check_array_size
from tca.sim.names import counted
from tca.sim.parameters import Integer

STEPS = Integer(0, 0, 10**60)
DISTANCE = Integer(0, -(10**60), 10**60)
QUARTER_TURNS = Integer(0, -(10**6), 10**6)
SLICE_SECONDS = 0.1
"""A long run is cut into slices of this length, so that Ctrl-C is heard between them."""


@dataclass(frozen=True, repr=False)
class Pattern:
    """Cells on an endless plane, with their rule. `tca.pattern` makes one. In a notebook it shows itself as a picture.

    It never changes: each operation gives a new one. `a | b` lays b over a, `a & b` keeps a's cells where b has any,
    and `a - b` those where b has none. Each has a's rule. Two are equal if their cells and places are.
    """

    cells: pattern.Pattern
    """The bare cells. Their class is also called `Pattern`, but it has no rule."""
    rule: CellRule = field(compare=False)
    turn: int = field(default=0, compare=False)
    """The number of the step that comes next, in a rule whose steps take turns. Under most rules it is always 0."""

    def _with(self, cells: pattern.Pattern) -> "Pattern":
        return Pattern(cells, self.rule, self.turn)

    @property
    def at_first_turn(self) -> "Pattern":
        """The pattern, advanced if need be to where its rule's first step comes next."""
        return self.after(self.rule.steps_in_cycle - self.turn) if self.turn else self

    @property
    def population(self) -> int:
        """The number of cells that are not in state 0."""
        return self.cells.population

    @property
    def bounds(self) -> tuple[int, ...]:
        """The box round the live cells: (x, y, width, height). y counts downward.

        >>> tca.pattern("glider").shifted(5, 0).bounds
        (5, 0, 3, 3)
        """
        return (*self.cells.origin, *self.cells.bounds.size)

    @property
    def rle(self) -> str:
        """The text of an RLE file, with the pattern's place and its rule."""
        return rle.write_text(SavedPattern(self.cells, self.turn), self.rule)

    def to_numpy(self) -> Array:
        """Return a copy of the cells within the pattern's bounds, indexed [y, x]."""
        check_array_size(self.cells.bounds)
        return self.cells.array.copy()

    def shifted(self, dx: int, dy: int = 0, *further: int) -> "Pattern":
        """Return the pattern moved right by dx, and down by dy.

        Args:
            dx: Cells along x.
            dy: Cells along y.
            *further: Cells along any further axes.
        """
        ndim = self.rule.ndim
        moves = [
            move if type(move) is int else checked_integer("a shift", DISTANCE, move) for move in (dx, dy, *further)
        ]
        if any(moves[ndim:]):
            raise TcaError(f"this pattern has {ndim} axes to move along")
        while len(moves) < ndim:
            moves.append(0)
        return self._with(self.cells.moved(tuple(moves[:ndim])))

    def rotated(self, quarter_turns: int = 1) -> "Pattern":
        """Return the pattern turned about the cell (0, 0). It may then run differently, as under a hexagonal rule.

        Args:
            quarter_turns: Clockwise, or the other way if negative.
        """
        cells = self._plane
        for _ in range(checked_integer("quarter_turns", QUARTER_TURNS, quarter_turns) % 4):
            cells = cells.turned(0, 0)
        return self._with(cells)

    def flipped(self) -> "Pattern":
        """Return the pattern mirrored from left to right, about the column x = 0."""
        (_, right), (top, _) = self._plane.bounds.spans
        return self._with(self.cells.flipped().moved_to((1 - right, top)))

    @property
    def _plane(self) -> pattern.Pattern:
        if self.rule.ndim != 2:
            raise TcaError("only a pattern of two dimensions can be turned or flipped")
        return self.cells

    def after(self, generations: int) -> "Pattern":
        """Return what the pattern becomes after some generations.

        Args:
            generations: How many.

        >>> glider = tca.pattern("glider")
        >>> glider.after(4) == glider.shifted(1, 1)
        True
        """
        world = self.rule.endless_world(self.cells, self.turn)
        steps_left = checked_integer("generations", STEPS, generations)
        steps_left -= world.advance(steps_left, SLICE_SECONDS)
        while steps_left:
            steps_left -= world.advance(steps_left, SLICE_SECONDS)
        return Pattern(world.pattern, self.rule, world.generation % self.rule.steps_in_cycle)

    def objects(self) -> list["Pattern"]:
        """Split the pattern into its separate objects, each in its place. Cells that do not repeat come in clusters.

        >>> len(tca.pattern("r-pentomino").after(1103).objects())
        25
        """
        from tca.objects.settling.parts import split_into_parts

        rule = self.rule.unmarked or self.rule
        if not self.rule.has_marks:
            return [self._with(part) for part, _ in split_into_parts(self.cells, rule, self.turn)]
        # In a History or Super rule the odd states are alive. Each object gets its own states back afterwards.
        living = self.cells.with_states(lambda states: states % 2)
        return [self._with(self.cells.shared_with(part)) for part, _ in split_into_parts(living, rule, self.turn)]

    def find(self, part: "Pattern") -> list[tuple[int, ...]]:
        """Find the (dx, dy) by which to shift a pattern, to reach each copy of it that no other cell touches.

        Args:
            part: Only copies in the same phase and orientation count.

        >>> glider = tca.pattern("glider")
        >>> (glider | glider.shifted(10, 2)).find(glider)
        [(0, 0), (10, 2)]
        """
        from tca.objects.settling.parts import find_copies

        return find_copies(cells_under(self.rule, part), self.cells, self.rule.reach)

    def __or__(self, other: "Pattern") -> "Pattern":
        return self._with(self.cells | cells_under(self.rule, other))

    def __and__(self, other: "Pattern") -> "Pattern":
        return self._with(self.cells.shared_with(cells_under(self.rule, other)))

    def __sub__(self, other: "Pattern") -> "Pattern":
        return self._with(self.cells - cells_under(self.rule, other))

    def __bool__(self) -> bool:
        return self.population > 0

    def __repr__(self) -> str:
        size = "x".join(map(str, self.cells.bounds.size))
        population = counted(self.population, "cell")
        return f"<tca.Pattern {self.rule.short_name}: {population} in {size} at {self.cells.origin}>"

    def _repr_png_(self) -> bytes:
        from tca.files.export import thumbnail_png

        return thumbnail_png(self.rule.endless_world(self.cells, self.turn))


def cells_under(rule: CellRule, given: Pattern) -> pattern.Pattern:
    """Return a pattern's cells in the states of another rule, or raise if that rule cannot take them."""
    if not isinstance(given, Pattern) or given.rule.ndim != rule.ndim:
        raise TcaError(f"this needs a pattern of {rule.ndim} dimensions, not {excerpt(given)}")
    if given.rule.states <= rule.states:
        return given.cells
    cells = adapt_cells_to(rule, given.cells, given.rule)
    check_states(cells.highest_state, rule)
    return cells
