"""Loads files in the background, and runs them in panes that are borrowed from the lab."""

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
from tca.files.discovery import RULE_FILE_ENDINGS, Openable
from tca.files.options import OpenOptions
from tca.screens.context import Context
from tca.screens.dialogs.file.loader import LoadedDocument, load_file
from tca.screens.thumbnails import BorrowedPanes, blank_pane
from tca.settings.log import explain_error
from tca.sim.discrete.saved import SavedPattern
from tca.sim.world import Size

MAX_PREVIEW_BYTES = 8 * 2**20
"""A file that is larger than this, once unpacked, is loaded only when the user opens it."""
MAX_LOADS_AT_ONCE = 2
"""More than one file is loaded at a time, so that a slow file does not hold up the next."""


class Preview(NamedTuple):
    """The pane that stands for a file in the browser. The pane is blank if the file was not loaded."""

    pane: Pane
    loaded: LoadedDocument | None = None
    remark: str = ""
    """Why the file was not loaded."""
    is_error: bool = False


class Previews:
    """The previews of the files that the browser is showing."""

    def __init__(self, lab: Context, on_loaded: Callable[[], None]) -> None:
        self._lab = lab
        self._on_loaded = on_loaded
        self.ready: dict[Openable, Preview] = {}
        """The previews that have been made, including the blank ones of files that could not be loaded."""
        self._wanted: Sequence[Openable] = ()
        self._loading: set[Openable] = set()
        self._thumbnails = BorrowedPanes(lab.experiment)
        self._last_shown: object = None
        """A summary of the last call of `show`, so that a call that changes nothing does not disturb the panes."""

    def request(self, files: Sequence[Openable]) -> None:
        """Start loading the previews of these files, and forget all others."""
        lab = self._lab
        self._wanted = files
        self.ready = {file: preview for file, preview in self.ready.items() if file in files}
        for file in files:
            is_new = file not in self.ready and file not in self._loading
            if is_new and len(self._loading) < MAX_LOADS_AT_ONCE:
                self._loading.add(file)
                load = partial(_load_preview, file, lab.browser_state.open_options, lab.board.world_size)
                lab.in_background(load, partial(self._finish_loading, file))

    def _finish_loading(self, file: Openable, preview: Preview) -> None:
        self._loading.remove(file)
        self.ready[file] = preview
        self.request(self._wanted)  # Starts on the next file that is waiting.
        if file in self._wanted:
            self._on_loaded()

    def show(self, files: Sequence[Openable], pane_count: int, focus: int) -> None:
        """Show the previews of these files in the lab's panes. If there are no files, give the panes back."""
        are_ready = [file in self.ready for file in files]
        shown = (files, are_ready, pane_count, focus)
        if shown == self._last_shown:
            return
        self.give_panes_back()
        self._last_shown = shown
        if not files:
            return
        previews = [self.ready.get(file) or Preview(blank_pane(f"{file.name} …")) for file in files]
        self._thumbnails.show([preview.pane for preview in previews], pane_count, focus)
        self._lab.experiment.paused = not any(preview.loaded for preview in previews)

    def give_panes_back(self) -> None:
        """Put the lab's own panes back as they were."""
        self._thumbnails.take_back()
        self._last_shown = None


def _load_preview(file: Openable, open_options: OpenOptions, world_size: Size) -> Preview:
    """Load a file into a pane, or say why not. This runs on another thread."""
    if file.is_folder:
        return Preview(blank_pane(f"{file.name}/"), remark="Enter opens this folder.")
    if file.ends_in(RULE_FILE_ENDINGS):
        return Preview(blank_pane(file.name), remark="A rule. It is loaded only when you choose it.")
    try:
        if _unpacked_bytes(file) > MAX_PREVIEW_BYTES:
            return Preview(blank_pane(file.name), remark="Too large to preview. Enter opens it.")
        loaded = load_file(file, open_options, world_size)
        if loaded.fit_error:
            raise TcaError(f"{loaded.fit_error}. Enter offers to cut it.")
    except Exception as error:
        return Preview(blank_pane(f"{file.name} (cannot be opened)"), remark=explain_error(error), is_error=True)
    pane = Pane.following(loaded.document.histories[loaded.document.focus])
    if isinstance(pane.recipe.origin, SavedPattern) and not pane.look.get("zoom"):
        pane = replace(pane, look={**pane.look, "follow": True})  # The camera keeps the pattern in view.
    return Preview(pane, loaded)


def _unpacked_bytes(file: Openable) -> int:
    """Find the size of a file's contents, or return 0 if the file cannot be read."""
    if file.entry:
        return file.unpacked_bytes
    try:
        return _unpacked_bytes_on_disk(Path(file.path))
    except OSError:
        return 0  # Loading the file will say what is wrong.


def _unpacked_bytes_on_disk(path: Path) -> int:
    """Measure a file, unpacking a gzip file only as far as is needed to tell that it is too large."""
    size = path.stat().st_size
    if size == 0:  # The file may be a pipe, which can be read only once.
        return 0
    with suppress(gzip.BadGzipFile, EOFError, zlib.error), gzip.open(path) as unpacked:
        return max(size, len(unpacked.read(MAX_PREVIEW_BYTES + 1)))
    return size
