"""The dialogs for the screensaver, and for the scenes and favourites that it shows. Both edit the profile.

A scene is what the screensaver shows at one time, and a favourite is a saved pane that it is to show again. The
profile's section "randomize" says how scenes are picked, and "saver" says how they are displayed.
"""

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

SCENE_SETTINGS = {name: parameter for name, parameter in SECTIONS["randomize"].items() if name != "favourites"}
"""The settings that say how scenes are picked. The profile has the list of favourites in the same section."""
MAX_FAVOURITE_TITLE_CHARACTERS = 26
"""The longest title that leaves room in its row for the word "remove"."""


def screensaver_dialog(lab: Context) -> Panel:
    """Build the Screensaver dialog, which has the settings that are changed most often."""

    def rows() -> list[Row]:
        return [
            lab.button("screensaver"),
            *profile_fields(lab, "lab", "idle"),
            GAP,
            heading("Scenes"),
            *profile_fields(lab, "randomize", "interval", "palettes", "panes", "dimensions", "cells", "use_favourites"),
            Item("More…", "Views, the tour and your favourites.", lambda: lab.open(scenes_dialog)),
            GAP,
            heading("Display"),
            *profile_fields(lab, "saver"),
        ]

    return Form(lab, "Screensaver", rows)


def scenes_dialog(lab: Context) -> Panel:
    """Build the Scenes and favourites dialog, which has every setting for how scenes are picked."""

    def rows() -> list[Row]:
        return [
            heading("Favourites"),
            lab.button("favourite"),
            *(_favourite_row(lab, path) for path in lab.profile["randomize"]["favourites"]),
            GAP,
            heading("What is picked"),
            lab.button("new-scene"),
            lab.button("new-parameters"),
            *profile_fields(lab, "randomize", *SCENE_SETTINGS),
            Item("Screensaver…", "Its own settings.", lambda: lab.open(screensaver_dialog)),
            GAP,
            Item("Reset settings", "Puts back the defaults. Favourites are kept.", partial(_reset_settings, lab)),
        ]

    return Form(lab, "Scenes and favourites", rows)


def add_favourite(lab: Context) -> None:
    """Save the focused pane in the folder of favourites, and list its file in the profile."""
    pane = lab.experiment.focused

    def save() -> Path:
        export = Export([lab.runner.snapshot(pane)], is_private=True)
        return save_numbered(export, favourites_folder(), ".tca", make_folder=True)

    def add_to_profile(path: Path) -> str:
        lab.profile.update_favourites(lambda paths: [*paths, str(path)])
        return f"{pane.recipe.title} is now a favourite. The screensaver will open with it"

    lab.in_background(save, add_to_profile)


def _favourite_row(lab: Context, path: str) -> Item:
    title = title_of(Path(path).stem)[:MAX_FAVOURITE_TITLE_CHARACTERS]
    return Item(title, "Takes it off the list, and keeps its file.", partial(_remove_favourite, lab, path), "remove")


def _remove_favourite(lab: Context, path: str) -> str:
    lab.profile.update_favourites(lambda paths: [other for other in paths if other != path])
    return f"Its file is still at {path}"


def _reset_settings(lab: Context) -> str:
    lab.update_profile("randomize", defaults(SCENE_SETTINGS))
    lab.update_profile("saver", defaults(SECTIONS["saver"]))
    return "The settings are back at their defaults"
