"""Opens files, and the built-in patterns."""

import os
import re
from dataclasses import replace
from pathlib import Path

from tca import formats
from tca.errors import located, printable
from tca.files.library import library
from tca.files.user_resolver import UserResolver
from tca.formats.document import Document
from tca.sim.names import slug
from tca.sim.parameters import parse_all
from tca.sim.recipe import FIT_ALL, Recipe


def open_document(path: str | Path, resolver: UserResolver | None = None) -> Document:
    """An apgcode, or a name from the library, does in place of a path."""
    if not os.path.lexists(path):
        if re.fullmatch(rf"{formats.APGCODE}\w*", str(path), re.IGNORECASE):
            return formats.read(str(path).encode(), resolver or UserResolver())
        path = library().get(slug(str(path)), path)
    document = formats.load(path, (resolver or UserResolver()).for_file(Path(path)))
    with located(printable(str(path))):
        return checked(document)


def checked(document: Document) -> Document:
    """`formats` knows nothing of palettes and views, so a file's look is checked here."""
    return replace(document, recipes=tuple(map(_checked, document.recipes)))


def _checked(recipe: Recipe) -> Recipe:
    if recipe.look == {**recipe.rule.look, "detail": FIT_ALL}:  # A pattern file, which has no look of its own.
        return recipe
    from tca.render.look import look_parameters

    parameters = look_parameters(recipe.rule)
    usable = {
        name: value for name, value in recipe.look.items() if name in parameters and parameters[name].may_keep(value)
    }
    return replace(recipe, look=parse_all(parameters, usable))
