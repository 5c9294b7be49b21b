"""The worlds of a file or a rule, for the commands, which work on every automaton of a file.

They are called *panes* because the lab shows each in a pane of its own.
"""

from contextlib import nullcontext
from typing import NamedTuple, Self

from tca.api.world import World
from tca.commands.shared.progress import reading
from tca.errors import TcaError, errors_located_at, printable
from tca.files.options import OpenOptions
from tca.formats.document import Document
from tca.sim.recipe import DEFAULT_SIZE
from tca.sim.world import Size


class Panes(NamedTuple):
    """A document, and a running world for each of its automata."""

    document: Document
    worlds: list[World]

    @classmethod
    def of(cls, file: str | None, open_options: OpenOptions, size: Size = DEFAULT_SIZE, fits: bool = False) -> Self:
        """Open a file, or without one make a world of `size` from the rule or the preset that the options name.

        With `fits`, the view of a file's cells shows them all, unless a setting says otherwise.
        """
        seed = open_options.seed_or_random()
        if file is not None:
            with reading([file]):
                document = open_options.open_file(file, seed, fits)
        elif recipe := open_options.new_recipe(seed, size):
            document = Document("", (recipe,))
        else:
            raise TcaError("there is nothing to run: name a file, a --rule or a --preset")
        with nullcontext() if file is None else errors_located_at(printable(file)):
            return cls(document, [World(history) for history in document.histories])

    @property
    def focused(self) -> World:
        return self.worlds[self.document.focus]
