"""The built-in rules and presets. Every module here is found by the catalog."""
