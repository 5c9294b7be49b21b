"""Patterns from Golly's library, or from a folder of the user's, as scenes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import cast

import numpy as np

from tca.errors import TcaError
from tca.files.opener import open_document
from tca.files.user_resolver import UserResolver
from tca.formats.zips import PATTERNS
from tca.settings.atomic import typed_path
from tca.settings.folders import golly_folders
from tca.sim.arrays import Array, Random
from tca.sim.discrete.discrete_rule import is_plane
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.world import PatternWorld
from tca.sim.names import titled
from tca.sim.recipe import FOLLOWED, Recipe
from tca.sim.world import Size

LARGEST, MOST_FILES, TRIES = 30_000, 20_000, 40
"""Bytes in a file, files in a tour, and files that are tried for one scene."""
LARGEST_IF_CHOOSY = 8000
"""The symmetric patterns of Golly's library are all smaller, and opening the others only takes memory."""
OPENING, WIDEST = 60, 2.5
"""The steps after which a pattern is judged, and the most screens that it may span."""


def patterns_in(folder: str) -> list[Path]:
    """With no folder named, those of an installed Golly."""
    folders = [typed_path(folder)] if folder else [rules.with_name("Patterns") for rules in golly_folders()]
    paths = (path for each in folders for path in islice(each.rglob("*"), MOST_FILES))
    return sorted(path for path in paths if path.suffix.casefold() in PATTERNS)


def _is_busy(world: PatternWorld) -> bool:
    """Many of its cells are born and die, and it is no solid block."""
    box = world.bounds.in_dimensions(2)
    before = world.window(box) > 0
    world.step(7)
    live = np.count_nonzero(before)
    return bool(100 < live < 0.2 * before.size and np.count_nonzero((world.window(box) > 0) != before) > live / 5)


def _is_symmetric(live: Array) -> bool:
    """Left to right, or by a half turn. Nearly will do, since a glider's image is half a period out of step."""
    return bool(max((live & np.flip(live, axes)).sum() for axes in (1, (0, 1))) > 0.7 * live.sum())


def _is_ornament(live: Array) -> bool:
    """Whether it is a symmetric figure of many fine lines, not all one way, and suits a wide screen."""
    cells = live.sum()
    edges = [np.count_nonzero(np.diff(live, axis=axis)) for axis in (0, 1)]
    is_fine = cells > 400 and 0.085 < cells / live.size < 0.3 and min(edges) > 0.7 * cells
    return bool(is_fine and len(live) <= 1.2 * live.shape[1] and _is_symmetric(live))


def _shown(path: Path, screen: Size, resolver: UserResolver, is_choosy: bool) -> Recipe | None:
    """Only if it lies on the endless plane and, a few seconds on, fills a fair part of the screen."""

    def share(world: PatternWorld) -> float:
        return max(side / most for side, most in zip(world.bounds.size, screen, strict=True))

    if not path.is_file() or path.stat().st_size > (LARGEST_IF_CHOOSY if is_choosy else LARGEST):
        return None
    recipe = open_document(path, resolver).recipes[0]
    if not isinstance(recipe.origin, SavedPattern) or recipe.rule.fault or not is_plane(recipe.rule):
        return None
    if is_choosy and recipe.states > 2:  # Their tables can take tens of megabytes.
        return None
    world = cast(PatternWorld, recipe.create())
    if any(world.grid.size) or share(world) > WIDEST:
        return None
    before = share(world)
    world.step(OPENING)
    if not 0.4 < share(world) < WIDEST:
        return None
    named = replace(recipe, name=titled(path.stem), caption=f"A pattern from the folder {titled(path.parent.name)}.")
    live = world.window(world.bounds.in_dimensions(2)) > 0
    if _is_ornament(live):
        look = {**FOLLOWED, "colouring": "distance" if share(world) > 1.1 * before else "glow"}
        return named.with_look(pace=3, head_start=15, rule_colours=False, **look)
    if (is_choosy and not _is_symmetric(live)) or not _is_busy(world):
        return None
    return named.with_look(pace=8, rule_colours=False, colouring="glow", follow=True, detail=2)


def next_stop(
    paths: Sequence[Path], screen: Size, resolver: UserResolver, rng: Random, is_choosy: bool
) -> tuple[Path, Recipe] | None:
    """With `is_choosy` it is symmetric, and has two states. Most other machines look like clutter from so far away."""
    for index in rng.permutation(len(paths))[:TRIES]:
        try:
            if recipe := _shown(paths[index], screen, resolver, is_choosy):
                return paths[index], recipe
        except TcaError:  # A folder may hold anything, and the saver has nowhere to say so.
            continue
    return None
