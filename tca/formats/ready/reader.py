"""Reads a .vti file of Ready's into a recipe: its rule, its first cells, its description and its look.

`__init__.py` shows the layout of the file. Throughout, `rd` is its <RD> element, and `sides` is the number of cells
along x, y and z.

An *image* is VTK's word for a regular grid of cells, as against a mesh. The *generator* is the file's
<initial_pattern_generator>, which makes first cells by applying a list of *overlays*, such as a circle of noise.
"""

import html
import re
import string
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from tca.errors import RuleError, TcaError, UnsupportedError, errors_located_at, excerpt, printable
from tca.formats.document import MAX_NAME_LENGTH, Document
from tca.formats.ready.look import RenderSettings
from tca.formats.ready.opencl import FormulaTranslator
from tca.formats.ready.overlays import Y_POS_DEFINITION, OverlayTranslator
from tca.formats.ready.vtk import COUNT, MAX_MAGNITUDE, NUMBER, VtkFile, required_child
from tca.sim.arrays import Array
from tca.sim.continuous.formulas.definitions import MAX_PARAMETERS, MAX_VARIABLES
from tca.sim.continuous.formulas.parameters import spell_number
from tca.sim.continuous.formulas.rule import FormulaRule, typed_rule
from tca.sim.continuous.rule import channels_of
from tca.sim.continuous.world import MAX_FIELD_CELLS, MAX_FIELD_VALUES
from tca.sim.parameters import Flag, Integer
from tca.sim.recipe import DEFAULT_SIZE, Recipe
from tca.sim.resolver import Resolver
from tca.sim.saved import SavedGrid
from tca.sim.world import Size

FORMAT = "Ready"
CHEMICAL_NAMES = [*string.ascii_lowercase, *(f"a{letter}" for letter in string.ascii_lowercase)]
GRAY_SCOTT_SOURCE = "delta_a = D_a*laplacian_a - a*b*b + F*(1 - a); delta_b = D_b*laplacian_b + a*b*b - (F + k)*b;"
"""Ready's one inbuilt rule, written as one of its formulas."""
GRAY_SCOTT_DEFAULTS = {"timestep": 1, "D_a": 0.082, "D_b": 0.041, "k": 0.06, "F": 0.035}
EXTENT_INDEX = Integer(0, -(2**40), 2**40)
MIN_INTENSITY = 1e-9
"""A shown range that is no wider than this is not taken as the rule's `max_intensity`."""
ROWS_PER_SECOND = 30
"""How fast the history of a 1D world scrolls."""

MAX_DESCRIPTION_CHARACTERS = 100_000
MAX_SUMMARY_LENGTH = 160
PARAGRAPH_TAG = re.compile(r"<(?:p|br|li|tr|/?h\d)\b[^<>]*>", re.IGNORECASE)
ANY_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
END_OF_SENTENCE = re.compile(r"(?<=[a-z)]{3}\.) ")
"""The space after a full stop that ends a word, and not an initial or a short abbreviation."""


