"""Images by kitty's graphics protocol. The terminal stretches each over its characters."""

import base64
import io
import os
from dataclasses import dataclass

import numpy as np

from tca.render.colour import unpack
from tca.sim.arrays import Array
from tca.terminal.encoders.images import Images, indexed

CHUNK = 4096
FIRST_ID = (1 + os.getpid() % 255) << 24
"""So that an earlier run's picture, which may still be on the screen, is not replaced."""


@dataclass(frozen=True)
class Kitty(Images):
    name = "kitty images"
    erase = "\x1b_Ga=d,d=A,q=2\x1b\\"

    def _image(self, codes: Array, place: int) -> str:
        from PIL import Image

        # A palette leaves a third of the bytes to compress.
        palette, places = indexed(codes, 256)
        image, file = Image.fromarray(places), io.BytesIO()
        image.putpalette(np.ascontiguousarray(unpack(palette)).tobytes())
        image.save(file, "PNG", compress_level=1)
        data = base64.b64encode(file.getvalue()).decode()
        # Show a PNG over so many characters, and send no reply.
        keys = f"a=T,f=100,c={codes.shape[1] // self.cell.width},r={len(codes) // self.cell.height},"
        keys += f"C=1,i={FIRST_ID + place}," if place else ""
        return "".join(
            f"\x1b_G{'' if at else keys}q=2,m={int(at + CHUNK < len(data))};{data[at : at + CHUNK]}\x1b\\"
            for at in range(0, len(data), CHUNK)
        )
