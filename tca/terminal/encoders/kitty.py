"""Images by kitty's graphics protocol. The terminal stretches each over its characters."""

import base64
import os
import zlib
from dataclasses import dataclass

import numpy as np

from tca.render.colour import unpack
from tca.sim.arrays import Array
from tca.terminal.encoders.images import Images
from tca.terminal.fzf import is_in_fzf

CHUNK = 4096
FIRST_ID = (1 + os.getpid() % 127) << 24
"""So that an earlier run's picture, which may still be on the screen, is not replaced. Konsole needs ids below 2³¹."""


@dataclass(frozen=True)
class Kitty(Images):
    name = "kitty images"
    erase = "\x1b_Ga=d,d=A,q=2\x1b\\"

    def printed(self, codes: Array, is_moving: bool = False) -> str:
        if self.is_piped and is_in_fzf():  # The image lies over the text, and fzf leaves no room for it.
            rows = len(codes) // self.cell.height - is_moving  # Playing in fzf, a full count hides the caption.
            return self._image(codes, int(is_moving)) + "\n" * rows
        return super().printed(codes, is_moving)

    def _image(self, codes: Array, number: int) -> str:
        height, width = codes.shape
        rgb = np.empty((*codes.shape, 3), np.uint8)
        for channel in range(3):  # Several times quicker than copying all three at once.
            rgb[..., channel] = unpack(codes.view(np.uint32))[..., channel]
        data = base64.b64encode(zlib.compress(rgb.data, 1)).decode()
        # Show compressed RGB over so many characters, and send no reply.
        keys = f"a=T,f=24,o=z,s={width},v={height},c={width // self.cell.width},r={height // self.cell.height},"
        # Without a placement id, iTerm2 would keep every frame. It also needs those ids to differ between images.
        keys += f"C=1,i={FIRST_ID + number},p={FIRST_ID + number}," if number else ""
        return "".join(
            f"\x1b_G{'' if at else keys}q=2,m={int(at + CHUNK < len(data))};{data[at : at + CHUNK]}\x1b\\"
            for at in range(0, len(data), CHUNK)
        )
