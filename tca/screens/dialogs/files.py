"""Opening files, and the clipboard."""

import os
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tca import formats
from tca.experiment.pane import Pane
from tca.experiment.standing import take_standing
from tca.export import pattern_of
from tca.files import typed_path
from tca.formats import rle
from tca.formats.document import Document
from tca.formats.golly import beyond_golly
from tca.keeping import kept_experiments
from tca.opening import checked, library, open_document, recipe_named, rule_named
from tca.profile import Profile
from tca.screens.dialogs.cutting import ask_to_cut
from tca.screens.panel import Panel
from tca.screens.picker import Picker, matching
from tca.screens.rows import Item
from tca.sim.cells.pattern import Pattern
from tca.sim.cells.placing import DoesNotFitError, cut_to
from tca.sim.errors import TcaError, located
from tca.sim.names import titled
from tca.sim.recipe import Recipe
from tca.sim.world import World

if TYPE_CHECKING:
    from tca.screens.lab import Lab

PREVIEW_BYTES = 4 * 2**20
"""A larger file is opened only when it is chosen, and on a thread."""
MOST_COPIED = 200_000
"""Live cells. Terminals refuse a larger clipboard."""


def _cut(document: Document) -> Document:
    def cut(recipe: Recipe) -> Recipe:
        try:
            recipe.create()
        except DoesNotFitError as error:
            assert isinstance(recipe.origin, Pattern)
            return replace(recipe, origin=replace(recipe.origin, tree=cut_to(error.tree, error.grid)))
        return recipe

    return replace(document, recipes=tuple(map(cut, document.recipes)))


def _tried(document: Document) -> tuple[Document, DoesNotFitError | None]:
    """A pattern that its rule refuses should fail here, and replace nothing. One that is too large can be cut."""
    try:
        for recipe in document.recipes:
            recipe.create()
    except DoesNotFitError as error:
        return _cut(document), error
    return document, None


def _show(lab: "Lab", document: Document) -> None:
    experiment, panes = lab.experiment, list(map(Pane.following, document.histories))
    if len(panes) == 1:
        experiment.put("opening", {experiment.focus: panes[0]}, intent="open", is_linked=False)
    else:
        experiment.put("opening", dict(enumerate(panes)), intent="open", count=len(panes))
        take_standing(experiment, document.lab)


def _show_or_ask(lab: "Lab", tried: tuple[Document, DoesNotFitError | None]) -> None:
    document, error = tried
    if not error:
        _show(lab, document)
    elif isinstance(lab.panel, Picker):  # A mere preview asks nothing.
        raise TcaError(f"{error}. Enter offers to cut it.")
    else:
        ask_to_cut(lab, error, partial(_show, lab, document))


def _file_item(lab: "Lab", label: str, path: Path, size: int, note: str = "") -> Item:
    show = partial(_show_or_ask, lab)

    def load() -> tuple[Document, DoesNotFitError | None]:
        try:
            return _tried(open_document(path))
        except TcaError as error:  # The folder is in the title, and would crowd out the cause.
            raise TcaError(str(error).replace(f"{path.parent}/", "")) from None

    def run() -> Document:
        return Document("", (replace(recipe_named(str(path.absolute())), size=lab.world_size),))

    if path.suffix.casefold() in (".py", ".rule"):
        return Item(
            label,
            "A rule. It is loaded only when you choose it.",
            lambda: lab.in_background(run, partial(_show, lab)),
            "rule",
        )
    if size > PREVIEW_BYTES:
        return Item(label, "Too large to preview.", lambda: lab.in_background(load, show), note or f"{size >> 20} MB")
    return Item(label, "", lambda: show(load()), note or f"{size // 1024 + 1} kB", previews=True)


def _folder_items(lab: "Lab", folder: Path, hidden: bool) -> list[Item]:
    def entering(label: str, path: Path) -> Item:
        return Item(label, "Enter opens this folder.", partial(lab.open, partial(browser, folder=path)), "")

    folders, files = [entering("../", folder.parent)], []
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name.casefold())
    except (OSError, ValueError):
        return folders
    for entry in entries:
        if hidden or not entry.name.startswith("."):
            if os.path.isdir(entry):  # noqa: PTH112  Unlike the entry's own test, this never raises.
                folders.append(entering(f"{entry.name}/", Path(entry)))
            elif os.path.isfile(entry):  # noqa: PTH113
                files.append(_file_item(lab, entry.name, Path(entry), entry.stat().st_size))
    return folders + files


def _age(seconds: float) -> str:
    for unit, length in (("d", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= length:
            return f"{int(seconds // length)} {unit} ago"
    return "just now"


def _own_items(lab: "Lab") -> list[Item]:
    """The experiments that were kept, then the favourites, then the built-in patterns."""
    favourites = map(typed_path, (Profile.load(lab.profile.path))["randomize"]["favourites"])
    files = [
        *((titled(kept.name), kept.path, f"kept {_age(time.time() - kept.saved_at)}") for kept in kept_experiments()),
        *((titled(path.stem.removeprefix("tca-")), path.absolute(), "favourite") for path in favourites),
        *((titled(name), path, "built in") for name, path in library().items()),
    ]
    items = []
    for label, path, note in files:
        with suppress(OSError):
            items.append(_file_item(lab, label, path, path.stat().st_size, note))
    return items


def browser(lab: "Lab", folder: Path | None = None) -> Panel:
    """Typing searches the folder, or with a slash names another."""
    own = [] if folder else _own_items(lab)
    here = lab.folder = (folder or lab.folder).resolve()
    listings: dict[tuple[Path, bool], list[Item]] = {}

    def items(query: str) -> list[Item]:
        head, slash, name = query.rpartition("/")
        key = here / typed_path(head + slash), name.startswith(".")
        listing = listings[key] = listings.get(key) or _folder_items(lab, *key)
        return matching(listing if slash else own + listing, name) if name else own * (not slash) + listing

    return Picker(lab, f"Open  {'…' * (len(str(here)) > 28)}{str(here)[-28:]}", items)


def paste(lab: "Lab", text: str) -> None:
    def load() -> tuple[Document, DoesNotFitError | None]:
        with located("the pasted text"):
            return _tried(checked(formats.read(text.encode(errors="replace"), rule_named).named("Pasted")))

    lab.in_background(load, partial(_show_or_ask, lab))


def grid_note(world: World) -> str:
    """For when a pattern file names a grid that the rule on screen does not."""
    rule = pattern_of(world)[1]
    return "" if rule.name == world.recipe.rule.name else f", on its grid {rule.grid}"


def copy(lab: "Lab") -> None:
    pane = lab.experiment.focused

    def as_rle() -> tuple[str, str]:
        world = pane.snapshot().world
        pattern, rule = pattern_of(world)
        if pattern.tree.population > MOST_COPIED:
            raise TcaError(f"{pattern.tree.population:,} cells are too many for a clipboard; save them as a file")
        if note := beyond_golly(pattern, rule, ".rle"):
            lab.notify(f"{note}.", markup=False)
        return "\n".join(rle.write(pattern, rule)) + "\n", f"Copied as RLE{grid_note(world)}"

    def send(copied: tuple[str, str]) -> str:
        text, message = copied
        lab.app.copy_to_clipboard(text.encode(errors="replace").decode())
        return message

    lab.in_background(as_rle, send)
