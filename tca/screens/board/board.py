"""The grid of panes."""

from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult
from textual.widget import Widget

from tca.experiment import family
from tca.experiment.experiment import Experiment
from tca.experiment.runner import Runner
from tca.render.picture_grid import grid_shape
from tca.screens.board.frame_loop import FrameLoop
from tca.screens.board.tile import Tile
from tca.screens.theme import CHOSEN, DIM, KEY, VERDICT_STYLES
from tca.screens.widgets.text import styled
from tca.sim.recipe import world_size
from tca.sim.rule import Rule
from tca.sim.world import Size
from tca.terminal.scheduler import FrameScheduler


class Board(Widget):
    DEFAULT_CSS = "Board { layout: grid; grid-gutter: 0 1; width: 1fr; height: 1fr; }"

    def __init__(
        self, experiment: Experiment, runner: Runner, scheduler: FrameScheduler, on_frames: Callable[[], None]
    ) -> None:
        super().__init__()
        self.experiment = experiment
        self._runner = runner
        self.scheduler = scheduler
        self.frame_loop = FrameLoop(self, experiment, runner, scheduler, on_frames)
        self.tiles = self.frame_loop.tiles
        self.verdicts: dict[Rule, str] = {}
        """On the rules of a family, as they become known."""

    @property
    def focused(self) -> Tile:
        return self.tiles[self.experiment.focus]

    @property
    def screen_cells(self) -> Size:
        """How many cells the whole screen can show well."""
        return self.scheduler.best.cells(*self.app.size)

    @property
    def world_size(self) -> Size:
        """For a new world."""
        return world_size(self.screen_cells)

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

    def _title(self, index: int) -> tuple[Text, Text]:
        experiment = self.experiment
        recipe = self.experiment.panes[index].recipe
        verdict = ""
        title = recipe.title
        if experiment.mode == "family":
            plain = f"{experiment.undo_stack.present.rates[index]:.0%} {title}"
            title = (family.difference(recipe, experiment.panes[0].recipe) or plain) if index else f"★ {title}"
            verdict = self.verdicts.get(recipe.rule, "")
        if experiment.panes[index].run.fault:
            verdict = "stopped"
        style = CHOSEN if index == experiment.focus else KEY if experiment.change_all else DIM
        return styled((f" {title} ", style)), styled((verdict, VERDICT_STYLES.get(verdict, DIM)))
