"""Panes and their histories, undo, the threads that run them, breeding and sweeps."""
