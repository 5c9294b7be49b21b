"""Boxes, bounded grids and edges."""
