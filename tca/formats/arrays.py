r"""Reads numpy's .npy files, which hold a short header and then the raw values:

    \x93NUMPY ... {'descr': '|u1', 'fortran_order': False, 'shape': (3, 3), }

An array names no rule. A plane of 0s and 1s gets Life. Other cells get a *stand-in*, which is a rule that shows them
but cannot run, until the user names a rule.
"""

import io
import math
from dataclasses import replace
from tokenize import TokenError

import numpy as np
from numpy.lib import format as npy

from tca.errors import TcaError
from tca.formats.document import Document, cause_of
from tca.sim.array_start import checked_cells, started_from
from tca.sim.arrays import Array
from tca.sim.parameters import defaults
from tca.sim.recipe import Recipe
from tca.sim.resolver import NAMES_NO_RULE, Resolver
from tca.sim.stand_in import field_stand_in

REAL_KINDS = "bfiu"
"""numpy's codes for booleans, floats, and signed and unsigned integers."""
MAX_STATE = 255


def parse_npy(data: bytes) -> Array:
    """Return the array in a .npy file. Unlike `np.load`, this never allocates more than the file holds."""
    file = io.BytesIO(data)
    version = npy.read_magic(file)
    read_header = npy.read_array_header_1_0 if version == (1, 0) else npy.read_array_header_2_0
    shape, is_fortran_order, dtype = read_header(file)
    if dtype.kind not in REAL_KINDS:
        raise ValueError("an array holds something other than real numbers")
    values = np.frombuffer(data, dtype, count=math.prod(shape), offset=file.tell())
    return values.reshape(shape, order="F" if is_fortran_order else "C")


def read(data: bytes, resolver: Resolver) -> Document:
    try:
        cells = parse_npy(data)
        if not cells.size:  # A pattern that died out has no bounding box, and was saved as an empty array.
            cells = np.zeros((1,) * cells.ndim)
        cells = checked_cells(cells)
    except (ValueError, OverflowError, SyntaxError, TypeError, TokenError) as error:
        raise TcaError(f"the array cannot be read: {cause_of(error)}") from None
    recipe = started_from(cells, _default_recipe(cells, resolver))
    return Document("numpy array", (recipe,), place_cells=lambda other_recipe, _size: started_from(cells, other_recipe))


def _default_recipe(cells: Array, resolver: Resolver) -> Recipe:
    """Choose a discrete recipe if every value could be a state, and otherwise a continuous one."""
    magnitude = max(abs(float(cells.min())), float(cells.max()))
    if cells.min() >= 0 and magnitude <= MAX_STATE and not _has_fractions(cells):
        return Recipe.of(resolver.pattern_rule("", "", cells.ndim, has_states=magnitude > 1), edge="endless")
    channels = len(cells) if cells.ndim == 3 else 1
    rule = field_stand_in("unknown", min(cells.ndim, 2), NAMES_NO_RULE, channels)
    return replace(Recipe.of(rule), values={**defaults(rule.parameters), "max_intensity": magnitude})


def _has_fractions(cells: Array) -> bool:
    return cells.dtype.kind == "f" and bool((cells % 1).any())
