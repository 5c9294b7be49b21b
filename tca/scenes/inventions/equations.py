"""Inventors that write random equations, in tca's language of formulas.

The ranges from which the numbers are drawn were found by experiment, to make patterns fairly often.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement
from typing import TypeAlias

import numpy as np

from tca.scenes.inventions.draft import Draft, log_uniform
from tca.sim.arrays import Array, Random, one_of
from tca.sim.continuous.formulas.rule import typed_rule
from tca.sim.recipe import Recipe

Term: TypeAlias = tuple[float, str]
"""A coefficient, and the text of what it multiplies. That is empty for a constant."""

WAVE_NUMBERS = np.linspace(0, 1.2, 13)
"""The ripples whose growth is worked out, in radians to a unit of length. The last is the finest that a grid shows."""
MIN_GROWTH_RATE = 0.05
"""Ripples that grow more slowly, in a unit of time, would not form a pattern before the scene is shown."""
MAX_GROWTH_RATE = 0.9
"""Ripples that grow faster would need a shorter time step."""
MIN_STANDING_WAVE_NUMBER = 0.3
"""Ripples that do not oscillate must be finer than this, or they would grow into one flat patch."""
PRODUCT_TERM_CHANCE = 0.3
"""The chance that each product of two substances appears in a reaction's equation."""
FAR_TIREDNESS_CHANCE = 0.4
"""The chance that nerve cells also feel the tiredness of distant ones."""


def _spell_sum(terms: Iterable[Term]) -> str:
    """Write a sum as a person would, such as `-u + 0.5*v - 2`. Terms whose coefficient is zero are left out."""
    text = ""
    for coefficient, factor in terms:
        if not coefficient:
            continue
        if text:
            text += " - " if coefficient < 0 else " + "
        elif coefficient < 0:
            text = "-"
        magnitude = f"{abs(coefficient):g}"
        if not factor:
            text += magnitude
        elif magnitude == "1":
            text += factor
        else:
            text += f"{magnitude}*{factor}"
    return text


def _draft(caption: str, lines: Sequence[str], head_start: int, ndim: int = 2) -> Draft:
    header = [f"# {caption}", "1D"] if ndim == 1 else [f"# {caption}"]
    recipe = Recipe.of(typed_rule("\n".join([*header, *lines])))
    return Draft(replace(recipe.with_look(head_start=head_start), caption=caption))


def _forms_patterns(reaction_rates: Array, diffusion_rates: Array) -> bool:
    """Say whether small ripples grow at a fair rate, and either oscillate or have a wavelength of their own.

    This is Turing's linear analysis. A ripple of wave number k grows by the eigenvalues of the matrix
    `reaction_rates - k^2 * diffusion_rates`: the real part is its rate, and the imaginary part its frequency.
    """
    matrices = reaction_rates - WAVE_NUMBERS[:, None, None] ** 2 * np.diag(diffusion_rates)
    eigenvalues = np.linalg.eigvals(matrices)  # A row for each wave number.
    row, column = np.unravel_index(eigenvalues.real.argmax(), eigenvalues.shape)
    fastest = eigenvalues[row, column]
    grows_at_a_fair_rate = MIN_GROWTH_RATE < fastest.real < MAX_GROWTH_RATE
    finest_ripples_fade = eigenvalues[-1].real.max() < 0
    has_structure = fastest.imag != 0 or WAVE_NUMBERS[row] > MIN_STANDING_WAVE_NUMBER
    return bool(grows_at_a_fair_rate and finest_ripples_fade and has_structure)


def _draw_pattern_forming_rates(count: int, rng: Random) -> tuple[Array, Array]:
    """Draw the matrix of linear reactions among so many substances, and the rate at which each diffuses."""
    while True:
        couplings = rng.normal(size=(count, count))
        self_growth = np.diag(rng.uniform(0, 0.8, count))
        reaction_rates = (couplings + self_growth).round(1)
        diffusion_rates = np.array([log_uniform(0.15, 3, rng) for _ in range(count)])
        if _forms_patterns(reaction_rates, diffusion_rates):
            return reaction_rates, diffusion_rates


def invent_reaction(rng: Random, ndim: int = 2) -> Draft:
    """Invent two or three substances that diffuse and react.

    Each equation has diffusion, linear reactions, a few products, and a cubic term. With `r` as the sum of the
    squares, that term is `-r*(u + twist)`. It bounds the substances, and its twist turns them into each other, as
    in the Ginzburg-Landau equation.
    """
    names = one_of(("uv", "uvw"), rng)
    reaction_rates, diffusion_rates = _draw_pattern_forming_rates(len(names), rng)
    twists = rng.normal(0, 0.9, (len(names), len(names)))
    twists = (twists - twists.T).round(1)  # An antisymmetric matrix only turns, and so cannot undo the bound.
    pairs = combinations_with_replacement(names, 2)
    products = [f"{first}^2" if first == second else f"{first}*{second}" for first, second in pairs]
    lines = []
    for index, name in enumerate(names):
        terms = [(diffusion_rates[index], f"laplace({name})"), *zip(reaction_rates[index], names, strict=True)]
        for product in products:
            if rng.random() < PRODUCT_TERM_CHANCE:
                terms.append((round(rng.normal(0, 0.45), 1), product))
        bound = _spell_sum([(1, name), *zip(twists[index], names, strict=True)])
        lines.append(f"{name}' = {_spell_sum(terms)} - r*({bound})")
    lines.append("r = " + " + ".join(f"{name}^2" for name in names))
    lines += ["dt = 0.08", f"dx = {log_uniform(1, 1.7, rng)}"]
    lines += [f"start {name} = 0.3*clouds(10)" for name in names]
    return _draft("Substances that spread and react.", lines, head_start=1000, ndim=ndim)


