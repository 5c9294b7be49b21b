"""Inventors that disturb known rules: Capow's rules, the famous equations and Lenia.

Capow is Rudy Rucker's program for continuous automata, whose rules are built in. A *line* is 1D, and a *plane* is 2D.
"""

from dataclasses import replace

from tca.evolution.random_recipes import random_version_of
from tca.evolution.variation import mutate
from tca.scenes.inventions.draft import Draft, log_uniform
from tca.sim.arrays import Random, one_of
from tca.sim.recipe import Recipe
from tca.sim.resolver import resolve

CAPOW_LINES = (
    "wave",
    "quadratic-wave",
    "cubic-wave",
    "general-cubic-wave",
    "boiling-wave",
    "wrapping-wave",
    "big-nabe-wave",
    "oscillators",
    "diverse-oscillators",
    "wave-oscillators",
    "diverse-wave-oscillators",
    "chaotic-wave-oscillators",
    "driven-heat",
    "big-nabe-heat",
    "reaction-wave",
)
CAPOW_PLANES = (
    "wave-2d",
    "quadratic-wave-2d",
    "cubic-wave-2d",
    "boiling-wave-2d",
    "homeostatic-wave-2d",
    "driven-heat-2d",
    "wave-oscillators-2d",
    "chaotic-wave-oscillators-2d",
    "hodge-wave",
    "activator-wave",
    "rug",
)
CAPOW_SPIRALS = ("hodge", "winfree", "zhabo-worms", "zhabo-tide", "dyna-cross", "ooze", "boing")
"""Capow's planes that need tuning. They have their own starts, and their parameters move only a little."""
CAPOW_SPIRAL_MUTATION = 0.08
"""The strength of that move."""
CAPOW_STARTS = {1: ("smoothed", "wave", "one", "fourier"), 2: ("ding", "eddies", "one", "fourier")}
"""The starts that Capow's other rules are given, by their number of dimensions."""

FAMOUS_PLANES = (
    "oregonator",
    "fitzhugh-nagumo",
    "ginzburg-landau",
    "predator-prey",
    "rock-paper-scissors",
    "gray-scott",
    "mitosis",
    "worms",
    "chemical-chaos",
    "brusselator",
    "cahn-hilliard",
)
FAMOUS_LINES = ("kuramoto-sivashinsky", "olive-shell", "meinhardt-shell")
FAMOUS_PARAMETER_MUTATION = 0.03
"""The strength with which a famous equation's parameters move. They were found with care, so it is slight."""
FAMOUS_TERM_MUTATION = 0.3
"""The strength with which one or two of its terms are then changed."""

LENIA_RINGS = ("0.25,1", "0.25,1", "0.5,1", "0.5,1", "1", "1,0.33", "1,0.67,0.33", "0.5,1,0.67")
"""The heights of the rings of Lenia's kernel, from the middle outward. Hollow kernels succeed most often."""


def _draft(recipe: Recipe, caption: str) -> Draft:
    """Make a draft that no longer counts the settings of the preset that it came from as its defaults."""
    return Draft(replace(recipe, caption=caption, preset_defaults={}))


def vary_capow_rule(rng: Random, ndim: int = 2) -> Draft:
    """Do as Capow's own screensaver does: take any rule, with random parameters and one of four starts."""
    name = one_of(CAPOW_LINES if ndim == 1 else CAPOW_PLANES + CAPOW_SPIRALS, rng)
    original = resolve(name)
    if name in CAPOW_SPIRALS:
        recipe = mutate(original, rng, CAPOW_SPIRAL_MUTATION)
    else:
        recipe = random_version_of(original, rng).with_values({"start": one_of(CAPOW_STARTS[ndim], rng)})
        recipe = recipe.with_look(head_start=one_of((100, 300, 900), rng), bands=one_of((2, 2, 3, 4), rng))
    return _draft(recipe, f"Capow's {original.rule.title}, with new parameters.")


def mutate_famous_equation(rng: Random, ndim: int = 2) -> Draft:
    """Change one or two terms of a well-known equation."""
    original = resolve(one_of(FAMOUS_PLANES if ndim == 2 else FAMOUS_LINES, rng))
    recipe = mutate(original, rng, FAMOUS_PARAMETER_MUTATION)
    changes = []
    for _ in range(one_of((1, 2), rng)):
        recipe = mutate(recipe, rng, FAMOUS_TERM_MUTATION, changes_equations=True)
        changes.append(recipe.name)  # A mutant is named after what was changed.
    return _draft(recipe, f"A mutant of {original.title}: {'; '.join(changes)}")


def vary_lenia(rng: Random) -> Draft:
    """Give Lenia a random growth curve and kernel, and start it from a dozen patches."""
    growth_centre = log_uniform(0.14, 0.32, rng)
    rings = one_of(LENIA_RINGS, rng)
    growth_width = log_uniform(0.11 * growth_centre, 0.18 * growth_centre, rng)
    steps_per_time_unit = one_of((5, 10), rng)
    outer_rings = rings.count(",")
    radius = 9 + 3 * outer_rings + int(rng.integers(4))  # Each ring needs a few cells of width.
    recipe = Recipe.of(
        resolve("lenia").rule,
        mu=growth_centre,
        sigma=growth_width,
        rings=rings,
        steps=steps_per_time_unit,
        radius=radius,
        count=12,
    )
    return _draft(recipe.with_look(head_start=120), "A mutant of Lenia.")
