"""Finds out whether the output goes to the preview pane of fzf, the fuzzy finder, and how large that pane is."""

import os

from tca.sim.world import Size


def preview_size() -> Size | None:
    """Return the columns and rows of fzf's preview pane, or None outside fzf."""
    columns = os.environ.get("FZF_PREVIEW_COLUMNS", "")
    rows = os.environ.get("FZF_PREVIEW_LINES", "")
    return Size(int(columns), int(rows)) if columns.isdecimal() and rows.isdecimal() else None


def is_in_fzf() -> bool:
    return "FZF_PREVIEW_LINES" in os.environ
