"""Rules, recipes and the worlds that run them. Imports nothing else of tca."""
