"""Draws automata that have never been seen. Most are dull, and `staging.py` turns those away."""
