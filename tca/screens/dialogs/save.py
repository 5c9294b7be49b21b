"""Saving experiments, pictures and patterns. Each gets a new name, so nothing is overwritten."""

from collections.abc import Sequence
from functools import partial

from tca.experiment.pane import Pane
from tca.experiment.state import state_of
from tca.files.export import Export, caveat, save_numbered
from tca.render.films import Film
from tca.render.stills import ImageSize
from tca.screens.context import Context
from tca.screens.dialogs.fields import profile_fields
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.widgets.rows import GAP, Item, Row
from tca.screens.widgets.text import progress_bar
from tca.settings.atomic import typed_path
from tca.sim.protocols import Roaming
from tca.sim.world import Size

PATTERNS = {".rle": "For Golly and nearly all else.", ".mc": "For huge patterns.", ".cells": "As a picture in text."}
MESHES = {".ply": "For Blender and MeshLab.", ".wrl": "VRML 2.0."}


def _save(lab: Context, panes: Sequence[Pane], suffix: str) -> None:
    settings = dict(lab.profile["snapshot"])
    state = state_of(lab.experiment)
    state |= {} if len(panes) > 1 else {"focus": 0, "mode": "free"}

    def show(share: float) -> None:
        lab.app.call_later(lab.follow, f"Filming {progress_bar(share, 20, lab.app.console).plain}")

    def work() -> str:
        image_size = ImageSize(settings["scale"], Size.of(settings["resolution"]))
        film = Film(roughly=settings["frames"], progress=show)
        export = Export(
            [lab.runner.snapshot(pane) for pane in panes],
            state,
            settings["with_cells"],
            image_size=image_size,
            film=film,
        )
        path = save_numbered(export, typed_path(settings["folder"]), suffix)
        if note := caveat(export, path):
            lab.app.notify(f"{note}.", markup=False)
        return f"Saved {path}"

    lab.in_background(work, is_save=True)


def snapshot(lab: Context) -> Panel:
    experiment = lab.experiment

    def rows() -> list[Row]:
        def item(label: str, help: str, panes: Sequence[Pane], suffix: str) -> Item:
            return Item(label, f"{help} Nothing is overwritten.", partial(_save, lab, panes, suffix), suffix)

        one = [experiment.focused]
        every = experiment.panes
        rule = experiment.focused.recipe.rule
        picture = "A picture that tca can open again."
        whole = "It opens just as it is now."
        return [
            item("Picture of this pane", picture, one, ".png"),
            *([item("Picture of every pane", picture, every, ".png")] if len(every) > 1 else []),
            item("Film of this pane", "An animation of its next few seconds.", one, ".gif"),
            item("Experiment, this pane", whole, one, ".tca"),
            *([item("Experiment, every pane", whole, every, ".tca")] if len(every) > 1 else []),
            *(
                item(f"Pattern as {suffix}", help, one, suffix)
                for suffix, help in PATTERNS.items()
                if rule.runs_patterns
            ),
            *([item("Creature", "As in Lenia's catalogues.", one, ".json")] if rule.makes(Roaming) else []),
            *(item(f"Surface as {suffix}", help, one, suffix) for suffix, help in MESHES.items() if rule.ndim > 1),
            item("Film in full colour", "Smaller than a GIF, too.", one, ".webp"),
            GAP,
            *profile_fields(lab, "snapshot"),
        ]

    return Form(lab, "Save", rows)
