"""The screensaver. It writes straight to the terminal, and imports no Textual."""
