"""Opens files, and says where tca keeps its own."""

from dataclasses import replace
from pathlib import Path

from platformdirs import user_data_path, user_state_path

from tca import formats
from tca.formats.document import Document
from tca.render.look import look_parameters
from tca.sim.errors import located, printable
from tca.sim.parameters import parse_all
from tca.sim.recipe import Recipe


def open_document(path: str | Path) -> Document:
    """`formats` knows nothing of palettes and views, so a file's look is checked here."""
    document = formats.load(path)
    with located(printable(str(path))):
        return replace(document, recipes=tuple(map(_checked, document.recipes)))


def _checked(recipe: Recipe) -> Recipe:
    parameters = look_parameters(recipe.rule)
    usable = {
        name: value for name, value in recipe.look.items() if name in parameters and parameters[name].may_keep(value)
    }
    return replace(recipe, look=parse_all(parameters, usable))


def last_scene_path() -> Path:
    return user_state_path("tca") / "last-scene.tca"


def favourites_folder() -> Path:
    return user_data_path("tca") / "favourites"
