"""The @TABLE of a .rule file, compiled to a decision tree."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import TypeAlias

import numpy as np

from tca.errors import TcaError, excerpt, located
from tca.sim.arrays import Array
from tca.sim.discrete.decisions import Levels, as_branches, check_entries, combined
from tca.sim.discrete.transitions import BRANCH_ORDER, NE, NW, SE, SW, Branches, E, N, S, W
from tca.sim.names import match

Lines: TypeAlias = Sequence[tuple[int, str]]
Inputs: TypeAlias = tuple[int, ...]
"""For each cell, a set of states as a mask of bits."""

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


class Table:
    def __init__(self, lines: Lines) -> None:
        self.states, self._shape, self._symmetry = 0, "", ""
        self._variables: dict[str, tuple[int, ...]] = {}
        self._transitions: list[tuple[int, list[str], dict[str, tuple[int, ...]]]] = []
        self._expanded = 0
        for number, line in lines:
            with located(f"line {number}"):
                self._take(number, line)
        if not self.states or not self._shape:
            raise TcaError(f"line {lines[-1][0] if lines else 1}: a table needs n_states and neighborhood")

    def _take(self, number: int, line: str) -> None:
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
            self._take_transition(number, line)

    def _states_of(self, token: str) -> tuple[int, ...]:
        if token in self._variables:
            return self._variables[token]
        if not (token.isascii() and token.isdecimal()):
            raise TcaError(f"{excerpt(token)} is neither a state nor a variable that has been defined")
        if len(token) > 9 or int(token) >= self.states:
            raise TcaError(f"state {token[:12]} is beyond n_states, which is {self.states}")
        return (int(token),)

    def _take_transition(self, number: int, line: str) -> None:
        """Whatever follows the result is a remark, as in Golly."""
        wanted = len(RINGS[self._shape]) + 2
        is_compact = re.match(rf"[0-9]{{{wanted}}}", line) and "," not in line.split()[0]
        tokens = (list(line) if is_compact or line.isdecimal() else re.findall(r"[^,\s]+", line))[:wanted]
        tokens[-1:] = [
            token if token in self._variables else re.sub(r"^(\d+)\D.*|;.*", r"\1", token) for token in tokens[-1:]
        ]
        if len(tokens) != wanted:
            raise TcaError(f"a transition here has {wanted} entries, and this has {len(tokens)}")
        sets = {token: self._states_of(token) for token in tokens}
        if len(sets[tokens[-1]]) != 1 and tokens[-1] not in tokens[:-1]:
            raise TcaError(f"the result {excerpt(tokens[-1])} must be one state, or a variable among the inputs")
        # Count before expanding, so that a table past the limit is refused at once.
        bound = {token: states for token, states in sets.items() if tokens.count(token) > 1 or token == tokens[-1]}
        kinds = Counter(token if len(bound.get(token, ())) > 1 else frozenset(sets[token]) for token in tokens[1:-1])
        permutations = math.factorial(wanted - 2) // math.prod(map(math.factorial, kinds.values()))
        images = (
            permutations
            if self._symmetry == "permute"
            else min(permutations, len(_images(tuple(range(wanted - 2)), self._symmetry)))
        )
        self._expanded += images * math.prod(map(len, bound.values()))
        if self._expanded > MOST_TRANSITIONS:
            raise TcaError(f"the table would expand past the limit of {MOST_TRANSITIONS:,} transitions")
        self._transitions.append((number, tokens, sets))

    def _expand(self) -> dict[Inputs, int]:
        """Centre first. A variable that is repeated in a line has one value throughout.

        The first match wins, so the order is Golly's: variables by name, with the first changing fastest.
        """
        results: dict[Inputs, int] = {}
        for _, tokens, sets in self._transitions:
            bound = [token for token in sorted(sets, reverse=True) if tokens.count(token) > 1 or token == tokens[-1]]
            masks = {token: sum(1 << state for state in states) for token, states in sets.items()}
            for values in product(*(sets[token] for token in bound)):
                masks |= {token: 1 << value for token, value in zip(bound, values, strict=True)}
                centre, *ring, result = (masks[token] for token in tokens)
                for image in sorted(_images(tuple(ring), self._symmetry)):
                    results.setdefault((centre, *image), result.bit_length() - 1)
        return results

    def compile(self) -> Branches:
        """Each transition is a tree of its own. They are laid over each other in pairs, until only one is left."""
        transitions, ring, every = self._expand(), RINGS[self._shape], (1 << self.states) - 1
        transitions[(0,) * (len(ring) + 1)] = 0  # This matches nothing.
        centres, *columns = zip(*transitions, strict=True)
        columns = [columns[ring.index(cell)] if cell in ring else (every,) * len(centres) for cell in BRANCH_ORDER]
        # A result is kept as one more than itself, so that 0 can stand for no match.
        levels, roots, nothing = list[Array](), np.array(list(transitions.values())) + 1, 0
        for column in (centres, *reversed(columns)):
            masks = {mask: number for number, mask in enumerate(dict.fromkeys((0, *column)))}
            holds = np.array([[mask >> state & 1 for state in range(self.states)] for mask in masks], bool)
            kinds, count = np.array([masks[mask] for mask in column[:-1]] + [0]), int(roots.max()) + 1
            keys, roots = np.unique(kinds * count + roots, return_inverse=True)
            check_entries(len(keys) * self.states)
            levels.insert(0, np.where(holds[keys // count], keys[:, None] % count, nothing))
            nothing = roots[-1]
        tree: Levels = levels
        while len(roots) > 1:
            pairs = np.append(roots, roots[-1:] if len(roots) % 2 else roots[:0]).reshape(-1, 2).T
            tree, roots = combined([tree, tree], partial(_first_match, tree[-1]), list(pairs))
        return as_branches([*tree[:-1], np.where(tree[-1], tree[-1] - 1, np.arange(self.states))], roots)


def _first_match(results: Array, first: Array, second: Array) -> Array:
    return np.where(results[first], results[first], results[second])
