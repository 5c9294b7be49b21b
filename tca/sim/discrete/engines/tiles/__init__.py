"""The engine for rules of the 3x3 neighbourhood. It steps only the tiles in which something is changing."""
