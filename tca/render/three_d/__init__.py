"""Meshes, and the rasteriser that draws them."""
