"""Turns a Ready file's render settings into the nearest look that tca has: its settings of colour, view and speed.

<render_settings>
  <active_chemical value="b"/>
  <low value="0"/>  <high value="0.4"/>
  <color_high r="1" g="0" b="0"/>
  <timesteps_per_render value="100"/>
</render_settings>
"""

from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from tca.formats.ready.vtk import number_attribute
from tca.sim.continuous.formulas.rule import FormulaRule
from tca.sim.recipe import FIT_ALL

DEFAULT_PALETTE = "tide"
PALETTE_OF_COLOUR_MAP = {
    "spectral": "tide",
    "inferno": "ember",
    "terrain": "moss",
    "orange-purple": "dusk",
    "brown-teal": "lagoon",
}
TOP_COLOUR_OF_PALETTE = {
    "sunset": (1, 0, 0),
    "moss": (0, 1, 0),
    "glacier": (0, 0, 1),
    "lagoon": (0, 1, 1),
    "orchid": (1, 0, 1),
    "savanna": (1, 1, 0),
    "aurora": (1, 1, 1),
    "dusk": (0, 0, 0),
}
"""tca's palettes, each with the colour at the top of the two-colour blend that it stands for."""
FRAMES_PER_SECOND = 15
"""How often Ready is taken to draw. A file gives its pace only as steps for each frame."""
MAX_STEPS_PER_FRAME = 6000
HEAD_START_SECONDS = 3
"""How much of its beginning a world hurries through when it opens."""
MAX_HEAD_START_OPERATIONS = 5e9
"""The arithmetic that the head start may take, which is about a tenth of a second's worth."""
MAX_HEAD_START_STEPS = 100_000


class RenderSettings:
    """The <render_settings> of a file. Any of them may be missing, and so may the whole element."""

    def __init__(self, rd: Element) -> None:
        element = rd.find("render_settings")
        self._element = Element("render_settings") if element is None else element

    def shown_range(self) -> tuple[float, float]:
        """Return the values that get the lowest and the highest colour."""
        return self._number("low", default=0), self._number("high", default=1)

    def make_look(self, rule: FormulaRule, cell_count: int) -> dict[str, Any]:
        low, high = self.shown_range()
        steps_per_frame = min(max(self._number("timesteps_per_render", default=100), 1), MAX_STEPS_PER_FRAME)
        wanted_head_start = HEAD_START_SECONDS * FRAMES_PER_SECOND * steps_per_frame
        affordable_head_start = MAX_HEAD_START_OPERATIONS / cell_count / rule.cost.operations_per_cell
        chemical = self._text("active_chemical")
        return {
            "palette": self._choose_palette(),
            "detail": FIT_ALL,
            "quantity": chemical if chemical in rule.channels else "a",
            "range": "fixed",
            "range_low": low,
            "range_high": high,
            "pace": FRAMES_PER_SECOND * steps_per_frame,
            "head_start": int(min(wanted_head_start, affordable_head_start, MAX_HEAD_START_STEPS)),
        }

    def _choose_palette(self) -> str:
        colour_map = self._text("colormap").removesuffix(" reversed")
        if colour_map in PALETTE_OF_COLOUR_MAP:
            return PALETTE_OF_COLOUR_MAP[colour_map]
        top_colour = self._element.find("color_high")
        if top_colour is None:
            return DEFAULT_PALETTE
        rgb = np.array([number_attribute(top_colour, channel, default=0) for channel in "rgb"])
        return min(TOP_COLOUR_OF_PALETTE, key=lambda palette: float(np.abs(rgb - TOP_COLOUR_OF_PALETTE[palette]).sum()))

    def _number(self, name: str, default: float) -> float:
        setting = self._element.find(name)
        return float(default) if setting is None else number_attribute(setting, "value")

    def _text(self, name: str) -> str:
        setting = self._element.find(name)
        return "" if setting is None else setting.get("value", "")
