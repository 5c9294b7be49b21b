"""Capow's rules with random parameters, and mutants of the famous equations and of Lenia."""

from dataclasses import replace

from tca.evolution.random_recipes import random_version_of
from tca.evolution.variation import mutate
from tca.scenes.inventions.draft import Draft, between
from tca.sim.arrays import Random, one_of
from tca.sim.recipe import Recipe
from tca.sim.resolver import resolve

CAPOW_LINES = (
    *("wave", "quadratic-wave", "cubic-wave", "general-cubic-wave", "boiling-wave", "wrapping-wave", "big-nabe-wave"),
    *("oscillators", "diverse-oscillators", "wave-oscillators", "diverse-wave-oscillators", "chaotic-wave-oscillators"),
    *("driven-heat", "big-nabe-heat", "reaction-wave"),
)
CAPOW_PLANES = (
    *("wave-2d", "quadratic-wave-2d", "cubic-wave-2d", "boiling-wave-2d", "homeostatic-wave-2d", "driven-heat-2d"),
    *("wave-oscillators-2d", "chaotic-wave-oscillators-2d", "hodge-wave", "activator-wave", "rug"),
)
CAPOW_SCROLLS = ("hodge", "winfree", "zhabo-worms", "zhabo-tide", "dyna-cross", "ooze", "boing")
"""These keep their starts, and their parameters move only a little."""
STARTS = {1: ("smoothed", "wave", "one", "fourier"), 2: ("ding", "eddies", "one", "fourier")}
FAMOUS = (
    *("oregonator", "fitzhugh-nagumo", "ginzburg-landau", "predator-prey", "rock-paper-scissors"),
    *("gray-scott", "mitosis", "worms", "chemical-chaos", "brusselator", "cahn-hilliard"),
)
FAMOUS_LINES = ("kuramoto-sivashinsky", "olive-shell", "meinhardt-shell")


def _captioned(recipe: Recipe, caption: str) -> Draft:
    return Draft(replace(recipe, caption=caption, usual={}))


def capow(rng: Random, ndim: int = 2) -> Draft:
    """As Capow's own screensaver: any rule, random parameters, and one of four starts."""
    name = one_of(CAPOW_LINES if ndim == 1 else CAPOW_PLANES + CAPOW_SCROLLS, rng)
    base = resolve(name)
    if name in CAPOW_SCROLLS:
        recipe = mutate(base, rng, 0.08)
    else:
        recipe = random_version_of(base, rng).with_values({"start": one_of(STARTS[ndim], rng)})
        recipe = recipe.with_look(head_start=one_of((100, 300, 900), rng), bands=one_of((2, 2, 3, 4), rng))
    return _captioned(recipe, f"Capow's {base.rule.title}, with new parameters.")


def mutant(rng: Random, ndim: int = 2) -> Draft:
    base = resolve(one_of(FAMOUS if ndim == 2 else FAMOUS_LINES, rng))
    recipe, changes = mutate(base, rng, 0.03), []
    for _ in range(one_of((1, 2), rng)):
        recipe = mutate(recipe, rng, 0.3, changes_equations=True)
        changes.append(recipe.name)
    return _captioned(recipe, f"A mutant of {base.title}: {'; '.join(changes)}")


def lenia(rng: Random) -> Draft:
    middle = between(0.14, 0.4, rng)
    rings = one_of(("1", "1", "1,0.33", "0.5,1", "1,0.67,0.33", "0.5,1,0.67", "0.25,1"), rng)
    values = {
        "mu": middle,
        "sigma": between(0.09 * middle, 0.19 * middle, rng),
        "rings": rings,
        "steps": one_of((5, 10), rng),
    }
    radius = 9 + 3 * rings.count(",") + int(rng.integers(4))
    recipe = Recipe.of(resolve("lenia").rule, 0, **values, radius=radius, count=12).with_look(head_start=120)
    return _captioned(recipe, "A mutant of Lenia.")
