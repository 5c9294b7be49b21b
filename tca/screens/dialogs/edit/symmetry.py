"""The list that chooses the symmetry of the soups that the rule editor and the hunt run.

A soup is a small random start. The hunt is the search of nearby rules for spaceships.
"""

from tca.objects.soups.symmetries import SYMMETRIES, description_of
from tca.screens.context import Context
from tca.screens.panels.picker import Picker, matching_items
from tca.screens.widgets.rows import Item


def symmetry_picker(lab: Context) -> Picker:
    """Build the list of symmetries, starting at the one in use."""
    items = [_symmetry_item(lab, name) for name in SYMMETRIES]
    return Picker(
        lab, "Symmetry of soups", lambda query: matching_items(items, query) if query else items, lab.symmetry
    )


def _symmetry_item(lab: Context, name: str) -> Item:
    def choose() -> None:
        lab.symmetry = name

    description = description_of(name)
    first_clause = description.removesuffix(".").partition(",")[0]
    return Item(name, description, choose, first_clause)
