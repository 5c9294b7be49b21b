"""A PNG that tca saved carries its experiment in private chunks."""

import zlib
from dataclasses import replace

from tca.formats import experiment
from tca.formats.document import Document
from tca.formats.patterns import Resolver
from tca.sim.errors import TcaError

CHUNK = b"tcAx"
CHUNK_BYTES = 4 * 2**20
"""libpng refuses a picture with a chunk of more than 8 MB."""


def read(data: bytes, resolve: Resolver) -> Document:
    at, view, parts = 8, memoryview(data), []
    while at + 12 <= len(data):
        end = at + 8 + int.from_bytes(data[at : at + 4])
        if data[at + 4 : at + 8] == CHUNK:
            if zlib.crc32(view[at + 4 : end]).to_bytes(4) != data[end : end + 4]:
                raise TcaError("the recipe in this picture is damaged")
            parts.append(view[at + 8 : end])
        at = end + 4
    if not parts:
        raise TcaError("this picture carries no recipe; only one that tca saved, and that nothing has rewritten, does")
    return replace(experiment.read(b"".join(parts), resolve), format="tca snapshot")
