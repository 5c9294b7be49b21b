"""Capow's saved files."""
