"""Lenia's rules. A rule is the wiring of kernels between channels, and all else is a parameter.

A *kernel* here is a weighted mean of one channel round each cell, and not a function that numba compiles. Its `Wire`
says which channel it reads and which it makes grow. A `steady` parameter is left alone by randomizing and by mutation.
"""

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
from tca.sim.continuous.formulas.parameters import spell_number
from tca.sim.continuous.formulas.stepper import compile_sweep
from tca.sim.continuous.formulas.updates import build_updates
from tca.sim.continuous.lenia.creature import built_in_creatures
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

MAX_CHANNELS = 6
MAX_KERNELS = 48
SHARED_PARAMETERS: Parameters = {
    "radius": Real(13, 1, 400, log=True, steady=True, help="How far a cell sees. The creatures are scaled with it"),
    "steps": Real(10, 0.5, 10_000, log=True, steady=True, help="Steps to a unit of time. More are smoother"),
    "growth": Choice("polynomial", tuple(GROWTHS), steady=True, help="The shape of the growth curve"),
    "max_intensity": Real(
        1, 1, 1, steady=True, when=lambda values: False, label="highest value", help="Cells stay between 0 and this"
    ),
}
"""The parameters that all of a rule's kernels share."""
KERNEL_PARAMETERS: Parameters = {
    "mu": Real(
        0.15, 0, 2, log=True, label="best crowding", help="The mean of the neighbourhood at which a cell grows fastest"
    ),
    "sigma": Real(0.015, 1e-5, 2, log=True, label="tolerance", help="How far from mu it still grows"),
    "rings": Rings("1", help="The heights of the kernel's rings, from the middle out"),
    "core": Choice("polynomial", tuple(CORES), steady=True, label="ring shape", help="The shape of each ring"),
    "reach": Real(1, 0.01, 4, steady=True, help="This kernel's radius, as a share of the rule's"),
    "weight": Real(1, 0, 100, log=True, steady=True, help="How much it counts, beside others of its channel"),
}
"""The parameters that each kernel has for itself. `kernel_parameter_name` gives their full names."""
MUTATION_SHARE = 0.15
"""Creatures live within a few percent of their parameters, so mutation has only this share of its usual strength."""


class Wire(NamedTuple):
    """The channel that a kernel reads, and the one that it makes grow. Both count from 0."""

    source: int
    target: int


def kernel_parameter_name(name: str, kernel: int) -> str:
    """Name a parameter of a kernel. For `mu`, kernel 0 has `mu`, kernel 1 has `mu_2`, and so on."""
    return f"{name}_{kernel + 1}" if kernel else name


def _count_channels(wires: Sequence[Wire]) -> int:
    return 1 + max(max(wire) for wire in wires)


def _variable_names(wires: Sequence[Wire]) -> list[str]:
    """Name the channels as a formula's variables."""
    count = _count_channels(wires)
    return ["u"] if count == 1 else [f"u{number}" for number in range(1, count + 1)]


def _write_equations(wires: Sequence[Wire], values: Settings) -> str:
    """Write a rule as a formula. Its shapes are spelled out, and its numbers are left as names."""
    variables = _variable_names(wires)
    lines = []
    for channel, variable in enumerate(variables):
        kernels = [kernel for kernel, wire in enumerate(wires) if wire.target == channel]
        lines.append(f"next {variable} = {variable} + {_write_change(kernels)}")
    lines.append(f"limit {', '.join(variables)} = 0, 1")
    for kernel, wire in enumerate(wires):
        lines += _write_kernel(kernel, variables[wire.source], values)
    return "\n".join(lines)


def _write_change(kernels: Sequence[int]) -> str:
    """Write a channel's change in one step: the weighted mean of these kernels' growths, if any has weight."""
    if not kernels:
        return "0"
    if len(kernels) == 1:
        return (
            f"({kernel_parameter_name('weight', kernels[0])} > 0)/steps*{kernel_parameter_name('growth', kernels[0])}"
        )
    total_weight = " + ".join(kernel_parameter_name("weight", kernel) for kernel in kernels)
    weighted_sum = " + ".join(
        f"{kernel_parameter_name('weight', kernel)}*{kernel_parameter_name('growth', kernel)}" for kernel in kernels
    )
    return f"1/steps/max({total_weight}, 1e-18)*({weighted_sum})"


