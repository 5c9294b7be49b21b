r"""`Pattern`, an immutable arrangement of discrete cells, and the tree in which a large one is kept.

The idea
--------
A small pattern is a plain array. A large one is a `Tree`: a square whose side is a power of two, cut in half along
every axis again and again, down to *leaves* of 8x8 cells (8 in one dimension, and 2 a side in three or more). Equal
parts may be one node, as in HashLife, so a tree of a few hundred nodes can hold 10**20 cells. Operations work on a
whole level of distinct nodes at a time, with numpy, and so neither expand the pattern nor need the compiler.

    level 5             root             A node of level k has a side of 2**k cells.
                     /  |   |  \
    level 4         C   0   0   C        In 2D its children are top left, top right, bottom left and bottom right: bit
                 / / \ \                 0 of a child's index is its half along x, bit 1 along y, and so on.
    level 3     A  B  0  A               Node 0 is empty, at every level. Here C is used twice, and A four times.

The data
--------
A `Tree` numbers all its nodes in one run, and has an array of their children and one of their populations. That is
quick to read, and a HashLife store can be viewed as one without copying.

To build or edit a tree, it is put in *layered form*: an array of leaves, and an array for each level above them. A row
of a level gives a node's children by their positions in the level below, counted from 1, with 0 for an empty child.
The root is the first row of the last level. The tree above is:

    leaves = [A, B]        levels = [ [[1, 2, 0, 1]], [[1, 0, 0, 1]] ]

The modules
-----------
pattern        `Pattern`, which hides the choice between an array and a tree
tree           `Tree`, and all the ways to read one
builders       Makes trees from arrays and lists, and converts to and from the layered form
tree_edits     Sets cells, and joins, cuts and turns trees
tree_stream    Builds a tree from a file's cells as they are read
apgcodes       The codes by which Catagolue names small patterns
"""

from tca.sim.discrete.pattern.pattern import Pattern

__all__ = ["Pattern"]
