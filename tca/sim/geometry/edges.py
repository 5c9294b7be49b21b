"""What lies past the border of a grid."""

from tca.sim.parameters import Choice

EDGES = ("wrap", "free", "zero", "fixed", "absorb")
WRAP, FREE, ZERO, FIXED, ABSORB = range(5)

EDGE = Choice(
    "wrap",
    EDGES,
    help="Wrap joins opposite sides, free lets the border move, zero and fixed pin it, absorb lets waves leave",
)
FORMULA_EDGE = Choice("wrap", (*EDGES, "repeat"), help=f"{EDGE.help}. Repeat is like free, but never mirrors")
"""Past a free edge, a formula with wide differences sees a mirror image. Ready's see the border repeated."""
