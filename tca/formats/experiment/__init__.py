"""The .tca file, which holds a whole experiment. It is a zip of one JSON manifest and some arrays, and holds no code.

    experiment.json         the manifest
    0/leaves.npy            the cells of pane 0, if they are a pattern: the leaves of its tree,
    0/nodes.npy             and the other nodes
    0/start/leaves.npy      the cells that pane 0's history started from, if they came from a file
    0/start/2/leaves.npy    the cells that event 2 of that history pasted
    1/present.npy           the cells of pane 1, if it is any other kind of world: each array of its state
    rules/0.rule            the text of a .rule file that some pane uses

A *pane* is one of the lab's worlds. Its *history* is the recipe that it started from, and its *events*: each edit, with
the generation at which it was made. A *retune* is an edit that changes the rule or its values. A *look* is the settings
of colour, view and speed.

The manifest has this shape:

    {"format": "tca", "version": 3, "lab": {"focus": 0, ...}, "panes": [{
        "rule": "B3/S23", "name": "", "values": {...},      the tuning, which is what a retune can change
        "seed": 0, "size": [160, 96],                       with the tuning, these make a recipe
        "pattern": {...},                                   or "state": what goes with the arrays
        "look": {...},
        "resumed": true,                                    whether the cells grew from the seed, and not from a file
        "history": {"start": {a recipe}, "events": [{"generation": 40, "edit": "put", ...}]}
    }]}

`reader.py` and `writer.py` handle the manifest, `cells.py` the cells, and `archive.py` the zip. Files that earlier
releases wrote must always open, and `tests/released/` has some from each.
"""
