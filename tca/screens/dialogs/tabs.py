"""The dialogs that are tabs of one."""

from tca.screens.context import Dialog
from tca.screens.dialogs.edit import rule, world
from tca.screens.dialogs.panes import evolve, family
from tca.screens.dialogs.panes.hunt import HuntList
from tca.screens.dialogs.view import look

SETTINGS: dict[str, Dialog] = {
    "Parameters": rule.parameters,
    "World": world.world,
    "Colours": look.colours,
    "View": look.view,
    "Speed": look.speed,
}
VARIATIONS: dict[str, Dialog] = {
    "Mutants": family.linked_panes,
    "Breeding": evolve.evolve,
    "Grid": evolve.information_grid,
    "Hunt": HuntList,
}


def tabs_with(dialog: Dialog) -> dict[str, Dialog]:
    return next((tabs for tabs in (SETTINGS, VARIATIONS) if dialog in tabs.values()), {})
