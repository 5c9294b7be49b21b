"""The frame loop."""

from time import monotonic
from typing import NamedTuple

from screensaver import card
from screensaver.console import Console
from screensaver.scenes import SceneSequence
from tca.render.picture import Picture
from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.sim.world import Size
from tca.terminal.charset import encoded
from tca.terminal.depth import Depth
from tca.terminal.display import Display, for_monitor
from tca.terminal.encoder import Encoder
from tca.terminal.scheduler import FrameScheduler

BLACK_SCREEN = "\x1b[40m\x1b[2J\x1b[m"
BEGIN_UPDATE, END_UPDATE = "\x1b[?2026h", "\x1b[?2026l"
"""Between these a terminal holds its picture still, so an image does not blink while it is replaced."""


class Shown(NamedTuple):
    """What is on the screen."""

    encoder: Encoder
    codes: Array
    card: tuple[Region, str] | None
    picture: Picture


class Player:
    def __init__(
        self, console: Console, display: Display, scheduler: FrameScheduler, scenes: SceneSequence, has_cards: bool
    ) -> None:
        self._console = console
        self._display = display
        self._scheduler = scheduler
        self._scenes = scenes
        self._has_cards = has_cards
        self._shown: Shown | None = None

    def play(self, seconds: float) -> None:
        console = self._console
        scheduler = self._scheduler
        end = monotonic() + seconds
        while not console.is_over and (now := monotonic()) < end:
            if (wait := 1 if console.is_sending else scheduler.seconds_to_wait(now)) > 0:
                console.wait(min(wait, end - now))
            elif scheduler.begin(now, lambda text: console.write(text.encode())):
                if console.is_blank:
                    console.is_blank = False
                    self._shown = None
                    scheduler.change_to(self._display.encoder(console.size))
                    console.erase = scheduler.best.erase
                self._send(console.size, now)
                if not self._scenes.playing:
                    scheduler.hurry(now + 0.01)
                console.wait(0)

    def _card(self, size: Size, now: float) -> tuple[Region, str] | None:
        playing = self._scenes.playing
        if playing and self._has_cards and card.is_due(playing.scene, now - playing.began):
            return card.card(playing.scene, size, self._scheduler.best.depth)
        return None

    def _send(self, size: Size, now: float) -> None:
        scheduler = self._scheduler
        picture = None
        while True:
            encoder = scheduler.encoder
            if not picture or picture.size != encoder.pixels(*size):
                picture = self._scenes.picture(encoder.pixels(*size), now, encoder.medium, scheduler.best.cells(*size))
            if not picture:
                return
            encoder = for_monitor(encoder, self._scenes.monitor)
            title, old = self._card(size, now), self._shown
            if old and old.picture is picture and (old.encoder, old.card) == (encoder, title):
                return
            frame = Shown(encoder, encoder.codes(picture), title, picture)
            update = encoded(self._update(frame, size))
            if scheduler.accept(len(update), now):
                break
        if not scheduler.is_safe(lambda: encoder.light(frame.codes), now):
            self._scenes.note_held_frame()
            return
        self._shown = frame
        if update:
            self._console.write(update + scheduler.sent(len(update), now).encode(), encoder.medium.is_image)

    def _update(self, frame: Shown, size: Size) -> str:
        encoder, codes, title, _ = frame
        old = self._shown
        covered = [title[0]] if title else []
        covered += [Region.box(0, size.height - 1, size.width, 1)] if encoder.scrolls_at_bottom else []
        if old and encoder.can_update(old.encoder) and (old.codes.shape, old.card) == (codes.shape, title):
            text = "".join(encoder.update(codes, old.codes, (0, 0), covered))
        else:
            text = "".join([*encoder.update(codes, None, (0, 0), covered), title[1] if title else ""])
            if encoder.medium.is_image and not (old and old.encoder.name == encoder.name):
                text = (BLACK_SCREEN if encoder.depth != Depth.MONO else "\x1b[2J") + text
            text = self._scheduler.best.erase + text
        return BEGIN_UPDATE + text + END_UPDATE if text and self._scheduler.best.medium.is_image else text
