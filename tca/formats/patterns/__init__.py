"""The Life community's formats for discrete cells."""
