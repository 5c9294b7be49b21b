"""Discrete automata: cells with a few states, on a bounded grid or in endless space."""
