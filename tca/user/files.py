"""Writes files so that a crash or a full disk never leaves half of one."""

import itertools
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tca.errors import TcaError, located, printable


def refuse_existing(path: Path, option: str) -> None:
    if os.path.lexists(path):
        raise TcaError(f"{printable(str(path))} already exists; choose another name, or add {option} to replace it")


@contextmanager
def writing(path: Path, overwrite: bool = False) -> Iterator[BinaryIO]:
    """A file that takes its place at `path` only once the block has succeeded."""
    # Write through a symbolic link, as dotfile managers expect.
    target = path.resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}")
    try:
        with located(printable(str(path))):
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if not overwrite:
                target.touch(exist_ok=False)  # Claims the name, or fails if another program just did.
            elif target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    paths = (folder / f"{stem}-{number}{suffix}" for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))


def typed_path(text: str | Path) -> Path:
    """With ~ expanded. An unknown ~user stays as it is, where `Path.expanduser` would raise."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def is_folder(path: str | Path) -> bool:
    """False for a name that no file could have, such as a long apgcode, where `Path.is_dir` would raise."""
    return os.path.isdir(path)  # noqa: PTH112
