"""The loop that requests frames from the simulation threads, and sends them as fast as the link allows.

Changed cells go straight to the terminal. When Textual repaints a tile, it uses the tile's latest frame.
While a notification or a menu covers the board, text goes through Textual too. Textual cannot draw an image, so an
image is drawn round it, and drawn again whenever Textual has painted over it.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from time import monotonic

import numpy as np
from textual.widget import Widget

from tca.experiment.experiment import Experiment
from tca.experiment.pane import Pane
from tca.experiment.runner import Runner
from tca.render.camera import Camera
from tca.render.picture import Past
from tca.render.views.edit_view import EditView
from tca.screens import internals
from tca.screens.board.frame import Frame, FrameRequest, paint
from tca.screens.board.staying_images import StayingImages
from tca.screens.board.tile import Tile
from tca.settings.log import explained
from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.terminal.encoder import Encoder
from tca.terminal.scheduler import FrameScheduler

STILL_SECONDS = 0.5
"""How long a pause lasts before a slow link is used to sharpen the picture."""


def _spins(pane: Pane) -> bool:
    camera = Camera.of(pane.recipe)
    return bool(camera.spin) and camera.is_3d


def _past(last: Frame | None, request: FrameRequest) -> Past | None:
    """The range of colours and the afterglow carry on only while the tile shows the same quantity of the same world."""
    if not last:
        return None
    old, new = last.request.pane, request.pane
    is_same = old.run.timer is new.run.timer and old.look.get("quantity") == new.look.get("quantity")
    return last.past if is_same else None


class FrameLoop:
    def __init__(
        self,
        board: Widget,
        experiment: Experiment,
        runner: Runner,
        scheduler: FrameScheduler,
        on_frames: Callable[[], None],
    ) -> None:
        self._board = board
        self._experiment = experiment
        self._runner = runner
        self._scheduler = scheduler
        self._on_frames = on_frames
        self.tiles = [Tile(index, scheduler, self.refresh, self._repair) for index in range(9)]
        self.cursor: tuple[int, int] | EditView | None = None
        """On the focused pane."""
        self.may_use_dots = False
        """Whether a pattern that is too large for half blocks is shown in braille."""
        self._images = StayingImages()
        self._requested: dict[Tile, tuple[Frame | None, Future[Frame]]] = {}
        self._sharp_rows: deque[tuple[Tile, str]] = deque()
        """Rows of a sharpened picture that have yet to go."""
        self._woken = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._changed_at = self._began = monotonic()

    def refresh(self) -> None:
        """Something has changed, so draw without waiting for the next tick."""
        self._changed_at = monotonic()
        self._scheduler.hurry(self._changed_at)
        self._woken.set()

    def _repair(self) -> None:
        self._scheduler.hurry(monotonic())
        self._woken.set()

    def wake(self) -> None:
        """From any thread."""
        if self._loop:
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._woken.set)

    async def _sleep(self, seconds: float | None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._woken.wait()
        self._woken.clear()

    async def run(self) -> None:
        self._loop, scheduler, app = asyncio.get_running_loop(), self._scheduler, self._board.app
        while True:
            now = monotonic()
            if (wait := max(scheduler.seconds_to_wait(now), 0.01 if internals.is_backed_up(app) else 0)) > 0:
                await self._sleep(wait)
                continue
            if not scheduler.begin(now, partial(internals.write, app)):
                continue
            is_still = self._is_at_rest() and now - self._changed_at > STILL_SECONDS
            if self._sharp_rows and is_still:
                self._send_sharp_rows()
            elif self._request(scheduler.sharpest if is_still else scheduler.encoder, is_still):
                # Frames that are requested together go to the terminal together, unless one is very late.
                while self._is_painting() and (left := now + max(0.05, 1 / scheduler.fps) - monotonic()) > 0:
                    await self._sleep(left)
                self._show(is_still)
            else:
                await self._sleep(None)

    def _is_at_rest(self) -> bool:
        experiment = self._experiment
        return experiment.paused and not any(_spins(experiment.panes[index]) for index in experiment.visible)

    def _is_painting(self) -> bool:
        return not all(frame.done() for _, frame in self._requested.values())

    @property
    def _visible(self) -> list[Tile]:
        return [tile for tile in self.tiles if self._board.display and tile.display and min(tile.picture_size) > 0]

    def _covered(self, encoder: Encoder) -> tuple[Region, ...]:
        if not encoder.medium.is_image:
            return ()
        width, height = self._board.screen.size
        last_row = [Region.box(0, height - 1, width, 1)] if encoder.scrolls_at_bottom else []
        return *internals.overlays(self._board.screen), *last_row

    def _request(self, encoder: Encoder, is_still: bool) -> bool:
        """Whether there is anything to wait for."""
        while self._sharp_rows:
            self._sharp_rows.pop()[0].is_whole = False
        panes = self._experiment.panes
        covered = self._covered(encoder)
        readers = []
        tiles = []
        for tile in self._visible:
            if tile not in self._requested:
                cursor = self.cursor if tile.index == self._experiment.focus else None
                clock = monotonic() - self._began if _spins(panes[tile.index]) else 0
                pane = panes[tile.index]
                box = tile.picture_box
                request = FrameRequest(pane, box, encoder, covered, cursor, clock, self.may_use_dots)
                last = tile.frame if tile.is_whole else None
                if not (is_still and (tile.problem or (last and last.request == request and not last.is_behind))):
                    tiles.append((tile, last))
                    readers.append((pane, partial(paint, request, last, _past(tile.frame, request))))
        frames = self._runner.read(readers)
        for (tile, last), frame in zip(tiles, frames, strict=True):
            self._requested[tile] = last, frame
            frame.add_done_callback(lambda _: self.wake() if all(map(Future.done, frames)) else None)
        return bool(self._requested) or not is_still

    def _collect(self) -> dict[Tile, Frame]:
        """The new frames that still suit their tiles."""
        frames = {}
        visible = self._visible
        for tile, (last, future) in list(self._requested.items()):
            if future.done():
                del self._requested[tile]
                try:
                    frame = future.result()
                except Exception as error:
                    tile.clear(explained(error))
                    continue
                place = tile.picture_box, self._covered(frame.encoder)
                is_current = tile in visible and (frame.request.box, frame.request.covered) == place
                if frame is not last and is_current and (last is None or (last is tile.frame and tile.is_whole)):
                    frames[tile] = frame
        return frames

    def _show(self, is_still: bool) -> None:
        frames = self._collect()
        now = monotonic()
        screen = self._board.screen
        has_images = any(frame.encoder.medium.is_image for frame in frames.values())
        rows = [(tile, row) for tile, frame in frames.items() for row in frame.changes]
        size = sum(len(row) if row.isascii() else len(row.encode()) for _, row in rows)
        if has_images and not internals.is_laid_out(screen):
            self.refresh()
        elif frames and not is_still and not self._scheduler.accept(size, now):
            self._scheduler.hurry(now)
        elif frames and self._scheduler.is_safe(partial(self._light, frames), now):
            direct = has_images or (internals.is_laid_out(screen) and not internals.overlays(screen))
            for tile, frame in frames.items():
                tile.show(frame, repaint=not direct)
            if direct and is_still and not has_images:
                self._sharp_rows += rows
            elif rows:
                self._write(
                    self._images.erase_for(self._visible, frames) + "".join(row for _, row in rows if direct), size
                )
        if erase := self._images.erase_for(self._visible, {}):
            self._write(erase, len(erase))
        self._on_frames()

    def _light(self, frames: dict[Tile, Frame]) -> Array:
        """Of the whole screen, as it would be with these frames."""
        screen = np.zeros((2, *self._board.screen.size[::-1]), np.float32)
        for tile in self._visible:
            if frame := frames.get(tile, tile.frame):
                (x, y), (width, height) = frame.request.box
                area = screen[:, y : y + height, x : x + width]
                area[:] = frame.light[:, : area.shape[1], : area.shape[2]]
        return screen

    def _send_sharp_rows(self) -> None:
        if not internals.is_laid_out(self._board.screen) or internals.overlays(self._board.screen):
            self.refresh()
            return
        text = ""
        while self._sharp_rows and len(text) < self._scheduler.pacer.budget / 2:
            text += self._sharp_rows.popleft()[1]
        self._write(text, len(text.encode()))

    def _write(self, text: str, size: int) -> None:
        internals.write(self._board.app, text + self._scheduler.sent(size, monotonic()))
