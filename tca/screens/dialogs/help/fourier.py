"""One cell's values through time, as a sum of waves."""

from itertools import cycle

import numpy as np
from rich.style import Style
from rich.text import Text

from tca.errors import TcaError
from tca.evolution.analysis import Series, series_of
from tca.experiment.simulation import Simulation
from tca.render.camera import Camera
from tca.render.views.line import watched_cell
from tca.screens.context import Context
from tca.screens.dialogs.fields import recipe_fields
from tca.screens.panels.form import Form, fields
from tca.screens.theme import ACCENT, DIM, PLAIN
from tca.screens.widgets import plots
from tca.screens.widgets.rows import Row
from tca.screens.widgets.text import styled
from tca.sim.arrays import Array
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.parameters import Choice, Flag, Integer, Parameters, defaults
from tca.sim.protocols import Spacetime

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

    def __init__(self, lab: Context) -> None:
        rule = lab.experiment.focused.recipe.rule
        if rule.ndim != 1 or runs_patterns(rule):
            raise TcaError("Fourier analysis needs the history of a 1D rule, such as Wave")
        if Camera.of(lab.experiment.focused.recipe).view != "point":
            lab.experiment.revise("point view", lambda recipe: recipe.with_look(view="point"), intent="watch")
        self._options = defaults(OPTIONS)
        self._values = np.zeros(0)
        super().__init__(lab, "Fourier", self._make)

    def on_mount(self) -> None:
        self.set_interval(0.3, self._sample)

    def _sample(self) -> None:
        pane = self.lab.experiment.focused
        frame = self.lab.board.focused.frame
        if self._options["hold"] or not frame or not pane.recipe.rule.makes(Spacetime):
            return
        camera = Camera.of(pane.recipe)

        def read(simulation: Simulation) -> Array:
            world = simulation.world
            quantity = pane.recipe.rule.quantities.index(camera.quantity)
            return series_of(world, watched_cell(world, camera, frame.port), int(STEPS / camera.time_scale), quantity)

        (series,) = self.lab.runner.read([(pane, read)])
        self.lab.in_background(series.result, self._keep)

    def _keep(self, values: Array) -> None:
        self._values = values

    def _make(self) -> list[Row]:
        parameters = Camera.parameters(self.lab.experiment.focused.recipe.rule)
        controls = recipe_fields(
            self.lab, {name: p for name, p in parameters.items() if name in ("sample", "time_scale")}
        )
        return [*controls, *fields(OPTIONS, self._options, self._options.__setitem__), *self._plots()]

    def _plots(self) -> list[Text]:
        steps = len(self._values)
        width = self.WIDTH - 2
        if steps < 8:
            return [styled((" Waiting for a few more steps…", DIM))]
        series = Series.of(self._values, self._options["terms"], self._options["kind"])
        height = max(3, (self.lab.app.size.height - 17) // 2)
        peak = int(series.power.argmax()) + 1
        if self._options["single_terms"]:
            lines = list(zip(series.terms[1:][np.argsort(series.power)[-5:]], cycle(COLOURS)))
            key = "the strongest terms"
        else:
            lines = [(series.values, PLAIN), (series.terms.sum(axis=0), Style(color=ACCENT))]
            key = "series; its sum in amber"
        about = f"power; peak at {peak}, every {steps / peak:.3g} steps"
        return [
            *plots.curves(lines, width, height + 1, (f"-{steps} steps", key, "now")),
            *plots.bars(series.power, width, height, ("1", about, str(len(series.power)))),
        ]
