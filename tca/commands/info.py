"""`tca info`: describes a file without running it."""

from argparse import Namespace

from tca.commands.options import checked
from tca.commands.report import report
from tca.opening import open_document
from tca.sim.cells.pattern import Pattern
from tca.sim.errors import located
from tca.sim.parameters import Integer
from tca.sim.world import describe


def main(options: Namespace) -> None:
    document = open_document(options.file)
    panes = len(document.recipes)
    recipe = document.recipes[checked(options, "pane", Integer(document.focus + 1, 1, panes)) - 1]
    pattern = recipe.origin if isinstance(recipe.origin, Pattern) else None
    with located(options.file):
        world = recipe.create()
    extras = {
        "panes": panes if panes > 1 else None,
        "parameters": None if pattern else dict(recipe.values),
        "position": pattern and list(pattern.tree.bounds.origin),
        "author": pattern and pattern.author,
        "comments": pattern and list(pattern.comments),
        "cannot_run": recipe.rule.fault,
    }
    facts = {"name": recipe.title, "format": document.format, **describe(world)}
    report(facts | {name: value for name, value in extras.items() if value}, options.json)
