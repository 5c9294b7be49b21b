"""Try it with: tca --rule examples/phases.py"""

from tca.rules import Cell, Real, Values, laplace5, rule


@rule("phases", tension=Real(0.15, 0, 0.22, help="How strongly borders straighten"), start="random")
def phases(u: Cell, p: Values) -> float:
    """Allen and Cahn's mixture, which separates like oil and water."""
    return u.c + p.tension * laplace5(u) + 0.05 * (u.c - u.c**3)
