"""The digital rules of Rudy Rucker's Capow: one row, a few states, and a table of each neighbourhood's next state.

The table is the parameter `table`, a hexadecimal digit for each entry. An entry's index is its neighbourhood, read as a
number in base `states`. Langton's lambda is the share of the entries that are not 0.
"""

import re
import zlib
from dataclasses import dataclass, replace

import numpy as np

from tca.errors import TcaError
from tca.sim import generators
from tca.sim.arrays import Array, Random, new_seed, random_from
from tca.sim.discrete.discrete_rule import DiscreteRule
from tca.sim.line.digital import LINE, DigitalLine, LineTable, table_digits, table_from
from tca.sim.parameters import Choice, Flag, Integer, Real, Settings, Text
from tca.sim.recipe import Preset, Recipe

SHAPES = ((1, 2), (1, 4), (1, 8), (1, 16), (2, 2), (2, 4), (3, 2), (3, 4), (4, 2), (5, 2), (6, 2))
"""The shapes that a table may have, each a radius and a number of states. None has more than 16,384 entries."""
MAX_DRAWS = 20
"""How many default tables are drawn, in search of one that keeps its cells alive."""
TRIAL_CELLS = 128
TRIAL_STEPS = 400
MAX_SHARE_OF_ONE_STATE = 0.85
"""A trial row has died out if this share of its cells, or more, are in the same state."""


@dataclass(eq=False)
class TableRule(DiscreteRule):
    """A 1D rule that looks each neighbourhood up in a table. A reversible one subtracts the cell's last state."""

    name: str
    description: str
    reversible: bool = False
    ndim = 1

    def __post_init__(self) -> None:
        self.look = {"view": "scroll", "palette": "neon", "pace": 15}
        self.own_parameters = {
            "radius": Integer(1, 1, 6, restarts=True, help="How far a cell sees on each side"),
            "states": Choice(16, (2, 4, 8, 16), restarts=True, help="A wider radius allows fewer states"),
            "lambda": Real(0.3, 0, 1, label="live entries", help="The share of table entries that are not zero"),
            "symmetrize": Flag(False, label="symmetric", help="Give mirror-image neighbourhoods the same result"),
            "table": Text("", help="One hexadecimal digit for each neighbourhood, from all zeros up"),
        }
        self.world_parameters = LINE

    @property
    def world_type(self) -> type[DigitalLine]:
        return DigitalLine

    def line_table(self, values: Settings) -> LineTable:
        return LineTable.of_digits(table_from(values["table"]), values["radius"], values["states"])

    def apply_changes(self, values: Settings, changes: Settings, seed: int) -> Settings:
        """Apply some changes, and bring the table, its shape and its lambda into line with each other."""
        # The present table goes into the seed, so that these draws are independent of those that made it.
        rng = random_from(seed, 1, zlib.crc32(values["table"].encode()))
        settled = dict(generators.apply_generator_changes(values, changes))
        radius, states = _fit_shape(settled, changes)
        has_same_shape = (radius, states) == (values["radius"], values["states"])
        if changes.get("table"):
            table = _parse_table(changes["table"], radius, states)
            settled["lambda"] = round(float(np.mean(table > 0)), 3)
        elif settled["table"] and has_same_shape:
            table = _change_lambda(table_from(values["table"]), values["lambda"], settled["lambda"], states, rng)
        elif values["table"] or self.reversible or "lambda" in changes:
            table = _draw_table(radius, states, settled["lambda"], rng)
        else:  # This is the first table that the user sees, so it should not be a dull one.
            table = _draw_lively_table(radius, states, settled["lambda"], rng)
        if settled["symmetrize"]:
            table = _symmetrize(table, radius, states)
        return settled | {"radius": radius, "states": states, "table": table_digits(table)}

    def randomize(self, recipe: Recipe, rng: Random) -> Recipe:
        return replace(recipe, values=self.apply_changes(recipe.values, {"table": ""}, new_seed(rng)), name="")

    def mutate(self, recipe: Recipe, rng: Random, strength: float) -> Recipe:
        """Flip the lowest bit of about `strength` of the table's entries."""
        if not strength:
            return recipe
        table = table_from(recipe.values["table"])
        entries = rng.integers(len(table), size=max(1, int(strength * len(table))))
        table[entries] ^= 1
        changes = {"table": table_digits(table), "symmetrize": False}
        return replace(recipe, values=self.apply_changes(recipe.values, changes, recipe.seed), name="")

    def cross(self, mother: Recipe, father: Recipe, rng: Random) -> Recipe:
        """Join the two parents' tables at one random point. A father with a shorter table fills the start of it."""
        if "table" not in father.values:
            return mother
        table = table_from(mother.values["table"])
        fathers = table_from(father.values["table"])[: len(table)] % mother.values["states"]
        if len(fathers) < len(table):
            part = slice(len(fathers))
        else:
            cut = int(rng.integers(len(table)))
            part = slice(cut) if rng.integers(2) else slice(cut, None)
        table[part] = fathers[part]
        return mother.with_values({"table": table_digits(table), "symmetrize": False})


