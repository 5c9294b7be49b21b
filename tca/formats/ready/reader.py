"""Reads a .vti file: its rule, its first cells, its description and its look."""

import html
import re
import string
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from tca.errors import RuleError, TcaError, UnsupportedError, excerpt, located, printable
from tca.formats.document import Document
from tca.formats.ready.opencl import Translation
from tca.formats.ready.overlays import Y_POS, Overlays
from tca.formats.ready.vtk import COUNT, NUMBER, VtkFile, child, number
from tca.sim.arrays import Array
from tca.sim.continuous.formulas.formula import MOST_PARAMETERS, MOST_VARIABLES
from tca.sim.continuous.formulas.rule import FormulaRule, spelled_number, typed_rule
from tca.sim.continuous.rule import channels_of
from tca.sim.continuous.world import MOST_CELLS, MOST_VALUES
from tca.sim.parameters import Flag, Integer
from tca.sim.recipe import FIT_ALL, SMALLEST, Recipe
from tca.sim.resolver import Resolver
from tca.sim.saved import SavedGrid
from tca.sim.world import Size

FORMAT = "Ready"
CHEMICALS = [*string.ascii_lowercase, *(f"a{letter}" for letter in string.ascii_lowercase)]
GRAY_SCOTT = "delta_a = D_a*laplacian_a - a*b*b + F*(1 - a); delta_b = D_b*laplacian_b + a*b*b - (F + k)*b;"
GRAY_SCOTT_VALUES = {"timestep": 1, "D_a": 0.082, "D_b": 0.041, "k": 0.06, "F": 0.035}
"""Ready's one inbuilt rule."""
PALETTES = {"spectral": "tide", "inferno": "ember", "terrain": "moss", "orange-purple": "dusk", "brown-teal": "lagoon"}
BRIGHT_ENDS = {"sunset": (1, 0, 0), "moss": (0, 1, 0), "glacier": (0, 0, 1), "lagoon": (0, 1, 1), "orchid": (1, 0, 1)}
BRIGHT_ENDS |= {"savanna": (1, 1, 0), "aurora": (1, 1, 1), "dusk": (0, 0, 0)}
"""tca's gradients, by the colour at the top of a blend that each stands for."""
FRAMES_A_SECOND, OPENING_SECONDS, OPENING_OPERATIONS = 15, 3, 5e9
"""A world hurries through its first seconds, for as many operations as take about a tenth of a second."""


def _paragraphs(description: Element | None) -> tuple[str, ...]:
    """It is HTML, which may itself be escaped or not."""
    text = "".join(description.itertext())[:100_000] if description is not None else ""
    text = re.sub(r"(?i)<(?:p|br|li|tr|/?h\d)\b[^<>]*>", "\n\n", text)
    paragraphs = re.split(r"\n\s*\n", re.sub(r"</?[A-Za-z][^<>]*>", "", text))
    return tuple(filter(None, (printable(" ".join(html.unescape(each).split())) for each in paragraphs)))


def _sides(image: Element) -> list[int]:
    with located("WholeExtent"):
        ends = [Integer(0, -(2**40), 2**40).parse(each) for each in image.get("wholeextent", "").split(maxsplit=6)]
        if (
            len(ends) != 6
            or min(sides := [last - first + 1 for first, last in zip(ends[::2], ends[1::2], strict=True)]) < 1
        ):
            raise TcaError("it must give the first and the last index along x, y and z")
    return sides


def _parameters(rule: Element) -> dict[str, float]:
    values = {}
    if len(parameters := rule.findall("param")) > MOST_PARAMETERS:
        raise TcaError(f"its rule has more than {MOST_PARAMETERS} parameters")
    for parameter in parameters:
        with located(f"the parameter {excerpt(name := parameter.get('name', ''))}"):
            values[name] = float(NUMBER.parse((parameter.text or "").strip().removesuffix("f")))
    return values


