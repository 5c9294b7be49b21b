"""Saving pictures."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tca.export import Export, save
from tca.files import unused_path
from tca.screens.dialogs.fields import profile_fields
from tca.screens.form import Form
from tca.screens.panel import Panel
from tca.screens.rows import GAP, Item, Row
from tca.sim.pane import Pane
from tca.sim.world import World

if TYPE_CHECKING:
    from tca.screens.lab import Lab


def _as_shown(pane: Pane) -> World:
    """A copy of the world that carries the pane's latest look."""
    world = pane.run.snapshot()
    world.recipe = replace(world.recipe, look=pane.recipe.look, name=pane.recipe.name)
    return world


def _save(lab: "Lab", panes: Sequence[Pane], suffix: str) -> None:
    settings = lab.profile["snapshot"]
    words = re.findall(r"[a-z0-9]+", panes[0].recipe.title.casefold()) if len(panes) == 1 else ["grid"]

    def work() -> str:
        path = unused_path(Path(settings["folder"]).expanduser(), "-".join(["tca", *words[:5]])[:60], suffix)
        save(Export([_as_shown(pane) for pane in panes], settings["scale"]), path)
        return f"Saved {path}"

    lab.in_background(work)


def snapshot(lab: "Lab") -> Panel:
    experiment = lab.experiment

    def rows() -> list[Row]:
        about = "A PNG under a new name. Nothing is overwritten."
        return [
            Item("Picture of this pane", about, lambda: _save(lab, [experiment.focused], ".png")),
            Item("Picture of every pane", about, lambda: _save(lab, experiment.panes, ".png")),
            GAP,
            *profile_fields(lab, "snapshot"),
        ]

    return Form(lab, "Save", rows)
