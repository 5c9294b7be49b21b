"""The simulation: rules, recipes and the worlds that run them. It knows nothing of files, pictures or screens.

A `Rule` is a law. A `Recipe` joins a rule to its settings, seed and size. `recipe.create()` gives a `World`, which
holds the cells and steps them. The `Resolver` turns a name or a rule string into a recipe.
"""
