"""The engine that keeps a byte for each cell, for rules that see far or that have other than two dimensions.

The idea
--------
Space is cut into *chunks* of one size, such as 128x64 cells. A chunk exists only where something has been alive, and is
found by a hash table. The rule is machine code (`step.py`) that works out a box of cells from a *window*: a flat copy
of that box with a margin of the rule's reach all round. So the rule never sees chunks or edges.

There are two copies of the cells, and each generation is written over the one before last. A cell can come out
differently from what is already there only if it can see a difference between the present and two generations ago. So
each chunk keeps a box round the cells that the last write *changed*, and only cells in reach of those are *due* to be
worked out. Still lifes and blinkers then cost nothing.

    +---------------------+---------------------+
    | one chunk           | the next            |    One generation:
    |       . . . . . . . . . . .               |
    |       . +-----------+---+ .               |    1. Grow each chunk's CHANGED box by the reach, cut it where the
    |       . | +-------+ |   | .               |       chunks meet, and add the pieces to those chunks' DUE boxes.
    |       . | |CHANGED| |DUE| .               |    2. For each DUE box, copy the window round it, from whichever
    |       . | +-------+ |   | .               |       chunks that lies in, and run the rule on the window.
    |       . | DUE       |   | .               |    3. Write the results into the other copy, and make the chunk's
    |       . +-----------+---+ .               |       CHANGED box hold the cells that differ from what was there.
    |       . . . the windows . .               |
    +---------------------+---------------------+

The modules
-----------
chunks         `Chunks`, field by field, and how a chunk is found and marked
pieces         The cursor that walks over the pieces into which chunks cut a box, and the copying of those pieces
kernels        The kernels that step the cells, and that move them in and out
step           The form of a rule's machine code. `compiler` makes that code, with the modules that it imports
engine         `Lattice`, the `Engine` that puts these together
soup_runner    Runs soups for a search
"""
