"""The groups of dialogs that appear as tabs beside each other.

Each tab is listed under its title, which must be the same as the title of the panel that it builds.
"""

from tca.screens.context import Dialog
from tca.screens.dialogs.edit import rule, world
from tca.screens.dialogs.panes import evolve, family
from tca.screens.dialogs.panes.hunt import HuntList
from tca.screens.dialogs.view import look

SETTINGS_TABS: dict[str, Dialog] = {
    "Parameters": rule.parameters_dialog,
    "World": world.world_dialog,
    "Colours": look.colours_dialog,
    "View": look.view_dialog,
    "Speed": look.speed_dialog,
}
VARIATIONS_TABS: dict[str, Dialog] = {
    "Mutants": family.mutants_dialog,
    "Breeding": evolve.breeding_dialog,
    "Grid": evolve.parameter_grid_dialog,
    "Hunt": HuntList,
}


def tab_group_of(dialog: Dialog) -> dict[str, Dialog]:
    """Return the group of tabs that a dialog belongs to, which is empty if the dialog stands alone."""
    for tabs in (SETTINGS_TABS, VARIATIONS_TABS):
        if dialog in tabs.values():
            return tabs
    return {}
