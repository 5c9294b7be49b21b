"""The built-in patterns: ordinary RLE files, in a folder for each kind."""

import re
from functools import cache
from pathlib import Path

from tca import formats
from tca.sim.discrete.saved import SavedPattern

FOLDER = Path(__file__).parent.with_name("library")
PARTS = ("eaters", "spaceships", "guns", "reflectors", "puffers", "oscillators", "still-lifes", "seeds")
"""The kinds that are Life's classic parts, from which larger patterns are built."""


@cache
def library() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("*/*.rle"), key=lambda path: path.stem)}


def kind_of(name: str) -> str:
    return library()[name].parent.name


@cache
def built_in(name: str) -> SavedPattern:
    pattern = formats.load(library()[name]).recipes[0].origin
    assert isinstance(pattern, SavedPattern)
    return pattern


def period_of(name: str) -> int | None:
    """A pattern that repeats, and is not still, says so in its last comment."""
    found = re.fullmatch(r"Period (\d+)\.", built_in(name).comments[-1])
    return int(found[1]) if found else None
