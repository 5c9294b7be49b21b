"""Takes a field through its steps, by calling the sweep that its rule compiles. `step_loop.py` explains how."""
