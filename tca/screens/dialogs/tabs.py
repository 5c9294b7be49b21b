"""The groups of dialogs that appear as tabs beside each other.

Each tab is listed under its title, which must be the same as the title of the panel that it builds.
"""

from tca.screens.context import Dialog
from tca.screens.dialogs.edit import rule, world
from tca.screens.dialogs.panes import evolve, family
from tca.screens.dialogs.panes.hunt import HuntList
from tca.screens.dialogs.view import look

SETTINGS_TABS: dict[str, Dialog] = {
    "Parameters": rule.parameters,
    "World": world.world,
    "Colours": look.colours,
    "View": look.view,
    "Speed": look.speed,
}
VARIATIONS_TABS: dict[str, Dialog] = {
    "Mutants": family.linked_panes,
    "Breeding": evolve.evolve,
    "Grid": evolve.information_grid,
    "Hunt": HuntList,
}


def tabs_with(dialog: Dialog) -> dict[str, Dialog]:
    """Return the group of tabs that a dialog belongs to, which is empty if the dialog stands alone."""
    for tabs in (SETTINGS_TABS, VARIATIONS_TABS):
        if dialog in tabs.values():
            return tabs
    return {}
