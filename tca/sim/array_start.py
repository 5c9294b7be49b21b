"""Starts a world from an array, or from the shades of a picture.

A continuous world or a row takes the array as a `SavedGrid`. A rule that runs patterns takes it as a `SavedPattern`.
Either becomes the recipe's `origin`: the given cells with which its world begins. The `origin` of a `Region`, such as
the pattern's canvas, is something else: the coordinates of its first corner.
"""

from dataclasses import replace

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.continuous.rule import FieldRule, channels_of
from tca.sim.discrete.discrete_rule import DiscreteRule, runs_patterns
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.saved import SavedPattern
from tca.sim.discrete.world import grid_of
from tca.sim.geometry.grid import PLANE, TORUS, Grid
from tca.sim.geometry.region import AXES, Region
from tca.sim.names import counted
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe
from tca.sim.saved import SavedGrid
from tca.sim.world import Size

MAX_VALUE = 1e18
"""The limit on a continuous variable that its rule does not clamp. Its square still fits a 32-bit float."""


def checked_cells(cells: object) -> Array:
    """Convert what a user gave as cells to an array, or say why it will not do."""
    try:
        array = np.asarray(cells)
    except ValueError:
        raise TcaError("the rows of the cells are not all of one length") from None
    is_real = array.dtype.kind in "biuf"  # Booleans, signed and unsigned integers, and floats.
    if not is_real or not array.size or not 1 <= array.ndim <= len(AXES):
        raise TcaError("the cells must be an array of real numbers, with one to six axes and at least one cell")
    if not np.isfinite(array).all():
        raise TcaError("the cells must be finite, and some are NaN or infinite")
    return array


def cells_from_shades(shades: Array, recipe: Recipe) -> Array:
    """Turn shades from 0 to 1 into cells. A discrete cell is alive from 0.5, and a continuous one is scaled."""
    if recipe.rule.makes(Discrete):
        return shades >= 0.5
    return shades * np.float32(recipe.values["max_intensity"])


def started_from(cells: Array, recipe: Recipe) -> Recipe:
    """Return the recipe with these cells as its origin, and their size as its own.

    The last axis of `cells` is x. For a continuous rule, an extra axis in front of the others gives each channel.
    """
    rule = recipe.rule
    _check_shape(cells, recipe)
    shape = cells.shape[-rule.ndim :]
    is_discrete = rule.makes(Discrete)
    if is_discrete:
        _check_states(cells, recipe.states, recipe.title)
    else:
        is_clamped = isinstance(rule, FieldRule) and rule.is_clamped
        _check_values(cells.reshape(-1, *shape), recipe.values["max_intensity"] if is_clamped else None)

    width = shape[-1]
    height = shape[-2] if rule.ndim > 1 else recipe.size.height
    recipe = replace(recipe, size=Size(width, height))
    if runs_patterns(rule):
        return _started_from_pattern(cells.reshape(shape), recipe, rule)
    rows = height if rule.ndim > 1 else 1
    channels = cells.astype(np.uint8 if is_discrete else np.float32).reshape(-1, rows, width)
    return replace(recipe, origin=SavedGrid(rule.ndim, present=channels, previous=channels))


def _started_from_pattern(cells: Array, recipe: Recipe, rule: DiscreteRule) -> Recipe:
    canvas = Region.centred(cells.shape[::-1])
    edge = recipe.values["edge"]
    if rule.ndim > 2 and edge != "endless" and not rule.grid:
        # A recipe's size has only two sides, so the rule is put on a grid, which can have more.
        recipe = replace(recipe, rule=rule.with_grid(Grid(TORUS if edge == "wrap" else PLANE, canvas.size)))
    saved = SavedPattern(Pattern.of(cells, canvas.origin), canvas=canvas)
    return with_blocks_aligned(replace(recipe, origin=saved))


def with_blocks_aligned(recipe: Recipe) -> Recipe:
    """Under a rule of blocks or triangles, move an array so that its first cell begins a block, whatever its size.

    Such a rule runs a pattern differently if it is moved by one cell. An array is centred, so without this its size
    would decide how it lies on the blocks. Any other recipe is returned as it is.
    """
    rule = recipe.rule
    saved = recipe.origin
    if not isinstance(rule, CellRule) or rule.is_uniform:
        return recipe
    if not isinstance(saved, SavedPattern) or not saved.canvas or saved.generation:
        return recipe
    first_block_corner = Region.centred(grid_of(rule, recipe).size).origin
    shift = tuple(
        -((start - block_start) % rule.stride)
        for start, block_start in zip(saved.canvas.origin, first_block_corner, strict=False)
    )
    if not any(shift):
        return recipe
    return replace(recipe, origin=replace(saved, cells=saved.cells.moved(shift), canvas=saved.canvas.moved(shift)))


def _check_shape(cells: Array, recipe: Recipe) -> None:
    ndim = recipe.rule.ndim
    channels = len(channels_of(recipe.rule))
    has_axis_of_channels = cells.ndim == ndim + 1 and len(cells) <= max(1, channels)
    if cells.ndim != ndim and not has_axis_of_channels:
        kind = f"{ndim}D with {counted(channels, 'variable')}" if channels else f"{ndim}D"
        raise TcaError(f"{recipe.title} is {kind}, and these cells have the shape {cells.shape}")


def _check_states(cells: Array, states: int, name: str) -> None:
    needs = f"{name} needs whole numbers from 0 to {states - 1}"
    if cells.min() < 0 or cells.max() >= states:
        raise TcaError(f"{needs}, and these cells run from {float(cells.min()):g} to {float(cells.max()):g}")
    if cells.dtype.kind == "f" and (cells % 1).any():
        first_fraction = cells[cells % 1 != 0][0]
        raise TcaError(f"{needs}, and one of these cells is {float(first_fraction):g}")


def _check_values(channels: Array, max_intensity: float | None) -> None:
    """Check the size of continuous values. `max_intensity` limits the first channel, if the rule clamps that."""
    magnitudes = [max(-float(channel.min()), float(channel.max())) for channel in channels]
    if max_intensity is not None and magnitudes[0] > max_intensity:
        raise TcaError(
            f"the cells reach {magnitudes[0]:g}, past the max_intensity of {max_intensity:g}; scale them, or set that"
        )
    if max(magnitudes) > MAX_VALUE:
        raise TcaError(f"a variable reaches {max(magnitudes):g}, past the limit of 1e18")
