"""Continuous automata, whose cells hold floats.

A `FieldRule` (rule.py) names a cell's variables, which are also called channels, and has a stepper that advances a
`Field` (world.py). The packages here are the kinds of rule, and what they share:

- `formulas/` compiles rules that are written as equations. Nearly all the built-in rules are of this kind.
- `python/` compiles rules that users write as Python functions.
- `lenia/` is Lenia, which writes a formula for each wiring of its kernels.
- `stepping/` is the loop round all their sweeps: edges, threads and convolutions.
"""
