"""The tour: scenes from the pattern files of Golly's library, or of a folder that the user names.

Most files make poor scenes, so each is run for a moment first. Two sorts are shown: ornaments, which are symmetric
figures of fine lines, and busy machines.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from tca.errors import TcaError
from tca.files.opener import open_document
from tca.files.user_resolver import UserResolver
from tca.formats.patterns import PATTERN_EXTENSIONS
from tca.settings.atomic import typed_path
from tca.settings.folders import golly_folders
from tca.sim.arrays import Array, Random
from tca.sim.discrete.discrete_rule import is_plane
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.world import PatternWorld
from tca.sim.names import titled
from tca.sim.recipe import FOLLOWING_LOOK, Recipe
from tca.sim.world import Size

MAX_FOLDER_ENTRIES = 20_000
"""The most entries of a folder that are listed, in case it is a whole disk."""
MAX_FILES_TRIED = 40
"""The most files that are opened in the search for one scene."""
MAX_FILE_BYTES = 30_000
"""A larger file holds a pattern too large for a terminal."""
MAX_CHOOSY_FILE_BYTES = 8000
"""The symmetric patterns of Golly's library are all smaller, and opening the others only takes memory."""

STEPS_BEFORE_JUDGING = 60
"""A pattern is judged as it is a few seconds on."""
MIN_SCREENS_SPANNED = 0.4
"""A pattern that spans less of the screen looks lost."""
MAX_SCREENS_SPANNED = 2.5
"""A pattern that spans more screens loses its detail when it is shrunk to fit."""
MIN_GROWTH_RATIO = 1.1
"""A pattern whose span has grown by more than this factor counts as a growing one."""
MIN_MIRRORED_SHARE = 0.7
"""The share of live cells that must match their images. A glider's image is half a period out of step, so not all."""

MIN_ORNAMENT_CELLS = 400
"""An ornament with no more live cells than this has too little detail."""
ORNAMENT_DENSITY = (0.085, 0.3)
"""An ornament fills a share of its box between these: more than a few ships do, and less than a blob."""
MIN_EDGES_PER_CELL = 0.7
"""Fine lines have about as many edges as cells. Both directions must have this many, or it is only stripes."""
MAX_ORNAMENT_TALLNESS = 1.2
"""An ornament whose height is a larger multiple of its width does not suit a wide screen."""

MIN_MACHINE_CELLS = 100
"""A machine with no more live cells than this has too little going on."""
MAX_MACHINE_DENSITY = 0.2
"""A pattern that fills more of its box is a solid block."""
BUSY_TEST_STEPS = 7
"""The steps over which a machine's activity is counted. Few oscillators have a period that divides this."""
MIN_CHANGES_PER_CELL = 0.2
"""The births and deaths over those steps, for each live cell, that make a machine busy."""


class Stop(NamedTuple):
    """A stop on the tour: a pattern file, and a recipe that shows it off."""

    path: Path
    recipe: Recipe


def find_pattern_files(folder: str) -> list[Path]:
    """List the pattern files under a folder or, if none is named, those of an installed Golly."""
    roots = [typed_path(folder)] if folder else [rules.with_name("Patterns") for rules in golly_folders()]
    paths: list[Path] = []
    for root in roots:
        paths += islice(root.rglob("*"), MAX_FOLDER_ENTRIES)
    return sorted(path for path in paths if path.suffix.casefold() in PATTERN_EXTENSIONS)


def find_stop(paths: Sequence[Path], screen: Size, resolver: UserResolver, rng: Random, is_choosy: bool) -> Stop | None:
    """Try some of these files at random, and return the first that makes a good scene.

    If `is_choosy`, the pattern must be symmetric and have two states. Most other machines look like clutter from so
    far away.
    """
    for index in rng.permutation(len(paths))[:MAX_FILES_TRIED]:
        path = paths[index]
        try:
            recipe = _open_pattern(path, resolver, is_choosy)
            scene = _choose_look(recipe, screen, is_choosy) if recipe else None
        except TcaError:  # A folder may hold anything, and the saver has nowhere to say so.
            continue
        if scene:
            return Stop(path, scene)
    return None


