"""Lenia, Bert Chan's continuous automaton of soft creatures."""
