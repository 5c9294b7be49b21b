"""Langton's ant and other turmites: one walker that turns by the colour under it, and changes that colour."""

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
"""None, right, round and left: each is so many quarter turns clockwise."""
MOST_COLOURS = 64


@lru_cache(maxsize=16)
def _table(text: str) -> Array:
    """Indexed [state, colour]: the colour to leave, the quarter turns and the next state."""
    if text.isalpha():
        return np.array([[((i + 1) % len(text), TURNS.index(turn), 0) for i, turn in enumerate(text)]])
    triples = np.array(re.findall(r"\d+", text), int).reshape(text.count("}}"), -1, 3)
    return np.stack([triples[..., 0], np.log2(triples[..., 1]).astype(int), triples[..., 2]], axis=-1)


@dataclass(frozen=True)
class Turns(Text):
    def parse(self, value: object) -> str:
        text = "".join(super().parse(value).upper().split())
        triple = r"\{\d\d?,[1248],\d\d?\}"
        states = re.findall(rf"\{{{triple}(?:,{triple})+\}}", text)
        is_table = text == f"{{{','.join(states)}}}" and len({state.count("{") for state in states}) == 1
        if not re.fullmatch(f"[{TURNS}]{{2,{MOST_COLOURS}}}", text) and not is_table:
            raise TcaError(f"{excerpt(text)} is not {self.describe()}")
        table = _table(text)
        if table[..., 0].max() >= table.shape[1] or table[..., 2].max() >= len(table) or table.shape[1] > MOST_COLOURS:
            raise TcaError(f"{excerpt(text)} names a colour or a state that it has no entry for")
        return text

    def describe(self) -> str:
        return "a turn for each colour, such as RL, or a table such as {{{1,2,0},{0,8,0}}}"

    def draw(self, value: str, rng: Random) -> str:
        return "RL" + "".join(one_of("RL", rng) for _ in range(rng.integers(1, 11)))

    def mutate(self, value: str, rng: Random, strength: float) -> str:
        """One turn changes."""
        if strength < 0.05:
            return value
        place = one_of([turn.start() for turn in re.finditer(r"[A-Z]|(?<=,)\d(?=,)", value)], rng)
        others = [turn for turn in ("RL" if value.isalpha() else "1248") if turn != value[place]]
        return value[:place] + one_of(others, rng) + value[place + 1 :]


@kernel
def _walk(colours: Array, walker: Array, place: int, table: Array, steps: int) -> None:
    """The walker's cell holds 1 + its heading + 4 times its state. Colours are whole numbers."""
    height, width = colours.shape
    y, x = place // width, place % width
    code = max(int(walker[y, x]) - 1, 0)
    heading = code % 4
    state = code // 4 % len(table)
    walker[y, x] = 0
    for _ in range(steps):
        colour = int(colours[y, x]) % table.shape[1]
        colours[y, x], turn, state = table[state, colour, 0], table[state, colour, 1], table[state, colour, 2]
        heading = (heading + turn) % 4
        y, x = (y + (heading == 2) - (heading == 0)) % height, (x + (heading == 1) - (heading == 3)) % width
    walker[y, x] = 1 + heading + 4 * state


class Walker:
    ghosts = (0, 0)
    parameters: Parameters = {}

    def advance(self, field: Field, steps: int) -> None:
        for count in (steps - 1, 1) if steps else ():  # So that the level before is of one step ago.
            field.levels[(field.now + 1) % 3] = field.present
            field.now = (field.now + 1) % 3
            colours, walker = field.present
            height, width = field.shape
            place = int(walker.argmax()) if walker.max() > 0 else height // 2 * width + width // 2
            _walk(colours, walker, place, _table(field.recipe.values["turns"]), count)
        field.generation += steps


turmite = FieldRule(
    "turmite",
    "A walker that turns by the colour under it, and changes that colour.",
    ndim=2,
    stepper=Walker(),
    channels=("colour", "walker"),
    own_parameters={
        "turns": Turns("LRRRRRLLR", help="L, R, U or N for each colour, or Ed Pegg's table of states"),
        "max_intensity": intensity(MOST_COLOURS),
    },
    start="zero",
    lively=False,
    look={"palette": "ember", "pace": 5000, "detail": 1, "blend": False},
)


def _walker(name: str, description: str, turns: str, palette: str, pace: int) -> Preset:
    return Preset(name, turmite, description, {"turns": turns}, {"palette": palette, "pace": pace})


WALKERS = [
    _walker("langtons-ant", "An ant wanders for 10,000 steps, and then builds a highway.", "RL", "amber", 3500),
    _walker("symmetric-ant", "An ant whose nest keeps returning to symmetry.", "LLRR", "aurora", 60_000),
    _walker(
        "spiral-turmite",
        "A walker with two states, which lays a spiral.",
        "{{{1,8,1},{1,8,1}},{{1,2,1},{0,1,0}}}",
        "glacier",
        1000,
    ),
]
