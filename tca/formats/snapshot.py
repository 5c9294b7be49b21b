"""A PNG that tca saved carries its experiment in a private chunk."""

import zlib

from tca.formats import experiment
from tca.formats.document import Document
from tca.formats.patterns import Resolver
from tca.sim.errors import TcaError

CHUNK = b"tcAx"


def read(data: bytes, resolve: Resolver) -> Document:
    at = 8
    while at + 12 <= len(data):
        end = at + 8 + int.from_bytes(data[at : at + 4])
        if data[at + 4 : at + 8] == CHUNK:
            if zlib.crc32(data[at + 4 : end]).to_bytes(4) != data[end : end + 4]:
                raise TcaError("the recipe in this picture is damaged")
            document = experiment.read(data[at + 8 : end], resolve)
            return Document("tca snapshot", document.recipes, document.lab)
        at = end + 4
    raise TcaError("this picture carries no recipe; only one that tca saved, and that nothing has rewritten, does")
