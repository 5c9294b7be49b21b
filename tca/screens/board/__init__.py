"""The grid of panes, and the frames that fill it."""
