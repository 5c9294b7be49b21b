"""The frame loop."""

from time import monotonic

import numpy as np

from screensaver import card
from screensaver.console import Console
from screensaver.show import Show
from tca.render.charset import encoded
from tca.render.depth import Depth
from tca.render.flash import FlashGuard, measures
from tca.render.halfblocks import encode, placed
from tca.render.picture import Picture
from tca.sim.arrays import Array
from tca.sim.parameters import Settings
from tca.sim.world import Box

NEVER_SHOWN = -1


class Player:
    def __init__(self, console: Console, show: Show, settings: Settings) -> None:
        self._console, self._show, self._settings = console, show, settings
        self._guard = FlashGuard()
        self._shown: tuple[Depth, Array] | None = None
        self._card: tuple[Box, str] | None = None

    def play(self, seconds: float) -> None:
        console = self._console
        due = monotonic()
        end = due + seconds
        while not console.is_over and (now := monotonic()) < end:
            wait = 1 if console.is_sending else max(due - now, console.pacer.wait(now))
            if wait > 0:
                console.wait(min(wait, end - now))
                continue
            if calibration := console.pacer.calibration(now):
                console.write(calibration.encode())
                continue
            due = max(due, now - 0.5 / self._settings["fps"]) + 1 / self._settings["fps"]
            if console.is_blank:
                console.is_blank, self._shown, self._card = False, None, None
            if picture := self._show.picture(console.size, now):
                self._send(picture, now)
            console.wait(0)

    def _title(self, picture: Picture, now: float) -> tuple[Box, str] | None:
        act = self._show.act
        if act and self._settings["title_card"] and card.FROM < now - act.began < card.UNTIL:
            return card.card(act.scene, picture.size, self._console.pacer.depth)
        return None

    def _send(self, picture: Picture, now: float) -> None:
        pacer, title = self._console.pacer, self._title(picture, now)
        while True:
            quality = pacer.quality
            codes = quality.codes(picture)
            rows = placed(encode(codes, quality.depth, self._baseline(codes, quality.depth, title)), 0, 0)
            update = encoded("".join([*rows, title[1] if title and title != self._card else ""]))
            if pacer.admits(len(update), now):
                break
        if self._settings["flash_guard"] and not self._guard.admits(measures(codes, quality.depth), now):
            self._show.note_held_frame()
            return
        self._shown, self._card = (quality.depth, codes), title
        if update:
            self._console.write(update + pacer.sent(len(update), now).encode())

    def _baseline(self, codes: Array, depth: Depth, title: tuple[Box, str] | None) -> Array:
        """What to take the screen to be showing, so that the card is skipped while it is up and erased after."""
        usable = self._shown and self._shown[0] == depth and self._shown[1].shape == codes.shape
        shown = self._shown[1].copy() if self._shown and usable else np.full_like(codes, NEVER_SHOWN)
        for covered, source in ((self._card, np.broadcast_to(NEVER_SHOWN, codes.shape)), (title, codes)):
            if covered:
                x, y, width, height = covered[0]
                shown[y : y + height, x : x + width] = source[y : y + height, x : x + width]
        return shown
