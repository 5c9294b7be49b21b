"""The loop that gets frames from the simulation threads, and sends them as fast as the link to the terminal allows.

One round of `FrameLoop.run` goes like this:

    the interface's thread                          a simulation thread
    ----------------------                          -------------------
    1. Wait until the `FrameScheduler` says that
       a frame is due and the link is clear.
    2. `_request_frames`: a `FrameRequest` for  -->  3. Between two steps of the world, `paint_frame`
       each visible tile, to `Runner.read`.             draws it, encodes the picture, and compares that
    4. Sleep until every frame is ready.        <--     with the frame that the terminal has.
    5. `_show_frames`: drop any frame whose tile has moved meanwhile. Ask the scheduler whether the rest fit the
       link, and would not flash. Give each to its `Tile`, and write only its changes to the terminal.

An *encoder* turns pixels into text or an image for the terminal. If the frames are too large for the link, the
scheduler changes to a cheaper one and the round is made again.

**Bypassing Textual.** Textual's own repainting is too slow for animation, so step 5 writes straight to the terminal.
When Textual does repaint a tile, the tile gives it the latest frame. While a notification or a menu covers the board,
text frames go through Textual too, since it knows what is covered. Textual cannot draw an image, so an image is sent in
rectangles that go round whatever covers it, and is sent again whenever Textual has painted over it.

**Standing still.** Once the lab has been paused and untouched for a moment, the picture is *still*. It is then made
once more with the sharpest encoder, however slow the link is. If it is text, it is sent a few rows at a time, so that a
key is still answered at once. After that the loop sleeps until something wakes it.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import NamedTuple

import numpy as np
from textual.widget import Widget

from tca.experiment.experiment import Experiment
from tca.experiment.pane import Pane
from tca.experiment.runner import Runner
from tca.render.camera import Camera
from tca.render.picture import Past
from tca.render.views.edit_view import EditView
from tca.screens import internals
from tca.screens.board.frame import Frame, FrameRequest
from tca.screens.board.painting import paint_frame
from tca.screens.board.staying_images import StayingImages
from tca.screens.board.tile import Tile
from tca.settings.log import explain_error
from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.terminal.encoder import Encoder
from tca.terminal.scheduler import FrameScheduler

MAX_TILES = 9
"""The board has at most three rows of three panes. A tile is made for each, and hidden while it is not needed."""
SECONDS_UNTIL_STILL = 0.5
"""A pause must last this long before a slow link is used to sharpen the picture."""
BACKLOG_POLL_SECONDS = 0.01
"""While the terminal has yet to read earlier output, the loop checks this often whether it has caught up."""
MIN_PAINTING_WAIT_SECONDS = 0.05
"""The loop waits for a late frame for this long, or for the time of one frame if that is longer."""
SHARP_ROWS_SHARE_OF_BUDGET = 0.5
"""Each batch of sharpened rows takes this share of the bytes that the link can carry for a frame."""


class _PendingFrame(NamedTuple):
    """A frame that has been requested, and the one that its changes are to be applied to."""

    previous: Frame | None
    future: Future[Frame]


def _is_spinning(pane: Pane) -> bool:
    camera = Camera.of(pane.recipe)
    return bool(camera.spin) and camera.is_3d


def _past_to_carry_on(last_frame: Frame | None, pane: Pane) -> Past | None:
    """Return the last frame's range of colours and afterglow, if it showed the same quantity of the same world."""
    if not last_frame:
        return None
    old_pane = last_frame.request.pane
    is_same_world = old_pane.run.timer is pane.run.timer  # An edit makes a new run, but hands the timer on to it.
    is_same_quantity = old_pane.look.get("quantity") == pane.look.get("quantity")
    return last_frame.past if is_same_world and is_same_quantity else None


def _byte_count(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode())


