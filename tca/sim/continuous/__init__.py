"""Continuous-valued automata: fields of floats, stepped by one small function per rule."""
