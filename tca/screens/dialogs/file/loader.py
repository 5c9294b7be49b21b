"""Loads files on another thread, and puts them into panes."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tca.errors import TcaError
from tca.experiment.pane import Pane
from tca.experiment.state import restore_state
from tca.files.discovery import RULES, WORLDS, Found, contents
from tca.files.options import OpenOptions
from tca.formats.document import Document
from tca.screens.context import Context
from tca.screens.dialogs.edit.cut_question import ask_to_cut
from tca.sim.discrete.placement import DoesNotFitError, cut_to
from tca.sim.discrete.saved import SavedPattern
from tca.sim.recipe import Recipe
from tca.sim.world import Size


class Loaded(NamedTuple):
    document: Document
    misfit: DoesNotFitError | None = None
    """If a pattern was too large for its grid. The document then has what is left once it is cut."""


def _cut(document: Document) -> Document:
    def cut(recipe: Recipe) -> Recipe:
        try:
            recipe.create()
        except DoesNotFitError as error:
            assert isinstance(recipe.origin, SavedPattern)
            return replace(recipe, origin=recipe.origin.holding(cut_to(error.cells, error.grid)))
        return recipe

    return replace(document, recipes=tuple(map(cut, document.recipes)))


def tried(document: Document) -> Loaded:
    """A pattern that its rule refuses should fail here, and replace nothing. One that is too large can be cut."""
    try:
        for recipe in document.recipes:
            recipe.create()
    except DoesNotFitError as error:
        return Loaded(_cut(document), error)
    return Loaded(document)


def load(found: Found, open_options: OpenOptions, size: Size) -> Loaded:
    """This may be slow, so call it on a thread. A rule gets a new world of this size."""
    if found.ends_in(RULES):
        return Loaded(
            Document("", (replace(open_options.resolver.recipe(str(Path(found.path).absolute())), size=size),))
        )
    try:
        return tried(found.open(open_options))
    except TcaError as error:  # The folder is known, and would crowd out the cause.
        raise TcaError(str(error).replace(found.path, Path(found.path).name)) from None


def show(lab: Context, document: Document) -> None:
    experiment = lab.experiment
    panes = list(map(Pane.following, document.histories))
    if len(panes) == 1:
        experiment.put("opening", {experiment.focus: panes[0]}, intent="open", mode="free")
    else:
        experiment.put("opening", dict(enumerate(panes)), intent="open", count=len(panes))
        restore_state(experiment, document.lab)


def show_object(lab: Context, document: Document) -> None:
    """The camera follows it."""
    show(lab, replace(document, recipes=(document.recipes[0].with_look(follow=True),)))


def show_or_ask(lab: Context, loaded: Loaded) -> None:
    if loaded.misfit:
        ask_to_cut(lab, loaded.misfit, partial(show, lab, loaded.document))
    else:
        show(lab, loaded.document)


def open_next(lab: Context, by: int) -> str:
    """The next file of the list that the last was chosen from, or else of its folder."""
    browser_state = lab.browser_state
    last = lab.browser_state.opened
    if not browser_state.order:
        files, _ = contents(str(Path(last.path).parent if last else browser_state.folder))
        browser_state.order = patterns_among(file for file in files if file.ends_in(WORLDS) or file == last)
    if not (order := browser_state.order):
        return "There are no patterns in this folder"
    index = (order.index(last) + by if last in order else min(0, by)) % len(order)
    found = browser_state.opened = browser_state.highlighted = order[index]

    def situation() -> object:
        return browser_state.opened, lab.dialog, lab.experiment.focus, [pane.run for pane in lab.experiment.panes]

    def use(before: object, loaded: Loaded) -> None:
        if situation() == before:  # Or else the user has moved on while it loaded.
            show_or_ask(lab, loaded)

    lab.in_background(partial(load, found, browser_state.open_options, lab.board.world_size), partial(use, situation()))
    return f"{index + 1:,} of {len(order):,}: {found.name}"


def patterns_among(listed: Iterable[Found]) -> list[Found]:
    """Those that may be opened without being chosen. A rule's file is code."""
    return [found for found in listed if not found.is_folder and not found.ends_in(RULES)]
