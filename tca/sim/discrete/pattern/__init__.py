"""Arrangements of discrete cells, apart from any rule."""
