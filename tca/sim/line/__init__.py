"""What one-row worlds share, and the world of digital cells in a row."""
