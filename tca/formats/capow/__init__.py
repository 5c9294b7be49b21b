"""The saved files of Capow, Rudy Rucker's program for continuous cellular automata.

`reader.py` reads the bytes, `counterparts.py` finds tca's rule for each of Capow's, and `szdd.py` unpacks the files
that are compressed.
"""
