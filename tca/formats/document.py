"""What reading a file gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from tca.errors import TcaError, printable
from tca.sim.parameters import Settings
from tca.sim.recipe import Origin, Recipe
from tca.sim.world import Size

if TYPE_CHECKING:
    from tca.experiment.history import Event, History

LARGEST_FILE = 256 * 2**20
LARGEST_TEXT = 64 * 2**20
LARGEST_EXPERIMENT = 8192 * 2**20
"""Bytes, before or after unpacking."""


class SavedHistory(NamedTuple):
    """How some saved cells came about."""

    start: Recipe
    events: tuple["Event", ...]
    saved: Recipe
    """With the saved cells as its origin."""


class Entry(NamedTuple):
    """One of the many patterns in a zip or a catalogue."""

    name: str
    group: str
    open: Callable[[], "Document"]


@dataclass(frozen=True)
class Document:
    format: str
    recipes: tuple[Recipe, ...]
    """One for each pane. Each makes its world as it was saved."""
    lab: Settings = field(default_factory=dict)
    """The state of the lab, such as its focus. Not yet checked."""
    pasts: Mapping[Origin | None, SavedHistory] = field(default_factory=dict)
    place: Callable[[Recipe, Size | int | None], Recipe] | None = None
    """For an array or a picture, which names no rule: gives any recipe its cells. A picture is scaled to the size."""

    entries: tuple[Entry, ...] = ()
    """Where a file holds many patterns to choose from. The rest of the document is the first that opens."""

    @staticmethod
    def listing(entries: tuple[Entry, ...]) -> "Document":
        """One bad entry does not keep the others shut."""
        faults = []
        for entry in entries:
            try:
                return replace(entry.open(), entries=entries if entries[1:] else ())
            except TcaError as error:
                faults.append(str(error))
        raise TcaError(faults[0])

    @property
    def focus(self) -> int:
        return int(self.lab["focus"]) if self.lab.get("focus") in range(len(self.recipes)) else 0

    @property
    def histories(self) -> list["History"]:
        """A recipe that was changed after reading carries on its past, with that change as one more edit."""
        from tca.experiment.edits import Retune
        from tca.experiment.history import History

        def history_of(recipe: Recipe) -> History:
            past = self.pasts.get(recipe.origin)
            if not past or not recipe.starts_like(past.saved):
                return History.of(recipe)
            history = History.of(replace(past.start, look=recipe.look), past.events).reaching(past.saved)
            return history if recipe.runs_like(history.recipe) else history.then(Retune.to(recipe))

        return list(map(history_of, self.recipes))

    def named(self, name: str) -> "Document":
        """Give the file's name to a lone recipe that has none of its own, unless its history tells otherwise."""
        if len(self.recipes) > 1 or self.recipes[0].name or self.pasts:
            return self
        return replace(self, recipes=(replace(self.recipes[0], name=printable(name)),))
