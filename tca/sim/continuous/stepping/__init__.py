"""Takes a field through its steps, round the sweep that its rule compiles."""
