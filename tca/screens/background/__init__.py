"""What the lab does by itself, on timers."""
