"""Gosper's HashLife, for rules of the 3x3 neighbourhood with any number of states, under a cap on memory.

The idea
--------
The plane is a quadtree. A *node* of *level* k is a square of side 2**k, made of four nodes of level k - 1. A hash table
makes sure that equal squares are one node, so what is worked out for a square once is known wherever and whenever it
comes again.

What is worked out is a node's *result*: the square of half its side at its centre, some steps on. Nothing outside the
node can reach that square in 2**(k - 2) steps, so that is the most. A result is made from thirteen smaller results:

    +---+---+---+---+
    |   |   |   |   |    1. Take the nine overlapping squares of half the side, centred on 0 to 8, and find the result
    +---0---1---2---+       of each. Those nine results fit together, and are half of the steps on.
    |   | 9 |10 |   |    2. Join them in fours, into the four overlapping squares that are centred on 9 to 12, and
    +---3---4---5---+       find the result of each. These are the other half of the steps on.
    |   |11 |12 |   |    3. Join those four.
    +---6---7---8---+
    |   |   |   |   |    For fewer steps than the most, all the steps are taken in stage 1, and stage 2 only cuts out
    +---+---+---+---+    the centres of its four squares.

A *jump* is the result of the whole pattern, padded with empty space, for 2**power steps. The recursion is kept on a
stack in an array, so that a jump can be paused every few milliseconds, and so that garbage can be collected in the
middle of one.

The data
--------
A node is a row of eight 32-bit numbers, and is known by the number of its row. Row 0 is never a node.

    column    0        1        2        3      4            5         6               7
    branch  | NW     | NE     | SW     | SE   | IS_REUSED  | RESULT  | RESULT_POWER  | POPULATION |
    leaf    | the cells       | PHASE  | 0    |            |         |               | POPULATION |
    free    |                                 | NEXT_FREE  |         | FREE_MARK     |            |

NW, NE, SW, SE   The four children. A leaf is known by having no SE.
the cells        64 bits, in reading order from the lowest: 8x8 bits if the rule is given by tables for two states, or
                 else 2x2 bytes, which fill only column 0.
PHASE            The step of the rule's cycle that comes next. Equal cells at different phases are different nodes, so
                 a rule of several steps needs nothing more.
IS_REUSED        1 if the result has been looked up since the last collection of garbage, which then tries to keep it.
RESULT           The latest result, or 0 if there is none.
RESULT_POWER     That result is 2**RESULT_POWER steps on. A jump of another length may have to work it out again.
POPULATION       The live cells, up to the most that 32 bits hold.

The modules
-----------
nodes     `NodeStore`, the hash table, and the collection of garbage
leaves    The results of the smallest nodes, which are worked out from their cells
jump      The recursion
engine    `HashLife`, the `Engine`, which pads and trims the root and manages memory
"""
