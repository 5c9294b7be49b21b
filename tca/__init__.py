"""A cellular-automata lab and retro screensaver for the terminal, and a library.

>>> import tca
>>> tca.open("gosper-gun").step(30).population
41
"""

import importlib
from typing import TYPE_CHECKING

from tca.errors import TcaError

if TYPE_CHECKING:
    from tca.api.functions import create, identify, open, pattern
    from tca.api.pattern import Pattern
    from tca.api.results import Census, Collision, HuntedRule
    from tca.api.searches import census, collide, hunt
    from tca.api.world import World
    from tca.objects.identify.identity import Identity

__all__ = ["Census", "Collision", "HuntedRule", "Identity", "Pattern", "TcaError", "World"]
__all__ += ["census", "collide", "create", "hunt", "identify", "open", "pattern"]
_MODULES = {"Identity": "objects.identity", "Pattern": "api.pattern", "World": "api.world"}
_MODULES |= dict.fromkeys(("Census", "Collision", "HuntedRule"), "api.results")
_MODULES |= dict.fromkeys(("census", "collide", "hunt"), "api.searches")


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the commands that only read a file start at once.
    if name not in __all__:
        raise AttributeError(f"module 'tca' has no attribute {name!r}")
    found = globals()[name] = getattr(importlib.import_module(f"tca.{_MODULES.get(name, 'api.functions')}"), name)
    return found


def __dir__() -> list[str]:
    return __all__
