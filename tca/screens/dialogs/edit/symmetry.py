"""Chooses the symmetry of the soups that the rule editor and the hunt run."""

from functools import partial

from tca.objects.soups.symmetries import SYMMETRIES, description_of
from tca.screens.context import Context
from tca.screens.panels.picker import Picker, matching
from tca.screens.widgets.rows import Item


def symmetry_picker(lab: Context) -> Picker:
    items = [
        Item(name, about := description_of(name), partial(setattr, lab, "symmetry", name), about[:-1].split(",")[0])
        for name in SYMMETRIES
    ]
    return Picker(lab, "Symmetry of soups", lambda query: matching(items, query) if query else items, lab.symmetry)
