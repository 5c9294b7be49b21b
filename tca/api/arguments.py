"""Checks what callers pass to the library."""

import os
from pathlib import Path

import numpy as np

from tca.errors import TcaError, excerpt, located
from tca.files.options import OpenOptions
from tca.sim.arrays import SEEDS
from tca.sim.parameters import Integer, Settings
from tca.sim.rule import Rule
from tca.sim.world import Size

SEED = Integer(0, 0, SEEDS**2)


def checked_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise TcaError(f"{excerpt(path)} is not the path of a file")
    return Path(os.path.expanduser(path))  # noqa: PTH111


def checked_integer(name: str, parameter: Integer, value: object) -> int:
    with located(name):
        return parameter.parse(int(value) if isinstance(value, float | np.floating) and value % 1 == 0 else value)


def checked_options(
    rule: object, size: object, seed: object, settings: Settings, pane: int | None = None
) -> OpenOptions:
    rule = os.fspath(rule) if isinstance(rule, os.PathLike) else rule
    if not isinstance(rule, str | Rule | None):
        raise TcaError(f"a rule is a name, a rule string or a function under @rule, not {excerpt(rule)}")
    sides = (
        []
        if size is None
        else [checked_integer("size", Integer(1, 1, 10**18), side) for side in np.array(size, object).ravel()]
    )
    if size is not None and len(sides) not in (1, 2):
        raise TcaError(f"size is (width, height) or a width, not {excerpt(size)}")
    chosen_size = Size(*sides) if len(sides) == 2 else sides[0] if sides else None
    chosen_seed = None if seed is None else checked_integer("seed", SEED, seed)
    return OpenOptions(rule, None, settings, chosen_seed, chosen_size, pane, prefix="")
