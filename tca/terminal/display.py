"""A terminal, and how the user wants pictures shown on it. This chooses the encoder."""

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
from tca.terminal.detection import CURSOR_REPORT, ask, can_ask, chosen_depth, detect
from tca.terminal.encoder import Encoder
from tca.terminal.encoders.halfblocks import HalfBlocks

GRAPHICS = ("blocks", "auto", "braille", "sextants", "sixel", "kitty")
MOVING_PIXELS, STILL_PIXELS = 400_000, 2_500_000
"""About the most that an image has. On a larger screen each of its pixels covers several."""
TMUX_BYTES = 1_000_000
"""tmux drops a longer image."""


@dataclass
class Display:
    depth: Depth
    graphics: str = "blocks"
    """One of `GRAPHICS`."""
    replies: bytes | None = None
    """To the `questions` about its abilities, once those have been asked."""
    late_replies: int = 0
    """Reports of the cursor that were asked for, and had not come when the wait ended."""

    @classmethod
    def of(cls, colours: str, graphics: str, may_ask: bool = True) -> Self:
        """Call it before taking the terminal over."""
        display = cls(chosen_depth(colours, may_ask), graphics)
        if may_ask:
            display.late_replies = detect().late_replies if colours == "auto" else 0
            display.ask()
        return display

    @property
    def needs_replies(self) -> bool:
        return self.replies is None and self.graphics in ("auto", "sixel", "kitty") and bool(questions(os.environ))

    def ask(self) -> None:
        if self.needs_replies and can_ask() and not self.late_replies:
            self.replies = ask(questions(os.environ).encode())
            self.late_replies += not CURSOR_REPORT.search(self.replies)

    def _usable(self, abilities: Abilities) -> str:
        """What was chosen, unless that would come out as garbage. `auto` becomes the best that there is."""
        if self.graphics != "auto" and not (self.graphics in ("kitty", "sixel") and abilities.is_multiplexed):
            return self.graphics
        if (abilities.kitty or abilities.sixel) and self.depth != Depth.MONO:
            return "kitty" if abilities.kitty else "sixel"
        return "sextants" if abilities.sextants else "blocks"

    def encoder(self, room: Size, most_pixels: int = MOVING_PIXELS) -> Encoder:
        """For pictures of up to so many columns and rows. Only the encoder that is needed is imported."""
        if self.graphics == "blocks" or not _has_symbols(self.depth):
            return HalfBlocks(self.depth)
        abilities = abilities_from(self.replies or b"", os.environ)
        if (graphics := self._usable(abilities)) == "blocks":
            return HalfBlocks(self.depth)
        if graphics in ("braille", "sextants"):
            from tca.terminal.encoders.mosaics import Braille, Sextants

            return Braille(self.depth) if graphics == "braille" else Sextants(self.depth)
        character = character_size(abilities)
        stretch = max(1, math.ceil(math.sqrt(math.prod((*room, *character)) / most_pixels)))
        fineness = max(2, round(character.width / stretch))
        if graphics == "kitty":
            from tca.terminal.encoders.kitty import Kitty

            return Kitty(self.depth, character, fineness, is_piped=not os.isatty(1))
        from tca.terminal.encoders.sixel import Sixel

        limits = abilities.colours, abilities.largest
        most_bytes = TMUX_BYTES if abilities.is_multiplexed else math.inf
        return Sixel(self.depth, character, fineness, *limits, is_piped=not os.isatty(1), most_bytes=most_bytes)


def _has_symbols(depth: Depth) -> bool:
    """The Linux console's font has half blocks, and nothing finer."""
    return has_half_blocks() and depth != Depth.CONSOLE and os.environ.get("TERM") != "linux"


def for_monitor(encoder: Encoder, monitor: str) -> Encoder:
    """Real shade characters in place of half blocks, for a picture of text mode."""
    is_plain = isinstance(encoder, HalfBlocks) and encoder.block == (1, 1)
    if not (monitor == "text" and is_plain and encoder.depth >= Depth.BASIC and has_half_blocks()):
        return encoder
    from tca.terminal.encoders.shades import Shades

    return Shades(encoder.depth)


def dots_if_sharper(encoder: Encoder, world: World, camera: Camera, room: Size) -> Encoder:
    """Braille in place of half blocks, for a two-state pattern whose cells would have to share those."""
    if not (isinstance(encoder, HalfBlocks) and encoder.block == (1, 1) and _has_symbols(encoder.depth)):
        return encoder
    is_plain = (
        isinstance(world, PatternWorld) and world.states == 2 and is_plane(world.recipe.rule) and not camera.is_3d
    )
    if not (is_plain and min(room) > 0 and viewport(world, camera, encoder.pixels(*room)).is_shrunk):
        return encoder
    from tca.terminal.encoders.mosaics import Braille

    return Braille(encoder.depth)
