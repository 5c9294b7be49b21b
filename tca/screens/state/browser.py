"""What the file browser remembers between one visit and the next."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tca.files.discovery import Openable
from tca.files.file_list import FileList
from tca.files.options import OpenOptions


@dataclass
class BrowserState:
    """Where the file browser last was, and what was opened from it."""

    open_options: OpenOptions
    """The options that are applied to each file that is opened."""
    folder: Path = Path()
    listing: FileList | None = None
    """The listing to return to, if the browser was showing something other than `folder`."""
    highlighted: Openable | None = None
    opened: Openable | None = None
    """The file or entry that was last opened."""
    order: Sequence[Openable] = ()
    """The patterns that were listed when that was opened. The keys for the next and previous files go through these."""
    is_grid: bool = False
    """True if the browser previews several files at once, in a grid of panes."""
    is_open: bool = False
