"""Autorandomize: picks scenes, and auditions them. The lab and the screensaver share it."""
