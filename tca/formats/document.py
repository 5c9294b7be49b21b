"""The `Document` that every format's reader returns, and the limits on the size of a file.

A *recipe* is all that is needed to make a world and show it, and its *origin* is the cells that it begins with, if they
are given. A *pane* is one of the lab's worlds. Only an experiment or a Capow file has more than one.
"""

# Some imports are inside functions, so that commands which do not need them start sooner.

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from tca.errors import TcaError, printable
from tca.sim.parameters import Settings
from tca.sim.recipe import Origin, Recipe
from tca.sim.world import Size

if TYPE_CHECKING:
    from tca.experiment.history import Event, History

MAX_FILE_BYTES = 256 * 2**20
"""The limit on any file that cannot be an experiment."""
MAX_TEXT_BYTES = 64 * 2**20
"""The limit, in bytes, on a pattern in a text format, before or after unpacking."""
MAX_EXPERIMENT_BYTES = 8192 * 2**20
"""The limit, in bytes, on an experiment, before or after unpacking."""
MAX_NAME_LENGTH = 200
"""A name that a file gives is cut to this many characters."""
MAX_CAUSE_LENGTH = 120
"""Another library's error message is cut to this many characters."""


def cause_of(error: Exception) -> str:
    """Make another library's error message safe to show. It may quote the damaged file."""
    return printable(str(error))[:MAX_CAUSE_LENGTH]


class SavedHistory(NamedTuple):
    """The start and the edits that led to the cells that a pane was saved with."""

    start: Recipe
    events: tuple["Event", ...]
    saved: Recipe
    """The pane's recipe when it was saved, with the saved cells as its origin."""


class Entry(NamedTuple):
    """One of the many patterns in a zip or a catalogue, which is not read until it is opened."""

    name: str
    group: str
    """The heading that the entry is listed under, such as its folder."""
    open: Callable[[], "Document"]


@dataclass(frozen=True)
class Document:
    """Everything that was read from a file. Most formats fill in only `format` and one recipe."""

    format: str
    """The name of the file's format, as the user is shown it."""
    recipes: tuple[Recipe, ...]
    """A recipe for each pane, which makes that pane's world as it was saved."""
    lab: Settings = field(default_factory=dict)
    """The saved state of the lab, such as its focus. The values have not been checked."""
    saved_histories: Mapping[Origin | None, SavedHistory] = field(default_factory=dict)
    """The history of each pane that has one, keyed by the pane's saved cells."""
    place_cells: Callable[[Recipe, Size | int | None], Recipe] | None = None
    """A function that gives this file's cells to any recipe, if the file names no rule, as an array does not.

    A picture is scaled to the second argument, which is a size or a width.
    """
    entries: tuple[Entry, ...] = ()
    """The patterns to choose from, if the file holds many. The other fields then describe the first that opens."""

    @staticmethod
    def from_entries(entries: tuple[Entry, ...]) -> "Document":
        """Open the first entry that can be read, so that one bad entry does not block the others."""
        errors = []
        for entry in entries:
            try:
                return replace(entry.open(), entries=entries if len(entries) > 1 else ())
            except TcaError as error:
                errors.append(str(error))
        raise TcaError(errors[0])

    @property
    def focus(self) -> int:
        """The index of the pane that had the focus, or 0 if the file gives no valid one."""
        return int(self.lab["focus"]) if self.lab.get("focus") in range(len(self.recipes)) else 0

    @property
    def histories(self) -> list["History"]:
        """The history of each pane.

        A recipe whose rule or values were changed after reading keeps its saved history, with that change as one more
        edit. If the change would give other first cells, the history begins afresh.
        """
        return [self._history_of(recipe) for recipe in self.recipes]

    def _history_of(self, recipe: Recipe) -> "History":
        from tca.experiment.edits import Retune
        from tca.experiment.history import History

        past = self.saved_histories.get(recipe.origin)
        if not past or not recipe.starts_like(past.saved):
            return History.of(recipe)
        start = replace(past.start, look=recipe.look)
        history = History.of(start, past.events).at_saved_cells(past.saved)
        if recipe.runs_like(history.recipe):
            return history
        return history.with_edit(Retune.to(recipe))

    def with_default_name(self, name: str) -> "Document":
        """Give this name to a lone recipe that has neither a name nor a saved history."""
        if len(self.recipes) > 1 or self.recipes[0].name or self.saved_histories:
            return self
        return replace(self, recipes=(replace(self.recipes[0], name=printable(name)),))
