"""`tca info`: describes a file without running it."""

from argparse import ArgumentParser, Namespace

from tca.commands.options import add_json, add_pane
from tca.commands.report import report
from tca.errors import located
from tca.render.facts import description_of
from tca.sim.discrete.pattern import Pattern
from tca.user.choices import Choices
from tca.user.opening import open_document


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    add_pane(parser)
    add_json(parser)


def main(options: Namespace) -> None:
    whole = open_document(options.file)
    document = Choices(pane=options.pane).chosen_from(whole, options.file)
    recipe, panes = document.recipes[document.focus], len(whole.entries or whole.recipes)
    pattern = recipe.origin if isinstance(recipe.origin, Pattern) else None
    with located(options.file):
        world = recipe.create()
    extras = {
        "panes": panes if panes > 1 else None,
        "parameters": None if pattern else dict(recipe.values),
        "position": pattern and list(pattern.tree.bounds.origin),
        "author": pattern and pattern.author,
        "comments": list(recipe.comments),
        "entries": options.pane is None
        and [
            f"{n}: {entry.name}{f' ({entry.group})' if entry.group else ''}" for n, entry in enumerate(whole.entries, 1)
        ],
        "caveat": recipe.caveat,
        "cannot_run": recipe.rule.fault,
    }
    facts = {"name": recipe.title, "format": document.format, **description_of(world)}
    report(facts | {name: value for name, value in extras.items() if value}, options.json)
