"""File formats. Each module turns bytes into recipes; the content decides which one is asked."""

import sys
from pathlib import Path
from typing import Protocol

from tca.formats import capow, experiment
from tca.formats.document import LARGEST_FILE, Document
from tca.sim.errors import TcaError, located, printable


class Reader(Protocol):
    def recognises(self, data: bytes) -> bool: ...
    def read(self, data: bytes) -> Document: ...


READERS: tuple[Reader, ...] = (capow, experiment)


def read(data: bytes) -> Document:
    if not data:
        raise TcaError("the file is empty")
    for reader in READERS:
        if reader.recognises(data):
            return reader.read(data)
    raise TcaError("this is not a file that tca opens (Capow's versions 1 to 7, which are text, are not read)")


def load(path: str | Path) -> Document:
    """Read the file at `path`, or standard input for `-`."""
    is_stdin = str(path) == "-"
    with located("standard input" if is_stdin else printable(str(path))):
        with sys.stdin.buffer if is_stdin else Path(path).open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise TcaError(f"the file is past the limit of {LARGEST_FILE >> 20} MB")
        return read(data).named("" if is_stdin else Path(path).stem)
