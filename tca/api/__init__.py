"""The Python library. `tca` itself gives its public names, and the commands are built on it."""
