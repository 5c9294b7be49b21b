"""The parts that can be stamped into a pattern: the user's own, Life's classics, and pattern files."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from rich.text import Text

from tca.errors import TcaError
from tca.files.library import PARTS, built_in, kind_of, library, period_of
from tca.files.opener import open_document
from tca.screens.context import Context
from tca.screens.panels.picker import Picker, grouped_or_matching, matching
from tca.screens.widgets.rows import Item
from tca.settings.atomic import typed_path
from tca.settings.folders import parts_folder
from tca.sim.discrete.saved import cells_for, pattern_in
from tca.sim.names import titled
from tca.sim.notations import LIFE

SUFFIXES = (".rle", ".mc", ".cells", ".lif", ".life", ".mcl", ".gz")
PREVIEW_BYTES = 2**18


class Drawer(Picker):
    def __init__(self, lab: Context) -> None:
        self.lab = lab
        self._groups = {"Yours": self._files(parts_folder())}
        if str(lab.experiment.focused.recipe.rule).partition(":")[0] in (LIFE, "LifeHistory", "LifeSuper"):
            for kind in PARTS:
                names = [name for name in library() if kind_of(name) == kind]
                self._groups[titled(kind)] = list(map(self._part, names))
        self._groups["Files; type a / for another folder"] = self._files(lab.browser_state.folder)
        super().__init__(lab, "Parts", self._listed)

    def _part(self, name: str) -> Item:
        part, period = built_in(name), period_of(name)
        hold = partial(self.lab.editor_state.pick_up, part.cells)
        return Item(
            part.name, f"{part.comments[0]} {part.author}.", hold, f"p{period}" if period else "", previews=True
        )

    def _listed(self, query: str) -> list[Item | Text]:
        head, slash, name = query.rpartition("/")
        if slash:
            return list(matching(self._files(self.lab.browser_state.folder / typed_path(head + slash)), name))
        return grouped_or_matching(self._groups, query)

    def _files(self, folder: Path) -> list[Item]:
        items = []
        with suppress(OSError, ValueError):
            for path in sorted(
                path for path in folder.iterdir() if path.suffix.casefold() in SUFFIXES and path.is_file()
            ):
                size = path.stat().st_size
                items.append(
                    Item(
                        path.name, str(path), partial(self._hold, path), f"{size // 1024 + 1} kB", size < PREVIEW_BYTES
                    )
                )
        return items

    def _hold(self, path: Path) -> None:
        recipe = open_document(path, self.lab.resolver).recipes[0]
        cells = pattern_in(recipe)
        if not (cells and cells.ndim == 2 and cells.population):
            raise TcaError(f"{path.name} has no cells of two dimensions")
        self.lab.editor_state.pick_up(cells_for(self.lab.experiment.focused.recipe.rule, cells, recipe.rule))

    def dismiss(self) -> None:
        if self._previewed:
            self.lab.editor_state.let_go()
        super().dismiss()