def invent_swarm(rng: Random, ndim: int = 2) -> Draft:
    """Invent Keller and Segel's cells `u`, which breed, and climb the slope of the scent `v` that they give off."""
    breeding = log_uniform(0.4, 1.5, rng)
    diffusion = log_uniform(0.5, 1.2, rng)
    min_pull_to_gather = (diffusion**0.5 + breeding**0.5) ** 2
    pull = round(min_pull_to_gather * rng.uniform(1.6, 3), 1)
    gathering = " + ".join(f"{slope}(u*{slope}(v))" for slope in ("ddx", "ddy")[:ndim])
    crowding = one_of(("u", "u*v", "u^2"), rng)
    lines = [
        f"u' = {diffusion}*laplace(u) - {pull}*({gathering}) + {breeding}*u*(1 - {crowding})",
        "v' = laplace(v) + u - v",
        "limit u = 0, 30",
        "dt = 0.04",
        "dx = 0.55",
        "start u = 1 + 0.2*clouds(6)",
        "start v = 1",
    ]
    return _draft("Cells that breed, and follow each other's scent.", lines, head_start=900, ndim=ndim)


def invent_nerves(rng: Random) -> Draft:
    """Invent a neural field, whose activity `u` excites cells nearby, calms those further off, and tires them (`v`)."""
    near_radius = log_uniform(1.8, 4, rng)
    far_radius = round(near_radius * rng.uniform(1.8, 3.2), 1)
    neighbours = [
        (log_uniform(2.5, 7, rng), f"disc(u, {near_radius})"),
        (-log_uniform(0.5, 6, rng), f"ring(u, {near_radius}, {far_radius})"),
    ]
    tiredness = (-log_uniform(1, 5, rng), "v")
    threshold = (-log_uniform(0.6, 4, rng), "")
    if rng.random() < FAR_TIREDNESS_CHANCE:
        weight = one_of((-1, 1), rng) * log_uniform(0.5, 3, rng)
        neighbours.append((weight, f"ring(v, {far_radius}, {round(1.8 * far_radius)})"))
    lines = [
        f"u' = tanh({_spell_sum([*neighbours, tiredness, threshold])}) - u",
        f"v' = {log_uniform(0.08, 0.5, rng)}*(u - v)",
        "dt = 0.25",
        f"start u = clouds({2 * far_radius:g})",
        f"start v = 0.5*clouds({3 * far_radius:g})",
    ]
    return _draft("Cells excite those nearby, calm those further off, and tire.", lines, head_start=150)


def invent_rings(rng: Random) -> Draft:
    """Invent a rule with two wide neighbourhoods. Each makes a cell grow or shrink when it is just so full."""
    inner_radius = int(rng.integers(2, 5))
    outer_radius = inner_radius + int(rng.integers(3, 6))
    main_ring = f"ring(u, {inner_radius}, {outer_radius})"
    other_area = one_of((f"disc(u, {inner_radius})", f"ring(u, {outer_radius}, {outer_radius + 4})"), rng)
    main_fullness = log_uniform(0.2, 0.4, rng)
    other_fullness = log_uniform(0.3, 0.9, rng)
    main_tolerance = log_uniform(0.14 * main_fullness, 0.28 * main_fullness, rng)
    other_weight = one_of((-1, -1, 1), rng) * log_uniform(0.4, 1.5, rng)
    other_tolerance = log_uniform(0.05, 0.2, rng)
    decay = "u" if rng.random() < 0.5 else ""  # A cell decays in proportion to itself, or at a steady rate.
    terms = [
        (2.0, f"bell({main_ring}, {main_fullness}, {main_tolerance})"),
        (other_weight, f"bell({other_area}, {other_fullness}, {other_tolerance})"),
        (-1.0, decay),
        (0.2, "laplace(u)"),
    ]
    lines = [
        f"u' = {_spell_sum(terms)}",
        "limit u = 0, 1",
        "dt = 0.25",
        f"start u = clamp(0.2 + 0.4*clouds({outer_radius}), 0, 1)",
    ]
    return _draft("Cells heed two wide rings of neighbours.", lines, head_start=100)
