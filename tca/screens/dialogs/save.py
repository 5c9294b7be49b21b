"""Saving experiments, pictures and patterns. Each gets a new name, so nothing is overwritten."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from tca.experiment.pane import Pane
from tca.experiment.standing import standing_of
from tca.export import Export, caveat, save_numbered
from tca.files import typed_path
from tca.render.photos import Film, Lens
from tca.screens.dialogs.fields import profile_fields
from tca.screens.dialogs.files import grid_note
from tca.screens.form import Form
from tca.screens.panel import Panel
from tca.screens.rows import GAP, Item, Row
from tca.sim.world import Size

if TYPE_CHECKING:
    from tca.screens.lab import Lab

PATTERNS = {".rle": "For Golly and nearly all else.", ".mc": "For huge patterns.", ".cells": "As a picture in text."}
MESHES = {".ply": "For Blender and MeshLab.", ".wrl": "VRML 2.0."}


def _save(lab: "Lab", panes: Sequence[Pane], suffix: str) -> None:
    settings, standing = dict(lab.profile["snapshot"]), standing_of(lab.experiment)
    standing |= {} if len(panes) > 1 else {"focus": 0, "linked": False}

    def show(share: float) -> None:
        lab.call_later(lab.follow, f"Filming {'━' * int(20 * share):·<20} {share:4.0%}")

    def work() -> str:
        lens, film = Lens(settings["scale"], Size.of(settings["resolution"])), Film(settings["frames"], progress=show)
        export = Export([pane.snapshot() for pane in panes], standing, settings["with_cells"], lens=lens, film=film)
        path = save_numbered(export, typed_path(settings["folder"]), suffix)
        if note := caveat(export, path):
            lab.notify(f"{note}.", markup=False)
        return f"Saved {path}{grid_note(export.world) if suffix in PATTERNS else ''}"

    lab.saving.add(work)
    lab.in_background(work, always=lambda: lab.saving.discard(work))


def snapshot(lab: "Lab") -> Panel:
    experiment = lab.experiment

    def rows() -> list[Row]:
        def item(label: str, help: str, panes: Sequence[Pane], suffix: str) -> Item:
            return Item(label, f"{help} Nothing is overwritten.", partial(_save, lab, panes, suffix), suffix)

        one, every, rule = [experiment.focused], experiment.panes, experiment.focused.recipe.rule
        picture, whole = "A picture that tca can open again.", "It opens just as it is now."
        return [
            item("Picture of this pane", picture, one, ".png"),
            *[item("Picture of every pane", picture, every, ".png")] * (len(every) > 1),
            item("Film of this pane", "An animation of its next few seconds.", one, ".gif"),
            item("Experiment, this pane", whole, one, ".tca"),
            *[item("Experiment, every pane", whole, every, ".tca")] * (len(every) > 1),
            *(
                item(f"Pattern as {suffix}", help, one, suffix)
                for suffix, help in PATTERNS.items()
                if rule.runs_patterns
            ),
            *(item(f"Surface as {suffix}", help, one, suffix) for suffix, help in MESHES.items() if rule.ndim > 1),
            GAP,
            *profile_fields(lab, "snapshot"),
        ]

    return Form(lab, "Save", rows)
