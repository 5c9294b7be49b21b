"""The editor of discrete cells."""
