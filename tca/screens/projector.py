"""The loop that orders frames from the simulation threads, and sends them as fast as the link allows.

Changed cells go straight to the terminal. Textual repaints a tile from its latest frame whenever it
sees fit, so the two never disagree for long; under a toast, everything goes through Textual.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

import numpy as np

from tca.experiment.pane import Pane
from tca.experiment.runner import Runner
from tca.render.flash import FlashGuard, measures
from tca.render.halfblocks import placed
from tca.render.look import look_of
from tca.render.pacing import Pacer, Quality
from tca.render.stage import is_3d
from tca.screens import internals
from tca.screens.frame import Frame, Order, paint
from tca.screens.tile import Tile
from tca.sim.errors import TcaError

if TYPE_CHECKING:
    from tca.screens.board import Board

STILL_SECONDS = 0.5
"""How long a pause lasts before a slow link is used to sharpen the picture."""


def _spins(pane: Pane) -> bool:
    return bool(pane.recipe.look.get("spin")) and is_3d(look_of(pane.recipe))


class Projector:
    def __init__(self, board: "Board", runner: Runner, pacer: Pacer, on_frames: Callable[[], None]) -> None:
        self._board, self._runner, self.pacer, self._on_frames = board, runner, pacer, on_frames
        self.fps = 30
        self.cursor: tuple[int, int] | None = None
        """A pixel of the focused pane."""
        self.guard: FlashGuard | None = None
        self._ordered: dict[Tile, tuple[Frame | None, Future[Frame]]] = {}
        self._trickle: deque[tuple[Tile, str]] = deque()
        """Rows of a sharpened picture that have yet to go."""
        self._stirred = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._changed_at = self._due = self._began = monotonic()

    def refresh(self) -> None:
        """Something has changed, so draw without waiting for the next tick."""
        self._changed_at = self._due = monotonic()
        self._stirred.set()

    def stir(self) -> None:
        """From any thread."""
        if self._loop:
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._stirred.set)

    async def _sleep(self, seconds: float | None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._stirred.wait()
        self._stirred.clear()

    async def run(self) -> None:
        self._loop = asyncio.get_running_loop()
        while True:
            now = monotonic()
            wait = max(self._due - now, self.pacer.wait(now), 0.01 * internals.is_backed_up(self._board.app))
            if wait > 0:
                await self._sleep(wait)
                continue
            if calibration := self.pacer.calibration(now):
                internals.write(self._board.app, calibration)
                continue
            self._due = max(self._due, now - 0.5 / self.fps) + 1 / self.fps
            is_still = self._is_at_rest() and now - self._changed_at > STILL_SECONDS
            if self._trickle and is_still:
                self._send_trickle()
            elif self._order(Quality(self.pacer.depth) if is_still else self.pacer.quality, is_still):
                # Frames that are ordered together go to the terminal together, unless one is very late.
                while self._is_painting() and (left := now + max(0.05, 1 / self.fps) - monotonic()) > 0:
                    await self._sleep(left)
                self._show(is_still)
            else:
                await self._sleep(None)

    def _is_at_rest(self) -> bool:
        experiment = self._board.experiment
        return experiment.paused and not any(_spins(experiment.panes[index]) for index in experiment.visible)

    def _is_painting(self) -> bool:
        return not all(frame.done() for _, frame in self._ordered.values())

    def _order(self, quality: Quality, is_still: bool) -> bool:
        """Whether there is anything to wait for."""
        while self._trickle:
            self._trickle.pop()[0].is_whole = False
        panes, readers, tiles = self._board.experiment.panes, [], []
        for tile in self._board.tiles:
            if self._board.display and tile.display and min(tile.picture_size) > 0 and tile not in self._ordered:
                cursor = self.cursor if tile.index == self._board.experiment.focus else None
                clock = monotonic() - self._began if _spins(panes[tile.index]) else 0
                order = Order(panes[tile.index], tile.picture_size, quality, cursor, clock)
                last = tile.frame if tile.is_whole else None
                if not (is_still and (tile.problem or (last and last.order == order and not last.is_behind))):
                    tiles.append((tile, last))
                    readers.append((order.pane, partial(paint, order, last)))
        frames = self._runner.read(readers)
        for (tile, last), frame in zip(tiles, frames, strict=True):
            self._ordered[tile] = last, frame
            frame.add_done_callback(lambda _: self.stir() if all(map(Future.done, frames)) else None)
        return bool(self._ordered) or not is_still

    def _collect(self) -> dict[Tile, Frame]:
        """The new frames that still suit their tiles."""
        frames = {}
        for tile, (last, future) in list(self._ordered.items()):
            if future.done():
                del self._ordered[tile]
                try:
                    frame = future.result()
                except (TcaError, MemoryError) as error:
                    tile.clear(str(error) or "out of memory")
                    continue
                is_current = self._board.display and tile.display and frame.order.size == tile.picture_size
                if frame is not last and is_current and (last is None or (last is tile.frame and tile.is_whole)):
                    frames[tile] = frame
        return frames

    def _show(self, is_still: bool) -> None:
        frames, now = self._collect(), monotonic()
        rows = [(tile, row) for tile, frame in frames.items() for row in placed(frame.changes, *tile.picture_offset)]
        size = sum(len(row.encode()) for _, row in rows)
        if frames and not is_still and not self.pacer.admits(size, now):
            self._due = now
        elif frames and self._is_safe(frames, now):
            direct = internals.is_clear(self._board.screen)
            for tile, frame in frames.items():
                tile.show(frame, repaint=not direct, keep_on_resize=self.pacer.budget > 500_000)
            if direct and is_still:
                self._trickle += rows
            elif rows:
                self._write("".join(row for _, row in rows) * direct, size)
        self._on_frames()

    def _is_safe(self, frames: dict[Tile, Frame], now: float) -> bool:
        if not self.guard:
            return True
        screen = np.zeros((2, 2 * self._board.screen.size.height, self._board.screen.size.width), np.float32)
        for tile in self._board.tiles:
            if tile.display and (frame := frames.get(tile, tile.frame)):
                (x, y), (height, width) = tile.picture_offset, frame.codes.shape
                area = screen[:, 2 * y : 2 * y + height, x : x + width]
                area[:] = measures(frame.codes, frame.order.quality.depth)[:, : area.shape[1], : area.shape[2]]
        return self.guard.admits(screen, now)

    def _send_trickle(self) -> None:
        if not internals.is_clear(self._board.screen):
            self.refresh()
            return
        text = ""
        while self._trickle and len(text) < self.pacer.budget / 2:
            text += self._trickle.popleft()[1]
        self._write(text, len(text.encode()))

    def _write(self, text: str, size: int) -> None:
        internals.write(self._board.app, text + self.pacer.sent(size, monotonic()))
