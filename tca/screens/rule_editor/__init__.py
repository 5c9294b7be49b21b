"""The editors of discrete rules."""
