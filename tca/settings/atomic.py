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

from tca.errors import TcaError, located, printable

FATAL_SIGNALS = (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
_drafts: set[Path] = set()


def refuse_existing(path: Path, option: str) -> None:
    if os.path.lexists(path):
        raise TcaError(f"{printable(str(path))} already exists; choose another name, or add {option} to replace it")


@contextmanager
def writing(path: Path, overwrite: bool = False) -> Iterator[BinaryIO]:
    """A file that takes its place at `path` only once the block has succeeded."""
    # Write through a symbolic link, as dotfile managers expect.
    target = path.resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}")
    _drafts.add(draft)
    try:
        with _tidy_when_killed(), located(printable(str(path))):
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
    """Those of every thread, before the program ends abruptly."""
    for draft in _drafts.copy():
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _tidy_when_killed() -> Iterator[None]:
    """A signal that would have ended the program still does."""

    def end(number: int, frame: object) -> None:
        remove_drafts()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    may_handle = threading.current_thread() is threading.main_thread()
    fatal = [number for number in FATAL_SIGNALS if may_handle and signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, end)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def unused_path(folder: Path, stem: str, suffix: str) -> Path:
    paths = (folder / f"{stem}-{number}{suffix}" for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))


def typed_path(text: str | Path) -> Path:
    """With ~ expanded. An unknown ~user stays as it is, where `Path.expanduser` would raise."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def is_folder(path: str | Path) -> bool:
    """False for a name that no file could have, such as a long apgcode, where `Path.is_dir` would raise."""
    return os.path.isdir(path)  # noqa: PTH112
