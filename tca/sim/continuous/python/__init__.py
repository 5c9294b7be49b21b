"""Continuous rules that are written in Python, under the `rule` decorator."""
