"""The error that users see."""

from collections.abc import Iterator
from contextlib import contextmanager


class TcaError(Exception):
    """Bad input. The message names the place and the cause, and is shown without a traceback."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` before the message of any error from the block, the system's own included."""
    try:
        yield
    except TcaError as error:
        error.args = (f"{place}: {error}",)
        raise
    except OSError as error:
        raise TcaError(f"{place}: {error.strerror or error}") from error


def printable(text: str) -> str:
    """Spell out control characters, so that outside text cannot drive the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def excerpt(text: object, limit: int = 60) -> str:
    """Outside text, quoted and cut to fit a message."""
    text = str(text)
    return f"'{printable(text[:limit])}{'…' * (len(text) > limit)}'"
