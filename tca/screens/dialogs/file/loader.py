"""Loads files, which is done on another thread, and puts what they hold into the panes.

A document is all that was read from one file. It has a recipe for each world: the rule, the settings and any cells.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tca.errors import TcaError
from tca.experiment.pane import Pane
from tca.experiment.state import restore_state
from tca.files.discovery import RULE_FILE_ENDINGS, WORLD_FILE_ENDINGS, Openable, list_folder
from tca.files.options import OpenOptions
from tca.formats.document import Document
from tca.screens.context import Context
from tca.screens.dialogs.edit.cut_question import ask_to_cut
from tca.sim.discrete.placement import DoesNotFitError, cut_to_grid
from tca.sim.discrete.saved import SavedPattern
from tca.sim.recipe import Recipe
from tca.sim.world import Size


class LoadedDocument(NamedTuple):
    """A document whose worlds have been tried, and so can be put into the panes."""

    document: Document
    fit_error: DoesNotFitError | None = None
    """The error, if a pattern was too large for its grid. `document` then has the pattern as cut to fit."""


def load_file(file: Openable, open_options: OpenOptions, world_size: Size) -> LoadedDocument:
    """Read and check a file. This may be slow, so call it on another thread.

    A rule's file has no cells, so it gets a new world of `world_size`.
    """
    if file.ends_in(RULE_FILE_ENDINGS):
        recipe = open_options.resolver.recipe(str(Path(file.path).absolute()))
        return LoadedDocument(Document("", (replace(recipe, size=world_size),)))
    try:
        return try_creating_worlds(file.open(open_options))
    except TcaError as error:
        # The user knows the folder, and its path would crowd out the cause.
        raise TcaError(str(error).replace(file.path, Path(file.path).name)) from None


def try_creating_worlds(document: Document) -> LoadedDocument:
    """Create each of a document's worlds, so that a pattern that its rule refuses fails before it replaces a pane.

    A pattern that is only too large for its grid is not an error, since the user may choose to cut it.
    """
    try:
        for recipe in document.recipes:
            recipe.create()
    except DoesNotFitError as error:
        cut_recipes = tuple(_cut_to_fit(recipe) for recipe in document.recipes)
        return LoadedDocument(replace(document, recipes=cut_recipes), error)
    return LoadedDocument(document)


def _cut_to_fit(recipe: Recipe) -> Recipe:
    try:
        recipe.create()
    except DoesNotFitError as error:
        assert isinstance(recipe.origin, SavedPattern)
        return replace(recipe, origin=recipe.origin.with_cells(cut_to_grid(error.cells, error.grid)))
    return recipe


def show_document(lab: Context, document: Document) -> None:
    """Put a document of one world into the focused pane, or one of several in place of all the panes."""
    experiment = lab.experiment
    panes = [Pane.following(history) for history in document.histories]
    if len(panes) == 1:
        experiment.replace_panes("opening", {experiment.focus: panes[0]}, intent="open", mode="free")
    else:
        experiment.replace_panes("opening", dict(enumerate(panes)), intent="open", count=len(panes))
        restore_state(experiment, document.lab)


def show_object(lab: Context, document: Document) -> None:
    """Put an object, such as a spaceship, into the focused pane, with the camera following it."""
    followed = document.recipes[0].with_look(follow=True)
    show_document(lab, replace(document, recipes=(followed,)))


def show_or_ask_to_cut(lab: Context, loaded: LoadedDocument) -> None:
    """Put a loaded file into the panes, asking first if its pattern had to be cut to fit its grid."""
    if loaded.fit_error:
        ask_to_cut(lab, loaded.fit_error, partial(show_document, lab, loaded.document))
    else:
        show_document(lab, loaded.document)


def open_next_file(lab: Context, by: int) -> str:
    """Open the file after the one last opened, or the one before if `by` is -1. Return a message for the footer.

    The order is that of the list that the last file was chosen from, or else that of its folder.
    """
    state = lab.browser_state
    last_opened = state.opened
    if not state.order:
        folder = Path(last_opened.path).parent if last_opened else state.folder
        files, _ = list_folder(str(folder))
        state.order = patterns_among(file for file in files if file.ends_in(WORLD_FILE_ENDINGS) or file == last_opened)
    order = state.order
    if not order:
        return "There are no patterns in this folder"
    if last_opened in order:
        index = (order.index(last_opened) + by) % len(order)
    elif by > 0:
        index = 0
    else:
        index = len(order) - 1
    file = order[index]
    state.opened = file
    state.highlighted = file
    _load_and_show(lab, file)
    return f"{index + 1:,} of {len(order):,}: {file.name}"


def _load_and_show(lab: Context, file: Openable) -> None:
    """Load a file in the background, and show it unless the user has moved on meanwhile."""

    def lab_situation() -> object:
        # A pane's run is its history, without the colours or the camera, so a change to those does not count.
        runs = [pane.run for pane in lab.experiment.panes]
        return lab.browser_state.opened, lab.dialog, lab.experiment.focus, runs

    situation_when_asked = lab_situation()

    def show_if_still_wanted(loaded: LoadedDocument) -> None:
        if lab_situation() == situation_when_asked:
            show_or_ask_to_cut(lab, loaded)

    load = partial(load_file, file, lab.browser_state.open_options, lab.board.world_size)
    lab.in_background(load, show_if_still_wanted)


def patterns_among(files: Iterable[Openable]) -> list[Openable]:
    """Pick out the files that may be opened without being chosen by name. A rule's file may not, since it is code."""
    return [file for file in files if not file.is_folder and not file.ends_in(RULE_FILE_ENDINGS)]
