"""Opening files, and the clipboard."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tca import formats
from tca.export import pattern_of
from tca.files import typed_path
from tca.formats import rle
from tca.formats.document import Document
from tca.opening import checked, library, open_document, recipe_named, rule_named
from tca.screens.panel import Panel
from tca.screens.picker import Picker, matching
from tca.screens.rows import Item
from tca.sim.errors import TcaError, located
from tca.sim.names import titled
from tca.sim.pane import Pane
from tca.sim.standing import take_standing

if TYPE_CHECKING:
    from tca.screens.lab import Lab

PREVIEW_BYTES = 4 * 2**20
"""A larger file is opened only when it is chosen, and on a thread."""
MOST_COPIED = 200_000
"""Live cells. Terminals refuse a larger clipboard."""


def _tried(document: Document) -> Document:
    """A pattern that its rule refuses should fail here, and replace nothing."""
    for recipe in document.recipes:
        recipe.create()
    return document


def _show(lab: "Lab", document: Document) -> None:
    experiment, panes = lab.experiment, list(map(Pane.start, document.recipes))
    if len(panes) == 1:
        experiment.put("opening", {experiment.focus: panes[0]}, is_linked=False)
    else:
        experiment.put("opening", dict(enumerate(panes)), count=len(panes))
        take_standing(experiment, document.lab)


def _file_item(lab: "Lab", label: str, path: Path, size: int, note: str = "") -> Item:
    show = partial(_show, lab)

    def load() -> Document:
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
            lambda: lab.in_background(run, show),
            "rule",
        )
    if size > PREVIEW_BYTES:
        return Item(label, "Too large to preview.", lambda: lab.in_background(load, show), f"{size >> 20} MB")
    return Item(label, "", lambda: _show(lab, load()), note or f"{size // 1024 + 1} kB", previews=True)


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


def browser(lab: "Lab", folder: Path | None = None) -> Panel:
    """Typing searches the folder, or with a slash names another."""
    classics = [_file_item(lab, titled(name), path, 0, "built in") for name, path in library().items() if not folder]
    here = lab.folder = (folder or lab.folder).resolve()
    listings: dict[tuple[Path, bool], list[Item]] = {}

    def items(query: str) -> list[Item]:
        head, slash, name = query.rpartition("/")
        key = here / typed_path(head + slash), name.startswith(".")
        listing = listings[key] = listings.get(key) or _folder_items(lab, *key)
        return matching(listing if slash else classics + listing, name) if name else classics * (not slash) + listing

    return Picker(lab, f"Open  {'…' * (len(str(here)) > 28)}{str(here)[-28:]}", items)


def paste(lab: "Lab", text: str) -> None:
    def load() -> Document:
        with located("the pasted text"):
            return _tried(checked(formats.read(text.encode(errors="replace"), rule_named).named("Pasted")))

    lab.in_background(load, partial(_show, lab))


def copy(lab: "Lab") -> None:
    pane = lab.experiment.focused

    def as_rle() -> str:
        pattern, rule = pattern_of(pane.as_shown())
        if pattern.tree.population > MOST_COPIED:
            raise TcaError(f"{pattern.tree.population:,} cells are too many for a clipboard; save them as a file")
        return "\n".join(rle.write(pattern, rule)) + "\n"

    def send(text: str) -> str:
        lab.app.copy_to_clipboard(text.encode(errors="replace").decode())
        return "Copied as RLE"

    lab.in_background(as_rle, send)
