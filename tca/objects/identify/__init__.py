"""Says what a pattern is, or what it settles into."""
