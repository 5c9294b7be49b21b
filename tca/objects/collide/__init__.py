"""Collisions between periodic patterns."""
