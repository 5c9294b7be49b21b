"""The Fourier dialog, which shows the values of one cell of a 1D world through time as a sum of waves."""

import numpy as np
from rich.style import Style
from rich.text import Text

from tca.errors import TcaError
from tca.experiment.fourier import FourierSeries, read_cell_history
from tca.experiment.simulation import Simulation
from tca.render.camera import Camera
from tca.render.views.line import watched_cell
from tca.screens.context import Context
from tca.screens.dialogs.fields import recipe_fields
from tca.screens.panels.form import Form, field_rows
from tca.screens.theme import ACCENT, DIM, PLAIN
from tca.screens.widgets import plots
from tca.screens.widgets.rows import Row
from tca.screens.widgets.text import styled
from tca.sim.arrays import Array
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.parameters import Choice, Flag, Integer, Parameters, defaults
from tca.sim.protocols import Spacetime

SERIES_STEPS = 256
"""How many steps of the cell's past are analysed, when the camera's time scale is 1."""
MIN_SERIES_STEPS = 8
"""Fewer steps than this are not worth analysing."""
SAMPLE_SECONDS = 0.3
"""How often the cell's past is read again."""

OPTIONS: Parameters = {
    "terms": Integer(12, 1, 256, log=True, help="How many waves are summed"),
    "kind": Choice("both", ("both", "sine", "cosine"), help="Which waves"),
    "single_terms": Flag(False, help="Plot each wave by itself, in place of the series and its sum"),
    "hold": Flag(False, help="Keep this series while the pane runs on"),
}
CAMERA_SETTINGS = ("sample", "time_scale")
"""The settings of the pane's camera that choose the cell, and how much of its past is read."""

TERM_STYLES = [Style(color=colour) for colour in ("#6fb1dd", "#e152b5", "#2fd39a", "#fba06b", "#c9a6ff")]
"""When terms are plotted singly, as many of the strongest are shown as there are colours here."""
DIALOG_COLUMNS = 54
PLOT_COLUMNS = DIALOG_COLUMNS - 2
"""The width of a plot. The dialog has a column of padding on each side."""
MIN_PLOT_ROWS = 3
ROWS_AROUND_PLOTS = 17
"""The rows of the screen that the rest of the dialog and the lab's bars need."""


class FourierForm(Form):
    """The form that plots one cell's recent values, the waves that sum to them, and the power of each wave.

    Opening it changes the pane to the point view, which shows the cell that is being watched.
    """

    WIDTH = DIALOG_COLUMNS

    def __init__(self, lab: Context) -> None:
        recipe = lab.experiment.focused.recipe
        if recipe.rule.ndim != 1 or runs_patterns(recipe.rule):
            raise TcaError("Fourier analysis needs the history of a 1D rule, such as Wave")
        if Camera.of(recipe).view != "point":
            lab.experiment.revise("point view", lambda old: old.with_look(view="point"), intent="watch")
        self._options = defaults(OPTIONS)
        self._cell_values = np.zeros(0)
        super().__init__(lab, "Fourier", self._build_rows)

    def on_mount(self) -> None:
        self.set_interval(SAMPLE_SECONDS, self._read_cell_values)

    def _read_cell_values(self) -> None:
        pane = self.lab.experiment.focused
        frame = self.lab.board.focused.frame
        if self._options["hold"] or not frame or not pane.recipe.rule.makes(Spacetime):
            return
        camera = Camera.of(pane.recipe)

        def read(simulation: Simulation) -> Array:
            world = simulation.world
            cell = watched_cell(world, camera, frame.viewport)
            quantity_index = pane.recipe.rule.quantities.index(camera.quantity)
            return read_cell_history(world, cell, int(SERIES_STEPS / camera.time_scale), quantity_index)

        def store(values: Array) -> None:
            self._cell_values = values

        (future,) = self.lab.runner.read([(pane, read)])
        self.lab.in_background(future.result, store)

    def _build_rows(self) -> list[Row]:
        camera_parameters = Camera.parameters(self.lab.experiment.focused.recipe.rule)
        shown = {name: parameter for name, parameter in camera_parameters.items() if name in CAMERA_SETTINGS}
        return [
            *recipe_fields(self.lab, shown),
            *field_rows(OPTIONS, self._options, self._options.__setitem__),
            *self._plot_lines(),
        ]

    def _plot_lines(self) -> list[Text]:
        """Plot the values through time, above a bar chart of each term's power."""
        steps = len(self._cell_values)
        if steps < MIN_SERIES_STEPS:
            return [styled((" Waiting for a few more steps…", DIM))]
        series = FourierSeries.of(self._cell_values, self._options["terms"], self._options["kind"])
        height = max(MIN_PLOT_ROWS, (self.lab.app.size.height - ROWS_AROUND_PLOTS) // 2)
        if self._options["single_terms"]:
            waves = series.terms[1:]  # The first term is the constant, which has no entry in `power`.
            strongest = np.argsort(series.power)[-len(TERM_STYLES) :]
            curves = list(zip(waves[strongest], TERM_STYLES, strict=False))
            curves_caption = "the strongest terms"
        else:
            curves = [(series.values, PLAIN), (series.terms.sum(axis=0), Style(color=ACCENT))]
            curves_caption = "series; its sum in amber"
        peak_term = int(series.power.argmax()) + 1
        power_caption = f"power; peak at {peak_term}, every {steps / peak_term:.3g} steps"
        return [
            *plots.curves(curves, PLOT_COLUMNS, height + 1, (f"-{steps} steps", curves_caption, "now")),
            *plots.bars(series.power, PLOT_COLUMNS, height, ("1", power_caption, str(len(series.power)))),
        ]
