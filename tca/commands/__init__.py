"""One module for each command, each with a `main` that takes the parsed options."""
