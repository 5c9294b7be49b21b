"""Makes a rule's parameters from a formula's text, and writes their present values back into that text."""

from collections.abc import Iterable

from tca.errors import printable
from tca.sim.continuous.formulas.definitions import MIN_SCALE, SCALES, ParameterLine
from tca.sim.continuous.formulas.expressions import MAX_NUMBER
from tca.sim.continuous.formulas.formula import Formula
from tca.sim.continuous.formulas.nodes import Node, walk
from tca.sim.parameters import Coefficient, Flag, Parameters, Real, Settings

MAX_HELP_CHARACTERS = 200


def spell_number(value: float) -> str:
    """Write a number for a formula, with all its digits, and without a point if it is whole."""
    return repr(float(value)).removesuffix(".0")


def _parameters_read_by(expressions: Iterable[Node]) -> set[str]:
    return {node.value for node in walk(expressions) if node.operation == "parameter"}


def _parameters_of_steps(formula: Formula) -> set[str]:
    ring_sizes = []
    for node in formula.leaves:
        if node.operation == "ring":
            ring_sizes += [node.value.inner, node.value.outer, *node.value.heights]
    return _parameters_read_by([*formula.updates, *ring_sizes])


def _parameters_of_starts(formula: Formula) -> set[str]:
    starts = [expression for _, expression in formula.starts]
    # The value of a node for clouds() begins with the expression for their size, which `walk` does not go into.
    cloud_sizes = [node.value[0] for node in walk(starts) if node.operation == "clouds"]
    return _parameters_read_by([*starts, *cloud_sizes])


def parameters_in_text(formula: Formula) -> dict[str, Real]:
    """Make a parameter from each `name = NUMBER` statement, in the order of the text."""
    of_steps = _parameters_of_steps(formula) - SCALES.keys()
    only_of_starts = _parameters_of_starts(formula) - of_steps - SCALES.keys()
    parameters: dict[str, Real] = {}
    for name, line in formula.parameters.items():
        help = printable(line.comment[:MAX_HELP_CHARACTERS]).rstrip(".") or SCALES.get(name, "")
        restarts = name in only_of_starts
        # A steady parameter is never randomized. The scales (dt, dx and max_intensity) are steady. So are those that
        # only shape the start, unless that would leave nothing to randomize.
        steady = name in SCALES or (restarts and bool(of_steps))
        if line.bounds:
            parameters[name] = Real(line.number.value, *line.bounds, help=help, steady=steady, restarts=restarts)
        else:
            low = MIN_SCALE if name in SCALES else -MAX_NUMBER
            value = line.number.value
            parameters[name] = Coefficient(value, low, MAX_NUMBER, help=help, steady=steady, restarts=restarts)
    return parameters


def default_scale(name: str) -> Real:
    """Make the parameter for one of the `SCALES` that a formula does not give."""
    return Coefficient(1.0, MIN_SCALE, MAX_NUMBER, help=SCALES[name], steady=True)


def parameters_of_typed(formula: Formula) -> Parameters:
    """Make a typed formula's parameters: those in its text, dt and dx if it reads them, and always max_intensity."""
    parameters = parameters_in_text(formula)
    needed = {"max_intensity", *_parameters_of_steps(formula), *_parameters_of_starts(formula)}
    for name in SCALES:
        if name in needed and name not in parameters:
            parameters[name] = default_scale(name)
    return parameters


def write_values(formula: Formula, values: Settings, keeps_ranges: bool) -> str:
    """Give a formula's text with these values in its `name = NUMBER` statements."""
    text = formula.text
    for name, line in reversed(formula.parameters.items()):  # From the end, so that the earlier places do not move.
        value = values[name]
        # A saved file may hold a value that is out of range, and the text would then not parse.
        drops_range = line.bounds is not None and not (keeps_ranges and _is_in_range(value, line))
        if drops_range or value != line.number.value:
            end = line.end if drops_range else line.number.end
            text = text[: line.number.start] + spell_number(value) + text[end:]
    return text


def _is_in_range(value: float, line: ParameterLine) -> bool:
    return line.bounds is None or line.bounds[0] <= value <= line.bounds[1]


def lines_for_other_parameters(formula: Formula, parameters: Parameters, values: Settings) -> list[str]:
    """Write a statement for each parameter that matters, but that the formula's text does not give."""
    # The flag of `shared_parameters.spacetime`, which ties dx to dt.
    is_dx_tied = isinstance(parameters.get("stable_dx"), Flag) and values["stable_dx"]
    lines = []
    for name, parameter in parameters.items():
        if name == "dx" and is_dx_tied:
            lines.append("dx = dx_ratio*dt")
            continue
        if name in formula.parameters or name == "stable_dx":
            continue
        goes_without_saying = name in SCALES and values[name] == 1
        if formula.mentions(name) or (parameter.when(values) and not goes_without_saying):
            comment = f"  # {parameter.help}" if parameter.help else ""
            lines.append(f"{name} = {spell_number(values[name])}{comment}")
    return lines
