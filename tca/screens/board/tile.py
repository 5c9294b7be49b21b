"""One pane on the board: a title, and a picture below it."""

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

NARROW = 22
"""With fewer columns, a title has no right part."""


class Tile(Widget):
    DEFAULT_CSS = "Tile { width: 1fr; height: 1fr; background: $background; }"
    ALLOW_SELECT = False

    @dataclass
    class Pointed(Message):
        """The mouse did something at a half block of the picture."""

        tile: "Tile"
        event: events.MouseEvent
        x: int
        y: int

    def __init__(
        self, index: int, scheduler: FrameScheduler, on_resize: Callable[[], None], on_erased: Callable[[], None]
    ) -> None:
        """`on_erased` is called when its image has to be sent again."""
        super().__init__()
        self.index = index
        self._scheduler = scheduler
        self._resized = on_resize
        self._erased = on_erased
        self.frame: Frame | None = None
        self.is_whole = False
        """Whether the terminal has all of `frame`, so that the next need only send what differs."""
        self.problem = ""
        self._has_run = False
        self._title: tuple[Text, Text] | None = None
        self._title_strip: Strip | None = None

    @property
    def _top(self) -> int:
        return int(self._title is not None and self.size.height > 1)

    @property
    def picture_size(self) -> Size:
        """In half blocks. Cursors and the mouse move by those, however fine the picture is."""
        return Size(self.size.width, 2 * (self.size.height - self._top))

    @property
    def picture_box(self) -> Region:
        """In characters of the screen."""
        return Region.box(self.region.x, self.region.y + self._top, self.size.width, self.size.height - self._top)

    @property
    def encoder(self) -> Encoder:
        return self.frame.encoder if self.frame else self._scheduler.encoder

    @property
    def pixels(self) -> Size:
        return self.encoder.pixels(*self.picture_box.size)

    def set_title(self, title: tuple[Text, Text] | None) -> None:
        """Its left part, and its right."""
        if title != self._title:
            moves_picture = (title is None) != (self._title is None)
            self._title = title
            self._title_strip = None
            self.refresh(geometry.Region(0, 0, self.size.width, self.size.height if moves_picture else 1))

    def show(self, frame: Frame, repaint: bool) -> None:
        """Without `repaint`, the caller sends the frame's changes."""
        self.frame = frame
        self.problem = ""
        self.is_whole = self._has_run = True
        if repaint:
            self.refresh()

    def clear(self, problem: str = "") -> None:
        if self.frame or problem != self.problem:
            self.frame = None
            self.problem = problem
            self.refresh()

    def lose_image(self) -> None:
        self.is_whole = False
        self._erased()

    def on_resize(self) -> None:
        self._resized()

    def render_lines(self, crop: geometry.Region) -> list[Strip]:
        # Not render_line: that path rebuilds each strip from its segments.
        width, height = self.size
        if not self.frame:
            strips = self._notice() if self.problem or not self._has_run else []
        elif self.frame.request.box.size == self.picture_box.size:
            strips = self.frame.strips
        else:  # Just resized. Show the old frame until the next comes, if the link can spare the bytes.
            self.is_whole = False
            keeps = self._scheduler.pacer.budget > 500_000 and self.frame.request.box.width >= width
            strips = [strip.crop(0, width) for strip in self.frame.strips] if keeps else []
        if self.encoder.medium.is_image and crop.bottom > self._top:
            self.lose_image()
        if self._title is not None and self._top:
            if self._title_strip is None or self._title_strip.cell_length != width:
                left, right = self._title
                title = spread(left, right, width, keep_right=True) if right and width >= NARROW else left
                self._title_strip = self._filtered(strip_of(self, title))
            strips = [self._title_strip, *strips]
        if len(strips) < height:
            strips = strips + [self._filtered(Strip.blank(width, self.rich_style))] * (height - len(strips))
        return [strip.crop(crop.x, crop.right) for strip in strips[crop.y : crop.bottom]]

    def _notice(self) -> list[Strip]:
        text = styled((self.problem, WRONG) if self.problem else ("warming up…", DIM))
        lines = text.wrap(self.app.console, max(1, self.size.width), justify="center")
        margin = [Text()] * ((self.size.height - self._top - len(lines)) // 2)
        return [self._filtered(strip_of(self, line)) for line in (*margin, *lines)]

    def _filtered(self, strip: Strip) -> Strip:
        for line_filter in self.get_line_filters():
            strip = strip.apply_filter(line_filter, self.styles.background)
        return strip

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.MouseEvent) and (event.button or not isinstance(event, events.MouseMove)):
            self.post_message(self.Pointed(self, event, event.x, 2 * (event.y - self._top)))
        await super().on_event(event)
