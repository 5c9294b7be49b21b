"""Random rules of whole-number states."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tca.scenes.inventions.draft import Draft
from tca.sim.arrays import Random, new_seed, one_of
from tca.sim.builtin.digital import reversible, standard
from tca.sim.builtin.turmites import turmite as walker
from tca.sim.notations import parse_rule
from tca.sim.recipe import Recipe

SEED_SHAPES = (((2, 9), (2, 9)), ((15, 50), (1, 4)), ((15, 50), (1, 4)), ((1, 4), (6, 12)))
"""The ranges of half the width, and of half the height."""


def _some(choices: Iterable[Any], share: float, rng: Random) -> str:
    return "".join(str(each) for each in choices if rng.random() < share)


def _soup(rule: str, caption: str, head_start: int = 80, **values: Any) -> Draft:
    return Draft(replace(Recipe.of(parse_rule(rule), 0, **values), caption=caption).with_look(head_start=head_start))


def _seed(rule: str, caption: str, rng: Random, **values: Any) -> Draft:
    """A speck, a bar or a pillar. Even noise is handsome when it is mirrored."""
    width, height = (2 * int(rng.integers(low, high)) for low, high in one_of(SEED_SHAPES, rng))
    recipe = _soup(rule, caption, 0, start="mirrored", bounds=width, bounds_height=height, **values).recipe
    look = {
        "colouring": one_of(("distance", "trail"), rng) if recipe.states > 2 else "distance",
        "detail": one_of((0.5, 1), rng),
    }
    return Draft(recipe.with_look(**look), grows=True)


def generations(rng: Random) -> Draft:
    first = one_of((2, 2, 3), rng)
    births = f"{first}{_some(range(first + 1, 9), 0.35 if first == 2 else 0.6, rng)}"
    survivals = _some((0, 1), 0.2, rng) + _some(range(2, 6), 0.55, rng) + _some(range(6, 9), 0.25, rng)
    rule = f"{survivals}/{births}/{one_of((4, 5, 6, 8, 12, 16, 24), rng)}"
    caption = "Cells are born, and fade through many states."
    return (
        _seed(rule, caption, rng) if rng.random() < 0.1 else _soup(rule, caption, density=one_of((0.1, 0.25, 0.4), rng))
    )


def larger_than_life(rng: Random) -> Draft:
    reach = int(rng.integers(2, 7))
    cells = (2 * reach + 1) ** 2
    low = rng.uniform(0.1, 0.32)
    births = round(low * cells), round(low * rng.uniform(1.2, 2) * cells)
    survivals = round(low * rng.uniform(0.5, 1.2) * cells), round(low * rng.uniform(1.3, 2.2) * cells)
    rule = "R{},C{},M1,S{}..{},B{}..{},NM".format(reach, one_of((0, 3, 5, 8, 16), rng), *survivals, *births)
    return _soup(rule, "Like Life, but each cell sees much further.", 40, density=round(1.3 * low, 2))


def cyclic(rng: Random) -> Draft:
    reach, shape = int(rng.integers(1, 4)), one_of("MN", rng)
    neighbours = (2 * reach + 1) ** 2 - 1 if shape == "M" else 2 * reach * (reach + 1)
    states = int(rng.integers(3, 17))
    threshold = max(1, round(neighbours / states * rng.uniform(0.6, 1.3)))
    kind = "/GH" if rng.random() < 0.35 else ""
    caption = "Cells fire, and then rest." if kind else "Each colour eats the one before."
    return _soup(f"R{reach}/T{threshold}/C{states}/N{shape}{kind}", caption, 120)


def margolus(rng: Random) -> Draft:
    """Blocks that are turns or mirror images of each other are treated alike, so a symmetric start stays so."""

    def turned(block: int) -> int:
        return (block & 1) << 1 | (block & 2) << 2 | (block & 8) >> 1 | (block & 4) >> 2

    diagonal = (1, 8, 6, 9, 7, 14, 0, 15)
    results = {}
    for block, choices in {
        0: (0,),
        15: (0, 15),
        1: diagonal[:6],
        7: diagonal,
        6: (6, 9, 0, 15),
        3: (3, 12, 0, 15),
    }.items():
        result = one_of(choices, rng)
        for _ in range(4):
            results[block] = result
            block, result = turned(block), turned(result)
    rule = f"MS,D{';'.join(str(results[block]) for block in range(16))}"
    caption = "Blocks of four cells change together, on a grid that shifts at each step."
    return _seed(rule, caption, rng)


def modern(rng: Random) -> Draft:
    def step() -> str:
        births = one_of(("2", "2", "23", "2a3", "2b3", "2c3", "3"), rng) + _some(range(4, 9), 0.25, rng)
        return f"{births}/{_some(range(1, 9), 0.35, rng)}"

    rule = f"mca:{one_of(('', '', '2*', '3*'), rng)}{step()} + {step()}, {rng.integers(3, 10)}"
    caption = "Two rules take turns, as in Modern CA."
    draft = (
        _seed(rule, caption, rng, edge="wrap")
        if rng.random() < 0.25
        else _soup(rule, caption, edge="wrap", density=0.2)
    )
    return draft._replace(recipe=draft.recipe.with_look(rule_colours=False))


def turmite(rng: Random) -> Draft:
    """Runs of turns make squares and triangles. Walkers with states of their own make spirals and highways too."""
    states, colours = one_of(((2, 2), (2, 3), (3, 2), (3, 3)), rng)

    def entry() -> str:
        return f"{{{rng.integers(colours)},{one_of('122488', rng)},{rng.integers(states)}}}"

    table = ",".join(f"{{{','.join(entry() for _ in range(colours))}}}" for _ in range(states))
    runs = "".join(way * int(rng.integers(1, 6)) for way in "LRLR")
    turns = runs if rng.random() < 0.5 else f"{{{table}}}"
    recipe = Recipe.of(walker, 0, turns=turns).with_look(detail=one_of((0.5, 0.5, 1), rng))
    return Draft(replace(recipe, caption="An ant turns by the colour under it, and changes that colour."), grows=True)


def row(rng: Random) -> Draft:
    radius, states = one_of(((1, 4), (1, 4), (2, 2), (3, 2), (1, 8), (2, 4)), rng)
    share = rng.uniform(0.25, 0.5) if states ** (2 * radius + 1) <= 128 else rng.uniform(0.2, 0.36)
    values: dict[str, Any] = {
        "radius": radius,
        "states": states,
        "lambda": round(share, 2),
        "symmetrize": rng.random() < 0.7,
    }
    if is_reversible := rng.random() < 0.2:
        values |= {"start": "one"}
    recipe = Recipe.of(reversible if is_reversible else standard, new_seed(rng), **values).with_look(head_start=120)
    recipe = recipe.with_values({"table": recipe.values["table"]})  # So that lambda is the table's own.
    return Draft(replace(recipe, caption="A row of cells follows a random table, as its past scrolls upward."))
