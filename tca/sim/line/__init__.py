"""One-dimensional worlds: the history of rows that they all keep, and the world of discrete cells in a row."""