def _why_not(rule: Element, sides: list[int] | None) -> str:
    kind = rule.get("type", "").lower()
    if sides is None:
        return "it is a mesh, and tca runs only Ready's 1D and 2D images"
    if sides[2] > 1:
        return "it is 3D, and tca runs only Ready's 1D and 2D images"
    if kind == "kernel":
        return "its rule is a whole OpenCL kernel, which is a program; tca translates only Ready's formulas"
    if kind != "formula" and (kind, rule.get("name", "").lower()) != ("inbuilt", "gray-scott"):
        return f"its rule, {excerpt(rule.get('name', ''))}, is neither a formula nor Ready's inbuilt Gray-Scott"
    return ""


def _stored_cells(file: VtkFile, chemicals: int, sides: list[int]) -> Array:
    """Indexed [chemical, y, x], with the top row first."""
    planes: list[Array] = []
    places = {name: place for place, name in enumerate(CHEMICALS)}
    for array in sorted(file.arrays, key=lambda array: places.get(array.get("name", ""), len(places))):
        components = COUNT.parse(array.get("numberofcomponents", 1))
        if len(planes) + components <= chemicals:
            planes += list(file.values(array, sides[0] * sides[1] * components).reshape(sides[0] * sides[1], -1).T)
    if len(planes) != chemicals:
        raise TcaError(f"its rule has {chemicals} chemicals, and it has cells for {len(planes)}")
    if not all((np.abs(plane) <= 1e18).all() for plane in planes):
        raise TcaError("some of its cells are not finite numbers")
    return np.array(planes, np.float32).reshape(chemicals, sides[1], sides[0])[:, ::-1]


def _setting(settings: Element, name: str, default: str) -> Element:
    found = settings.find(name)
    return Element(name, value=default) if found is None else found


def _palette(settings: Element) -> str:
    top = settings.find("color_high")
    name = _setting(settings, "colormap", "spectral" if top is None else "blend").get("value", "")
    if top is None or name.removesuffix(" reversed") in PALETTES:
        return PALETTES.get(name.removesuffix(" reversed"), "tide")
    colour = np.array([number(top, part, 0) for part in "rgb"])
    return min(BRIGHT_ENDS, key=lambda name: float(np.abs(colour - BRIGHT_ENDS[name]).sum()))


def _look(settings: Element, rule: FormulaRule, cells: int) -> dict[str, Any]:
    low, high = number(_setting(settings, "low", "0"), "value"), number(_setting(settings, "high", "1"), "value")
    frame = min(max(number(_setting(settings, "timesteps_per_render", "100"), "value"), 1), 6000)
    affordable = OPENING_OPERATIONS / cells / rule.cost.operations_per_cell
    shown = _setting(settings, "active_chemical", "a").get("value")
    return {
        "palette": _palette(settings),
        "detail": FIT_ALL,
        "quantity": shown if shown in rule.channels else "a",
        "range": "fixed",
        "range_low": low,
        "range_high": high,
        "pace": FRAMES_A_SECOND * frame,
        "head_start": int(min(OPENING_SECONDS * FRAMES_A_SECOND * frame, affordable, 100_000)),
    }


def _start_flag(rd: Element, name: str, default: bool) -> bool:
    """An attribute of the file's own start. It is False if the file has none."""
    with located(name):
        start = rd.find("initial_pattern_generator")
        return start is not None and Flag(default).parse(start.get(name, default))


def _applies_its_start(rd: Element) -> bool:
    """Ready's help says that the default is true, but its code keeps the stored cells."""
    return _start_flag(rd, "apply_when_loading", default=False)


