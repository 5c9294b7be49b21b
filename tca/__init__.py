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

__all__ = [
    "Census",
    "Collision",
    "HuntedRule",
    "Identity",
    "Pattern",
    "TcaError",
    "World",
    "census",
    "collide",
    "create",
    "hunt",
    "identify",
    "open",
    "pattern",
]

_DEFINING_MODULES = {
    "Census": "tca.api.results",
    "Collision": "tca.api.results",
    "HuntedRule": "tca.api.results",
    "Identity": "tca.objects.identify.identity",
    "Pattern": "tca.api.pattern",
    "World": "tca.api.world",
    "census": "tca.api.searches",
    "collide": "tca.api.searches",
    "create": "tca.api.functions",
    "hunt": "tca.api.searches",
    "identify": "tca.api.functions",
    "open": "tca.api.functions",
    "pattern": "tca.api.functions",
}


def __getattr__(name: str) -> object:
    """Import a public name on its first use, so that the commands that only read a file start at once."""
    if name not in _DEFINING_MODULES:
        raise AttributeError(f"module 'tca' has no attribute {name!r}")
    value = getattr(importlib.import_module(_DEFINING_MODULES[name]), name)
    globals()[name] = value  # Later uses find it without calling this.
    return value


def __dir__() -> list[str]:
    return __all__
