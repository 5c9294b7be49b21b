"""Opens files, and the built-in patterns."""

import os
import re
from dataclasses import replace
from pathlib import Path

from tca import formats
from tca.errors import errors_located_at, printable
from tca.files.library import library_paths
from tca.files.user_resolver import UserResolver
from tca.formats.document import Document
from tca.sim.names import slug
from tca.sim.parameters import parse_all
from tca.sim.recipe import FIT_ALL, Recipe


def open_document(path: str | Path, resolver: UserResolver | None = None) -> Document:
    """Read a file. If there is no such file, `path` may instead be an apgcode or the name of a built-in pattern."""
    resolver = resolver or UserResolver()
    if not os.path.lexists(path):
        if re.fullmatch(rf"{formats.APGCODE_PREFIX}\w*", str(path), re.IGNORECASE):
            return formats.read(str(path).encode(), resolver)
        path = library_paths().get(slug(str(path)), path)
    document = formats.load(path, resolver.for_file(Path(path)))
    with errors_located_at(printable(str(path))):
        return with_checked_looks(document)


def with_checked_looks(document: Document) -> Document:
    """Return the document with its looks parsed, and without any setting of a look that does not apply.

    A *look* is a recipe's settings of colour, view and speed. It is checked here because `tca.formats` knows nothing of
    palettes and views.
    """
    return replace(document, recipes=tuple(_with_checked_look(recipe) for recipe in document.recipes))


def _with_checked_look(recipe: Recipe) -> Recipe:
    # A pattern file has no look of its own, so opening one need not wait for the import below.
    if recipe.look == {**recipe.rule.look, "detail": FIT_ALL}:
        return recipe
    from tca.render.look import look_parameters

    parameters = look_parameters(recipe.rule)
    usable = {
        name: value for name, value in recipe.look.items() if name in parameters and parameters[name].may_keep(value)
    }
    return replace(recipe, look=parse_all(parameters, usable))
