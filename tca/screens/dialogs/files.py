"""Opening files, and the clipboard."""

import os
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from tca import formats
from tca.errors import TcaError, located
from tca.experiment.edits import Stamp
from tca.experiment.pane import Pane
from tca.experiment.state import restore_state
from tca.formats import lenia
from tca.formats.document import Document, Entry
from tca.formats.patterns import rle
from tca.formats.patterns.golly import beyond_golly
from tca.screens.context import Context
from tca.screens.dialogs.cutting import ask_to_cut
from tca.screens.dialogs.tools import MOST_COPIED
from tca.screens.dialogs.workbench import Workbench
from tca.screens.panels.panel import Panel
from tca.screens.panels.picker import Picker, grouped_or_matching, matching
from tca.screens.widgets.rows import Item
from tca.sim.discrete.pattern import Pattern, is_plane
from tca.sim.discrete.placing import DoesNotFitError, cut_to
from tca.sim.discrete.rule import CellRule
from tca.sim.lenia.creature import Creature
from tca.sim.names import titled
from tca.sim.protocols import Roaming
from tca.sim.recipe import Recipe
from tca.sim.world import World
from tca.user.export import pattern_of
from tca.user.files import typed_path
from tca.user.keeping import kept_experiments
from tca.user.opening import checked, library, open_document
from tca.user.profile import Profile

PREVIEW_BYTES = 4 * 2**20
"""A larger file is opened only when it is chosen, and on a thread."""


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


def _show(lab: Context, document: Document) -> None:
    experiment, panes = lab.experiment, list(map(Pane.following, document.histories))
    if len(panes) == 1:
        experiment.put("opening", {experiment.focus: panes[0]}, intent="open", mode="free")
    else:
        experiment.put("opening", dict(enumerate(panes)), intent="open", count=len(panes))
        restore_state(experiment, document.lab)


def show_object(lab: Context, document: Document) -> None:
    """The camera follows it."""
    _show(lab, replace(document, recipes=(document.recipes[0].with_look(follow=True),)))


def _show_or_ask(lab: Context, tried: tuple[Document, DoesNotFitError | None], may_ask: bool = True) -> None:
    document, error = tried
    if document.entries and may_ask:
        lab.open(partial(entry_list, document=document))
    elif not error:
        _show(lab, document)
    elif not may_ask:
        raise TcaError(f"{error}. Enter offers to cut it.")
    else:
        ask_to_cut(lab, error, partial(_show, lab, document))


def entry_list(lab: Context, document: Document) -> Panel:
    """The patterns of a zip or of a catalogue."""
    groups: dict[str, list[Item]] = {}
    for number, entry in enumerate(document.entries, 1):

        def show(entry: Entry = entry) -> None:
            _show_or_ask(lab, _tried(checked(entry.open())), may_ask=lab.dialog is None)

        item = Item(entry.name, entry.group, show, str(number), previews=True)
        groups.setdefault(entry.group or "Patterns", []).append(item)
    return Picker(lab, "Choose one", partial(grouped_or_matching, groups))


def _file_item(lab: Context, label: str, path: Path, size: int, note: str = "") -> Item:
    show = partial(_show_or_ask, lab)

    def load() -> tuple[Document, DoesNotFitError | None]:
        try:
            return _tried(open_document(path, lab.registry))
        except TcaError as error:  # The folder is in the title, and would crowd out the cause.
            raise TcaError(str(error).replace(f"{path.parent}/", "")) from None

    def run() -> Document:
        return Document("", (replace(lab.registry.recipe(str(path.absolute())), size=lab.board.world_size),))

    if path.suffix.casefold() in (".py", ".rule"):
        return Item(
            label,
            "A rule. It is loaded only when you choose it.",
            lambda: lab.in_background(run, partial(_show, lab)),
            "rule",
        )
    if size > PREVIEW_BYTES:
        return Item(label, "Too large to preview.", lambda: lab.in_background(load, show), note or f"{size >> 20} MB")
    # While the list is still open, this is only a preview.
    previews = path.suffix.casefold() not in (".zip", ".json")  # These open a list of their own.
    return Item(label, "", lambda: show(load(), may_ask=lab.dialog is None), note or f"{size // 1024 + 1} kB", previews)


def _folder_items(lab: Context, folder: Path, hidden: bool) -> list[Item]:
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


def _own_items(lab: Context) -> list[Item]:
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


def browser(lab: Context, folder: Path | None = None) -> Panel:
    """Typing searches the folder, or with a slash names another."""
    own = [] if folder else _own_items(lab)
    here = lab.folder = (folder or lab.folder).resolve()
    listings: dict[tuple[Path, bool], list[Item]] = {}

    def items(query: str) -> list[Item]:
        head, slash, name = query.rpartition("/")
        key = here / typed_path(head + slash), name.startswith(".")
        listing = listings[key] = listings.get(key) or _folder_items(lab, *key)
        return matching(listing if slash else own + listing, name) if name else listing if slash else own + listing

    return Picker(lab, f"Open  {'…' if len(str(here)) > 28 else ''}{str(here)[-28:]}", items)


def paste(lab: Context, text: str) -> None:
    def load() -> tuple[Document, DoesNotFitError | None]:
        with located("the pasted text"):
            return _tried(checked(formats.read(text.encode(errors="replace"), lab.registry).named("Pasted")))

    def use(tried: tuple[Document, DoesNotFitError | None]) -> None:
        """A pattern or a creature that suits the running rule joins the cells there. Any other opens by itself."""
        pasted, rule = tried[0].recipes[0], lab.experiment.focused.recipe.rule
        cells = pasted.origin.tree if isinstance(pasted.origin, Pattern) and is_plane(pasted.rule) else None
        joins = (
            isinstance(rule, CellRule) and is_plane(rule) and (lab.dialog is Workbench or pasted.rule == rule.on(None))
        )
        if cells and cells.population and joins and not tried[1]:
            if lab.dialog is not Workbench:
                lab.open(Workbench)
            lab.bench.pick_up(cells)
        elif isinstance(creature := pasted.origin, Creature) and creature.suits(rule) and not tried[0].entries:
            lab.experiment.edit("stamp", Stamp(creature.texts, creature.radius))
        else:
            _show_or_ask(lab, tried)

    lab.in_background(load, use)


def grid_note(world: World) -> str:
    """For when a pattern file names a grid that the rule on screen does not."""
    rule = pattern_of(world)[1]
    return "" if rule.name == world.recipe.rule.name else f", on its grid {rule.grid}"


def copy(lab: Context) -> None:
    pane = lab.experiment.focused

    def as_text() -> tuple[str, str]:
        world = lab.runner.snapshot(pane).world
        if isinstance(world, Roaming):
            return lenia.write(world), "Copied as a creature"
        pattern, rule = pattern_of(world)
        if pattern.tree.population > MOST_COPIED:
            raise TcaError(f"{pattern.tree.population:,} cells are too many for a clipboard; save them as a file")
        if note := beyond_golly(pattern, rule, ".rle"):
            lab.app.notify(f"{note}.", markup=False)
        return "\n".join(rle.write(pattern, rule)) + "\n", f"Copied as RLE{grid_note(world)}"

    def send(copied: tuple[str, str]) -> str:
        text, message = copied
        lab.app.copy_to_clipboard(text.encode(errors="replace").decode())
        return message

    lab.in_background(as_text, send)
