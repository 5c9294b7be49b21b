"""The callback by which slow work lets its caller stop it."""

from collections.abc import Callable
from typing import TypeAlias

Pause: TypeAlias = Callable[[], object]
"""A callback that slow work calls often. It may raise, to stop the work."""


class GivenUpError(Exception):
    """The error that stops a search which has run out of time, or whose pattern has grown too large."""


def never_stop() -> None:
    """Do nothing. This is the `Pause` for work that nobody stops."""
