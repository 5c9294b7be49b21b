"""Lists the parts that can be stamped into a pattern: the user's own, Life's classics, and pattern files."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from rich.text import Text

from tca.errors import TcaError
from tca.files.library import CLASSIC_KINDS, built_in_pattern, kind_of, library_paths, period_of
from tca.files.opener import open_document
from tca.formats.patterns import PATTERN_EXTENSIONS
from tca.screens.context import Context
from tca.screens.panels.picker import Picker, grouped_or_matching, matching_items
from tca.screens.widgets.rows import Item
from tca.settings.atomic import typed_path
from tca.settings.folders import parts_folder
from tca.sim.discrete.saved import adapt_cells_to, pattern_in
from tca.sim.names import titled
from tca.sim.notations import LIFE

PATTERN_SUFFIXES = (*PATTERN_EXTENSIONS, ".gz")
RULES_THAT_RUN_LIFE = (LIFE, "LifeHistory", "LifeSuper")
"""The rules in which the built-in parts work."""
MAX_PREVIEW_BYTES = 2**18
"""A larger file is read only when it is chosen, since the interface waits while it is read."""


class Drawer(Picker):
    """The list of parts. The highlighted part floats under the cursor, and stays there if it is chosen."""

    def __init__(self, lab: Context) -> None:
        # A picker lists its rows as it is made, so all that they need is set up first.
        self.lab = lab
        self._groups = {"Yours": self._file_items(parts_folder())}
        rule_without_grid = str(lab.experiment.focused.recipe.rule).partition(":")[0]
        if rule_without_grid in RULES_THAT_RUN_LIFE:
            for kind in CLASSIC_KINDS:
                self._groups[titled(kind)] = [
                    self._built_in_item(name) for name in library_paths() if kind_of(name) == kind
                ]
        self._groups["Files; type a / for another folder"] = self._file_items(lab.browser_state.folder)
        super().__init__(lab, "Parts", self._rows_matching)

    def _rows_matching(self, query: str) -> list[Item | Text]:
        """Search every group, or if the query is a path, the files of its folder."""
        folder_name, slash, file_name = query.rpartition("/")
        if not slash:
            return grouped_or_matching(self._groups, query)
        folder = self.lab.browser_state.folder / typed_path(folder_name + slash)
        return list(matching_items(self._file_items(folder), file_name))

    def _built_in_item(self, name: str) -> Item:
        part = built_in_pattern(name)
        period = period_of(name)
        pick_up = partial(self.lab.editor_state.pick_up, part.cells)
        note = f"p{period}" if period else ""
        return Item(part.name, f"{part.comments[0]} {part.author}.", pick_up, note, previews=True)

    def _file_items(self, folder: Path) -> list[Item]:
        items = []
        with suppress(OSError, ValueError):  # The folder's name may be only half typed.
            paths = [path for path in folder.iterdir() if path.suffix.casefold() in PATTERN_SUFFIXES and path.is_file()]
            for path in sorted(paths):
                size = path.stat().st_size
                pick_up = partial(self._pick_up_file, path)
                note = f"{size // 1024 + 1} kB"
                items.append(Item(path.name, str(path), pick_up, note, previews=size < MAX_PREVIEW_BYTES))
        return items

    def _pick_up_file(self, path: Path) -> None:
        recipe = open_document(path, self.lab.resolver).recipes[0]
        cells = pattern_in(recipe)
        if not (cells and cells.ndim == 2 and cells.population):
            raise TcaError(f"{path.name} has no cells of two dimensions")
        self.lab.editor_state.pick_up(adapt_cells_to(self.lab.experiment.focused.recipe.rule, cells, recipe.rule))

    def dismiss(self) -> None:
        if self._previewed:  # Floating cells are not in the undo stack, so the picker cannot take them back by itself.
            self.lab.editor_state.let_go()
        super().dismiss()
