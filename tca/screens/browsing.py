"""Where the browser last was. It outlives the dialog."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tca.user.choices import Choices
from tca.user.finding import Found
from tca.user.listing import Listing


@dataclass
class Browsing:
    choices: Choices
    """How files are opened."""
    folder: Path = Path()
    listing: Listing | None = None
    """If the browser was on something other than the folder."""
    highlighted: Found | None = None
    opened: Found | None = None
    order: Sequence[Found] = ()
    """The patterns that were listed when the last was opened."""
    is_grid: bool = False
    is_open: bool = False
