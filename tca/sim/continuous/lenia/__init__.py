"""Lenia, Bert Chan's continuous automaton of soft creatures.

A cell holds a value from 0 to 1 in each of a few channels. A kernel takes a weighted mean of one channel over rings
round the cell, and a growth curve turns that mean into a change of the same or another channel. rule.py writes this as
a formula, world.py and creature.py place and scale the cells, and entries.py reads and writes Chan's catalogues.
"""
