"""Continuous automata, whose cells hold floats.

A `FieldRule` (rule.py) names a cell's variables, which are also called channels, and has a stepper that advances a
`Field` (world.py). The packages here are the kinds of rule, and what they share:

- `formulas/` compiles rules that are written as equations. Nearly all the built-in rules are of this kind.
- `python/` compiles rules that users write as Python functions.
- `lenia/` is Lenia, which writes each of its rules as a formula.
- `stepping/` is what all of them need at each step: edges, threads and convolutions. It calls the rule's *sweep*,
  which is the compiled code that works out the next cells.
"""
