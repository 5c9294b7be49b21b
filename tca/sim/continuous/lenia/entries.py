"""Between a recipe and the `params` of an entry in one of Chan's catalogues."""

from typing import Any

from tca.errors import TcaError, located
from tca.sim.continuous.lenia.rule import LeniaRule, Wire, key, wired
from tca.sim.continuous.ring_shapes import CORES, GROWTHS
from tca.sim.parameters import Integer, Settings

KERNEL_KEYS = {"rings": "b", "mu": "m", "sigma": "s", "reach": "r", "weight": "h"}
OPTIONAL = {"r": 1, "h": 1, "kn": 1, "gn": 1, "c": [0, 0]}


def _numbered(options: tuple[str, ...], kernel: Settings, letters: str) -> str:
    with located(letters):
        return options[Integer(1, 1, len(options)).parse(str(kernel[letters]).removesuffix(".0")) - 1]


def rule_and_values(params: Any) -> tuple[LeniaRule, dict[str, Any]]:
    """The values are not yet checked."""
    kernels = [OPTIONAL | kernel for kernel in (params if isinstance(params, list) else [params])]
    rule = wired(tuple(Wire(*map(int, kernel["c"])) for kernel in kernels))
    first = kernels[0]
    values = {"radius": first["R"], "steps": first["T"], "growth": _numbered(tuple(GROWTHS), first, "gn")}
    for number, kernel in enumerate(kernels):
        values |= {key(name, number): kernel[letter] for name, letter in KERNEL_KEYS.items()}
        values[key("core", number)] = _numbered(tuple(CORES), kernel, "kn")
    return rule, values


def params_of(rule: object, values: Settings) -> list[dict[str, Any]]:
    if not isinstance(rule, LeniaRule):
        raise TcaError("a .json file holds a creature of Lenia; use .tca, .npy or .png")
    radius, steps = (int(values[name]) if values[name] % 1 == 0 else values[name] for name in ("radius", "steps"))
    return [
        {"R": radius, "T": steps}
        | {letter: values[key(name, number)] for name, letter in KERNEL_KEYS.items()}
        | {"kn": list(CORES).index(values[key("core", number)]) + 1, "gn": list(GROWTHS).index(values["growth"]) + 1}
        | {"c": list(wire)}
        for number, wire in enumerate(rule.stepper.wires)
    ]
