"""Chooses the encoder for a terminal, from what it can do and from how the user wants pictures shown.

Each encoder but the plainest is imported only when it is needed, to keep start-up quick.
"""

import math
import os
from dataclasses import dataclass
from typing import Self

from tca.render.camera import Camera
from tca.render.viewport import viewport
from tca.sim.discrete.discrete_rule import is_plane
from tca.sim.discrete.world import PatternWorld
from tca.sim.world import Size, World
from tca.terminal.abilities import Abilities, abilities_from, character_size, questions
from tca.terminal.charset import has_half_blocks
from tca.terminal.depth import Depth
from tca.terminal.detection import CURSOR_REPORT, STDOUT, ask, can_ask, chosen_depth, detect
from tca.terminal.encoder import Encoder
from tca.terminal.encoders.halfblocks import HalfBlocks

GRAPHICS = ("blocks", "auto", "braille", "sextants", "sixel", "kitty")
"""The kinds of graphics that the user can choose."""
MAX_MOVING_PIXELS = 400_000
"""About the most pixels that a moving image has. On a larger screen, each of them covers several of the screen's."""
MAX_STILL_PIXELS = 2_500_000
"""About the most pixels that a still image has."""
MIN_PIXELS_ACROSS_CHARACTER = 2
"""The coarsest that an image gets, however large the screen is."""
MAX_TMUX_IMAGE_BYTES = 1_000_000
"""tmux drops an image that is longer than this."""


@dataclass
class Display:
    """A terminal, with what is known of it and the kind of graphics that the user has chosen."""

    depth: Depth
    graphics: str = "blocks"
    """One of `GRAPHICS`."""
    replies: bytes | None = None
    """The terminal's replies about its abilities, or None if it has not been asked."""
    late_replies: int = 0
    """The number of reports of the cursor that were asked for, and had not come when the wait ended."""

    @classmethod
    def of(cls, colours: str, graphics: str, may_ask: bool = True) -> Self:
        """Make the display for the user's settings, asking the terminal if need be. Call this before taking it over."""
        display = cls(chosen_depth(colours, may_ask), graphics)
        if may_ask:
            if colours == "auto":
                display.late_replies = detect().late_replies
            display.ask()
        return display

    @property
    def needs_replies(self) -> bool:
        """Whether the chosen graphics depend on questions that the terminal can be asked, and has not yet been."""
        return self.replies is None and self.graphics in ("auto", "sixel", "kitty") and bool(questions(os.environ))

    def ask(self) -> None:
        """Ask the terminal about its abilities, if those matter and it has not already failed to answer in time."""
        if self.needs_replies and can_ask() and not self.late_replies:
            self.replies = ask(questions(os.environ).encode())
            if not CURSOR_REPORT.search(self.replies):
                self.late_replies += 1

    def encoder(self, room: Size, max_pixels: int = MAX_MOVING_PIXELS) -> Encoder:
        """Choose the encoder for pictures of up to so many columns and rows."""
        if self.graphics == "blocks" or not _has_finer_symbols(self.depth):
            return HalfBlocks(self.depth)
        abilities = abilities_from(self.replies or b"", os.environ)
        graphics = self._usable_graphics(abilities)
        if graphics == "blocks":
            return HalfBlocks(self.depth)
        if graphics in ("braille", "sextants"):
            from tca.terminal.encoders.mosaics import Braille, Sextants

            return Braille(self.depth) if graphics == "braille" else Sextants(self.depth)
        return self._image_encoder(graphics, abilities, room, max_pixels)

    def _usable_graphics(self, abilities: Abilities) -> str:
        """Return the chosen graphics, unless those would come out as garbage. `auto` becomes the best that there is."""
        might_be_garbled = self.graphics in ("kitty", "sixel") and abilities.is_multiplexed
        if self.graphics != "auto" and not might_be_garbled:
            return self.graphics
        if abilities.kitty and self.depth != Depth.MONO:
            return "kitty"
        if abilities.sixel and self.depth != Depth.MONO:
            return "sixel"
        return "sextants" if abilities.sextants else "blocks"

    def _image_encoder(self, graphics: str, abilities: Abilities, room: Size, max_pixels: int) -> Encoder:
        character = character_size(abilities)
        screen_pixels = room.width * room.height * character.width * character.height
        magnification = max(1, math.ceil(math.sqrt(screen_pixels / max_pixels)))
        pixels_across = max(MIN_PIXELS_ACROSS_CHARACTER, round(character.width / magnification))
        is_piped = not os.isatty(STDOUT)
        if graphics == "kitty":
            from tca.terminal.encoders.kitty import Kitty

            return Kitty(self.depth, character, pixels_across, is_piped=is_piped)

        from tca.terminal.encoders.sixel import Sixel

        return Sixel(
            self.depth,
            character,
            pixels_across,
            max_colours=abilities.sixel_colours,
            max_size=abilities.max_sixel_size,
            is_piped=is_piped,
            max_bytes=MAX_TMUX_IMAGE_BYTES if abilities.is_multiplexed else math.inf,
        )


def _has_finer_symbols(depth: Depth) -> bool:
    """Say whether the terminal may have symbols finer than half blocks. The Linux console's font has none."""
    return has_half_blocks() and depth != Depth.CONSOLE and os.environ.get("TERM") != "linux"


def _is_full_detail_half_blocks(encoder: Encoder) -> bool:
    return isinstance(encoder, HalfBlocks) and encoder.block == (1, 1)


def shades_if_text_monitor(encoder: Encoder, monitor: str) -> Encoder:
    """Swap half blocks for real shade characters, if the picture imitates a monitor in text mode."""
    can_show_shades = _is_full_detail_half_blocks(encoder) and encoder.depth >= Depth.BASIC
    if monitor != "text" or not can_show_shades or not has_half_blocks():
        return encoder
    from tca.terminal.encoders.shades import Shades

    return Shades(encoder.depth)


def braille_if_sharper(encoder: Encoder, world: World, camera: Camera, room: Size) -> Encoder:
    """Swap half blocks for braille, for a flat two-state pattern whose cells would otherwise have to share pixels."""
    if not _is_full_detail_half_blocks(encoder) or not _has_finer_symbols(encoder.depth):
        return encoder
    has_two_states = isinstance(world, PatternWorld) and world.states == 2
    if not has_two_states or not is_plane(world.recipe.rule) or camera.is_3d or min(room) <= 0:
        return encoder
    if not viewport(world, camera, encoder.pixels(*room)).is_shrunk:
        return encoder
    from tca.terminal.encoders.mosaics import Braille

    return Braille(encoder.depth)
