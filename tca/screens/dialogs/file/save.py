"""The Save dialog, which offers each kind of file that the focused pane can be saved as."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from tca.errors import TcaError
from tca.experiment.pane import Pane
from tca.files import wallpaper
from tca.screens.context import Context
from tca.screens.dialogs.fields import profile_fields
from tca.screens.dialogs.file.saving import FILM_SUFFIXES, estimate_film_megabytes, save_panes, save_wallpaper
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.widgets.rows import GAP, Item, Row
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.protocols import Roaming

PATTERN_FORMAT_HELP = {
    ".rle": "For Golly and nearly all else.",
    ".mc": "For huge patterns.",
    ".cells": "As a picture in text.",
}
MESH_FORMAT_HELP = {".ply": "For Blender and MeshLab.", ".wrl": "VRML 2.0."}
NEVER_OVERWRITES = "Nothing is overwritten."


def save_dialog(lab: Context) -> Panel:
    """Build the Save dialog."""
    return SaveForm(lab)


class SaveForm(Form):
    """The form with a button for each kind of file, and below those the profile's settings for saving."""

    def __init__(self, lab: Context) -> None:
        super().__init__(lab, "Save", self._build_rows)
        self._film_estimates: dict[object, str] = {}
        """Notes such as "about 3 MB", keyed by all that a film's size depends on. Each is "" until it is known."""

    def _build_rows(self) -> list[Row]:
        return [*self._image_buttons(), *self._data_buttons(), GAP, *profile_fields(self.lab, "snapshot")]

    def _image_buttons(self) -> list[Row]:
        experiment = self.lab.experiment
        this_pane = [experiment.focused]
        picture_help = "A picture that tca can open again."
        rows: list[Row] = [self._button("Picture of this pane", picture_help, this_pane, ".png")]
        if len(experiment.panes) > 1:
            rows.append(self._button("Picture of every pane", picture_help, experiment.panes, ".png"))
        resolution = self.lab.profile["snapshot"]["resolution"] or "x".join(map(str, wallpaper.DEFAULT_RESOLUTION))
        wallpaper_help = f"It runs the rule again, to fill {resolution} pixels. {NEVER_OVERWRITES}"
        return [
            *rows,
            Item("Wallpaper", wallpaper_help, partial(save_wallpaper, self.lab, experiment.focused), ".png"),
            self._button("Film", "An animation of its next few seconds.", this_pane, ".gif"),
            self._button("Film, in colour", "It has every colour, and is smaller than a GIF.", this_pane, ".webp"),
        ]

    def _data_buttons(self) -> list[Row]:
        experiment = self.lab.experiment
        this_pane = [experiment.focused]
        rule = experiment.focused.recipe.rule
        experiment_help = "It opens just as it is now."
        rows: list[Row] = [self._button("Experiment, this pane", experiment_help, this_pane, ".tca")]
        if len(experiment.panes) > 1:
            rows.append(self._button("Experiment, every pane", experiment_help, experiment.panes, ".tca"))
        if runs_patterns(rule):
            for suffix, help in PATTERN_FORMAT_HELP.items():
                rows.append(self._button(f"Pattern as {suffix}", help, this_pane, suffix))
        if rule.makes(Roaming):  # Its worlds have creatures, as Lenia's do.
            rows.append(self._button("Creature", "As in Lenia's catalogues.", this_pane, ".json"))
        if rule.ndim > 1:
            for suffix, help in MESH_FORMAT_HELP.items():
                rows.append(self._button(f"Surface as {suffix}", help, this_pane, suffix))
        return rows

    def _button(self, label: str, help: str, panes: Sequence[Pane], suffix: str) -> Item:
        note = f"{self._film_estimate(suffix)} {suffix}" if suffix in FILM_SUFFIXES else suffix
        return Item(label, f"{help} {NEVER_OVERWRITES}", partial(save_panes, self.lab, panes, suffix), note)

    def _film_estimate(self, suffix: str) -> str:
        """Return the estimated size of a film of the focused pane, starting to work it out if it is not known."""
        pane = self.lab.experiment.focused
        settings = self.lab.profile["snapshot"]
        key = (suffix, pane.run, settings["film_scale"], settings["frames"])

        def estimate() -> None:
            with suppress(TcaError):
                self._film_estimates[key] = _rough_size(estimate_film_megabytes(self.lab, pane, suffix))

        if key not in self._film_estimates:
            self._film_estimates[key] = ""
            self.lab.in_background(estimate)
        return self._film_estimates[key]


def _rough_size(megabytes: float) -> str:
    if megabytes > 2:
        return f"about {megabytes:.0f} MB"
    return f"about {max(megabytes, 0.1):.1f} MB"
