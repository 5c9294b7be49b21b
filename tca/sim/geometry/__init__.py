"""The shapes of space: boxes in any number of dimensions, bounded grids, and the kinds of edge."""