def _write_kernel(kernel: int, source: str, values: Settings) -> list[str]:
    """Write the formula's lines that define one kernel's `near` and `growth`.

    `near` is the kernel's mean of its source, and `growth` is the growth curve's value there. The parameter that is
    also called `growth` only chooses the curve, and is not a name in the formula.
    """
    near = kernel_parameter_name("near", kernel)
    growth = GROWTHS[values["growth"]].format(
        near=near, mu=kernel_parameter_name("mu", kernel), sigma=kernel_parameter_name("sigma", kernel)
    )
    core = values[kernel_parameter_name("core", kernel)]
    function = "rings" if core == "polynomial" else f"{core}_rings"
    arguments = [source, f"{kernel_parameter_name('reach', kernel)}*radius"]
    heights = values[kernel_parameter_name("rings", kernel)]
    if heights != "1":
        arguments += heights.split(",")
    return [f"{kernel_parameter_name('growth', kernel)} = {growth}", f"{near} = {function}({', '.join(arguments)})"]


@lru_cache(maxsize=16)
def _parse_formula(text: str, parameters: tuple[str, ...]) -> Formula:
    return Formula(text, parameters)


def growth_curve(shape: str, mu: float, sigma: float, near: Array) -> Array:
    """Work out a growth curve at each of some means, for a plot."""
    formula = Formula(f"next u = {GROWTHS[shape].format(near='u', mu=mu, sigma=sigma)}")
    return np.asarray(evaluate(formula.updates, {"now": lambda node: near})[0])


class LeniaStepper(SweepingStepper):
    """Steps a Lenia field, by compiling the formula that its wires and its present shapes make."""

    def __init__(self, wires: Sequence[Wire]) -> None:
        super().__init__(2, (0, 0))
        self.wires = wires

    def sweep_for(self, field: Field) -> Sweep:
        formula = _parse_formula(_write_equations(self.wires, field.recipe.values), tuple(field.constants))
        updates = build_updates(formula.equations, is_never_nan=True)
        # The means go only into the growth curves, where an error of 10⁻⁷ is no more than a cell's own rounding.
        return compile_sweep(formula, updates, field)._replace(quick_rings_up_to=math.inf)


class LeniaRule(FieldRule):
    """Lenia with one wiring of kernels between channels. `rule_for_wires` makes only one for each wiring."""

    stepper: LeniaStepper
    cost = Cost(operations_per_cell=450, needs_numba=False)
    cell_parameters = ("max_intensity", "radius")

    def __post_init__(self) -> None:
        entries = built_in_creatures().items()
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

    def can_change_to(self, other: Rule) -> bool:
        return other is self

    def can_level_out(self, variable: int) -> bool:
        return False

    def equations(self, values: Settings) -> str:
        wires = self.stepper.wires
        starts = [f"start {name} = patches*clamp(0.5 + 0.3*clouds(radius/2), 0, 1)" for name in _variable_names(wires)]
        starts.append("patches = clamp(4*clouds(3*radius) - 4, 0, 1)")
        numbers = [f"{name} = {spell_number(value)}" for name, value in self.constants(values).items()]
        text = "\n".join([_write_equations(wires, values), "", *starts, "", *numbers])
        return text.removesuffix("\nmax_intensity = 1")  # That is every formula's default.

    def mutate(self, recipe: "Recipe", rng: Random, strength: float) -> "Recipe":
        return super().mutate(recipe, rng, MUTATION_SHARE * strength)


@cache
def rule_for_wires(wires: tuple[Wire, ...]) -> LeniaRule:
    """Give the rule that has a kernel for each of these wires."""
    are_channels_valid = all(0 <= channel < MAX_CHANNELS for wire in wires for channel in wire)
    if not (1 <= len(wires) <= MAX_KERNELS and are_channels_valid):
        raise TcaError(f"Lenia has 1 to {MAX_KERNELS} kernels, between up to {MAX_CHANNELS} channels")
    wiring = ",".join(f"{wire.source + 1}{wire.target + 1}" for wire in wires)
    kernels = {
        kernel_parameter_name(name, kernel): parameter
        for kernel in range(len(wires))
        for name, parameter in KERNEL_PARAMETERS.items()
    }
    return LeniaRule(
        "lenia" if wiring == "11" else f"lenia:{wiring}",
        "Bert Chan's Lenia: cells grow where a ring round them holds just enough, and soft creatures form.",
        ndim=2,
        stepper=LeniaStepper(wires),
        channels=tuple(f"channel {number + 1}" for number in range(_count_channels(wires))),
        own_parameters={**kernels, **SHARED_PARAMETERS},
        look={"palette": "lagoon", "range": "full", "detail": FIT_ALL, "pace": 24},
        lively=False,
    )


def parse(text: str) -> LeniaRule:
    """Read a rule such as `lenia:11,12,22`, whose kernels go from channel 1 to 1, from 1 to 2, and from 2 to 2."""
    wiring = "".join(text.partition(":")[2].split())
    if not re.fullmatch("[1-9]{2}(,[1-9]{2})*", wiring):
        raise TcaError(f"{excerpt(text)}: give each kernel's source and target channel, as in lenia:11,12,22")
    return rule_for_wires(tuple(Wire(source=int(pair[0]) - 1, target=int(pair[1]) - 1) for pair in wiring.split(",")))
