"""Tries files out in the lab's own panes, and takes that back afterwards."""

import gzip
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tca.errors import TcaError
from tca.experiment.pane import Pane
from tca.files.discovery import RULES, Found
from tca.files.options import OpenOptions
from tca.screens.context import Context
from tca.screens.dialogs.file.loader import Loaded, load
from tca.screens.thumbnails import Thumbnails, blank_pane
from tca.settings.log import explained
from tca.sim.discrete.saved import SavedPattern
from tca.sim.world import Size

PREVIEW_BYTES = 8 * 2**20
"""A larger file is opened only when it is chosen."""
LOADERS = 2
"""So that one slow file does not hold up the next."""


class Preview(NamedTuple):
    pane: Pane
    loaded: Loaded | None = None
    remark: str = ""
    """Why there is nothing to see."""
    is_wrong: bool = False


def _unpacked_size(path: Path) -> int:
    """A gzip file is unpacked only as far as is needed to tell that it is too large."""
    if size := path.stat().st_size:  # An empty one may be a pipe, which can be read only once.
        with suppress(gzip.BadGzipFile, EOFError, zlib.error), gzip.open(path) as file:
            return max(size, len(file.read(PREVIEW_BYTES + 1)))
    return size


def _bytes_in(found: Found) -> int:
    with suppress(OSError):  # Opening it will say what is wrong.
        return found.unpacked_bytes if found.entry else _unpacked_size(Path(found.path))
    return 0


def _preview(found: Found, open_options: OpenOptions, size: Size) -> Preview:
    if found.is_folder:
        return Preview(blank_pane(f"{found.name}/"), remark="Enter opens this folder.")
    if found.ends_in(RULES):
        return Preview(blank_pane(found.name), remark="A rule. It is loaded only when you choose it.")
    try:
        if _bytes_in(found) > PREVIEW_BYTES:
            return Preview(blank_pane(found.name), remark="Too large to preview. Enter opens it.")
        loaded = load(found, open_options, size)
        if loaded.misfit:
            raise TcaError(f"{loaded.misfit}. Enter offers to cut it.")
    except Exception as error:
        return Preview(blank_pane(f"{found.name} (cannot be opened)"), remark=explained(error), is_wrong=True)
    pane = Pane.following(loaded.document.histories[loaded.document.focus])
    follows = isinstance(pane.recipe.origin, SavedPattern) and not pane.look.get("zoom")
    return Preview(replace(pane, look={**pane.look, "follow": True}) if follows else pane, loaded)


class Previews:
    def __init__(self, lab: Context, on_loaded: Callable[[], None]) -> None:
        self._lab = lab
        self._on_loaded = on_loaded
        self.ready: dict[Found, Preview] = {}
        self._wanted: Sequence[Found] = ()
        self._loading: set[Found] = set()
        self._thumbnails = Thumbnails(lab.experiment)
        self._shown: object = None

    def want(self, wanted: Sequence[Found]) -> None:
        """Load these, and forget all others."""
        self._wanted, lab = wanted, self._lab
        self.ready = {found: preview for found, preview in self.ready.items() if found in wanted}
        for found in wanted:
            if found not in self.ready and found not in self._loading and len(self._loading) < LOADERS:
                self._loading.add(found)
                work = partial(_preview, found, lab.browser_state.open_options, lab.board.world_size)
                lab.in_background(work, partial(self._take, found))

    def _take(self, found: Found, preview: Preview) -> None:
        self._loading.remove(found)
        self.ready[found] = preview
        self.want(self._wanted)
        if found in self._wanted:
            self._on_loaded()

    def show(self, files: Sequence[Found], count: int, focus: int) -> None:
        """In so many panes. With no files, the lab's own panes come back."""
        if self._shown == (shown := (files, [found in self.ready for found in files], count, focus)):
            return
        self.take_back()
        self._shown = shown
        if files:
            panes = [
                self.ready[found].pane if found in self.ready else blank_pane(f"{found.name} …") for found in files
            ]
            self._thumbnails.show(panes, count, focus)
            self._lab.experiment.paused = not any(found in self.ready and self.ready[found].loaded for found in files)

    def take_back(self) -> None:
        self._thumbnails.take_back()
        self._shown = None
