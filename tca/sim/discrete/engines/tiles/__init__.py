"""The engine for rules of the 3x3 neighbourhood, which steps only the tiles in which something is changing.

The idea
--------
The plane is cut into squares of 28x28 cells. Each is stored in a *tile* of 32x32 bits, so that a row is one 32-bit word
and logic on words steps whole rows at once. A rule with more than two states has one such *plane* of bits for each bit
of a state.

      bit 0 1 2                    29 30 31
        +---+------------------------+----+
  row 0 |   |  from the north tile   |    |   The border is two cells wide. It is empty while the tile is stored.
      1 +---+------------------------+----+   A visit copies the tile into a *window*, and fills the window's border
      2 |   |                        |    |   from the eight neighbouring tiles.
        | W |    the 28x28 cells     | E  |
        |   |   that the tile owns   |    |   Each generation spoils the outermost ring of cells that was still right,
     29 |   |                        |    |   so the owned cells are right for two generations.
     30 +---+------------------------+----+
     31 |   |  from the south tile   |    |
        +---+------------------------+----+

The 32 rows of a plane are not stored in order. They are interleaved, so that four words make a 128-bit vector whose
rows have the rows above them in the vector before, and the rows below them in the vector after:

    word   0  1  2  3 | 4  5  6  7 | 8  9 10 11 | ... | 28 29 30 31
    row    0  8 16 24 | 1  9 17 25 | 2 10 18 26 | ... |  7 15 23 31

A *pass* visits every tile that is *awake*, and takes it through two generations. A tile that comes back the same goes
to sleep, so still lifes and blinkers cost nothing. A tile that has changed stays awake, and wakes each neighbour whose
border holds the change. If that neighbour does not exist yet, it is added after the pass.

There are three copies of the cells. A pass reads copy 0 or 1, called the *present*, and writes the other. It keeps the
generation in between, in the copy called `ODD`, only if someone will want to see it.

The modules
-----------
layout           `TileStore`, field by field, and how tiles are found and added
edges            The tiles of a bounded grid, and the cells past its edge
transfer         Kernels that move cells between arrays and tiles, and that count them
step_kernel      Kernels that visit tiles
passes           The kernel that makes passes, on any number of threads
stepper          Chooses between a rule's decision tree and its machine code, which `logic` and `machine_code` write
engine           `Tiles`, the `Engine` that puts these together
soup_runner      Runs soups for a search, with `soup_kernels`, `escaped_gliders` and `fingerprints`
"""
