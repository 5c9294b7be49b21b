"""`tca info`: describes a file without running it."""

from argparse import Namespace

from tca.commands.options import checked
from tca.commands.report import report
from tca.opening import open_document
from tca.sim.parameters import Integer
from tca.sim.world import describe


def main(options: Namespace) -> None:
    document = open_document(options.file)
    panes = len(document.recipes)
    recipe = document.recipes[checked(options, "pane", Integer(document.focus + 1, 1, panes)) - 1]
    extras = {
        "panes": panes if panes > 1 else None,
        "parameters": dict(recipe.values),
        "cannot_run": recipe.rule.fault,
    }
    facts = {"name": recipe.title, "format": document.format, **describe(recipe.create())}
    report(facts | {name: value for name, value in extras.items() if value}, options.json)
