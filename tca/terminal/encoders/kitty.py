"""Sends images by kitty's graphics protocol: see https://sw.kovidgoyal.net/kitty/graphics-protocol/."""

import base64
import os
import zlib
from dataclasses import dataclass

import numpy as np

from tca.render.colour import unpack
from tca.sim.arrays import Array
from tca.terminal.encoders.images import MOVING_IMAGE_NUMBER, NO_NUMBER, ImageEncoder
from tca.terminal.fzf import is_in_fzf

MAX_CHUNK_BYTES = 4096
"""The most data that the protocol allows in one escape sequence."""
QUICKEST_COMPRESSION = 1
FIRST_ID = (1 + os.getpid() % 127) << 24
"""The id from which this process numbers its images. Konsole needs ids below 2³¹.

It differs between processes, so that an earlier run's picture, which may still be on the screen, is not replaced.
"""


@dataclass(frozen=True)
class Kitty(ImageEncoder):
    """The encoder for kitty's images. The terminal itself stretches each over its characters."""

    name = "kitty images"
    erase = "\x1b_Ga=d,d=A,q=2\x1b\\"

    def printed(self, codes: Array, is_moving: bool = False) -> str:
        if not (self.is_piped and is_in_fzf()):
            return super().printed(codes, is_moving)
        # The image lies over the text, and fzf leaves no room for it.
        blank_lines = self._characters_in(codes).height
        if is_moving:
            blank_lines -= 1  # When playing in fzf, a full count hides the caption.
        return self._encode_image(codes, MOVING_IMAGE_NUMBER if is_moving else NO_NUMBER) + "\n" * blank_lines

    def _encode_image(self, codes: Array, number: int) -> str:
        height, width = codes.shape
        columns, rows = self._characters_in(codes)
        rgb = np.empty((height, width, 3), np.uint8)
        for channel in range(3):  # This is several times quicker than copying all three at once.
            rgb[..., channel] = unpack(codes.view(np.uint32))[..., channel]
        data = base64.b64encode(zlib.compress(rgb.data, QUICKEST_COMPRESSION)).decode()

        # Transmit and show (a) 24-bit colours (f), compressed (o), of this size (s, v), over these characters (c, r).
        keys = f"a=T,f=24,o=z,s={width},v={height},c={columns},r={rows},"
        if number != NO_NUMBER:
            # Leave the cursor (C), and give ids to the image (i) and its placement (p). Without the second, iTerm2
            # would keep every frame. It also needs those to differ between images.
            keys += f"C=1,i={FIRST_ID + number},p={FIRST_ID + number},"

        chunks = []
        for start in range(0, len(data), MAX_CHUNK_BYTES):
            end = start + MAX_CHUNK_BYTES
            # Ask for no reply (q), and say whether more chunks follow (m). Only the first has the other keys.
            chunks.append(f"\x1b_G{keys}q=2,m={int(end < len(data))};{data[start:end]}\x1b\\")
            keys = ""
        return "".join(chunks)
