"""Random equations."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np

from tca.scenes.inventions.draft import Draft, between
from tca.sim.arrays import Array, Random, one_of
from tca.sim.continuous.formulas.rule import typed_rule
from tca.sim.recipe import Recipe

WAVE_NUMBERS = np.linspace(0, 1.2, 13)


def _sum(terms: Iterable[tuple[float, str]]) -> str:
    text = " ".join(f"{'-' if k < 0 else '+'} {abs(k):g}*{term}".removesuffix("*") for k, term in terms if k)
    text = text.replace(" 1*", " ")
    return text.removeprefix("+ ").replace("- ", "-", text.startswith("-"))


def _draft(caption: str, lines: Iterable[str], head_start: int) -> Draft:
    recipe = Recipe.of(typed_rule("\n".join([f"# {caption}", *lines])))
    return Draft(replace(recipe.with_look(head_start=head_start), caption=caption))


def _forms_patterns(rates: Array, spreads: Array) -> bool:
    """Whether small ripples grow at a fair rate, and either oscillate or have a wavelength of their own."""
    roots = np.linalg.eigvals(rates - WAVE_NUMBERS[:, None, None] ** 2 * np.diag(spreads))
    place, which = np.unravel_index(roots.real.argmax(), roots.shape)
    fastest = roots[place, which]
    return bool(0.05 < fastest.real < 0.9 and roots[-1].real.max() < 0 and (fastest.imag or WAVE_NUMBERS[place] > 0.3))


def reaction(rng: Random, ndim: int = 2) -> Draft:
    """Two or three substances that spread and react. A cubic term keeps them bounded."""
    names = one_of(("uv", "uvw"), rng)
    count = len(names)
    while True:
        rates = (rng.normal(size=(count, count)) + np.diag(rng.uniform(0, 0.8, count))).round(1)
        spreads = np.array([between(0.15, 3, rng) for _ in names])
        if _forms_patterns(rates, spreads):
            break
    twist = rng.normal(0, 0.9, (count, count))
    twist = (twist - twist.T).round(1)
    products = [f"{a}^2" if a == b else f"{a}*{b}" for a, b in combinations_with_replacement(names, 2)]
    lines = []
    for name, spread, linear, turns in zip(names, spreads, rates, twist, strict=True):
        terms = [(spread, f"laplace({name})"), *zip(linear, names, strict=True)]
        terms += [(round(rng.normal(0, 0.45), 1), product) for product in products if rng.random() < 0.3]
        turning = _sum(zip(turns, names, strict=True))
        lines.append(f"{name}' = {_sum(terms)} - r*({name} + {turning or 0})".replace("+ -", "- "))
    lines += [f"r = {' + '.join(f'{name}^2' for name in names)}", "dt = 0.08", f"dx = {between(1, 1.7, rng)}"]
    lines += [f"start {name} = 0.3*clouds(10)" for name in names]
    return _draft("Substances that spread and react.", ["1D", *lines] if ndim == 1 else lines, 1000)


def swarm(rng: Random, ndim: int = 2) -> Draft:
    """Keller and Segel's cells, which breed. The pull is set a little above what makes them gather."""
    breeding, spread = between(0.4, 1.5, rng), between(0.5, 1.2, rng)
    pull = round((spread**0.5 + breeding**0.5) ** 2 * rng.uniform(1.6, 3), 1)
    gathering = " + ".join(f"{slope}(u*{slope}(v))" for slope in ("ddx", "ddy")[:ndim])
    lines = [
        f"u' = {spread}*laplace(u) - {pull}*({gathering}) + {breeding}*u*(1 - {one_of(('u', 'u*v', 'u^2'), rng)})",
        "v' = laplace(v) + u - v",
        *("limit u = 0, 30", "dt = 0.04", "dx = 0.55", "start u = 1 + 0.2*clouds(6)", "start v = 1"),
    ]
    return _draft("Cells that breed, and follow each other's scent.", ["1D", *lines] if ndim == 1 else lines, 900)


def nerves(rng: Random) -> Draft:
    """Cells excite those nearby and calm those further off, and then tire."""
    near = between(1.8, 4, rng)
    far = round(near * rng.uniform(1.8, 3.2), 1)
    terms = [(between(2.5, 7, rng), f"disc(u, {near})"), (-between(0.5, 6, rng), f"ring(u, {near}, {far})")]
    terms += [(-between(1, 5, rng), "v"), (-between(0.6, 4, rng), "")]
    if rng.random() < 0.4:
        terms.insert(2, (one_of((-1, 1), rng) * between(0.5, 3, rng), f"ring(v, {far}, {round(1.8 * far)})"))
    lines = [f"u' = tanh({_sum(terms)}) - u", f"v' = {between(0.08, 0.5, rng)}*(u - v)"]
    lines += ["dt = 0.25", f"start u = clouds({2 * far:g})", f"start v = 0.5*clouds({3 * far:g})"]
    return _draft("Cells excite those nearby, calm those further off, and tire.", lines, 150)


def rings(rng: Random) -> Draft:
    """Each of two wide neighbourhoods makes a cell grow or shrink when it is just so full."""
    inner = int(rng.integers(2, 5))
    outer = inner + int(rng.integers(3, 6))
    other = one_of((f"disc(u, {inner})", f"ring(u, {outer}, {outer + 4})"), rng)
    best, second = between(0.2, 0.4, rng), between(0.3, 0.9, rng)
    terms = [
        (2.0, f"bell(ring(u, {inner}, {outer}), {best}, {between(0.14 * best, 0.28 * best, rng)})"),
        (one_of((-1, -1, 1), rng) * between(0.4, 1.5, rng), f"bell({other}, {second}, {between(0.05, 0.2, rng)})"),
        (-1.0, "u") if rng.random() < 0.5 else (-1.0, ""),
        (0.2, "laplace(u)"),
    ]
    lines = [f"u' = {_sum(terms)}", "limit u = 0, 1", "dt = 0.25", f"start u = clamp(0.2 + 0.4*clouds({outer}), 0, 1)"]
    return _draft("Cells heed two wide rings of neighbours.", lines, 100)