class FrameLoop:
    """Keeps the board's tiles up to date. All but `wake` must be called on the interface's thread."""

    def __init__(
        self,
        board: Widget,
        experiment: Experiment,
        runner: Runner,
        scheduler: FrameScheduler,
        after_frames: Callable[[], None],
    ) -> None:
        self._board = board
        self._experiment = experiment
        self._runner = runner
        self._scheduler = scheduler
        self._after_frames = after_frames
        self.tiles = [Tile(index, scheduler, self.refresh, self._hurry) for index in range(MAX_TILES)]
        self.cursor: tuple[int, int] | EditView | None = None
        """The cursor to draw on the focused pane, which an open dialog gives."""
        self.may_use_dots = False
        """True if a pattern that is too large for half blocks is to be shown in braille."""
        self._staying_images = StayingImages()
        self._pending: dict[Tile, _PendingFrame] = {}
        self._unsent_sharp_rows: deque[tuple[Tile, str]] = deque()
        """The rows of a sharpened picture that have yet to go to the terminal."""
        self._wake_event = asyncio.Event()
        self._event_loop: asyncio.AbstractEventLoop | None = None
        self._started_at = monotonic()
        self._changed_at = self._started_at

    def refresh(self) -> None:
        """Draw as soon as the link allows, because something has changed."""
        self._changed_at = monotonic()
        self._hurry()

    def _hurry(self) -> None:
        """Draw as soon as the link allows, but let a picture that is still go on counting as still."""
        self._scheduler.hurry(monotonic())
        self._wake_event.set()

    def wake(self) -> None:
        """End the loop's sleep, so that it checks again what it is waiting for. Any thread may call this."""
        if self._event_loop:
            with suppress(RuntimeError):  # The event loop has closed.
                self._event_loop.call_soon_threadsafe(self._wake_event.set)

    async def _sleep(self, seconds: float | None) -> None:
        """Sleep until woken, and for no more than `seconds` if that is given."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._wake_event.wait()
        self._wake_event.clear()

    async def run(self) -> None:
        """Make and send frames until the lab closes."""
        self._event_loop = asyncio.get_running_loop()
        scheduler = self._scheduler
        app = self._board.app
        while True:
            now = monotonic()
            wait_seconds = scheduler.seconds_to_wait(now)
            if internals.is_backed_up(app):
                wait_seconds = max(wait_seconds, BACKLOG_POLL_SECONDS)
            if wait_seconds > 0:
                await self._sleep(wait_seconds)
                continue
            if not scheduler.begin(now, partial(internals.write, app)):  # It is still timing the link.
                continue

            is_still = self._is_at_rest() and now - self._changed_at > SECONDS_UNTIL_STILL
            if is_still and self._unsent_sharp_rows:
                self._send_some_sharp_rows()
                continue
            self._abandon_sharp_rows()
            self._request_frames(is_still)
            if is_still and not self._pending:
                await self._sleep(None)
                continue
            await self._wait_for_painting(deadline=now + max(MIN_PAINTING_WAIT_SECONDS, 1 / scheduler.fps))
            self._show_frames(is_still)

    def _is_at_rest(self) -> bool:
        experiment = self._experiment
        return experiment.paused and not any(_is_spinning(experiment.panes[index]) for index in experiment.visible)

    @property
    def _visible_tiles(self) -> list[Tile]:
        if not self._board.display:
            return []
        return [tile for tile in self.tiles if tile.display and min(tile.picture_size) > 0]

    def _covered_regions(self, encoder: Encoder) -> tuple[Region, ...]:
        """Return the parts of the screen that an image must leave alone. Textual looks after this for text."""
        if not encoder.medium.is_image:
            return ()
        screen = self._board.screen
        regions = internals.overlays(screen)
        if encoder.scrolls_at_bottom:  # An image in the last row would make the terminal scroll.
            regions.append(Region.box(0, screen.size.height - 1, screen.size.width, 1))
        return tuple(regions)

    def _can_bypass_textual(self) -> bool:
        """Return whether text can be written straight to the tiles: they are in their places, and are not covered."""
        screen = self._board.screen
        return internals.is_laid_out(screen) and not internals.overlays(screen)

    def _request_frames(self, is_still: bool) -> None:
        """Ask the runner for a frame for each visible tile that needs one, and is not waiting for one already."""
        encoder = self._scheduler.sharpest if is_still else self._scheduler.encoder
        covered = self._covered_regions(encoder)
        tiles_and_previous_frames = []
        painters = []
        for tile in self._visible_tiles:
            if tile in self._pending:
                continue
            request = self._request_for(tile, encoder, covered)
            previous = tile.frame if tile.is_whole else None
            is_up_to_date = previous and previous.request == request and not previous.is_behind
            if is_still and (is_up_to_date or tile.problem):
                continue
            past = _past_to_carry_on(tile.frame, request.pane)
            tiles_and_previous_frames.append((tile, previous))
            painters.append((request.pane, partial(paint_frame, request, previous, past)))

        futures = self._runner.read(painters)

        def wake_if_all_done(_: Future[Frame]) -> None:
            if all(future.done() for future in futures):
                self.wake()

        for (tile, previous), future in zip(tiles_and_previous_frames, futures, strict=True):
            self._pending[tile] = _PendingFrame(previous, future)
            future.add_done_callback(wake_if_all_done)

    def _request_for(self, tile: Tile, encoder: Encoder, covered: tuple[Region, ...]) -> FrameRequest:
        pane = self._experiment.panes[tile.index]
        cursor = self.cursor if tile.index == self._experiment.focus else None
        clock_seconds = monotonic() - self._started_at if _is_spinning(pane) else 0
        return FrameRequest(pane, tile.picture_box, encoder, covered, cursor, clock_seconds, self.may_use_dots)

    async def _wait_for_painting(self, deadline: float) -> None:
        """Wait for every frame, so that they reach the terminal together. One that is very late is left for later."""
        while not all(pending.future.done() for pending in self._pending.values()):
            seconds_left = deadline - monotonic()
            if seconds_left <= 0:
                return
            await self._sleep(seconds_left)

    def _collect_frames(self) -> dict[Tile, Frame]:
        """Take the frames that are finished, and return those that are new and still suit their tiles."""
        frames = {}
        visible_tiles = self._visible_tiles
        for tile, (previous, future) in list(self._pending.items()):
            if not future.done():
                continue
            del self._pending[tile]
            try:
                frame = future.result()
            except Exception as error:
                tile.clear(problem=explain_error(error))
                continue
            is_in_place = (
                tile in visible_tiles
                and frame.request.box == tile.picture_box
                and frame.request.covered == self._covered_regions(frame.encoder)
            )
            # A frame that was made as changes to another is of use only while the terminal has all of that other.
            changes_apply = previous is None or (previous is tile.frame and tile.is_whole)
            if frame is not previous and is_in_place and changes_apply:
                frames[tile] = frame
        return frames

    def _show_frames(self, is_still: bool) -> None:
        if frames := self._collect_frames():
            self._send_if_allowed(frames, is_still)
        # Even with no new frame, a tile may have been hidden or moved, and have left its image behind.
        if erase_text := self._staying_images.erase_if_misplaced(self._visible_tiles, {}):
            self._write(erase_text, len(erase_text))
        self._after_frames()

    def _send_if_allowed(self, frames: dict[Tile, Frame], is_still: bool) -> None:
        """Give the frames to their tiles and to the terminal, unless there is a reason to drop them."""
        now = monotonic()
        has_images = any(frame.encoder.medium.is_image for frame in frames.values())
        changes = [(tile, text) for tile, frame in frames.items() for text in frame.changes]
        byte_count = sum(_byte_count(text) for _, text in changes)
        if has_images and not internals.is_laid_out(self._board.screen):  # The tiles are about to move.
            self.refresh()
            return
        if not is_still and not self._scheduler.accept(byte_count, now):  # Try again with a cheaper encoder.
            self._scheduler.hurry(now)
            return
        if not self._scheduler.is_safe(partial(self._light_of_screen, frames), now):  # It would flash.
            return

        is_direct = has_images or self._can_bypass_textual()
        for tile, frame in frames.items():
            tile.show(frame, repaint=not is_direct)
        if is_direct and is_still and not has_images:
            self._unsent_sharp_rows.extend(changes)
        elif changes:
            erase_text = self._staying_images.erase_if_misplaced(self._visible_tiles, frames)
            # If Textual sends the frames, the scheduler must still count their bytes.
            frame_text = "".join(text for _, text in changes) if is_direct else ""
            self._write(erase_text + frame_text, byte_count)

    def _light_of_screen(self, new_frames: dict[Tile, Frame]) -> Array:
        """Return the flash guard's measures for every character of the screen, as it would be with these frames."""
        screen_size = self._board.screen.size
        light = np.zeros((2, screen_size.height, screen_size.width), np.float32)
        for tile in self._visible_tiles:
            if frame := new_frames.get(tile, tile.frame):
                (x, y), (width, height) = frame.request.box
                area = light[:, y : y + height, x : x + width]
                _, rows, columns = area.shape  # An old frame may reach past the edge of a screen that has shrunk.
                area[:] = frame.light[:, :rows, :columns]
        return light

    def _send_some_sharp_rows(self) -> None:
        if not self._can_bypass_textual():
            self.refresh()
            return
        text = ""
        while self._unsent_sharp_rows and len(text) < self._scheduler.pacer.budget_bytes * SHARP_ROWS_SHARE_OF_BUDGET:
            _, row = self._unsent_sharp_rows.popleft()
            text += row
        self._write(text, _byte_count(text))

    def _abandon_sharp_rows(self) -> None:
        """Give up a sharpened picture that is only partly sent. Its tiles then need whole frames."""
        for tile, _ in self._unsent_sharp_rows:
            tile.is_whole = False
        self._unsent_sharp_rows.clear()

    def _write(self, text: str, byte_count: int) -> None:
        """Send text, followed by a question for the terminal. The time of the answer tells the speed of the link."""
        question = self._scheduler.sent(byte_count, monotonic())
        internals.write(self._board.app, text + question)
