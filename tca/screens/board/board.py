"""The board: the part of the screen that shows the panes, in a grid of tiles."""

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
    """The widget that lays out a tile for each visible pane, gives the tiles their titles, and runs the frame loop."""

    DEFAULT_CSS = "Board { layout: grid; grid-gutter: 0 1; width: 1fr; height: 1fr; }"

    def __init__(
        self, experiment: Experiment, runner: Runner, scheduler: FrameScheduler, after_frames: Callable[[], None]
    ) -> None:
        """Make the board. `after_frames` is called each time that the frame loop has dealt with new frames."""
        super().__init__()
        self.experiment = experiment
        self._runner = runner
        self.scheduler = scheduler
        self.frame_loop = FrameLoop(self, experiment, runner, scheduler, after_frames)
        self.tiles = self.frame_loop.tiles
        self.verdicts: dict[Rule, str] = {}
        """A word for how each rule of a family of mutants behaves, such as "chaotic". `Watchers` fills these in."""

    @property
    def focused(self) -> Tile:
        """The tile of the focused pane."""
        return self.tiles[self.experiment.focus]

    @property
    def screen_cells(self) -> Size:
        """The number of cells that the whole screen can show well."""
        return self.scheduler.best.largest_world(*self.app.size)

    @property
    def world_size(self) -> Size:
        """The size in cells to give a new world on this screen."""
        return world_size(self.screen_cells)

    def compose(self) -> ComposeResult:
        yield from self.tiles

    def on_mount(self) -> None:
        self.run_worker(self.frame_loop.run())

    def show_panes(self, indices: list[int]) -> None:
        """Show the tiles of these panes and hide the rest, tell the runner what to run, and ask for new frames."""
        shape = grid_shape(len(indices))
        if (self.styles.grid_size_columns, self.styles.grid_size_rows) != shape:
            self.styles.grid_size_columns, self.styles.grid_size_rows = shape
        has_titles = len(indices) > 1
        for tile in self.tiles:
            is_shown = tile.index in indices
            if tile.display != is_shown:
                tile.display = is_shown
                tile.clear()
            if is_shown:
                tile.set_title((self._pane_name(tile.index), self._pane_verdict(tile.index)) if has_titles else None)
        self._runner.play(self.experiment.running_groups())
        self.frame_loop.refresh()

    def _pane_name(self, index: int) -> Text:
        """Return the left part of a tile's title. It stands out if the pane is focused, or "change all" is on."""
        experiment = self.experiment
        recipe = experiment.panes[index].recipe
        if experiment.mode != "family":
            name = recipe.title
        elif index == 0:  # The master, of which the other panes are mutants.
            name = f"★ {recipe.title}"
        else:
            mutation_rate = experiment.undo_stack.present.rates[index]
            name = (
                family.describe_difference(recipe, experiment.panes[0].recipe) or f"{mutation_rate:.0%} {recipe.title}"
            )

        if index == experiment.focus:
            style = CHOSEN
        elif experiment.change_all:
            style = KEY
        else:
            style = DIM
        return styled((f" {name} ", style))

    def _pane_verdict(self, index: int) -> Text:
        """Return the right part of a tile's title, which is often empty."""
        pane = self.experiment.panes[index]
        if pane.run.fault:
            verdict = "stopped"
        elif self.experiment.mode == "family":
            verdict = self.verdicts.get(pane.recipe.rule, "")
        else:
            verdict = ""
        return styled((verdict, VERDICT_STYLES.get(verdict, DIM)))
