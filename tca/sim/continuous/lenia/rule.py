"""Lenia's rules. A rule is the wiring of kernels between channels, and all else is a parameter."""

import math
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tca.errors import TcaError, excerpt
from tca.sim.arrays import Array, Random
from tca.sim.continuous.formulas.formula import Formula
from tca.sim.continuous.formulas.nodes import evaluate
from tca.sim.continuous.formulas.rule import spelled_number
from tca.sim.continuous.formulas.stepper import compile_sweep
from tca.sim.continuous.formulas.updates import build_updates
from tca.sim.continuous.lenia.creature import own_creatures
from tca.sim.continuous.lenia.world import LeniaField
from tca.sim.continuous.ring_shapes import CORES, GROWTHS, Rings
from tca.sim.continuous.rule import FieldRule
from tca.sim.continuous.starts import KALEIDOSCOPE
from tca.sim.continuous.stepping.stepper import Sweep, SweepingStepper
from tca.sim.continuous.world import Field
from tca.sim.parameters import Choice, Integer, Parameters, Real, Settings
from tca.sim.recipe import FIT_ALL
from tca.sim.rule import Cost, Rule

if TYPE_CHECKING:
    from tca.sim.recipe import Recipe

MOST_CHANNELS, MOST_KERNELS = 6, 48
SHARED: Parameters = {
    "radius": Real(13, 1, 400, log=True, steady=True, help="How far a cell sees. The creatures are scaled with it"),
    "steps": Real(10, 0.5, 10_000, log=True, steady=True, help="Steps to a unit of time. More are smoother"),
    "growth": Choice("polynomial", tuple(GROWTHS), steady=True, help="The shape of the growth curve"),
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


def _names(wires: Sequence[Wire]) -> list[str]:
    """Of the channels, in a formula."""
    last = max(map(max, wires))
    return [f"u{number + 1}" for number in range(last + 1)] if last else ["u"]


def _equations(wires: Sequence[Wire], values: Settings) -> str:
    """The shapes are spelled out, and the numbers are parameters."""
    channels = _names(wires)
    lines = []
    for place, channel in enumerate(channels):
        own = [kernel for kernel, wire in enumerate(wires) if wire.target == place]
        total = " + ".join(key("weight", kernel) for kernel in own)
        terms = " + ".join(f"{key('weight', k)}*{key('growth', k)}" for k in own)
        change = (
            f"1/steps/max({total}, 1e-18)*({terms})"
            if own[1:]
            else f"({total} > 0)/steps*{key('growth', own[0])}"
            if own
            else "0"
        )
        lines.append(f"next {channel} = {channel} + {change}")
    lines.append(f"limit {', '.join(channels)} = 0, 1")
    for kernel, wire in enumerate(wires):
        near, mu, sigma, reach, core, rings = (
            key(name, kernel) for name in ("near", "mu", "sigma", "reach", "core", "rings")
        )
        function = "rings" if values[core] == "polynomial" else f"{values[core]}_rings"
        heights = "" if values[rings] == "1" else f", {values[rings].replace(',', ', ')}"
        lines.append(f"{key('growth', kernel)} = {GROWTHS[values['growth']].format(near=near, mu=mu, sigma=sigma)}")
        lines.append(f"{near} = {function}({channels[wire.source]}, {reach}*radius{heights})")
    return "\n".join(lines)


@lru_cache(maxsize=16)
def _formula(text: str, names: tuple[str, ...]) -> Formula:
    return Formula(text, names)


def growth_curve(shape: str, mu: float, sigma: float, near: Array) -> Array:
    """For a plot."""
    formula = Formula(f"next u = {GROWTHS[shape].format(near='u', mu=mu, sigma=sigma)}")
    return np.asarray(evaluate(formula.updates, {"now": lambda node: near})[0])


class Convolution(SweepingStepper):
    def __init__(self, wires: Sequence[Wire]) -> None:
        super().__init__(2, (0, 0))
        self.wires = wires

    def sweep_for(self, field: Field) -> Sweep:
        formula = _formula(_equations(self.wires, field.recipe.values), tuple(field.constants))
        updates = build_updates(formula.equations, is_never_nan=True)
        # The means go only into the growth curves, where an error of 10⁻⁷ is no more than a cell's own rounding.
        return compile_sweep(formula, updates, field)._replace(quick_rings_up_to=math.inf)


class LeniaRule(FieldRule):
    stepper: Convolution
    cost = Cost(operations_per_cell=450, needs_numba=False)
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

    def can_level_out(self, variable: int) -> bool:
        return False

    def equations(self, values: Settings) -> str:
        numbers = (f"{name} = {spelled_number(value)}" for name, value in self.constants(values).items())
        starts = [
            f"start {name} = patches*clamp(0.5 + 0.3*clouds(radius/2), 0, 1)" for name in _names(self.stepper.wires)
        ]
        lines = [_equations(self.stepper.wires, values), "", *starts, "patches = clamp(4*clouds(3*radius) - 4, 0, 1)"]
        return "\n".join([*lines, "", *numbers]).removesuffix("\nmax_intensity = 1")

    def mutate(self, recipe: "Recipe", rng: Random, strength: float) -> "Recipe":
        return super().mutate(recipe, rng, MUTATION * strength)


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
