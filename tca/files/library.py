"""The built-in patterns: ordinary RLE files in tca/library, in a folder for each kind."""

import re
from functools import cache
from pathlib import Path

from tca import formats
from tca.sim.discrete.saved import SavedPattern

LIBRARY_FOLDER = Path(__file__).parent.with_name("library")
CLASSIC_KINDS = ("eaters", "spaceships", "guns", "reflectors", "puffers", "oscillators", "still-lifes", "seeds")
"""The kinds that are Life's classic parts, from which larger patterns are built."""


@cache
def library_paths() -> dict[str, Path]:
    """Return the path of each built-in pattern by its name, in alphabetical order."""
    paths = sorted(LIBRARY_FOLDER.glob("*/*.rle"), key=lambda path: path.stem)
    return {path.stem: path for path in paths}


def kind_of(name: str) -> str:
    """Return the name of the folder that a built-in pattern is in, such as "guns"."""
    return library_paths()[name].parent.name


@cache
def built_in_pattern(name: str) -> SavedPattern:
    """Read the built-in pattern of this name."""
    pattern = formats.load(library_paths()[name]).recipes[0].origin
    assert isinstance(pattern, SavedPattern)
    return pattern


def period_of(name: str) -> int | None:
    """Return the period that a built-in pattern gives in its last comment, or None if it is still or never repeats."""
    match = re.fullmatch(r"Period (\d+)\.", built_in_pattern(name).comments[-1])
    return int(match[1]) if match else None
