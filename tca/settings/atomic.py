"""Writes files so that a crash or a full disk never leaves half of one."""

import itertools
import os
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tca.errors import TcaError, errors_located_at, printable

FATAL_SIGNALS = (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
_drafts: set[Path] = set()
"""The temporary files that are being written now, by any thread."""


def refuse_existing(path: Path, option: str) -> None:
    """Raise an error if there is a file at the path. `option` is how the user can ask to replace it."""
    if os.path.lexists(path):
        raise TcaError(f"{printable(str(path))} already exists; choose another name, or add {option} to replace it")


@contextmanager
def write_atomically(path: Path, overwrite: bool = False) -> Iterator[BinaryIO]:
    """Open a hidden draft to write to, and move it to `path` only once the block has succeeded.

    Without `overwrite`, it is an error if the file exists by then. An `OSError` is raised as a `TcaError`.
    """
    # Write through a symbolic link, as dotfile managers expect.
    target = path.resolve()
    # The name is cut so that, with what is added, it stays within the file system's limit.
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}")
    _drafts.add(draft)
    try:
        with _removing_drafts_if_killed(), errors_located_at(printable(str(path))):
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
        _drafts.discard(draft)


def remove_drafts() -> None:
    """Delete the drafts of every thread. Call this before the program ends abruptly."""
    for draft in _drafts.copy():
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _removing_drafts_if_killed() -> Iterator[None]:
    """Catch the signals that would end the program during the block, so that the drafts are deleted first."""

    def end(number: int, frame: object) -> None:
        remove_drafts()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    fatal = []
    if threading.current_thread() is threading.main_thread():  # Python lets no other thread set a handler.
        fatal = [number for number in FATAL_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, end)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    """Return the first of stem-1, stem-2 and so on that no file in the folder has."""
    paths = (folder / f"{stem}-{number}{suffix}" for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))


def typed_path(text: str | Path) -> Path:
    """Expand the ~ in a path. An unknown ~user stays as it is, where `Path.expanduser` would raise."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def is_folder(path: str | Path) -> bool:
    """Tell whether a path is a folder. `Path.is_dir` would raise for an impossible name, such as a long apgcode."""
    return os.path.isdir(path)  # noqa: PTH112
