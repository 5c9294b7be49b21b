"""Collects the named parts of a translated formula, and writes the lines that tca's notation needs.

a' = D_a*laplace(a) - growth        an equation for each chemical, which is one of the floats in a cell
growth = a*b*b                      a part: a named expression that the equations, or other parts, use
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tca.errors import TcaError
from tca.formats.ready.spelling import Spelled, spell_operation
from tca.sim.continuous.formulas.definitions import RESERVED_SETTINGS
from tca.sim.continuous.formulas.formula import PREDEFINED_NAMES
from tca.sim.continuous.formulas.tokens import KEYWORDS, MAX_FORMULA_CHARACTERS
from tca.sim.names import slug

RESERVED_NAMES = (*KEYWORDS, *(name for name in PREDEFINED_NAMES if name != "dx"), "variance", "max_velocity", "y_pos")
"""Names that mean something else in tca's notation. `dx` means the same as in Ready."""
MAX_NAME_LENGTH = 60
MAX_PART_CHARACTERS = 10 * MAX_FORMULA_CHARACTERS
"""The limit on the text of all the parts. It is more than a formula can hold, since unused parts are dropped later."""
VARIABLE_NAME = re.compile(
    r"""
    (?<! [\w.] )        # not a direction, as in a.ne, or the exponent of a number
    [A-Za-z_] \w*
    (?! [\w(] )         # and not a function
    """,
    re.VERBOSE,
)
ZERO = Spelled("0")


class ChemicalUpdate(NamedTuple):
    """What a formula has left in a chemical and in its `delta_`. Ready then adds the rate times the time step."""

    value: Spelled
    rate: Spelled


class EquationWriter:
    """Gives out names that are free in tca's notation, keeps the parts, and writes the finished lines."""

    def __init__(self, chemicals: Iterable[str]) -> None:
        self._used_names = set(chemicals)
        self._clash_counts: Counter[str] = Counter()
        self._parts: dict[str, Spelled] = {}
        self._part_characters = 0

    def claim_name(self, wanted: str) -> str:
        """Return a valid and unused name that is as close as can be to the one wanted."""
        base = re.sub(r"\W+", "_", wanted, flags=re.ASCII).strip("_")[:MAX_NAME_LENGTH] or "part"
        if base.lower() in RESERVED_NAMES or slug(base) in RESERVED_SETTINGS:
            base = f"{base}_"
        elif base[0].isdigit():
            base = f"_{base}"
        name = base
        while name in self._used_names:
            self._clash_counts[base] += 1
            name = f"{base}_{self._clash_counts[base] + 1}"
        self._used_names.add(name)
        return name

    def add_part(self, wanted_name: str, value: Spelled) -> Spelled:
        """Name an expression, and return the name to use in its place."""
        self._part_characters += len(value.text)
        if self._part_characters > MAX_PART_CHARACTERS:
            raise TcaError("its translation is too long")
        name = self.claim_name(wanted_name)
        self._parts[name] = value
        return Spelled(name)

    def write_lines(self, updates: Mapping[str, ChemicalUpdate]) -> list[str]:
        """Return the equation for each chemical, and then the parts that those use."""
        use_counts = _count_names(" ".join(f"{value.text} {rate.text}" for value, rate in updates.values()))
        # A part uses only earlier ones, so one pass from the last finds all that are needed.
        needed_parts = {}
        for name, part in reversed(self._parts.items()):
            if name in use_counts:
                needed_parts[name] = part
                use_counts.update(_count_names(part.text))

        def inline_if_used_once(expression: Spelled) -> Spelled:
            if expression.text in needed_parts and use_counts[expression.text] == 1:
                return needed_parts.pop(expression.text)
            return expression

        equations = [
            _write_equation(chemical, inline_if_used_once(update.value), inline_if_used_once(update.rate))
            for chemical, update in updates.items()
        ]
        return equations + [f"{name} = {part.text}" for name, part in reversed(needed_parts.items())]


def _count_names(text: str) -> Counter[str]:
    return Counter(VARIABLE_NAME.findall(text))


def _write_equation(chemical: str, value: Spelled, rate: Spelled) -> str:
    if value.text == chemical:  # The formula set only the rate, so this is a plain differential equation.
        return f"{chemical}' = {rate.text}"
    if rate != ZERO:
        value = spell_operation(value, "+", spell_operation(Spelled("dt"), "*", rate))
    return f"next {chemical} = {value.text}"