def read(data: bytes, resolver: Resolver) -> Document:
    file = VtkFile(data)
    rd = file.root.find("rd")
    if rd is None:
        raise TcaError("this is a VTK file, but not one of Ready's: it has no <RD>")
    rule_element = required_child(rd, "rule")
    notes = _read_paragraphs(rd.find("description"))
    image = file.root.find("imagedata")
    if image is None:
        raise _unsupported("it is a mesh, and tca runs only Ready's 1D and 2D images", rule_element, notes, [])
    sides = _read_sides(image)
    if cause := _why_unsupported(rule_element, sides):
        raise _unsupported(cause, rule_element, notes, sides)

    size = Size(sides[0], sides[1]).within(MAX_FIELD_CELLS)
    try:
        rule = typed_rule(_write_formula(rd, sides, _summarise(notes, rule_element)))
    except RuleError as error:
        raise TcaError(f"its formula cannot be translated: {error.cause}") from None
    size.within(MAX_FIELD_VALUES // len(rule.channels))  # This raises an error if the world is too large.
    look = RenderSettings(rd).make_look(rule, size.width * size.height)
    values: dict[str, Any] = {"edge": _choose_edge(rule_element, rule)}
    if rule.ndim == 1:
        size = Size(size.width, DEFAULT_SIZE.height)
        values["steps_per_row"] = max(1, round(look["pace"] / ROWS_PER_SECOND))
    recipe = replace(Recipe.of(rule, **values), size=size, notes=notes).with_look(**look).with_settings_as_defaults()
    return Document(FORMAT, (_with_stored_cells(recipe, file, rd, sides),))


def _read_paragraphs(description: Element | None) -> tuple[str, ...]:
    """Turn the description into paragraphs of plain text. It is HTML, which may or may not be escaped."""
    if description is None:
        return ()
    text = "".join(description.itertext())[:MAX_DESCRIPTION_CHARACTERS]
    text = ANY_TAG.sub("", PARAGRAPH_TAG.sub("\n\n", text))
    paragraphs = [" ".join(html.unescape(paragraph).split()) for paragraph in re.split(r"\n\s*\n", text)]
    return tuple(printable(paragraph) for paragraph in paragraphs if paragraph)


def _summarise(notes: tuple[str, ...], rule_element: Element) -> str:
    """Return the description's first sentence if that is short, and otherwise the name of the rule."""
    first_sentence = END_OF_SENTENCE.split(notes[0])[0] if notes else ""
    if 0 < len(first_sentence) < MAX_SUMMARY_LENGTH:
        return first_sentence
    return printable(rule_element.get("name", "")[:MAX_SUMMARY_LENGTH])


def _read_sides(image: Element) -> list[int]:
    with errors_located_at("WholeExtent"):
        indices = [EXTENT_INDEX.parse(word) for word in image.get("wholeextent", "").split(maxsplit=6)]
        sides = [last - first + 1 for first, last in zip(indices[::2], indices[1::2], strict=False)]
        if len(indices) != 6 or min(sides) < 1:
            raise TcaError("it must give the first and the last index along x, y and z")
    return sides


def _read_parameters(rule_element: Element) -> dict[str, float]:
    parameters = rule_element.findall("param")
    if len(parameters) > MAX_PARAMETERS:
        raise TcaError(f"its rule has more than {MAX_PARAMETERS} parameters")
    values = {}
    for parameter in parameters:
        name = parameter.get("name", "")
        with errors_located_at(f"the parameter {excerpt(name)}"):
            text = (parameter.text or "").strip().removesuffix("f")  # It may be written as in C: 0.5f.
            values[name] = float(NUMBER.parse(text))
    return values


def _why_unsupported(rule_element: Element, sides: list[int]) -> str:
    """Say why tca cannot run an image of Ready's, or return an empty string if it can."""
    rule_type = rule_element.get("type", "").lower()
    name = rule_element.get("name", "")
    if sides[2] > 1:
        return "it is 3D, and tca runs only Ready's 1D and 2D images"
    if rule_type == "kernel":
        return "its rule is a whole OpenCL kernel, which is a program; tca translates only Ready's formulas"
    if rule_type == "formula" or (rule_type == "inbuilt" and name.lower() == "gray-scott"):
        return ""
    return f"its rule, {excerpt(name)}, is neither a formula nor Ready's inbuilt Gray-Scott"


def _unsupported(cause: str, rule_element: Element, notes: tuple[str, ...], sides: list[int]) -> UnsupportedError:
    """Make the error for a file that cannot be run, with what `tca info` can still say of it. A mesh has no sides."""
    facts: dict[str, object] = {"format": FORMAT, "rule": printable(rule_element.get("name", "")[:MAX_NAME_LENGTH])}
    if sides:
        long_sides = [side for side in sides if side > 1]
        facts["ndim"] = len(long_sides) or 1
        facts["size"] = long_sides
    facts["parameters"] = _read_parameters(rule_element)
    facts["comments"] = list(notes)
    return UnsupportedError(cause, facts)


def _choose_edge(rule_element: Element, rule: FormulaRule) -> str:
    if rule_element.get("wrap", "1") == "1":
        return "wrap"
    # Past an edge, Ready repeats the outermost cell. So does tca's "free" edge, unless the formula has wide stencils:
    # then "free" mirrors the world, and only "repeat" does as Ready does.
    return "repeat" if rule.formula.needs_mirror else "free"


def _write_formula(rd: Element, sides: list[int], summary: str) -> str:
    """Write the file's rule and its initial pattern as the text of a formula in tca's notation."""
    rule_element = required_child(rd, "rule")
    values: dict[str, float]
    if rule_element.get("type", "").lower() == "inbuilt":
        formula_element = Element("formula", number_of_chemicals="2", accuracy="low")
        source = GRAY_SCOTT_SOURCE
        values = dict(GRAY_SCOTT_DEFAULTS)
    else:
        formula_element = required_child(rule_element, "formula")
        source = "".join(formula_element.itertext())
        values = {"timestep": 1}
    with errors_located_at("number_of_chemicals"):
        chemical_count = Integer(1, 1, MAX_VARIABLES).parse(formula_element.get("number_of_chemicals"))
    chemicals = CHEMICAL_NAMES[:chemical_count]
    values |= _read_parameters(rule_element)
    if values["timestep"] <= 0:
        raise TcaError("its timestep must be above 0")
    ndim = 2 if sides[1] > 1 else 1
    translator = FormulaTranslator(source, chemicals, values, ndim, formula_element.get("accuracy", "medium").lower())
    equations = translator.translate()
    start_lines = _write_start_lines(rd, OverlayTranslator(chemicals, translator.parameter_names, sides))
    max_intensity = max(abs(end) for end in RenderSettings(rd).shown_range())

    lines = []
    if summary:
        lines.append(f"# {summary}")
    if ndim == 1:
        lines.append("1D")
    lines += [*equations, ""]
    lines += [f"{translator.parameter_names[name]} = {spell_number(value)}" for name, value in values.items()]
    if max_intensity != 1 and max_intensity > MIN_INTENSITY:
        lines.append(f"max_intensity = {spell_number(max_intensity)}")
    lines += start_lines
    if any(re.search(r"\by_pos\b", line) for line in lines):
        lines.append(Y_POS_DEFINITION)
    return "\n".join(lines)


def _write_start_lines(rd: Element, translator: OverlayTranslator) -> list[str]:
    lines = translator.translate(rd.findall("initial_pattern_generator/overlay"))
    has_own_start = lines or _runs_generator_on_loading(rd)
    if has_own_start and not any(line.startswith("start a ") for line in lines):
        lines.insert(0, "start a = a")  # Without a line for the first chemical, tca's `start` setting would fill it.
    return lines


def _read_generator_flag(rd: Element, name: str, default: bool) -> bool:
    """Read an attribute of the <initial_pattern_generator>. If the file has no generator, every flag is False."""
    generator = rd.find("initial_pattern_generator")
    if generator is None:
        return False
    with errors_located_at(name):
        return Flag(default).parse(generator.get(name, default))


def _runs_generator_on_loading(rd: Element) -> bool:
    # Ready's help says that the default is true, but its code keeps the stored cells.
    return _read_generator_flag(rd, "apply_when_loading", default=False)


def _with_stored_cells(recipe: Recipe, file: VtkFile, rd: Element, sides: list[int]) -> Recipe:
    """Give a recipe the cells that the file stores, unless the file's generator would replace them.

    If the generator runs without zeroing them first, they are marked `is_under_the_start`, and the formula's `start`
    lines are then applied on top of them.
    """
    runs_generator = _runs_generator_on_loading(rd)
    if runs_generator and _read_generator_flag(rd, "zero_first", default=True):
        return recipe
    cells = _read_stored_cells(file, len(channels_of(recipe.rule)), sides)
    if runs_generator and not cells.any():
        return recipe
    return replace(recipe, origin=SavedGrid(recipe.rule.ndim, cells, cells, is_under_the_start=runs_generator))


def _read_stored_cells(file: VtkFile, chemical_count: int, sides: list[int]) -> Array:
    """Return the cells indexed [chemical, y, x], with the top row first.

    A file may have an array for each chemical, named after it, or one array with a component for each.
    """
    width, height, _ = sides
    chemical_order = {name: index for index, name in enumerate(CHEMICAL_NAMES)}
    arrays = sorted(file.arrays, key=lambda array: chemical_order.get(array.get("name", ""), len(chemical_order)))
    planes: list[Array] = []
    for array in arrays:
        component_count = COUNT.parse(array.get("numberofcomponents", 1))
        if len(planes) + component_count <= chemical_count:
            values = file.read_values(array, width * height * component_count)
            planes += list(values.reshape(width * height, -1).T)
    if len(planes) != chemical_count:
        raise TcaError(f"its rule has {chemical_count} chemicals, and it has cells for {len(planes)}")
    if not all((np.abs(plane) <= MAX_MAGNITUDE).all() for plane in planes):
        raise TcaError("some of its cells are not finite numbers")
    bottom_row_first = np.array(planes, np.float32).reshape(chemical_count, height, width)
    return bottom_row_first[:, ::-1]