def _open_pattern(path: Path, resolver: UserResolver, is_choosy: bool) -> Recipe | None:
    """Open a file and name it as a scene, if it is a small pattern in two dimensions that can be run."""
    max_bytes = MAX_CHOOSY_FILE_BYTES if is_choosy else MAX_FILE_BYTES
    if not path.is_file() or path.stat().st_size > max_bytes:
        return None
    recipe = open_document(path, resolver).recipes[0]
    if not isinstance(recipe.origin, SavedPattern) or recipe.rule.fault or not is_plane(recipe.rule):
        return None
    if is_choosy and recipe.states > 2:  # Their tables can take tens of megabytes.
        return None
    return replace(recipe, name=titled(path.stem), caption=f"A pattern from the folder {titled(path.parent.name)}.")


def _choose_look(recipe: Recipe, screen: Size, is_choosy: bool) -> Recipe | None:
    """Give a pattern the look of an ornament or of a machine. Return None if it is neither, or is a poor fit."""
    world = cast(PatternWorld, recipe.create())  # `_open_pattern` lets only patterns through.
    is_bounded = any(world.grid.size)  # A side of 0 is endless.
    if is_bounded:
        return None
    first_span = _screens_spanned(world, screen)
    if first_span > MAX_SCREENS_SPANNED:
        return None
    world.step(STEPS_BEFORE_JUDGING)
    span = _screens_spanned(world, screen)
    if not MIN_SCREENS_SPANNED < span < MAX_SCREENS_SPANNED:
        return None
    live = world.window(world.bounds.in_dimensions(2)) > 0
    if _is_ornament(live):
        is_growing = span > MIN_GROWTH_RATIO * first_span
        look = {**FOLLOWING_LOOK, "colouring": "distance" if is_growing else "glow"}
        return recipe.with_look(pace=3, head_start=15, rule_colours=False, **look)
    if is_choosy and not _is_symmetric(live):
        return None
    if not _is_busy_machine(world):
        return None
    return recipe.with_look(pace=8, rule_colours=False, colouring="glow", follow=True, detail=2)


def _screens_spanned(world: PatternWorld, screen: Size) -> float:
    width, height = world.bounds.size
    return max(width / screen.width, height / screen.height)


def _is_symmetric(live: Array) -> bool:
    """Say whether some cells are nearly the same when mirrored left to right, or when given a half turn."""
    mirror_matches = (live & live[:, ::-1]).sum()
    half_turn_matches = (live & live[::-1, ::-1]).sum()
    return bool(max(mirror_matches, half_turn_matches) > MIN_MIRRORED_SHARE * live.sum())


def _is_ornament(live: Array) -> bool:
    height, width = live.shape
    population = int(live.sum())
    min_density, max_density = ORNAMENT_DENSITY
    fewest_edges = min(int(np.count_nonzero(np.diff(live, axis=axis))) for axis in (0, 1))
    return (
        population > MIN_ORNAMENT_CELLS
        and min_density < population / live.size < max_density
        and fewest_edges > MIN_EDGES_PER_CELL * population
        and height <= MAX_ORNAMENT_TALLNESS * width
        and _is_symmetric(live)
    )


def _is_busy_machine(world: PatternWorld) -> bool:
    """Say whether many of a pattern's cells are born and die, and it is no solid block. This advances the world."""
    box = world.bounds.in_dimensions(2)
    before = world.window(box) > 0
    world.step(BUSY_TEST_STEPS)
    after = world.window(box) > 0
    population = np.count_nonzero(before)
    is_airy = MIN_MACHINE_CELLS < population < MAX_MACHINE_DENSITY * before.size
    return bool(is_airy and np.count_nonzero(after != before) > MIN_CHANGES_PER_CELL * population)
