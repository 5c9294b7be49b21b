"""The story of one cell, as a sum of waves."""

from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
from rich.style import Style
from rich.text import Text

from tca.render.look import look_of
from tca.render.views.line import POINT, watched_cell
from tca.screens import plots
from tca.screens.dialogs.fields import recipe_fields
from tca.screens.form import Form, fields
from tca.screens.rows import Row
from tca.screens.text import styled
from tca.screens.theme import ACCENT, DIM, PLAIN
from tca.sim.analysis import Series, story_of
from tca.sim.arrays import Array
from tca.sim.errors import TcaError
from tca.sim.parameters import Choice, Flag, Integer, Parameters, defaults

if TYPE_CHECKING:
    from tca.screens.lab import Lab

STEPS = 256
"""In the series, at a time scale of 1."""
OPTIONS: Parameters = {
    "terms": Integer(12, 1, 256, log=True, help="How many waves are summed"),
    "kind": Choice("both", ("both", "sine", "cosine"), help="Which waves"),
    "single_terms": Flag(False, help="Plot each wave by itself, in place of the series and its sum"),
    "hold": Flag(False, help="Keep this series while the pane runs on"),
}
COLOURS = [Style(color=colour) for colour in ("#6fb1dd", "#e152b5", "#2fd39a", "#fba06b", "#c9a6ff")]


class Fourier(Form):
    WIDTH = 54

    def __init__(self, lab: "Lab") -> None:
        rule = lab.experiment.focused.recipe.rule
        if rule.ndim != 1 or rule.runs_patterns:
            raise TcaError("Fourier analysis needs the history of a 1D rule, such as Wave")
        if look_of(lab.experiment.focused.recipe)["view"] != "point":
            lab.experiment.revise("point view", lambda recipe: recipe.with_look(view="point"), intent="watch")
        self._options, self._story = defaults(OPTIONS), np.zeros(0)
        super().__init__(lab, "Fourier", self._make)

    def on_mount(self) -> None:
        self.set_interval(0.3, self._sample)

    def _sample(self) -> None:
        pane, frame = self.lab.experiment.focused, self.lab.focused_frame
        look = look_of(pane.recipe)
        if self._options["hold"] or not frame or "sample" not in look:
            return

        def read() -> Array:
            with pane.run.hold() as simulation:
                world, quantities = simulation.world, pane.recipe.rule.quantities
                quantity = quantities.index(look.get("quantity", quantities[0]))
                return story_of(world, watched_cell(world, look, frame.port), int(STEPS / look["time_scale"]), quantity)

        self.lab.in_background(read, lambda story: setattr(self, "_story", story))

    def _make(self) -> list[Row]:
        has_history = "sample" in look_of(self.lab.experiment.focused.recipe)
        controls = recipe_fields(self.lab, POINT) if has_history else []
        return [*controls, *fields(OPTIONS, self._options, self._options.__setitem__), *self._plots()]

    def _plots(self) -> list[Text]:
        steps, width = len(self._story), self.WIDTH - 2
        if steps < 8:
            return [styled((" Waiting for the cell to have a story…", DIM))]
        series, height = (
            Series.of(self._story, self._options["terms"], self._options["kind"]),
            max(3, (self.lab.app.size.height - 17) // 2),
        )
        peak = int(series.power.argmax()) + 1
        if self._options["single_terms"]:
            lines, key = (
                list(zip(series.terms[1:][np.argsort(series.power)[-5:]], cycle(COLOURS))),
                "the strongest terms",
            )
        else:
            lines, key = (
                [(series.values, PLAIN), (series.terms.sum(axis=0), Style(color=ACCENT))],
                "series; its sum in amber",
            )
        about = f"power; peak at {peak}, every {steps / peak:.3g} steps"
        return [
            *plots.curves(lines, width, height + 1, (f"-{steps} steps", key, "now")),
            *plots.bars(series.power, width, height, ("1", about, str(len(series.power)))),
        ]
