"""The families of rules in Mirek Wójtowicz's MCell, other than those that Golly spells the same way.

Each module parses one or two families, and `parts.py` has the base class that they share.
"""
