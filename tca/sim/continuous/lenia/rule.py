"""Lenia's rules. A rule is the wiring of kernels between channels, and all else is a parameter."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tca.errors import TcaError, excerpt
from tca.sim.arrays import Random
from tca.sim.continuous.convolution import Ring, means
from tca.sim.continuous.lenia.creature import own_creatures
from tca.sim.continuous.lenia.shapes import CORES, GROWTHS, KernelShape, Rings, add_growth
from tca.sim.continuous.lenia.world import LeniaField
from tca.sim.continuous.rule import FieldRule
from tca.sim.continuous.starts import KALEIDOSCOPE
from tca.sim.continuous.world import Field
from tca.sim.parameters import Choice, Integer, Parameters, Real, Settings
from tca.sim.recipe import FIT_ALL
from tca.sim.rule import Rule

if TYPE_CHECKING:
    from tca.sim.recipe import Recipe

MOST_CHANNELS, MOST_KERNELS = 6, 48
SHARED: Parameters = {
    "radius": Real(13, 1, 400, log=True, steady=True, help="How far a cell sees. The creatures are scaled with it"),
    "steps": Real(10, 0.5, 10_000, log=True, steady=True, help="Steps to a unit of time. More are smoother"),
    "growth": Choice("polynomial", GROWTHS, steady=True, help="The shape of the growth curve"),
    "max_intensity": Real(1, 1, 1, steady=True, when=lambda values: False, help="Cells stay between 0 and this"),
}
KERNEL: Parameters = {
    "mu": Real(0.15, 0, 2, log=True, help="The mean of the neighbourhood at which a cell grows fastest"),
    "sigma": Real(0.015, 1e-5, 2, log=True, help="How far from mu it still grows"),
    "rings": Rings("1", help="The heights of the kernel's rings, from the middle out"),
    "core": Choice("polynomial", tuple(CORES), steady=True, help="The shape of each ring"),
    "reach": Real(1, 0.01, 4, steady=True, help="This kernel's radius, as a share of the rule's"),
    "weight": Real(1, 0, 100, log=True, steady=True, help="How much it counts, beside others of its channel"),
}
MUTATION = 0.15
"""Creatures live within a few percent of their parameters, so mutation is this much gentler than for other rules."""


class Wire(NamedTuple):
    source: int
    target: int


def key(name: str, kernel: int) -> str:
    """The name of a parameter of a kernel, counted from 0."""
    return f"{name}_{kernel + 1}" if kernel else name


class Convolution:
    ghosts = (0, 0)
    parameters: Parameters = {}

    def __init__(self, wires: Sequence[Wire]) -> None:
        self.wires = wires

    def rings(self, values: Settings) -> tuple[Ring, ...]:
        def ring(kernel: int, source: int) -> Ring:
            rings, core, reach = (values[key(name, kernel)] for name in ("rings", "core", "reach"))
            return Ring("radius", 0, reach, KernelShape(rings, core), source)

        return tuple(ring(kernel, wire.source) for kernel, wire in enumerate(self.wires))

    def advance(self, field: Field, steps: int) -> None:
        values = field.recipe.values
        targets = [wire.target for wire in self.wires]
        rings = self.rings(values)
        shape = GROWTHS.index(values["growth"])
        mu, sigma, weights = (
            np.array([values[key(name, kernel)] for kernel in range(len(rings))], np.float32)
            for name in ("mu", "sigma", "weight")
        )
        totals = np.bincount(targets, weights)[targets]
        shares = (weights / np.where(totals, totals, 1) / values["steps"]).astype(np.float32)
        for _ in range(steps):
            now = field.levels[field.now]
            field.now = (field.now + 1) % 3
            new = field.levels[field.now]
            new[:] = now
            for k, near in enumerate(means(now, rings, (values["radius"],) * len(rings))):
                is_last = targets[k] not in targets[k + 1 :]
                add_growth(near.ravel(), shape, mu[k], sigma[k], shares[k], new[targets[k]].ravel(), is_last)


class LeniaRule(FieldRule):
    stepper: Convolution
    cell_parameters = ("max_intensity", "radius")

    def __post_init__(self) -> None:
        entries = own_creatures().items()
        starts = ("noise", *(code for code, entry in entries if len(entry["cells"]) == len(self.channels)))
        self.world_parameters = {
            "start": Choice("noise", starts, restarts=True, help="Patches of noise, or the cells of a creature"),
            "count": Integer(
                6, 1, 100, restarts=True, help="How many it begins with. A kaleidoscope has them in fours"
            ),
            "kaleidoscope": KALEIDOSCOPE,
        }
        self.quantities = ("mass", "growth")

    @property
    def title(self) -> str:
        return "Lenia"

    @property
    def world_type(self) -> type[Field]:
        return LeniaField

    def carries_on(self, other: Rule) -> bool:
        return other is self

    def mutated(self, recipe: "Recipe", rng: Random, strength: float) -> "Recipe":
        return super().mutated(recipe, rng, MUTATION * strength)


@cache
def wired(wires: tuple[Wire, ...]) -> LeniaRule:
    if not 1 <= len(wires) <= MOST_KERNELS or not all(0 <= end < MOST_CHANNELS for wire in wires for end in wire):
        raise TcaError(f"Lenia has 1 to {MOST_KERNELS} kernels, between up to {MOST_CHANNELS} channels")
    wiring = ",".join(f"{wire.source + 1}{wire.target + 1}" for wire in wires)
    kernels = {key(name, kernel): each for kernel in range(len(wires)) for name, each in KERNEL.items()}
    return LeniaRule(
        "lenia" if wiring == "11" else f"lenia:{wiring}",
        "Bert Chan's Lenia: cells grow where a ring round them holds just enough, and soft creatures form.",
        ndim=2,
        stepper=Convolution(wires),
        channels=tuple(f"channel {number + 1}" for number in range(max(map(max, wires)) + 1)),
        own_parameters={**kernels, **SHARED},
        look={"palette": "lagoon", "range": "full", "detail": FIT_ALL, "pace": 24},
        lively=False,
    )


def parse(text: str) -> LeniaRule:
    """`lenia:11,12,22` has three kernels: from channel 1 to itself, from 1 to 2, and from 2 to itself."""
    wiring = "".join(text.partition(":")[2].split())
    if not re.fullmatch("[1-9]{2}(,[1-9]{2})*", wiring):
        raise TcaError(f"{excerpt(text)}: give each kernel's source and target channel, as in lenia:11,12,22")
    return wired(tuple(Wire(int(pair[0]) - 1, int(pair[1]) - 1) for pair in wiring.split(",")))
