"""What must be done otherwise when the output is fzf's preview."""

import os

from tca.sim.world import Size


def preview_size() -> Size | None:
    """In characters. None outside fzf."""
    sides = [os.environ.get(f"FZF_PREVIEW_{name}", "") for name in ("COLUMNS", "LINES")]
    return Size(*map(int, sides)) if all(map(str.isdecimal, sides)) else None


def is_in_fzf() -> bool:
    return "FZF_PREVIEW_LINES" in os.environ
