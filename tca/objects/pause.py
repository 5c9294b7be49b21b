"""How slow work lets its caller stop it."""

from collections.abc import Callable
from typing import TypeAlias

Pause: TypeAlias = Callable[[], object]
"""Slow work calls one of these often. It may raise, to stop the work."""


class GivenUpError(Exception):
    """The time is up."""


def carry_on() -> None:
    """The pause for work that nobody stops."""