def _fit_shape(values: Settings, changes: Settings) -> tuple[int, int]:
    """Choose a radius and a number of states that go together. The one that was not just changed gives way."""
    radius, states = values["radius"], values["states"]
    if (radius, states) in SHAPES:
        return radius, states
    max_states = max(allowed_states for allowed_radius, allowed_states in SHAPES if allowed_radius == radius)
    if "states" not in changes:
        return radius, max_states
    if "radius" not in changes:
        max_radius = max(allowed_radius for allowed_radius, allowed_states in SHAPES if allowed_states == states)
        return max_radius, states
    raise TcaError(f"radius {radius} allows at most {max_states} states, not {states}")


def _count_entries(radius: int, states: int) -> int:
    return int(states ** (2 * radius + 1))


def _parse_table(digits: str, radius: int, states: int) -> Array:
    entries = _count_entries(radius, states)
    if len(digits) != entries or not re.fullmatch("[0-9a-fA-F]+", digits) or table_from(digits).max() >= states:
        raise TcaError(f"table: this radius and these states need {entries} digits from 0 to {states - 1:x}")
    return table_from(digits)


def _change_lambda(table: Array, old_lambda: float, new_lambda: float, states: int, rng: Random) -> Array:
    """Move a table's lambda to about a new value, by only clearing entries, or only filling them, at random."""
    if new_lambda == old_lambda:
        return table
    luck = rng.random(len(table))
    if new_lambda < old_lambda:
        is_cleared = luck < (old_lambda - new_lambda) / old_lambda
        return np.where(is_cleared, 0, table)
    is_filled = (table == 0) & (luck < (new_lambda - old_lambda) / (1 - old_lambda))
    return np.where(is_filled, rng.integers(1, states, len(table)), table)


def _draw_table(radius: int, states: int, wanted_lambda: float, rng: Random) -> Array:
    return _change_lambda(np.zeros(_count_entries(radius, states), np.uint8), 0, wanted_lambda, states, rng)


def _draw_lively_table(radius: int, states: int, wanted_lambda: float, rng: Random) -> Array:
    """Draw tables until one keeps its cells alive. If none does, the last is taken anyway."""
    for _ in range(MAX_DRAWS):
        table = _draw_table(radius, states, wanted_lambda, rng)
        if _stays_alive(table, radius, states):
            break
    return table


def _stays_alive(table: Array, radius: int, states: int) -> bool:
    """Tell whether a random row is still varied some hundreds of steps later."""
    cells = random_from(0).integers(states, size=TRIAL_CELLS)
    place_values = states ** np.arange(2 * radius + 1)
    offsets = np.arange(radius, -radius - 1, -1)  # The rightmost cell is the lowest digit.
    neighbourhoods = (np.arange(TRIAL_CELLS)[:, None] + offsets) % TRIAL_CELLS
    for _ in range(TRIAL_STEPS):
        cells = table[cells[neighbourhoods] @ place_values]
    return bool(np.bincount(cells).max() < MAX_SHARE_OF_ONE_STATE * TRIAL_CELLS)


def _symmetrize(table: Array, radius: int, states: int) -> Array:
    """Give each neighbourhood and its mirror image the entry of whichever comes first."""
    indices = np.arange(len(table))
    # With an axis for each cell of the neighbourhood, reversing the axes reverses the cells.
    mirror_indices = indices.reshape((states,) * (2 * radius + 1)).transpose().ravel()
    return np.asarray(table[np.minimum(indices, mirror_indices)])


standard = TableRule("standard", "Each cell looks its neighbourhood up in a table.")
reversible = TableRule(
    "reversible", "A table lookup minus the cell's last state, which can be run backwards.", reversible=True
)


def elementary_values(number: int) -> Settings:
    """Give the values that make a table rule Wolfram's rule `number`."""
    return {"radius": 1, "states": 2, "table": f"{number:08b}"[::-1]}


def wolfram_number(recipe: Recipe) -> int | None:
    """Give Wolfram's number for a recipe's rule, or None unless that is a table rule of radius 1 and two states.

    A reversible rule of that shape gives the number of its table too.
    """
    is_elementary = isinstance(recipe.rule, TableRule) and (recipe.values["radius"], recipe.values["states"]) == (1, 2)
    return int(recipe.values["table"][::-1], 2) if is_elementary else None


rule_30 = Preset(
    "rule-30",
    standard,
    "Wolfram's chaos from a single cell.",
    {**elementary_values(30), "start": "one"},
    {"palette": "aurora", "view": "top", "head_start": 30},
)
rule_110 = Preset(
    "rule-110",
    standard,
    "Gliders on a lattice: enough to compute anything.",
    elementary_values(110),
    {"palette": "lagoon"},
)
tapestry = Preset(
    "tapestry",
    reversible,
    "Reversible rule 150 weaves a nested carpet. Reverse it, and it unravels.",
    {**elementary_values(150), "start": "one"},
    {"palette": "dusk"},
)
