"""Checks what callers pass to the library."""

import os
from pathlib import Path

import numpy as np

from tca.errors import TcaError, errors_located_at, excerpt
from tca.files.options import OpenOptions
from tca.sim.arrays import SEEDS
from tca.sim.parameters import Integer, Settings
from tca.sim.rule import Rule
from tca.sim.world import Size

SEED = Integer(0, 0, SEEDS**2)
WORLD_SIDE = Integer(1, 1, 10**18)


def checked_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise TcaError(f"{excerpt(path)} is not the path of a file")
    return Path(os.path.expanduser(path))  # noqa: PTH111


def checked_integer(name: str, parameter: Integer, value: object) -> int:
    """Check the argument called `name` against a parameter's range. A whole float, such as 1e6, is accepted."""
    with errors_located_at(name):
        if isinstance(value, float | np.floating) and value % 1 == 0:
            value = int(value)
        return parameter.parse(value)


def _checked_size(size: object) -> Size | int | None:
    """Check a `size` argument, which is (width, height), only a width, or None."""
    if size is None:
        return None
    sides = [checked_integer("size", WORLD_SIDE, side) for side in np.array(size, object).ravel()]
    if len(sides) == 2:
        return Size(*sides)
    if len(sides) == 1:
        return sides[0]
    raise TcaError(f"size is (width, height) or a width, not {excerpt(size)}")


def checked_options(
    rule: object, size: object, seed: object, settings: Settings, pane: int | None = None
) -> OpenOptions:
    """Check the arguments that `tca.open` and `tca.create` share, and gather them as the commands' options are."""
    if isinstance(rule, os.PathLike):
        rule = os.fspath(rule)
    if not isinstance(rule, str | Rule | None):
        raise TcaError(f"a rule is a name, a rule string or a function under @rule, not {excerpt(rule)}")
    chosen_size = _checked_size(size)
    chosen_seed = None if seed is None else checked_integer("seed", SEED, seed)
    return OpenOptions(rule, None, settings, chosen_seed, chosen_size, pane, prefix="")
