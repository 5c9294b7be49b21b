"""The grid of panes, and the loop that keeps their frames coming."""

import asyncio
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from time import monotonic

from rich.text import Text
from textual.app import ComposeResult
from textual.message import Message
from textual.widget import Widget

from tca.render.depth import Depth
from tca.render.tiling import grid_shape
from tca.screens.frame import Frame, Order, paint
from tca.screens.text import styled
from tca.screens.theme import CHOSEN, DIM, KEY
from tca.screens.tile import Tile
from tca.sim.errors import TcaError
from tca.sim.experiment import Experiment
from tca.sim.runner import Runner


class Board(Widget):
    DEFAULT_CSS = "Board { layout: grid; grid-gutter: 0 1; width: 1fr; height: 1fr; }"

    class Painted(Message):
        """New frames have arrived."""

    def __init__(self, experiment: Experiment, runner: Runner, depth: Depth, fps: int) -> None:
        super().__init__()
        self.experiment, self.runner, self.depth, self.fps = experiment, runner, depth, fps
        self.tiles = [Tile(index) for index in range(9)]
        self._ordered: dict[Tile, Future[Frame]] = {}
        self._wake = asyncio.Event()

    def compose(self) -> ComposeResult:
        yield from self.tiles

    def on_mount(self) -> None:
        self.run_worker(self._keep_painting())

    def on_resize(self) -> None:
        self._wake.set()

    def arrange_tiles(self, shown: list[int]) -> None:
        """Bring the board into line with the experiment."""
        experiment = self.experiment
        shape = grid_shape(len(shown))
        if (self.styles.grid_size_columns, self.styles.grid_size_rows) != shape:
            self.styles.grid_size_columns, self.styles.grid_size_rows = shape
        for tile in self.tiles:
            if tile.display != (tile.index in shown):
                tile.display = tile.index in shown
                tile.show(None)
                self.call_after_refresh(self._wake.set)
            if tile.display:
                tile.entitle(self._title(tile.index) if len(shown) > 1 else None)
        self.runner.play(experiment.troupes())
        self._wake.set()

    def _title(self, index: int) -> Text:
        title = f" {self.experiment.panes[index].recipe.title} "
        if index == self.experiment.focus:
            return styled((title, CHOSEN))
        return styled((title, KEY if index in self.experiment.scope else DIM))

    async def _keep_painting(self) -> None:
        due = monotonic()
        while True:
            self._wake.clear()
            self._order_frames()
            # Frames that arrive together go to the terminal together.
            await self._first_of(self._all_painted(), timeout=1 / self.fps)
            self._show_frames()
            now = monotonic()
            if now >= due:
                due = max(due + 1 / self.fps, now)
            idle = self.experiment.paused and not self._ordered and not self._is_stale()
            await self._first_of(self._wake, timeout=None if idle else due - now)

    @staticmethod
    async def _first_of(event: asyncio.Event, timeout: float | None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                await event.wait()

    def _orders(self) -> dict[Tile, Order]:
        panes = self.experiment.panes
        shown = (tile for tile in self.tiles if tile.display and min(tile.picture_size) > 0)
        return {tile: Order(panes[tile.index], tile.picture_size, self.depth) for tile in shown}

    def _is_stale(self) -> bool:
        return any(tile.frame and tile.frame.order != order for tile, order in self._orders().items())

    def _order_frames(self) -> None:
        orders = {tile: order for tile, order in self._orders().items() if tile not in self._ordered}
        frames = self.runner.read([(o.pane, partial(paint, o, tile.frame)) for tile, o in orders.items()])
        self._ordered |= dict(zip(orders, frames, strict=True))

    def _all_painted(self) -> asyncio.Event:
        event, loop, frames = asyncio.Event(), asyncio.get_running_loop(), list(self._ordered.values())

        def check(_: object = None) -> None:
            if all(frame.done() for frame in frames) and not loop.is_closed():
                loop.call_soon_threadsafe(event.set)

        for frame in frames:
            frame.add_done_callback(check)
        check()
        return event

    def _show_frames(self) -> None:
        for tile, frame in list(self._ordered.items()):
            if frame.done():
                del self._ordered[tile]
                try:
                    tile.show(frame.result())
                except (TcaError, MemoryError) as error:
                    tile.show(None, str(error) or "out of memory")
        self.post_message(self.Painted())
