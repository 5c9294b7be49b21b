"""The @TABLE of a .rule file, compiled to a decision tree."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial, reduce
from itertools import product
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tca.errors import TcaError, excerpt
from tca.sim.arrays import Array
from tca.sim.discrete.decisions import Levels, as_branches, combined
from tca.sim.discrete.transitions import BRANCH_ORDER, NE, NW, SE, SW, Branches, E, N, S, W
from tca.sim.names import match

Lines: TypeAlias = Sequence[tuple[int, str]]
Inputs: TypeAlias = tuple[int, ...]
"""One for each neighbour."""

RINGS = {
    "vonNeumann": (N, E, S, W),
    "Moore": (N, NE, E, SE, S, SW, W, NW),
    "hexagonal": (N, E, SE, S, W, NW),
    "oneDimensional": (W, E),
}
SYMMETRIES = {
    "vonNeumann": "rotate4 rotate4reflect reflect_horizontal",
    "Moore": "rotate4 rotate4reflect reflect_horizontal rotate8 rotate8reflect",
    "hexagonal": "rotate2 rotate3 rotate6 rotate6reflect",
    "oneDimensional": "reflect",
}
MOST_TRANSITIONS = 500_000
MOST_CHOICES, BATCH_ENTRIES = 5_000_000, 2**17
"""Transitions times states: in a table, and among those that are compiled together."""


def _permutations(items: Inputs) -> Iterator[Inputs]:
    """The distinct ones."""
    for first in set(items):
        place = items.index(first)
        for rest in _permutations(items[:place] + items[place + 1 :]) if len(items) > 1 else [()]:
            yield (first, *rest)


def _images(ring: Inputs, symmetry: str) -> set[Inputs]:
    if symmetry == "permute":
        return set(_permutations(ring))
    turns = int(found[0]) if (found := re.search(r"\d", symmetry)) else 1
    mirrored = ring[::-1] if len(ring) == 2 else (ring[0], *ring[:0:-1])
    sides = (ring, mirrored) if "reflect" in symmetry else (ring,)
    return {side[by:] + side[:by] for side in sides for by in range(0, len(ring), len(ring) // turns)}


@lru_cache(maxsize=256)
def _images_of(ring: Inputs, symmetry: str) -> list[Callable[[Any], Any]]:
    """Functions that give each distinct image of a list. In `ring`, each item is the first place of its equal."""
    return [itemgetter(*image) for image in _images(ring, symmetry)]


class TableRow(NamedTuple):
    """One line of a table."""

    numbers: list[int]
    """Of the set of states that each token stands for."""
    tokens: list[str]
    bound: list[str]
    """The variables that it repeats."""
    variables: dict[str, tuple[int, ...]]


class Table:
    def __init__(self, lines: Lines) -> None:
        self.states = 0
        self._shape = ""
        self._symmetry = ""
        self._variables: dict[str, tuple[int, ...]] = {}
        self._transitions: list[TableRow] = []
        self._sets: dict[frozenset[int], int] = {}
        self._expanded = 0
        self._least = sum(line[0].isdigit() for _, line in lines)
        """Transitions, at one for each line."""
        for number, line in lines:
            try:
                self._take_transition(line) if self._transitions and line[0].isdigit() else self._take(line)
            except TcaError as error:
                raise TcaError(f"line {number}: {error}") from None
        if not self.states or not self._shape:
            raise TcaError(f"line {lines[-1][0] if lines else 1}: a table needs n_states and neighborhood")

    def _take(self, line: str) -> None:
        key, colon, value = (part.strip() for part in line.partition(":"))
        colon = colon if re.fullmatch(r"[A-Za-z_]+", key) else ""  # Or else it is in a remark.
        if colon and self._transitions:
            raise TcaError(f"{excerpt(key)} must come before the transitions")
        if colon and (key := match(key, ("n_states", "neighborhood", "symmetries"), "setting")) == "n_states":
            if not (value.isdecimal() and len(value) < 4 and 2 <= int(value) <= 256):
                raise TcaError("n_states must be from 2 to 256")
            self.states = int(value)
        elif colon and key == "neighborhood":
            self._shape = match(value, RINGS, "neighborhood")
        elif not self._shape or not (self.states or colon):
            raise TcaError("n_states and neighborhood must come first")
        elif colon:
            self._symmetry = match(value, ("none", "permute", *SYMMETRIES[self._shape].split()), "symmetry")
        elif found := re.fullmatch(r"(?i)var\s+([^\s={]+)\s*(?:=|(?=\{))\s*\{?([^{}]*)\}?", line):
            members = [state for token in re.findall(r"[^,\s]+", found[2]) for state in self._states_of(token)]
            self._variables[found[1]] = tuple(dict.fromkeys(members))
        else:
            self._take_transition(line)

    def _states_of(self, token: str) -> tuple[int, ...]:
        if token in self._variables:
            return self._variables[token]
        if not (token.isascii() and token.isdecimal()):
            raise TcaError(f"{excerpt(token)} is neither a state nor a variable that has been defined")
        if len(token) > 9 or int(token) >= self.states:
            raise TcaError(f"state {token[:12]} is beyond n_states, which is {self.states}")
        return (int(token),)

    def _take_transition(self, line: str) -> None:
        """Whatever follows the result is a remark, as in Golly."""
        wanted = len(RINGS[self._shape]) + 2
        is_compact = re.match(rf"[0-9]{{{wanted}}}", line) and "," not in line.split()[0]
        tokens = (list(line) if is_compact or line.isdecimal() else re.findall(r"[^,\s]+", line))[:wanted]
        if tokens and not tokens[-1].isdecimal() and tokens[-1] not in self._variables:
            tokens[-1] = re.sub(r"^(\d+)\D.*|;.*", r"\1", tokens[-1])
        if len(tokens) != wanted:
            raise TcaError(f"a transition here has {wanted} entries, and this has {len(tokens)}")
        sets = {token: self._states_of(token) for token in tokens}
        if len(sets[tokens[-1]]) != 1 and tokens[-1] not in tokens[:-1]:
            raise TcaError(f"the result {excerpt(tokens[-1])} must be one state, or a variable among the inputs")
        # Count before expanding, so that a table past the limit is refused at once.
        variables = {token: states for token, states in sets.items() if len(states) > 1}
        bound = [token for token in sorted(variables, reverse=True) if tokens.count(token) > 1]
        ring = [token if token in bound else frozenset(sets[token]) for token in tokens[1:-1]]
        images = _images_of(tuple(map(ring.index, ring)), self._symmetry)
        self._expanded += len(images) * math.prod(len(variables[token]) for token in bound)
        if max(self._least, self._expanded) > (most := min(MOST_TRANSITIONS, MOST_CHOICES // self.states)):
            raise TcaError(f"the table would expand past the limit of {most:,} transitions of {self.states} states")
        self._transitions.append(TableRow([self._number_of(sets[token]) for token in tokens], tokens, bound, variables))

    def _number_of(self, states: tuple[int, ...]) -> int:
        """Each set of states has a number. That of a lone state is the state."""
        if len(states) == 1:
            return states[0]
        return self._sets.setdefault(frozenset(states), self.states + len(self._sets))

    def _expand(self) -> Iterator[Array]:
        """Some rows at a time. A row has the numbers of the sets for the centre, the neighbours and the result.

        A variable that is repeated in a line has one value throughout. The first match wins, so the order is
        Golly's: variables by name, with the first changing fastest.
        """
        rows: list[tuple[int, ...]] = []
        for numbers, tokens, bound, variables in self._transitions:
            for values in product(*(variables[token] for token in bound)):
                chosen = dict(zip(bound, values, strict=True))
                centre, *ring, result = map(chosen.get, tokens, numbers)
                images = _images_of(tuple(map(ring.index, ring)), self._symmetry)
                rows += [(centre, *image(ring), result) for image in images]
                while len(rows) >= (batch := BATCH_ENTRIES // self.states):
                    yield np.array(rows[:batch])
                    del rows[:batch]
        yield np.array(rows, int).reshape(-1, len(RINGS[self._shape]) + 2)

    def compile(self) -> Branches:
        """A batch of transitions at a time, so that the memory follows the tree and not the table."""
        every = self._number_of(tuple(range(self.states)))
        holds = np.zeros((self.states + len(self._sets) + 1, self.states), bool)  # The last set is empty.
        holds[: self.states] = np.eye(self.states)
        for states, number in self._sets.items():
            holds[number, list(states)] = True
        trees: list[Levels] = []
        for count, rows in enumerate(self._expand(), 1):
            ring = RINGS[self._shape]
            columns = [rows[:, 1 + ring.index(cell)] if cell in ring else every for cell in BRANCH_ORDER]
            trees.append(_tree_of(np.broadcast_arrays(*columns, rows[:, 0]), rows[:, -1], holds))
            for _ in range((count & -count).bit_length() - 1):  # Trees of as many batches are joined.
                trees[-2:] = [_overlaid(*trees[-2:])]
        *levels, results = reduce(_overlaid, trees)
        return as_branches([*levels, np.where(results, results - 1, np.arange(self.states))], np.zeros(1, int))


def _tree_of(columns: Sequence[Array], results: Array, holds: Array) -> Levels:
    """Each transition is a tree of its own. They are laid over each other in pairs, until only one is left.

    A result is kept as one more than itself, so that 0 can stand for no match.
    """
    levels = list[Array]()
    roots = np.append(results + 1, 0)
    nothing = 0
    for column in reversed(columns):
        count = int(roots.max()) + 1
        keys, roots = np.unique(np.append(column, len(holds) - 1) * count + roots, return_inverse=True)
        levels.insert(0, np.where(holds[keys // count], keys[:, None] % count, nothing))
        nothing = roots[-1]
    tree: Levels = levels
    while len(roots) > 1:
        pairs = np.append(roots, roots[-1:] if len(roots) % 2 else roots[:0]).reshape(-1, 2).T
        tree, roots = combined([tree, tree], partial(_first_match, tree[-1], tree[-1]), list(pairs))
    return tree


def _overlaid(first: Levels, second: Levels) -> Levels:
    return combined([first, second], partial(_first_match, first[-1], second[-1]))[0]


def _first_match(first_results: Array, second_results: Array, first: Array, second: Array) -> Array:
    return np.where(first_results[first], first_results[first], second_results[second])
