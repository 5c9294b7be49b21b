"""The grid of panes."""

from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult
from textual.widget import Widget

from tca.experiment.experiment import Experiment
from tca.experiment.runner import Runner
from tca.render.pacing import Pacer
from tca.render.tiling import grid_shape
from tca.screens.projector import Projector
from tca.screens.text import styled
from tca.screens.theme import CHOSEN, DIM, KEY
from tca.screens.tile import Tile


class Board(Widget):
    DEFAULT_CSS = "Board { layout: grid; grid-gutter: 0 1; width: 1fr; height: 1fr; }"

    def __init__(self, experiment: Experiment, runner: Runner, pacer: Pacer, on_frames: Callable[[], None]) -> None:
        super().__init__()
        self.experiment, self.runner = experiment, runner
        self.projector = Projector(self, runner, pacer, on_frames)
        self.tiles = [Tile(index, on_resize=self.projector.refresh) for index in range(9)]

    def compose(self) -> ComposeResult:
        yield from self.tiles

    def on_mount(self) -> None:
        self.run_worker(self.projector.run())

    def arrange_tiles(self, shown: list[int]) -> None:
        """Bring the board into line with the experiment."""
        shape = grid_shape(len(shown))
        if (self.styles.grid_size_columns, self.styles.grid_size_rows) != shape:
            self.styles.grid_size_columns, self.styles.grid_size_rows = shape
        for tile in self.tiles:
            if tile.display != (tile.index in shown):
                tile.display = tile.index in shown
                tile.clear()
            if tile.display:
                tile.entitle(self._title(tile.index) if len(shown) > 1 else None)
        self.runner.play(self.experiment.troupes())
        self.projector.refresh()

    def _title(self, index: int) -> Text:
        experiment = self.experiment
        is_family = experiment.is_linked and " · " not in experiment.panes[0].recipe.name
        role = (f"{experiment.timeline.present.rates[index]:.0%} " if index else "★ ") * is_family
        title = f" {role}{experiment.panes[index].recipe.title} "
        if index == self.experiment.focus:
            return styled((title, CHOSEN))
        return styled((title, KEY if experiment.change_all else DIM))
