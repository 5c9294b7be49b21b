"""Makes the standard streams safe to use, even if they are closed or full."""

import io
import os
import sys
from typing import Any

from tca.errors import TcaError
from tca.terminal.charset import STAND_IN_HANDLER


class _StandardOutput(io.FileIO):
    """Standard output, on which a failure such as a full disk is an ordinary error with a message."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise TcaError(f"standard output: {error.strerror}") from error


def prepare_streams() -> None:
    """Replace the standard streams with ones that exist, and that can print any character."""
    # A closed stream gets a stand-in, or the next file to be opened would take its number. Writing to the one for
    # standard output fails, as it should.
    stdin = sys.stdin or os.fdopen(os.open(os.devnull, os.O_RDONLY))
    stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w", closefd=False)
    stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    for stream in (stdout, stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=STAND_IN_HANDLER)
    buffer = io.BufferedWriter(_StandardOutput(stdout.fileno(), "w", closefd=False))
    sys.stdin = stdin
    sys.stderr = stderr
    sys.stdout = io.TextIOWrapper(buffer, stdout.encoding, STAND_IN_HANDLER, line_buffering=stdout.isatty())
