"""Periodic patterns: their phases, parts, measures and names."""
