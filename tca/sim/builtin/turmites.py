"""Langton's ant and other turmites: one walker that turns by the colour under it, and changes that colour.

A turmite runs in a `Field`, the world of continuous cells, with two channels, or numbers in each cell. The first holds
the cell's colour. The second is 0 everywhere but under the walker, where it holds 1 + the walker's heading + 4 times
its state. Headings go clockwise from north, which is 0.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tca.errors import TcaError, excerpt
from tca.sim.arrays import Array, Random, one_of
from tca.sim.continuous.rule import FieldRule
from tca.sim.continuous.shared_parameters import intensity
from tca.sim.continuous.world import Field
from tca.sim.jit.kernels import kernel
from tca.sim.parameters import Parameters, Text
from tca.sim.recipe import Preset

TURNS = "NRUL"
"""The letters for no turn, right, a U-turn and left. The index of each is its number of quarter turns clockwise."""
MAX_COLOURS = 64
NORTH, EAST, SOUTH, WEST = range(4)
HEADINGS = 4
NEW_COLOUR, QUARTER_TURNS, NEXT_STATE = range(3)
"""The columns of an entry in a turmite's table."""
MIN_MUTATION_STRENGTH = 0.05
"""A weaker mutation leaves the turns alone, since any change to them makes a quite different walker."""


@lru_cache(maxsize=16)
def _parse_table(text: str) -> Array:
    """Make a table, indexed [state, colour, column], from a letter for each colour or from Ed Pegg's notation."""
    if text.isalpha():
        colours = len(text)
        return np.array([[((colour + 1) % colours, TURNS.index(turn), 0) for colour, turn in enumerate(text)]])
    states = text.count("}}")
    table = np.array(re.findall(r"\d+", text), int).reshape(states, -1, 3)
    table[..., QUARTER_TURNS] = np.log2(table[..., QUARTER_TURNS])  # Pegg writes the four turns as 1, 2, 4 and 8.
    return table


def _is_peggs_notation(text: str) -> bool:
    """Tell whether a text is a list of states, each of which has a {colour, turn, state} for the same colours."""
    entry = r"\{\d\d?,[1248],\d\d?\}"
    states = re.findall(rf"\{{{entry}(?:,{entry})+\}}", text)
    lengths = {state.count("{") for state in states}
    return text == "{" + ",".join(states) + "}" and len(lengths) == 1


@dataclass(frozen=True)
class Turns(Text):
    """The parameter that holds a turmite's rule: a letter for each colour, or a table in Ed Pegg's notation."""

    def parse(self, value: object) -> str:
        text = "".join(super().parse(value).upper().split())
        is_letters = re.fullmatch(f"[{TURNS}]{{2,{MAX_COLOURS}}}", text)
        if not (is_letters or _is_peggs_notation(text)):
            raise TcaError(f"{excerpt(text)} is not {self.describe()}")
        table = _parse_table(text)
        states, colours, _ = table.shape
        if table[..., NEW_COLOUR].max() >= colours or table[..., NEXT_STATE].max() >= states or colours > MAX_COLOURS:
            raise TcaError(f"{excerpt(text)} names a colour or a state that it has no entry for")
        return text

    def describe(self) -> str:
        return "a turn for each colour, such as RL, or a table such as {{{1,2,0},{0,8,0}}}"

    def draw(self, value: str, rng: Random) -> str:
        """Draw an ant with 3 to 12 colours. It turns both ways, or it would only go round in a circle."""
        return "RL" + "".join(one_of("RL", rng) for _ in range(rng.integers(1, 11)))

    def mutate(self, value: str, rng: Random, strength: float) -> str:
        """Change one turn."""
        if strength < MIN_MUTATION_STRENGTH:
            return value
        turns = re.finditer(r"[A-Z]|(?<=,)\d(?=,)", value)  # A letter, or the middle number of an entry.
        place = one_of([turn.start() for turn in turns], rng)
        choices = "RL" if value.isalpha() else "1248"
        other_turns = [turn for turn in choices if turn != value[place]]
        return value[:place] + one_of(other_turns, rng) + value[place + 1 :]


@kernel
def _walk(colours: Array, walker: Array, place: int, table: Array, steps: int) -> None:
    """Move the walker so many steps. `place` is the index of its cell, counting along the rows."""
    height, width = colours.shape
    y, x = place // width, place % width
    # The remainders make sense of any value, as a start or a file may have left in the cells.
    heading_and_state = max(int(walker[y, x]) - 1, 0)
    heading = heading_and_state % HEADINGS
    state = heading_and_state // HEADINGS % len(table)
    walker[y, x] = 0
    for _ in range(steps):
        colour = int(colours[y, x]) % table.shape[1]
        colours[y, x] = table[state, colour, NEW_COLOUR]
        heading = (heading + table[state, colour, QUARTER_TURNS]) % HEADINGS
        state = table[state, colour, NEXT_STATE]
        y = (y + (heading == SOUTH) - (heading == NORTH)) % height
        x = (x + (heading == EAST) - (heading == WEST)) % width
    walker[y, x] = 1 + heading + HEADINGS * state


class TurmiteStepper:
    """Steps a turmite's field. It implements `Stepper`."""

    ghosts = (0, 0)
    parameters: Parameters = {}

    def advance(self, field: Field, steps: int) -> None:
        if steps:
            # The last step is taken by itself, so that the field's `previous` is of one step ago.
            self._walk_on_next_level(field, steps - 1)
            self._walk_on_next_level(field, 1)
        field.generation += steps

    def _walk_on_next_level(self, field: Field, steps: int) -> None:
        """Copy the cells and walk on the copy, so that the cells as they were become the field's `previous`.

        A field keeps its latest generations in a ring of `levels`, and `now` is the index of the present one.
        """
        next_level = (field.now + 1) % len(field.levels)
        field.levels[next_level] = field.present
        field.now = next_level
        colours, walker = field.present
        height, width = field.shape
        middle = height // 2 * width + width // 2
        place = int(walker.argmax()) if walker.max() > 0 else middle
        _walk(colours, walker, place, _parse_table(field.recipe.values["turns"]), steps)


turmite = FieldRule(
    "turmite",
    "A walker that turns by the colour under it, and changes that colour.",
    ndim=2,
    stepper=TurmiteStepper(),
    channels=("colour", "walker"),
    own_parameters={
        "turns": Turns("LRRRRRLLR", help="L, R, U or N for each colour, or Ed Pegg's table of states"),
        "max_intensity": intensity(MAX_COLOURS),
    },
    start="zero",
    lively=False,
    look={"palette": "ember", "pace": 5000, "detail": 1, "blend": False},
)


def _preset(name: str, description: str, turns: str, palette: str, pace: int) -> Preset:
    return Preset(name, turmite, description, {"turns": turns}, {"palette": palette, "pace": pace})


WALKERS = [
    _preset(
        "langtons-ant",
        "An ant wanders for 10,000 steps, and then builds a highway.",
        turns="RL",
        palette="amber",
        pace=3500,
    ),
    _preset(
        "symmetric-ant", "An ant whose nest keeps returning to symmetry.", turns="LLRR", palette="aurora", pace=60_000
    ),
    _preset(
        "spiral-turmite",
        "A walker with two states, which lays a spiral.",
        turns="{{{1,8,1},{1,8,1}},{{1,2,1},{0,1,0}}}",
        palette="glacier",
        pace=1000,
    ),
]
