"""A cellular-automata lab and retro screensaver for the terminal, and a library.

>>> import tca
>>> tca.open("gosper-gun").step(30).population
41
"""

import importlib
from typing import TYPE_CHECKING

from tca.errors import TcaError

if TYPE_CHECKING:
    from tca.api.functions import create, identify, open
    from tca.api.world import World
    from tca.objects.identity import Identity

__all__ = ["Identity", "TcaError", "World", "create", "identify", "open"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the commands that only read a file start at once.
    if name in __all__:
        module = {"Identity": "objects.identity", "World": "api.world"}.get(name, "api.functions")
        return getattr(importlib.import_module(f"tca.{module}"), name)
    raise AttributeError(f"module 'tca' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