def _formula(rd: Element, sides: list[int], description: str) -> str:
    rule, settings = child(rd, "rule"), _setting(rd, "render_settings", "")
    is_inbuilt = rule.get("type", "").lower() == "inbuilt"
    formula = Element("formula", number_of_chemicals="2", accuracy="low") if is_inbuilt else child(rule, "formula")
    with located("number_of_chemicals"):
        chemicals = CHEMICALS[: Integer(1, 1, MOST_VARIABLES).parse(formula.get("number_of_chemicals"))]
    values = (GRAY_SCOTT_VALUES if is_inbuilt else {"timestep": 1}) | _parameters(rule)
    if values["timestep"] <= 0:
        raise TcaError("its timestep must be above 0")
    ndim = 2 if sides[1] > 1 else 1
    translation = Translation(chemicals, values, ndim, formula.get("accuracy", "medium").lower())
    equations = translation.lines(GRAY_SCOTT if is_inbuilt else "".join(formula.itertext()))
    overlays = Overlays(chemicals, translation.names, sides)
    starts = overlays.lines(rd.findall("initial_pattern_generator/overlay"))
    if (starts or _applies_its_start(rd)) and not any(line.startswith("start a ") for line in starts):
        starts.insert(0, "start a = a")  # Or else the `start` setting would apply.
    scale = max(abs(number(_setting(settings, end, usual), "value")) for end, usual in (("low", "0"), ("high", "1")))
    lines = [
        *([f"# {description}"] if description else []),
        *(["1D"] if ndim == 1 else []),
        *equations,
        "",
        *(f"{translation.names[name]} = {spelled_number(value)}" for name, value in values.items()),
        *([f"max_intensity = {spelled_number(scale)}"] if scale != 1 and scale > 1e-9 else []),
        *starts,
    ]
    return "\n".join([*lines, *([Y_POS] if any(re.search(r"\by_pos\b", line) for line in lines) else [])])


def _with_cells(recipe: Recipe, file: VtkFile, rd: Element, sides: list[int]) -> Recipe:
    """The stored cells count only if the file's own start does not replace them."""
    if (applies := _applies_its_start(rd)) and _start_flag(rd, "zero_first", default=True):
        return recipe
    cells = _stored_cells(file, len(channels_of(recipe.rule)), sides)
    if applies and not cells.any():
        return recipe
    return replace(recipe, origin=SavedGrid(recipe.rule.ndim, cells, cells, is_under_the_start=applies))


def read(data: bytes, resolver: Resolver) -> Document:
    file = VtkFile(data)
    if (rd := file.root.find("rd")) is None:
        raise TcaError("this is a VTK file, but not one of Ready's: it has no <RD>")
    rule, image, notes = child(rd, "rule"), file.root.find("imagedata"), _paragraphs(rd.find("description"))
    sides = None if image is None else _sides(image)
    if (cause := _why_not(rule, sides)) or not sides:
        extent = {"ndim": sum(side > 1 for side in sides) or 1, "size": [s for s in sides if s > 1]} if sides else {}
        facts = {"format": FORMAT, "rule": printable(rule.get("name", "")[:200]), **extent}
        raise UnsupportedError(cause, facts | {"parameters": _parameters(rule), "comments": list(notes)})
    size = Size(sides[0], sides[1]).within(MOST_CELLS)
    first_sentence = re.split(r"(?<=[a-z)]{3}\.) ", notes[0])[0] if notes else ""
    description = first_sentence if 0 < len(first_sentence) < 160 else printable(rule.get("name", "")[:160])
    try:
        typed = typed_rule(_formula(rd, sides, description))
    except RuleError as error:
        raise TcaError(f"its formula cannot be translated: {error.cause}") from None
    size.within(MOST_VALUES // len(typed.channels))
    settings = _setting(rd, "render_settings", "")
    look = _look(settings, typed, size.width * size.height)
    values: dict[str, Any] = {"edge": "repeat" if typed.formula.needs_mirror else "free"}
    if rule.get("wrap", "1") == "1":
        values["edge"] = "wrap"
    if typed.ndim == 1:
        size = Size(size.width, SMALLEST.height)
        values["steps_per_row"] = max(1, round(look["pace"] / 30))
    recipe = replace(Recipe.of(typed, **values), size=size, notes=notes).with_look(**look).as_usual()
    return Document(FORMAT, (_with_cells(recipe, file, rd, sides),))
