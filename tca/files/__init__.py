"""The user's files: finding, opening, exporting and autosaving them."""
