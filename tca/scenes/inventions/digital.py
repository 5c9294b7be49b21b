"""Inventors of rules whose cells have whole-number states. Most spell a random rule in its family's usual notation.

The chances and ranges here were found by experiment, to make lively rules fairly often.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from tca.scenes.inventions.draft import Draft
from tca.sim.arrays import Random, new_seed, one_of
from tca.sim.builtin.digital import reversible, standard
from tca.sim.builtin.turmites import turmite
from tca.sim.notations import parse_rule
from tca.sim.recipe import Recipe

SPECK = ((2, 9), (2, 9))
BAR = ((15, 50), (1, 4))
PILLAR = ((1, 4), (6, 12))
FIGURE_SHAPES = (SPECK, BAR, BAR, PILLAR)
"""The shapes that a figure grows from. Each has the range of half its width and of half its height, in cells."""

# A Margolus block is the sum of the bits of its live cells.
TOP_LEFT = 1
TOP_RIGHT = 2
BOTTOM_LEFT = 4
BOTTOM_RIGHT = 8
CLOCKWISE = {TOP_LEFT: TOP_RIGHT, TOP_RIGHT: BOTTOM_RIGHT, BOTTOM_RIGHT: BOTTOM_LEFT, BOTTOM_LEFT: TOP_LEFT}
"""Where a quarter turn takes each cell of a block."""
EMPTY_BLOCK = 0
FULL_BLOCK = TOP_LEFT + TOP_RIGHT + BOTTOM_LEFT + BOTTOM_RIGHT
TOP_ROW = TOP_LEFT + TOP_RIGHT
BOTTOM_ROW = BOTTOM_LEFT + BOTTOM_RIGHT
RISING_PAIR = BOTTOM_LEFT + TOP_RIGHT
FALLING_PAIR = TOP_LEFT + BOTTOM_RIGHT
DIAGONAL_BLOCKS = (TOP_LEFT, BOTTOM_RIGHT, RISING_PAIR, FALLING_PAIR, FULL_BLOCK - BOTTOM_RIGHT, FULL_BLOCK - TOP_LEFT)
"""The blocks, other than the empty one and the full one, that are symmetric about the falling diagonal."""
MARGOLUS_RESULTS = {
    EMPTY_BLOCK: (EMPTY_BLOCK,),
    FULL_BLOCK: (EMPTY_BLOCK, FULL_BLOCK),
    TOP_LEFT: DIAGONAL_BLOCKS,
    FULL_BLOCK - BOTTOM_RIGHT: (*DIAGONAL_BLOCKS, EMPTY_BLOCK, FULL_BLOCK),
    RISING_PAIR: (RISING_PAIR, FALLING_PAIR, EMPTY_BLOCK, FULL_BLOCK),
    TOP_ROW: (TOP_ROW, BOTTOM_ROW, EMPTY_BLOCK, FULL_BLOCK),
}
"""What each block may become, which must be as symmetric as the block is. Every other block is a turn of one here."""


class RowTable(NamedTuple):
    """A shape of rule table for a row of cells."""

    radius: int
    states: int
    lambda_range: tuple[float, float]
    """The shares of live entries between which such tables are neither dead nor chaotic."""


ROW_TABLES = (
    RowTable(1, 4, (0.22, 0.4)),
    RowTable(2, 2, (0.2, 0.35)),
    RowTable(3, 2, (0.17, 0.27)),
    RowTable(1, 8, (0.2, 0.45)),
    RowTable(2, 4, (0.18, 0.35)),
)

TURMITE_TURNS = "122488"
"""A turmite's turns, in Golly's code: 1 is none, 2 is right, 4 is about and 8 is left. Left and right are likelier."""


def _draw_counts(counts: Iterable[int], chance: float, rng: Random) -> str:
    """Spell a random subset of some counts of neighbours, taking each with this chance."""
    return "".join(str(count) for count in counts if rng.random() < chance)


def _soup_draft(rule: str, caption: str, head_start: int = 80, **values: Any) -> Draft:
    """Start a rule from random cells that fill the world."""
    recipe = Recipe.of(parse_rule(rule), **values).with_look(head_start=head_start)
    return Draft(replace(recipe, caption=caption))


def _figure_draft(rule: str, caption: str, rng: Random, **values: Any) -> Draft:
    """Start a rule from a small mirrored patch, which grows into a figure. Even noise is handsome when mirrored."""
    half_widths, half_heights = one_of(FIGURE_SHAPES, rng)
    width = 2 * int(rng.integers(*half_widths))
    height = 2 * int(rng.integers(*half_heights))
    recipe = Recipe.of(parse_rule(rule), start="mirrored", bounds=width, bounds_height=height, **values)
    colouring = one_of(("distance", "trail"), rng) if recipe.states > 2 else "distance"
    recipe = recipe.with_look(head_start=0, colouring=colouring, detail=one_of((0.5, 1), rng))
    return Draft(replace(recipe, caption=caption), grows=True)


def invent_generations(rng: Random) -> Draft:
    """Invent a Generations rule, in which cells that do not survive fade through many states."""
    is_figure = rng.random() < 0.15
    # A soup needs births on two neighbours, and a long fade, to make waves. A figure may do without either.
    fewest_for_birth = one_of((2, 2, 3), rng) if is_figure else 2
    states = one_of((4, 5, 6, 8, 12, 16, 24) if is_figure else (8, 12, 12, 16, 20, 24), rng)
    further_birth_chance = 0.35 if fewest_for_birth == 2 else 0.6
    births = str(fewest_for_birth) + _draw_counts(range(fewest_for_birth + 1, 9), further_birth_chance, rng)
    survivals = _draw_counts((0, 1), 0.2, rng)
    survivals += _draw_counts((2, 3, 4, 5), 0.45, rng)
    survivals += _draw_counts((6, 7, 8), 0.25, rng)
    rule = f"{survivals}/{births}/{states}"
    caption = "Cells are born, and fade through many states."
    if is_figure:
        return _figure_draft(rule, caption, rng)
    return _soup_draft(rule, caption, density=one_of((0.1, 0.25, 0.4), rng))


def invent_larger_than_life(rng: Random) -> Draft:
    """Invent a Larger than Life rule, whose ranges for birth and survival overlap, as those with gliders do."""
    reach = int(rng.integers(2, 7))
    neighbourhood_cells = (2 * reach + 1) ** 2
    birth_density = rng.uniform(0.1, 0.32)

    def count_at(multiple: float) -> int:
        return round(birth_density * multiple * neighbourhood_cells)

    births = f"{count_at(1)}..{count_at(rng.uniform(1.2, 2))}"
    survivals = f"{count_at(rng.uniform(0.5, 1.2))}..{count_at(rng.uniform(1.3, 2.2))}"
    states = one_of((0, 3, 5, 8, 16), rng)  # The notation spells two states as 0.
    rule = f"R{reach},C{states},M1,S{survivals},B{births},NM"
    soup_density = round(1.3 * birth_density, 2)  # About the middle of the range for birth.
    return _soup_draft(rule, "Like Life, but each cell sees much further.", head_start=40, density=soup_density)


def invent_cyclic(rng: Random) -> Draft:
    """Invent a cyclic or a Greenberg-Hastings rule."""
    reach = int(rng.integers(1, 4))
    shape = one_of("MN", rng)  # Moore's square or von Neumann's diamond.
    neighbours = (2 * reach + 1) ** 2 - 1 if shape == "M" else 2 * reach * (reach + 1)
    states = int(rng.integers(3, 17))
    # Spirals form when the threshold is near the number of neighbours that a soup has in each state.
    threshold = max(1, round(neighbours / states * rng.uniform(0.6, 1.3)))
    rule = f"R{reach}/T{threshold}/C{states}/N{shape}"
    if rng.random() < 0.35:
        return _soup_draft(f"{rule}/GH", "Cells fire, and then rest.", head_start=120)
    return _soup_draft(rule, "Each colour eats the one before.", head_start=120)


def _turn_block(block: int) -> int:
    return sum(turned_cell for cell, turned_cell in CLOCKWISE.items() if block & cell)


def invent_margolus(rng: Random) -> Draft:
    """Invent a Margolus rule that treats turned and mirrored blocks alike, so that a symmetric start stays so."""
    results = {}
    for block, choices in MARGOLUS_RESULTS.items():
        result = one_of(choices, rng)
        for _quarter_turn in range(4):
            results[block] = result
            block = _turn_block(block)
            result = _turn_block(result)
    table = ";".join(str(results[block]) for block in sorted(results))
    caption = "Blocks of four cells change together, on a grid that shifts at each step."
    return _figure_draft(f"MS,D{table}", caption, rng)


def invent_modern_ca(rng: Random) -> Draft:
    """Invent a rule of Modern CA, in which two Life-like rules take turns."""

    def draw_life_like_rule() -> str:
        births = one_of(("2", "2", "23", "2a3", "2b3", "2c3", "3"), rng) + _draw_counts(range(4, 9), 0.25, rng)
        survivals = _draw_counts(range(1, 9), 0.35, rng)
        return f"{births}/{survivals}"

    repeats_of_first = one_of(("", "", "2*", "3*"), rng)
    rule = f"mca:{repeats_of_first}{draw_life_like_rule()} + {draw_life_like_rule()}, {rng.integers(3, 10)}"
    caption = "Two rules take turns, as in Modern CA."
    if rng.random() < 0.25:
        draft = _figure_draft(rule, caption, rng, edge="wrap")
    else:
        draft = _soup_draft(rule, caption, edge="wrap", density=0.2)
    return draft._replace(recipe=draft.recipe.with_look(rule_colours=False))


def _draw_turmite_table(rng: Random) -> str:
    """Spell a walker that has states of its own. For each state and colour it has {new colour, turn, new state}."""
    states, colours = one_of(((2, 2), (2, 3), (3, 2), (3, 3)), rng)

    def in_braces(items: Iterable[object]) -> str:
        return "{" + ",".join(map(str, items)) + "}"

    def draw_entry() -> str:
        return in_braces([rng.integers(colours), one_of(TURMITE_TURNS, rng), rng.integers(states)])

    def draw_row() -> str:
        return in_braces(draw_entry() for _ in range(colours))

    return in_braces(draw_row() for _ in range(states))


def invent_turmite(rng: Random) -> Draft:
    """Invent a walker. Runs of left and right turns make squares and triangles, and tables make spirals too."""
    if rng.random() < 0.8:  # Very few tables pass.
        turns = "".join(turn * int(rng.integers(2, 7)) for turn in "LRLR")  # Shorter runs mostly leave static.
    else:
        turns = _draw_turmite_table(rng)
    recipe = Recipe.of(turmite, turns=turns).with_look(detail=one_of((0.5, 1), rng))
    return Draft(replace(recipe, caption="An ant turns by the colour under it, and changes that colour."), grows=True)


def invent_row(rng: Random) -> Draft:
    """Invent a table for a row of cells, with Langton's lambda near the edge of chaos."""
    radius, states, lambda_range = one_of(ROW_TABLES, rng)
    values: dict[str, Any] = {
        "radius": radius,
        "states": states,
        "lambda": round(rng.uniform(*lambda_range), 2),
        "symmetrize": rng.random() < 0.7,
    }
    rule = standard
    if rng.random() < 0.1:
        # A reversible rule never loses disorder, so it needs a quiet table and a start from one cell.
        rule = reversible
        values |= {"lambda": round(rng.uniform(0.15, 0.25), 2), "start": "one"}
    recipe = Recipe.of(rule, new_seed(rng), **values).with_look(head_start=120)
    recipe = recipe.with_values({"table": recipe.values["table"]})  # This sets lambda to the table's true share.
    return Draft(replace(recipe, caption="A row of cells follows a random table, as its past scrolls upward."))
