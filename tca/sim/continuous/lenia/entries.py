"""Converts between a rule with its values and the `params` of an entry in one of Chan's catalogues.

`params` is a dictionary for each kernel. `R` is the radius and `T` the steps to a unit of time. `kn` and `gn` number
the core and the growth curve from 1, and `c` is the source and target channel. `KERNEL_KEYS` has the rest.
"""

from collections.abc import Iterable
from typing import Any

from tca.errors import TcaError, errors_located_at
from tca.sim.continuous.lenia.rule import LeniaRule, Wire, kernel_parameter_name, rule_for_wires
from tca.sim.continuous.ring_shapes import CORES, GROWTHS
from tca.sim.parameters import Integer, Settings

KERNEL_KEYS = {"rings": "b", "mu": "m", "sigma": "s", "reach": "r", "weight": "h"}
"""Chan's key for each of a kernel's parameters."""
DEFAULTS = {"r": 1, "h": 1, "kn": 1, "gn": 1, "c": [0, 0]}
"""The values of the keys that an entry may leave out."""


def _option_numbered(kernel: Settings, chans_key: str, options: Iterable[str]) -> str:
    """Give the option that one of a kernel's keys chooses by its number, counting from 1."""
    names = list(options)
    with errors_located_at(chans_key):
        number: int = Integer(1, 1, len(names)).parse(str(kernel[chans_key]).removesuffix(".0"))
    return names[number - 1]


def rule_and_values(params: Any) -> tuple[LeniaRule, dict[str, Any]]:
    """Read an entry's `params`, which may be one kernel or a list of them. The values are not yet checked."""
    kernels = [DEFAULTS | kernel for kernel in (params if isinstance(params, list) else [params])]
    rule = rule_for_wires(tuple(Wire(*map(int, kernel["c"])) for kernel in kernels))
    first = kernels[0]
    values = {"radius": first["R"], "steps": first["T"], "growth": _option_numbered(first, "gn", GROWTHS)}
    for index, kernel in enumerate(kernels):
        for name, chans_key in KERNEL_KEYS.items():
            values[kernel_parameter_name(name, index)] = kernel[chans_key]
        values[kernel_parameter_name("core", index)] = _option_numbered(kernel, "kn", CORES)
    return rule, values


def params_of(rule: object, values: Settings) -> list[dict[str, Any]]:
    """Write a rule and its values as an entry's `params`. Raises if the rule is not Lenia."""
    if not isinstance(rule, LeniaRule):
        raise TcaError("a .json file holds a creature of Lenia; use .tca, .npy or .png")
    kernels = []
    for index, wire in enumerate(rule.stepper.wires):
        kernel: dict[str, Any] = {"R": _int_if_whole(values["radius"]), "T": _int_if_whole(values["steps"])}
        for name, chans_key in KERNEL_KEYS.items():
            kernel[chans_key] = values[kernel_parameter_name(name, index)]
        kernel["kn"] = list(CORES).index(values[kernel_parameter_name("core", index)]) + 1
        kernel["gn"] = list(GROWTHS).index(values["growth"]) + 1
        kernel["c"] = list(wire)
        kernels.append(kernel)
    return kernels


def _int_if_whole(number: float) -> float:
    return int(number) if number % 1 == 0 else number
