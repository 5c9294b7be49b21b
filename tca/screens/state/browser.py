"""Where the browser last was. It outlives the dialog."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tca.files.discovery import Found
from tca.files.file_list import FileList
from tca.files.options import OpenOptions


@dataclass
class BrowserState:
    open_options: OpenOptions
    """How files are opened."""
    folder: Path = Path()
    listing: FileList | None = None
    """If the browser was on something other than the folder."""
    highlighted: Found | None = None
    opened: Found | None = None
    order: Sequence[Found] = ()
    """The patterns that were listed when the last was opened."""
    is_grid: bool = False
    is_open: bool = False
