"""The Life community's text formats for discrete cells, with a module for each.

`common.py` has what they share. `runs.py` and `run_writer.py` read and write the run-length encoding that several
of them use, and `golly.py` warns of saved files that Golly will not open.
"""

PATTERN_EXTENSIONS = (".rle", ".mc", ".cells", ".lif", ".life", ".l", ".mcl", ".rle3")
"""The extensions of the files that are listed as patterns."""
