"""What the lab does by itself."""
