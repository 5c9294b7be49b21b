"""Capow's digital types: one dimension, a few states, and a lookup table."""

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
"""The radii and states whose tables have at most 16,384 entries."""
MOST_DRAWS = 20
"""Of a first table, until one keeps its cells alive."""


@dataclass(eq=False)
class TableRule(DiscreteRule):
    name: str
    description: str
    reversible: bool = False
    ndim = 1

    def __post_init__(self) -> None:
        self.look = {"view": "scroll", "palette": "neon", "pace": 15}
        self.own_parameters = {
            "radius": Integer(1, 1, 6, restarts=True, help="How far a cell sees on each side"),
            "states": Choice(16, (2, 4, 8, 16), restarts=True, help="A wider radius allows fewer states"),
            "lambda": Real(0.3, 0, 1, help="The share of table entries that are not zero"),
            "symmetrize": Flag(False, help="Give mirror-image neighbourhoods the same result"),
            "table": Text("", help="One hexadecimal digit for each neighbourhood, from all zeros up"),
        }
        self.world_parameters = LINE

    @property
    def world_type(self) -> type[DigitalLine]:
        return DigitalLine

    def line_table(self, values: Settings) -> LineTable:
        return LineTable.of_digits(table_from(values["table"]), values["radius"], values["states"])

    def settle(self, values: Settings, changes: Settings, seed: int) -> Settings:
        # Chance that is independent of the chance that made the present table.
        rng = random_from(seed, 1, zlib.crc32(values["table"].encode()))
        settled = dict(generators.settled(values, changes))
        radius, states = settled["radius"], settled["states"] = _shape(settled, changes)
        entries = states ** (2 * radius + 1)
        if changes.get("table"):
            table = _checked(changes["table"], entries, states)
            settled["lambda"] = round(float(np.mean(table > 0)), 3)
        elif settled["table"] and (radius, states) == (values["radius"], values["states"]):
            table = _with_lambda(table_from(values["table"]), values["lambda"], settled["lambda"], states, rng)
        else:
            is_default = not (values["table"] or self.reversible or "lambda" in changes)
            for _ in range(MOST_DRAWS if is_default else 1):
                table = _with_lambda(np.zeros(entries, np.uint8), 0, settled["lambda"], states, rng)
                if not is_default or _stays_alive(table, radius, states):
                    break
        if settled["symmetrize"]:
            table = _symmetrized(table, radius, states)
        return settled | {"table": table_digits(table)}

    def randomize(self, recipe: Recipe, rng: Random) -> Recipe:
        return replace(recipe, values=self.settle(recipe.values, {"table": ""}, new_seed(rng)), name="")

    def mutate(self, recipe: Recipe, rng: Random, strength: float) -> Recipe:
        if not strength:
            return recipe
        table = table_from(recipe.values["table"])
        table[rng.integers(len(table), size=max(1, int(strength * len(table))))] ^= 1
        changes = {"table": table_digits(table), "symmetrize": False}
        return replace(recipe, values=self.settle(recipe.values, changes, recipe.seed), name="")

    def cross(self, mother: Recipe, father: Recipe, rng: Random) -> Recipe:
        """One-point crossover. A father with a shorter table fills the start of it."""
        if "table" not in father.values:
            return mother
        table = table_from(mother.values["table"])
        fathers = table_from(father.values["table"])[: len(table)] % mother.values["states"]
        cut = len(fathers) if len(fathers) < len(table) else int(rng.integers(len(table)))
        part = slice(cut) if len(fathers) < len(table) or rng.integers(2) else slice(cut, None)
        table[part] = fathers[part]
        return mother.with_values({"table": table_digits(table), "symmetrize": False})


def _shape(values: Settings, changes: Settings) -> tuple[int, int]:
    """The radius and states, where the one that was not just changed gives way."""
    radius, states = values["radius"], values["states"]
    if (radius, states) in SHAPES:
        return radius, states
    most_states = max(k for r, k in SHAPES if r == radius)
    if "states" not in changes:
        return radius, most_states
    if "radius" not in changes:
        return max(r for r, k in SHAPES if k == states), states
    raise TcaError(f"radius {radius} allows at most {most_states} states, not {states}")


def _checked(digits: str, entries: int, states: int) -> Array:
    if len(digits) != entries or not re.fullmatch("[0-9a-fA-F]+", digits) or table_from(digits).max() >= states:
        raise TcaError(f"table: this radius and these states need {entries} digits from 0 to {states - 1:x}")
    return table_from(digits)


def _with_lambda(table: Array, before: float, after: float, states: int, rng: Random) -> Array:
    """Move Langton's lambda by changing as few entries as that takes."""
    if after == before:
        return table
    chance = rng.random(len(table))
    if after < before:
        return np.where(chance < (before - after) / before, 0, table)
    born = (table == 0) & (chance < (after - before) / (1 - before))
    return np.where(born, rng.integers(1, states, len(table)), table)


def _stays_alive(table: Array, radius: int, states: int) -> bool:
    """Whether a random row is still varied some hundreds of steps later."""
    cells = random_from(0).integers(states, size=128)
    weights = states ** np.arange(2 * radius + 1)
    around = (np.arange(len(cells))[:, None] + np.arange(radius, -radius - 1, -1)) % len(cells)
    for _ in range(400):
        cells = table[cells[around] @ weights]
    return bool(np.bincount(cells).max() < 0.85 * len(cells))


def _symmetrized(table: Array, radius: int, states: int) -> Array:
    index = np.arange(len(table))
    mirrored = index.reshape((states,) * (2 * radius + 1)).transpose().ravel()
    return np.asarray(table[np.minimum(index, mirrored)])


standard = TableRule("standard", "Each cell looks its neighbourhood up in a table.")
reversible = TableRule(
    "reversible", "A table lookup minus the cell's last state, which can be run backwards.", reversible=True
)


def elementary(number: int) -> Settings:
    """The values that make a table rule Wolfram's rule `number`."""
    return {"radius": 1, "states": 2, "table": f"{number:08b}"[::-1]}


def number_of(recipe: Recipe) -> int | None:
    """Wolfram's, if it is an elementary rule."""
    is_elementary = isinstance(recipe.rule, TableRule) and (recipe.values["radius"], recipe.values["states"]) == (1, 2)
    return int(recipe.values["table"][::-1], 2) if is_elementary else None


rule_30 = Preset(
    "rule-30",
    standard,
    "Wolfram's chaos from a single cell.",
    {**elementary(30), "start": "one"},
    {"palette": "aurora", "view": "top", "head_start": 30},
)
rule_110 = Preset(
    "rule-110",
    standard,
    "Gliders on a lattice: enough to compute anything.",
    elementary(110),
    {"palette": "lagoon"},
)
tapestry = Preset(
    "tapestry",
    reversible,
    "Reversible rule 150 weaves a nested carpet. Reverse it, and it unravels.",
    {**elementary(150), "start": "one"},
    {"palette": "dusk"},
)
