"""The kinds of edge that a continuous world or a row can have, which decide what lies past its border."""

from tca.sim.parameters import Choice

EDGES = ("wrap", "free", "zero", "fixed", "absorb")
# Kernels are given an edge as its index in EDGES.
WRAP, FREE, ZERO, FIXED, ABSORB = range(5)

EDGE = Choice(
    "wrap",
    EDGES,
    help="Wrap joins opposite sides, free lets the border move, zero and fixed pin it, absorb lets waves leave",
)
FORMULA_EDGE = Choice("wrap", (*EDGES, "repeat"), help=f"{EDGE.help}. Repeat is like free, but never mirrors")
"""The edge of a formula, which may also be "repeat".

Past a free edge, a formula with wide differences sees a mirror image. Formulas from the reaction-diffusion program
Ready see the border repeated.
"""
