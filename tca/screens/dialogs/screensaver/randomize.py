"""Autorandomize and the screensaver. Both keep their settings in the profile."""

from functools import partial
from pathlib import Path

from tca.files.export import Export, save_numbered
from tca.files.file_list import title_of
from tca.screens.context import Context
from tca.screens.dialogs.fields import profile_fields
from tca.screens.panels.form import Form
from tca.screens.panels.panel import Panel
from tca.screens.widgets.rows import GAP, Item, Row, heading
from tca.settings.folders import favourites_folder
from tca.settings.profile import SECTIONS
from tca.sim.parameters import defaults


def add_favourite(lab: Context) -> None:
    pane = lab.experiment.focused

    def store() -> Path:
        return save_numbered(
            Export([lab.runner.snapshot(pane)], is_private=True), favourites_folder(), ".tca", make_folder=True
        )

    def remember(path: Path) -> str:
        lab.profile.update_favourites(lambda paths: [*paths, str(path)])
        return f"{pane.recipe.title} is now a favourite. The screensaver will open with it"

    lab.in_background(store, remember)


def screensaver(lab: Context) -> Panel:
    def rows() -> list[Row]:
        return [
            lab.button("screensaver"),
            *profile_fields(lab, "lab", "idle"),
            GAP,
            heading("Scenes"),
            *profile_fields(lab, "randomize", "interval", "palettes", "panes", "dimensions", "cells", "use_favourites"),
            Item("More…", "Views, the tour and your favourites.", lambda: lab.open(randomize)),
            GAP,
            heading("Display"),
            *profile_fields(lab, "saver"),
        ]

    return Form(lab, "Screensaver", rows)


def randomize(lab: Context) -> Panel:
    def forget(path: str) -> str:
        lab.profile.update_favourites(lambda paths: [kept for kept in paths if kept != path])
        return f"Its file is still at {path}"

    def reset() -> str:
        lab.prefer(
            "randomize",
            {name: value for name, value in defaults(SECTIONS["randomize"]).items() if name != "favourites"},
        )
        lab.prefer("saver", defaults(SECTIONS["saver"]))
        return "The settings are back at their defaults"

    def rows() -> list[Row]:
        favourites = lab.profile["randomize"]["favourites"]
        return [
            heading("Favourites"),
            lab.button("favourite"),
            *(
                Item(
                    title_of(Path(path).stem)[:26],
                    "Takes it off the list, and keeps its file.",
                    partial(forget, path),
                    "remove",
                )
                for path in favourites
            ),
            GAP,
            heading("What is picked"),
            lab.button("new-scene"),
            lab.button("new-parameters"),
            *profile_fields(lab, "randomize", *(name for name in SECTIONS["randomize"] if name != "favourites")),
            Item("Screensaver…", "Its own settings.", lambda: lab.open(screensaver)),
            GAP,
            Item("Reset settings", "Puts back the defaults. Favourites are kept.", reset),
        ]

    return Form(lab, "Scenes and favourites", rows)
