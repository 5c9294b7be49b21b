"""The screensaver's frame loop."""

from time import monotonic
from typing import NamedTuple

from screensaver.card import TitleCard, draw_card, is_card_due
from screensaver.console import Console
from screensaver.sequence import SceneSequence
from tca.render.picture import Picture
from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.sim.world import Size
from tca.terminal.charset import encode_for_terminal
from tca.terminal.depth import Depth
from tca.terminal.display import Display, shades_if_text_monitor
from tca.terminal.encoder import Encoder
from tca.terminal.scheduler import FrameScheduler

SENDING_WAIT_SECONDS = 1
"""The longest wait while a frame is still going out. The console wakes sooner, as soon as it can send more."""
FIRST_SCENE_POLL_SECONDS = 0.01
"""How often the loop looks for the first scene, so that it is shown as soon as it is ready."""
CLEAR = "\x1b[2J"
CLEAR_TO_BLACK = f"\x1b[40m{CLEAR}\x1b[m"
BEGIN_UPDATE = "\x1b[?2026h"
"""Makes a terminal hold its picture still until `END_UPDATE`, so that an image does not blink as it is replaced."""
END_UPDATE = "\x1b[?2026l"


class EncodedFrame(NamedTuple):
    """Everything that makes up one screenful."""

    picture: Picture
    encoder: Encoder
    codes: Array
    """The picture as the encoder's codes, which are compared to find what has changed."""
    card: TitleCard | None


class Player:
    """Sends the pictures of a sequence of scenes to the console, whenever the scheduler says that one is due."""

    def __init__(
        self, console: Console, display: Display, scheduler: FrameScheduler, scenes: SceneSequence, has_cards: bool
    ) -> None:
        self._console = console
        self._display = display
        self._scheduler = scheduler
        self._scenes = scenes
        self._has_cards = has_cards
        self._on_screen: EncodedFrame | None = None

    def play(self, seconds: float) -> None:
        """Play until the time is up, or until the console says that it is over."""
        console = self._console
        scheduler = self._scheduler
        end = monotonic() + seconds
        while not console.is_over and (now := monotonic()) < end:
            wait_seconds = SENDING_WAIT_SECONDS if console.is_sending else scheduler.seconds_to_wait(now)
            if wait_seconds > 0:
                console.wait(min(wait_seconds, end - now))
            elif scheduler.begin(now, lambda text: console.write(text.encode())):
                if console.needs_repaint:
                    self._start_afresh()
                self._send_frame(console.size, now)
                if not self._scenes.playing:
                    scheduler.hurry(now + FIRST_SCENE_POLL_SECONDS)
                console.wait(0)  # Keys are read even when frames are due without a pause.

    def _start_afresh(self) -> None:
        """Forget what is on the screen, and choose an encoder for the terminal's present size."""
        self._console.needs_repaint = False
        self._on_screen = None
        self._scheduler.change_to(self._display.encoder(self._console.size))
        self._console.erase_images = self._scheduler.best.erase

    def _send_frame(self, screen: Size, now: float) -> None:
        prepared = self._prepare_frame(screen, now)
        if not prepared:
            return
        frame, update = prepared
        if not self._scheduler.is_safe(lambda: frame.encoder.light(frame.codes), now):
            self._scenes.note_held_frame()
            return
        self._on_screen = frame
        if update:
            probe = self._scheduler.sent(len(update), now)
            self._console.write(update + probe.encode(), frame.encoder.medium.is_image)

    def _prepare_frame(self, screen: Size, now: float) -> tuple[EncodedFrame, bytes] | None:
        """Make the next frame, and the bytes that put it on the screen. Return None if there is nothing new to show.

        If the link cannot carry so many bytes, the scheduler moves to a cheaper encoder, and the frame is made again.
        """
        scheduler = self._scheduler
        picture = None
        while True:
            encoder = scheduler.encoder
            pixels = encoder.pixels(*screen)
            if not picture or picture.size != pixels:
                picture = self._scenes.picture(pixels, now, encoder.medium, scheduler.best.largest_world(*screen))
            if not picture:
                return None
            encoder = shades_if_text_monitor(encoder, self._scenes.monitor)
            card = self._card_now(screen, now)
            old = self._on_screen
            if old and old.picture is picture and old.encoder == encoder and old.card == card:
                return None
            frame = EncodedFrame(picture, encoder, encoder.codes(picture), card)
            update = encode_for_terminal(self._text_to_show(frame, screen))
            if scheduler.accept(len(update), now):
                return frame, update

    def _card_now(self, screen: Size, now: float) -> TitleCard | None:
        playing = self._scenes.playing
        if playing and self._has_cards and is_card_due(playing.scene, now - playing.began):
            return draw_card(playing.scene, screen, self._scheduler.best.depth)
        return None

    def _text_to_show(self, frame: EncodedFrame, screen: Size) -> str:
        """Return the text that takes the screen to this frame: only the changes, if that can be done."""
        encoder = frame.encoder
        left_alone = [frame.card.box] if frame.card else []
        if encoder.scrolls_at_bottom:
            left_alone.append(Region.box(0, screen.height - 1, screen.width, 1))
        old = self._on_screen
        if old and encoder.can_update(old.encoder) and old.codes.shape == frame.codes.shape and old.card == frame.card:
            text = "".join(encoder.update(frame.codes, old.codes, (0, 0), left_alone))
        else:
            text = self._text_to_repaint(frame, left_alone)
        if text and self._scheduler.best.medium.is_image:
            return BEGIN_UPDATE + text + END_UPDATE
        return text

    def _text_to_repaint(self, frame: EncodedFrame, left_alone: list[Region]) -> str:
        encoder = frame.encoder
        parts = [self._scheduler.best.erase]
        has_same_encoder = self._on_screen and self._on_screen.encoder.name == encoder.name
        if encoder.medium.is_image and not has_same_encoder:  # Old characters might show round the image.
            parts.append(CLEAR if encoder.depth == Depth.MONO else CLEAR_TO_BLACK)
        parts += encoder.update(frame.codes, None, (0, 0), left_alone)
        if frame.card:
            parts.append(frame.card.text)
        return "".join(parts)
