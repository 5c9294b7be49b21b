"""A cellular-automata lab and retro screensaver for the terminal."""
