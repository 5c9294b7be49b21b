"""What the dialogs call the settings whose own names are short or technical. `--set` takes the names on the left."""

import re

# fmt: off
PLAIN_NAMES = {
    "a_diffusion": "activator spread", "b_diffusion": "inhibitor spread", "a_base": "activator supply",
    "b_base": "inhibitor supply", "a_decay": "activator decay", "b_decay": "inhibitor decay",
    "a_production": "activator supply", "b_production": "inhibitor supply", "min_b": "least inhibitor",
    "max_inhibitor": "most inhibitor", "a_level": "first threshold", "a_feedback": "first feedback",
    "b_level": "second threshold", "b_feedback": "second feedback", "stencil": "neighbours",
    "max_intensity": "highest value", "max_velocity": "highest velocity", "dt": "time step", "dx": "cell spacing",
    "stable_dx": "stable spacing", "dx_ratio": "spacing ratio", "increment": "added each step",
    "bottom": "healthy up to", "stimulus_1": "infected from", "stimulus_2": "badly infected from",
    "mu": "best crowding", "sigma": "tolerance", "core": "ring shape", "lambda": "live entries",
    "symmetrize": "symmetric", "radian": "value of a radian", "grain": "rounding", "bump": "disturb the start",
    "auto_smooth": "smooth the start", "bounds": "soup size", "bounds_height": "soup height",
    "bounds_x": "soup right", "bounds_y": "soup down", "formation": "own cells", "memory_mb": "memory, MB",
    "quantity": "show", "detail": "cells to a pixel", "slide_x": "slide right", "slide_y": "slide up",
    "anaglyph": "3D glasses", "antialias": "smooth edges", "range_low": "darkest at", "range_high": "brightest at",
    "pace": "steps a second", "step_power": "doublings of a step", "reset_steps": "restart after steps",
    "reset_seconds": "restart after seconds", "fps": "frames a second", "colors": "colours",
    "idle": "seconds idle to start", "interval": "seconds a scene", "timed": "change by itself",
    "parameters_only": "keep the rules", "views_1d": "views of 1D", "views_2d": "views of 2D", "palettes": "look",
    "ssh_kb_per_second": "kB/s over SSH", "with_cells": "experiments keep cells",
    "strength": "size of a mutation", "cycle": "steps between", "method": "the worst become",
    "goal": "entropy wanted", "bonus": "best score", "stripe_penalty": "score if stuck",
    "stripe_zap": "new rule if stuck", "stripe_reseed": "restart if stuck", "mutate": "mutate every time",
    "tour": "patterns from files", "tour_folder": "their folder",
}
# fmt: on


def plain_name(name: str) -> str:
    """Nothing, if its own name is plain. Lenia's kernels after the first have their numbers on the end."""
    return PLAIN_NAMES.get(name) or PLAIN_NAMES.get(re.sub(r"_\d+$", "", name), "")
