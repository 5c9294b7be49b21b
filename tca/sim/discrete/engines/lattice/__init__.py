"""A byte for each cell, for rules that see far, or that have other than two dimensions."""
