"""The frame loop."""

from time import monotonic

import numpy as np

from screensaver import card
from screensaver.console import Console
from screensaver.scenes import SceneSequence
from tca.render.picture import Picture
from tca.sim.arrays import Array
from tca.sim.world import Box, Size
from tca.terminal.charset import encoded
from tca.terminal.depth import Depth
from tca.terminal.encoder import Encoder, placed
from tca.terminal.flash import measures
from tca.terminal.scheduler import FrameScheduler

NEVER_SHOWN = -1


class Player:
    def __init__(self, console: Console, scheduler: FrameScheduler, scenes: SceneSequence, has_cards: bool) -> None:
        self._console, self._scheduler, self._scenes, self._has_cards = console, scheduler, scenes, has_cards
        self._shown: tuple[Depth, Array] | None = None
        self._card: tuple[Box, str] | None = None

    def play(self, seconds: float) -> None:
        console, scheduler, end = self._console, self._scheduler, monotonic() + seconds
        while not console.is_over and (now := monotonic()) < end:
            if (wait := 1 if console.is_sending else scheduler.seconds_to_wait(now)) > 0:
                console.wait(min(wait, end - now))
            elif scheduler.begin(now, lambda text: console.write(text.encode())):
                if console.is_blank:
                    console.is_blank, self._shown, self._card = False, None, None
                size = console.size
                if picture := self._scenes.picture(scheduler.best.pixels(*size), now):
                    self._send(picture, self._title(size, now), now)
                console.wait(0)

    def _title(self, size: Size, now: float) -> tuple[Box, str] | None:
        playing = self._scenes.playing
        if playing and self._has_cards and card.FROM < now - playing.began < card.UNTIL:
            return card.card(playing.scene, size, self._scheduler.best.depth)
        return None

    def _send(self, picture: Picture, title: tuple[Box, str] | None, now: float) -> None:
        scheduler = self._scheduler
        while True:
            encoder = scheduler.encoder
            codes = encoder.codes(picture)
            rows = placed(encoder.rows(codes, self._baseline(codes, encoder, title)), 0, 0)
            update = encoded("".join([*rows, title[1] if title and title != self._card else ""]))
            if scheduler.accept(len(update), now):
                break
        if not scheduler.is_safe(lambda: measures(codes, encoder.depth), now):
            self._scenes.note_held_frame()
            return
        self._shown, self._card = (encoder.depth, codes), title
        if update:
            self._console.write(update + scheduler.sent(len(update), now).encode())

    def _baseline(self, codes: Array, encoder: Encoder, title: tuple[Box, str] | None) -> Array:
        """What to take the screen to be showing, so that the card is skipped while it is up and erased after."""
        usable = self._shown and self._shown[0] == encoder.depth and self._shown[1].shape == codes.shape
        shown = self._shown[1].copy() if self._shown and usable else np.full_like(codes, NEVER_SHOWN)
        if self._card:
            encoder.area(shown, *self._card[0])[:] = NEVER_SHOWN
        if title:
            encoder.area(shown, *title[0])[:] = encoder.area(codes, *title[0])
        return shown
