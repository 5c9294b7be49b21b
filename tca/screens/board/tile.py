"""The widget that shows one pane on the board: a title, and a picture below it."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.text import Text
from textual import events, geometry
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tca.screens.board.frame import Frame
from tca.screens.theme import DIM, WRONG
from tca.screens.widgets.text import spread, strip_of, styled
from tca.sim.geometry.region import Region
from tca.sim.world import Size
from tca.terminal.encoder import Encoder
from tca.terminal.scheduler import FrameScheduler

HALF_BLOCKS_PER_ROW = 2
"""A half block is the upper or the lower half of a character, so it is one column wide and about square."""
MIN_COLUMNS_FOR_WHOLE_TITLE = 22
"""A narrower tile leaves out the right part of its title."""
MIN_BUDGET_TO_REPEAT_A_FRAME = 500_000
"""An outdated frame is repainted after a resize only on a link that can carry more bytes than this for each frame."""


class Tile(Widget):
    """The place of one pane on the screen. It holds the pane's latest frame, so that Textual can repaint it."""

    DEFAULT_CSS = "Tile { width: 1fr; height: 1fr; background: $background; }"
    ALLOW_SELECT = False

    @dataclass
    class Pointed(Message):
        """The mouse did something at the half block (x, y) of a tile's picture. Over the title, y is negative."""

        tile: "Tile"
        event: events.MouseEvent
        x: int
        y: int

    def __init__(
        self, index: int, scheduler: FrameScheduler, on_resize: Callable[[], None], on_image_lost: Callable[[], None]
    ) -> None:
        """Make the tile for the pane at `index`. `on_image_lost` is called when its image has to be sent again."""
        super().__init__()
        self.index = index
        self._scheduler = scheduler
        self._resize_callback = on_resize
        self._image_lost_callback = on_image_lost
        self.frame: Frame | None = None
        self.is_whole = False
        """True if the terminal has all of `frame`, so that the next frame need only send what differs."""
        self.problem = ""
        """The reason why no frame could be made, which is shown in place of the picture."""
        self._has_had_frame = False
        self._title: tuple[Text, Text] | None = None
        self._cached_title_strip: Strip | None = None

    @property
    def _title_rows(self) -> int:
        return 1 if self._title is not None and self.size.height > 1 else 0

    @property
    def picture_size(self) -> Size:
        """The size of the picture in half blocks. Cursors and the mouse move by those, however fine the picture is."""
        return Size(self.size.width, HALF_BLOCKS_PER_ROW * (self.size.height - self._title_rows))

    @property
    def picture_box(self) -> Region:
        """The characters of the screen that the picture fills."""
        title_rows = self._title_rows
        return Region.box(self.region.x, self.region.y + title_rows, self.size.width, self.size.height - title_rows)

    @property
    def encoder(self) -> Encoder:
        """The encoder of the latest frame, or if there is none, of the next."""
        return self.frame.encoder if self.frame else self._scheduler.encoder

    @property
    def pixels(self) -> Size:
        """The size of the picture in the encoder's pixels."""
        return self.encoder.pixels(*self.picture_box.size)

    def set_title(self, title: tuple[Text, Text] | None) -> None:
        """Set the left and right parts of the title. With None, the picture takes the title's row too."""
        if title == self._title:
            return
        moves_picture = (title is None) != (self._title is None)
        self._title = title
        self._cached_title_strip = None
        self.refresh(geometry.Region(0, 0, self.size.width, self.size.height if moves_picture else 1))

    def show(self, frame: Frame, repaint: bool) -> None:
        """Take a new frame. With `repaint` Textual paints it, and otherwise the caller must send its changes."""
        self.frame = frame
        self.problem = ""
        self.is_whole = True
        self._has_had_frame = True
        if repaint:
            self.refresh()

    def clear(self, problem: str = "") -> None:
        """Remove the picture, and show any `problem` in its place."""
        if self.frame or problem != self.problem:
            self.frame = None
            self.problem = problem
            self.refresh()

    def lose_image(self) -> None:
        """Record that the terminal no longer has this tile's image, and ask for it to be sent again."""
        self.is_whole = False
        self._image_lost_callback()

    def on_resize(self) -> None:
        self._resize_callback()

    def render_lines(self, crop: geometry.Region) -> list[Strip]:
        # Widgets usually define render_line instead, but Textual then rebuilds each strip from its segments.
        width, height = self.size
        strips = self._picture_strips()
        if self.encoder.medium.is_image and crop.bottom > self._title_rows:  # Textual is about to paint over it.
            self.lose_image()
        if self._title is not None and self._title_rows:
            strips = [self._title_strip(*self._title), *strips]
        if len(strips) < height:
            blank = self._apply_filters(Strip.blank(width, self.rich_style))
            strips = strips + [blank] * (height - len(strips))
        return [strip.crop(crop.x, crop.right) for strip in strips[crop.y : crop.bottom]]

    def _picture_strips(self) -> list[Strip]:
        """Return the rows below the title. There may be too few, and the list must not be changed."""
        if not self.frame:
            if self.problem:
                return self._centred_notice(styled((self.problem, WRONG)))
            return [] if self._has_had_frame else self._centred_notice(styled(("warming up…", DIM)))
        if self.frame.request.box.size == self.picture_box.size:
            return self.frame.strips
        # The tile has just been resized. Show the old frame until the next comes, if the link can spare the bytes.
        self.is_whole = False
        width = self.size.width
        if self._scheduler.pacer.budget_bytes > MIN_BUDGET_TO_REPEAT_A_FRAME and self.frame.request.box.width >= width:
            return [strip.crop(0, width) for strip in self.frame.strips]
        return []

    def _title_strip(self, left: Text, right: Text) -> Strip:
        width = self.size.width
        if self._cached_title_strip is None or self._cached_title_strip.cell_length != width:
            shows_right = right and width >= MIN_COLUMNS_FOR_WHOLE_TITLE
            title = spread(left, right, width, keep_right=True) if shows_right else left
            self._cached_title_strip = self._apply_filters(strip_of(self, title))
        return self._cached_title_strip

    def _centred_notice(self, text: Text) -> list[Strip]:
        lines = text.wrap(self.app.console, max(1, self.size.width), justify="center")
        rows_above = (self.size.height - self._title_rows - len(lines)) // 2
        blank_lines = [Text()] * rows_above
        return [self._apply_filters(strip_of(self, line)) for line in (*blank_lines, *lines)]

    def _apply_filters(self, strip: Strip) -> Strip:
        """Apply the app's filters, such as the one that removes colour, as Textual would have after `render_line`."""
        for line_filter in self.get_line_filters():
            strip = strip.apply_filter(line_filter, self.styles.background)
        return strip

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.MouseEvent):
            is_hovering = isinstance(event, events.MouseMove) and not event.button
            if not is_hovering:
                y = HALF_BLOCKS_PER_ROW * (event.y - self._title_rows)
                self.post_message(self.Pointed(self, event, event.x, y))
        await super().on_event(event)
