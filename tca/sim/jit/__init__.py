"""Turns Python functions into machine code, keeps that on disk, and counts the cores that may run it."""
