"""An array, or the shades of a picture, as the first cells of a world."""

from dataclasses import replace

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.continuous.rule import FieldRule, channels_of
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.world import grid_of
from tca.sim.geometry.grid import Grid
from tca.sim.geometry.region import Region
from tca.sim.names import counted
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe
from tca.sim.saved import SavedGrid
from tca.sim.world import Size


def checked_cells(cells: object) -> Array:
    try:
        array = np.asarray(cells)
    except ValueError:
        raise TcaError("the rows of the cells are not all of one length") from None
    if array.dtype.kind not in "biuf" or not array.size or not 1 <= array.ndim <= 6:
        raise TcaError("the cells must be an array of real numbers, with one to six axes and at least one cell")
    if not np.isfinite(array).all():
        raise TcaError("the cells must be finite, and some are NaN or infinite")
    return array


def cells_from_shades(shades: Array, recipe: Recipe) -> Array:
    """Shades run from 0 to 1. A discrete cell is alive from a half, and a field runs up to its maximum."""
    return shades >= 0.5 if recipe.rule.makes(Discrete) else shades * np.float32(recipe.values["max_intensity"])


def started_from(cells: Array, recipe: Recipe) -> Recipe:
    """`cells` has x as its last axis. For a field, an axis in front of the others gives each channel."""
    rule = recipe.rule
    channels = len(channels_of(rule))
    if not (cells.ndim == rule.ndim or (cells.ndim == rule.ndim + 1 and len(cells) <= max(1, channels))):
        has = f"{rule.ndim}D with {counted(channels, 'variable')}" if channels else f"{rule.ndim}D"
        raise TcaError(f"{recipe.title} is {has}, and these cells have the shape {cells.shape}")
    if rule.makes(Discrete):
        _check_states(cells, recipe.states, recipe.title)
    else:
        limit = recipe.values["max_intensity"] if isinstance(rule, FieldRule) and rule.is_clamped else 1e18
        _check_values(cells.reshape(-1, *cells.shape[-rule.ndim :]), limit)
    shape = cells.shape[-rule.ndim :]
    size = Size(shape[-1], shape[-2] if rule.ndim > 1 else recipe.size.height)
    if runs_patterns(rule):
        canvas = Region.centred(shape[::-1])
        edge = recipe.values["edge"]
        if rule.ndim > 2 and edge != "endless" and not rule.grid:  # A size has two sides.
            recipe = replace(recipe, rule=rule.on(Grid("T" if edge == "wrap" else "P", canvas.size)))
        origin = SavedPattern(Pattern.of(cells.reshape(shape), canvas.origin), canvas=canvas)
        return with_blocks_aligned(replace(recipe, size=size, origin=origin))
    levels = cells.astype(np.uint8 if rule.makes(Discrete) else np.float32).reshape(-1, *(1, *shape)[-2:])
    return replace(recipe, size=size, origin=SavedGrid(rule.ndim, levels, levels))


def with_blocks_aligned(recipe: Recipe) -> Recipe:
    """Under a rule of blocks or triangles, move an array so that its first cell begins a block, whatever its size."""
    rule, saved = recipe.rule, recipe.origin
    if not (isinstance(rule, CellRule) and isinstance(saved, SavedPattern) and saved.canvas) or saved.generation:
        return recipe
    if rule.is_uniform:
        return recipe
    first_block = Region.centred(grid_of(rule, recipe).size).origin
    shift = tuple(-((own - first) % rule.stride) for own, first in zip(saved.canvas.origin, first_block, strict=False))
    if not any(shift):
        return recipe
    return replace(recipe, origin=replace(saved, cells=saved.cells.moved(shift), canvas=saved.canvas.moved(shift)))


def _check_states(cells: Array, states: int, name: str) -> None:
    if cells.min() < 0 or cells.max() >= states or (cells.dtype.kind == "f" and (cells % 1).any()):
        found = f"{float(cells.min()):g} to {float(cells.max()):g}"
        raise TcaError(f"{name} needs whole numbers from 0 to {states - 1}, and these cells run from {found}")


def _check_values(channels: Array, limit: float) -> None:
    first, *others = (max(-float(channel.min()), float(channel.max())) for channel in channels)
    if first > limit:
        raise TcaError(f"the cells reach {first:g}, past the max_intensity of {limit:g}; scale them, or set that")
    if max(others, default=0) > 1e18:
        raise TcaError(f"a variable reaches {max(others):g}, past the limit of 1e18")
