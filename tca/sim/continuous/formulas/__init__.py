"""Continuous rules as text: parsed into a graph of operations, which is compiled to machine code."""
