"""The built-in rules and presets.

The catalog finds them by itself. Each module here is one family in the lists, and each rule or preset that a module
holds in a global name, or in a list, is a member of it. So import a sibling as a module, and never its rules by name,
or they would be listed in both families.

`tca.sim.continuous.formulas.built_in` says how to declare a formula.
"""
