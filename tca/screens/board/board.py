"""The grid of panes."""

from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult
from textual.widget import Widget

from tca.experiment.experiment import Experiment
from tca.experiment.runner import Runner
from tca.render.tiling import grid_shape
from tca.screens.board.frame_loop import FrameLoop
from tca.screens.board.tile import Tile
from tca.screens.theme import CHOSEN, DIM, KEY
from tca.screens.widgets.text import styled
from tca.sim.recipe import world_size
from tca.sim.world import Size
from tca.terminal.scheduler import FrameScheduler


class Board(Widget):
    DEFAULT_CSS = "Board { layout: grid; grid-gutter: 0 1; width: 1fr; height: 1fr; }"

    def __init__(
        self, experiment: Experiment, runner: Runner, scheduler: FrameScheduler, on_frames: Callable[[], None]
    ) -> None:
        super().__init__()
        self.experiment, self._runner, self.scheduler = experiment, runner, scheduler
        self.frame_loop = FrameLoop(self, experiment, runner, scheduler, on_frames)
        self.tiles = self.frame_loop.tiles

    @property
    def focused(self) -> Tile:
        return self.tiles[self.experiment.focus]

    @property
    def screen_pixels(self) -> Size:
        return self.scheduler.best.pixels(*self.app.size)

    @property
    def world_size(self) -> Size:
        """For a new world."""
        return world_size(self.screen_pixels)

    def compose(self) -> ComposeResult:
        yield from self.tiles

    def on_mount(self) -> None:
        self.run_worker(self.frame_loop.run())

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
                tile.set_title(self._title(tile.index) if len(shown) > 1 else None)
        self._runner.play(self.experiment.groups())
        self.frame_loop.refresh()

    def _title(self, index: int) -> Text:
        experiment = self.experiment
        title = f" {experiment.panes[index].recipe.title} "
        if experiment.mode == "family":
            title = f" {experiment.timeline.present.rates[index]:.0%}{title}" if index else f" ★{title}"
        if index == self.experiment.focus:
            return styled((title, CHOSEN))
        return styled((title, KEY if experiment.change_all else DIM))
