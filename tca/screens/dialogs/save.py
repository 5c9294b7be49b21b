"""Saving pictures."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tca.export import Export, save
from tca.files import unused_path
from tca.screens.dialogs.fields import profile_fields
from tca.screens.form import Form
from tca.screens.panel import Panel
from tca.screens.rows import GAP, Item, Row
from tca.sim.pane import Pane

if TYPE_CHECKING:
    from tca.screens.lab import Lab


PATTERNS = {".rle": "For Golly and nearly all else.", ".mc": "For huge patterns.", ".cells": "As a picture in text."}


def new_path(folder: Path, panes: Sequence[Pane], suffix: str) -> Path:
    words = re.findall(r"[a-z0-9]+", panes[0].recipe.title.casefold()) if len(panes) == 1 else ["grid"]
    return unused_path(folder.expanduser(), "-".join(["tca", *words[:5]])[:60], suffix)


def _save(lab: "Lab", panes: Sequence[Pane], suffix: str) -> None:
    settings = lab.profile["snapshot"]

    def work() -> str:
        path = new_path(Path(settings["folder"]), panes, suffix)
        save(Export([pane.as_shown() for pane in panes], settings["scale"]), path)
        return f"Saved {path}"

    lab.in_background(work)


def snapshot(lab: "Lab") -> Panel:
    experiment = lab.experiment

    def rows() -> list[Row]:
        about = "It gets a new name, and nothing is overwritten."
        return [
            Item("Picture of this pane", about, lambda: _save(lab, [experiment.focused], ".png")),
            Item("Picture of every pane", about, lambda: _save(lab, experiment.panes, ".png")),
            *(
                Item(f"Pattern as {suffix}", f"{help} {about}", partial(_save, lab, [experiment.focused], suffix))
                for suffix, help in PATTERNS.items()
                if experiment.focused.recipe.rule.runs_patterns
            ),
            GAP,
            *profile_fields(lab, "snapshot"),
        ]

    return Form(lab, "Save", rows)
