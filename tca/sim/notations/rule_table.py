"""Parses the @TABLE of a .rule file. `table_compiler.py` turns the result into a decision tree.

    n_states:3
    neighborhood:vonNeumann
    symmetries:rotate4
    var a={1,2}
    0,a,0,a,0,2         a transition: the centre, its neighbours clockwise from the north, and the result
    100001              the commas may be left out if every entry is one digit

The first transition that matches a cell decides its next state. If none matches, the cell stays as it is. A variable
stands for any of its states. One that appears more than once in a line is bound: it has the same state throughout.
The symmetry makes each line stand for its turned or mirrored images too.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tca.errors import TcaError, excerpt
from tca.sim.arrays import Array
from tca.sim.discrete.transitions import NE, NW, SE, SW, Branches, E, N, S, W
from tca.sim.names import match
from tca.sim.notations.table_compiler import compile_transitions

NumberedLines: TypeAlias = Sequence[tuple[int, str]]
"""Lines of a file, each with its number."""
Ring: TypeAlias = tuple[int, ...]
"""A number for each neighbour, in the order in which a transition lists them."""

RINGS = {
    "vonNeumann": (N, E, S, W),
    "Moore": (N, NE, E, SE, S, SW, W, NW),
    "hexagonal": (N, E, SE, S, W, NW),
    "oneDimensional": (W, E),
}
"""The neighbours in each neighbourhood, in the order in which a transition lists them."""
SYMMETRIES = {
    "vonNeumann": "rotate4 rotate4reflect reflect_horizontal",
    "Moore": "rotate4 rotate4reflect reflect_horizontal rotate8 rotate8reflect",
    "hexagonal": "rotate2 rotate3 rotate6 rotate6reflect",
    "oneDimensional": "reflect",
}
"""The symmetries that each neighbourhood may have, besides `none` and `permute`."""
MAX_STATES = 256
MAX_TRANSITIONS = 500_000
"""The limit on transitions, once bound variables and symmetries have been expanded."""
MAX_TABLE_ENTRIES = 5_000_000
"""The limit on those transitions times the number of states."""
BATCH_ENTRIES = 2**17
"""The transitions that are compiled together, times the number of states."""

SETTING_NAME = re.compile(r"[A-Za-z_]+")
VARIABLE_LINE = re.compile(
    r"""
    var \s+ (?P<name> [^\s={]+ ) \s*
    (?: = | (?=\{) ) \s*                # either the equals sign or the braces may be left out
    \{? (?P<members> [^{}]* ) \}?
    """,
    re.VERBOSE | re.IGNORECASE,
)
TOKEN = re.compile(r"[^,\s]+")
REMARK_AFTER_RESULT = re.compile(r"^(?P<state>\d+)\D.*|;.*")
"""Finds a remark that is joined to a result, so that `2wire` can be cut down to `2`, and `a;wire` to `a`."""


class TransitionLine(NamedTuple):
    """One line of a table, before its bound variables and its symmetry are expanded."""

    tokens: list[str]
    set_numbers: list[int]
    """The number of the set of states that each token stands for."""
    bound_variables: dict[str, tuple[int, ...]]
    """The states of each variable that the line repeats, in the order in which they are expanded."""


class TransitionTable:
    """A parsed @TABLE.

    Each distinct set of states in the table is given a number, so that a transition is a row of numbers. The number
    of a set of one state is that state, and larger sets are numbered from `states` up.
    """

    def __init__(self, lines: NumberedLines) -> None:
        self.states = 0
        self._neighbourhood = ""
        self._symmetry = ""
        self._variables: dict[str, tuple[int, ...]] = {}
        self._transitions: list[TransitionLine] = []
        self._set_numbers: dict[frozenset[int], int] = {}
        self._expanded_count = 0
        # Each such line is at least one transition, so a table with too many can be refused before it is all parsed.
        self._min_expanded_count = sum(line[0].isdigit() for _, line in lines)
        for line_number, line in lines:
            try:
                if self._transitions and line[0].isdigit():  # Most lines are these, so they go the quickest way.
                    self._read_transition(line)
                else:
                    self._read_line(line)
            except TcaError as error:
                raise TcaError(f"line {line_number}: {error}") from None
        if not self.states or not self._neighbourhood:
            raise TcaError(f"line {lines[-1][0] if lines else 1}: a table needs n_states and neighborhood")

    def compile(self) -> Branches:
        any_state = self._number_set(tuple(range(self.states)))
        # This is indexed [set, state]. The compiler needs one more set at the end, which is empty.
        set_members = np.zeros((self.states + len(self._set_numbers) + 1, self.states), bool)
        set_members[: self.states] = np.eye(self.states)
        for states, number in self._set_numbers.items():
            set_members[number, list(states)] = True
        return compile_transitions(self._expand_in_batches(), RINGS[self._neighbourhood], set_members, any_state)

    @property
    def _tokens_per_transition(self) -> int:
        return len(RINGS[self._neighbourhood]) + 2  # The centre and the result are the other two.

    def _read_line(self, line: str) -> None:
        key, colon, value = line.partition(":")
        if colon and SETTING_NAME.fullmatch(key.strip()):  # Any other colon is in a remark.
            self._read_setting(key.strip(), value.strip())
        elif not self._neighbourhood or not self.states:
            raise TcaError("n_states and neighborhood must come first")
        elif variable := VARIABLE_LINE.fullmatch(line):
            members = [state for token in TOKEN.findall(variable["members"]) for state in self._states_of(token)]
            self._variables[variable["name"]] = tuple(dict.fromkeys(members))
        else:
            self._read_transition(line)

    def _read_setting(self, key: str, value: str) -> None:
        if self._transitions:
            raise TcaError(f"{excerpt(key)} must come before the transitions")
        setting = match(key, ("n_states", "neighborhood", "symmetries"), "setting")
        if setting == "n_states":
            if not (value.isdecimal() and len(value) <= 3 and 2 <= int(value) <= MAX_STATES):
                raise TcaError("n_states must be from 2 to 256")
            self.states = int(value)
        elif setting == "neighborhood":
            self._neighbourhood = match(value, RINGS, "neighborhood")
        elif not self._neighbourhood:
            raise TcaError("n_states and neighborhood must come first")
        else:
            self._symmetry = match(value, ("none", "permute", *SYMMETRIES[self._neighbourhood].split()), "symmetry")

    def _states_of(self, token: str) -> tuple[int, ...]:
        if token in self._variables:
            return self._variables[token]
        if not (token.isascii() and token.isdecimal()):
            raise TcaError(f"{excerpt(token)} is neither a state nor a variable that has been defined")
        if len(token) > 9 or int(token) >= self.states:
            raise TcaError(f"state {token[:12]} is beyond n_states, which is {self.states}")
        return (int(token),)

    def _split_transition(self, line: str) -> list[str]:
        """Cut a transition into its tokens. Whatever follows the result is a remark, as in Golly."""
        token_count = self._tokens_per_transition
        is_compact = re.match(rf"[0-9]{{{token_count}}}", line) and "," not in line.split()[0]
        tokens = list(line) if is_compact or line.isdecimal() else TOKEN.findall(line)
        del tokens[token_count:]
        if len(tokens) != token_count:
            raise TcaError(f"a transition here has {token_count} entries, and this has {len(tokens)}")
        result = tokens[-1]
        if not result.isdecimal() and result not in self._variables:  # A remark may follow with no space before it.
            tokens[-1] = REMARK_AFTER_RESULT.sub(r"\g<state>", result)
        return tokens

    def _read_transition(self, line: str) -> None:
        tokens = self._split_transition(line)
        states_of = {token: self._states_of(token) for token in tokens}
        result = tokens[-1]
        if len(states_of[result]) != 1 and result not in tokens[:-1]:
            raise TcaError(f"the result {excerpt(result)} must be one state, or a variable among the inputs")
        # The first match wins, so the order of expansion must be Golly's: by name, with the first changing fastest.
        # `product` changes its last argument fastest, which is why the names are sorted in reverse.
        repeated = [token for token, states in states_of.items() if len(states) > 1 and tokens.count(token) > 1]
        bound_variables = {token: states_of[token] for token in sorted(repeated, reverse=True)}

        # Count what the line will expand to, so that a table past the limit is refused before any is expanded.
        neighbours = [token if token in bound_variables else frozenset(states_of[token]) for token in tokens[1:-1]]
        image_count = len(_image_getters(tuple(map(neighbours.index, neighbours)), self._symmetry))
        self._expanded_count += image_count * math.prod(map(len, bound_variables.values()))
        limit = min(MAX_TRANSITIONS, MAX_TABLE_ENTRIES // self.states)
        if max(self._min_expanded_count, self._expanded_count) > limit:
            raise TcaError(f"the table would expand past the limit of {limit:,} transitions of {self.states} states")

        set_numbers = [self._number_set(states_of[token]) for token in tokens]
        self._transitions.append(TransitionLine(tokens, set_numbers, bound_variables))

    def _number_set(self, states: tuple[int, ...]) -> int:
        """Return the number of a set of states, and give it one if it is new."""
        if len(states) == 1:
            return states[0]
        return self._set_numbers.setdefault(frozenset(states), self.states + len(self._set_numbers))

    def _expand_in_batches(self) -> Iterator[Array]:
        """Yield a row for each value of each line's bound variables, in each of its images, a batch at a time.

        A row has the numbers of the sets for the centre and for the neighbours, and then the result.
        """
        batch_length = BATCH_ENTRIES // self.states
        rows: list[tuple[int, ...]] = []
        for tokens, set_numbers, bound_variables in self._transitions:
            for values in product(*bound_variables.values()):
                value_of = dict(zip(bound_variables, values, strict=True))
                # A bound variable is replaced by its value, and any other token by the number of its set: `map` calls
                # `value_of.get(token, set_number)`. A state is also the number of the set that holds only it.
                centre, *neighbours, result = map(value_of.get, tokens, set_numbers)
                image_getters = _image_getters(tuple(map(neighbours.index, neighbours)), self._symmetry)
                rows += [(centre, *get_image(neighbours), result) for get_image in image_getters]
                while len(rows) >= batch_length:
                    yield np.array(rows[:batch_length])
                    del rows[:batch_length]
        yield np.array(rows, int).reshape(-1, self._tokens_per_transition)


@lru_cache(maxsize=256)
def _image_getters(first_equals: Ring, symmetry: str) -> list[Callable[[Any], Any]]:
    """Return functions that rearrange a list of neighbours into each of its distinct images under a symmetry.

    The images depend only on which neighbours are equal, so few lists are needed and they can be cached. For each
    neighbour, `first_equals` has the index of the first that equals it: [5, 7, 5, 2] gives (0, 1, 0, 3). An image of
    that, such as (1, 0, 3, 0), is then the indices that pick out the same image of the neighbours, [7, 5, 2, 5].
    """
    return [itemgetter(*image) for image in _distinct_images(first_equals, symmetry)]


def _distinct_images(ring: Ring, symmetry: str) -> set[Ring]:
    if symmetry == "permute":
        return set(_distinct_permutations(ring))
    digit = re.search(r"\d", symmetry)
    turn_count = int(digit[0]) if digit else 1
    unturned = [ring]
    if "reflect" in symmetry:
        # A row's two neighbours swap. Otherwise the north stays where it is, and the others go round the other way.
        unturned.append(ring[::-1] if len(ring) == 2 else (ring[0], *reversed(ring[1:])))
    shifts = range(0, len(ring), len(ring) // turn_count)
    return {image[shift:] + image[:shift] for image in unturned for shift in shifts}


def _distinct_permutations(items: Ring) -> Iterator[Ring]:
    if len(items) == 1:
        yield items
        return
    for first in set(items):
        index = items.index(first)
        for rest in _distinct_permutations(items[:index] + items[index + 1 :]):
            yield (first, *rest)
