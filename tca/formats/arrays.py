"""numpy's .npy files. They name no rule, so cells of 0 and 1 get Life."""

import io
import math
from dataclasses import replace
from tokenize import TokenError

import numpy as np

from tca.errors import TcaError, printable
from tca.formats.document import Document
from tca.sim.array_start import checked_cells, started_from
from tca.sim.arrays import Array
from tca.sim.parameters import defaults
from tca.sim.recipe import Recipe
from tca.sim.resolver import NAMES_NO_RULE, Resolver
from tca.sim.stand_in import field_stand_in


def array_from(data: bytes) -> Array:
    """Unlike np.load, this never allocates more than the file holds."""
    file = io.BytesIO(data)
    format = np.lib.format
    read_header = format.read_array_header_1_0 if format.read_magic(file) == (1, 0) else format.read_array_header_2_0
    shape, is_fortran, dtype = read_header(file)
    if dtype.kind not in "bfiu":
        raise ValueError("an array holds something other than real numbers")
    return np.frombuffer(data, dtype, math.prod(shape), file.tell()).reshape(shape, order="F" if is_fortran else "C")


def read(data: bytes, resolver: Resolver) -> Document:
    try:
        cells = array_from(data)
        cells = checked_cells(cells if cells.size else np.zeros((1,) * cells.ndim))  # A pattern that died has no box.
    except (ValueError, OverflowError, SyntaxError, TypeError, TokenError) as error:
        raise TcaError(f"the array cannot be read: {printable(str(error))[:120]}") from None
    highest = max(abs(float(cells.min())), float(cells.max()))
    if cells.min() >= 0 and highest < 256 and not (cells.dtype.kind == "f" and (cells % 1).any()):
        recipe = Recipe.of(resolver.pattern_rule("", "", cells.ndim, has_states=highest > 1), edge="endless")
    else:
        rule = field_stand_in("unknown", min(cells.ndim, 2), NAMES_NO_RULE, len(cells) if cells.ndim == 3 else 1)
        recipe = replace(Recipe.of(rule), values={**defaults(rule.parameters), "max_intensity": highest})
    return Document("numpy array", (started_from(cells, recipe),), place=lambda other, _: started_from(cells, other))
